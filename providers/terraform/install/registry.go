package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
)

const (
	maxDocumentBytes = 16 << 20
	// maxSilence is how long a server may send nothing.
	maxSilence = time.Minute
)

var errNotFound = errors.New("not found")

// get streams a response to read, and returns the address that answered.
func (in *Installer) get(ctx context.Context, at *url.URL, read func(body io.Reader, size int64) error) (*url.URL, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watch := time.AfterFunc(maxSilence, func() { cancel(fmt.Errorf("%s sent nothing for %s", at.Host, maxSilence)) })
	defer watch.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Cairn")
	response, err := send(in.client, request)
	if err != nil {
		return nil, fmt.Errorf("%w\nWithout a network, put the provider in a folder on CAIRN_PROVIDER_PATH", err)
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, fmt.Errorf("%s: %w", at.Redacted(), errNotFound)
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s: status %d %s", at.Redacted(), response.StatusCode, http.StatusText(response.StatusCode))
	}
	alive := onWrite(func(int) { watch.Reset(maxSilence) })
	body := responseBody{Reader: response.Body, host: at.Host}
	return response.Request.URL, read(io.TeeReader(body, alive), response.ContentLength)
}

// onWrite hears how many bytes pass.
type onWrite func(n int)

func (f onWrite) Write(p []byte) (int, error) {
	f(len(p))
	return len(p), nil
}

func (in *Installer) document(ctx context.Context, at *url.URL) (data []byte, from *url.URL, err error) {
	read := func(body io.Reader, _ int64) (err error) {
		data, err = io.ReadAll(io.LimitReader(body, maxDocumentBytes+1))
		if len(data) > maxDocumentBytes {
			return fmt.Errorf("%s is larger than %d MiB", at.Redacted(), maxDocumentBytes>>20)
		}
		return err
	}
	err = untilWhole(ctx, documentDeadline, func(ctx context.Context) (err error) {
		from, err = in.get(ctx, at, read)
		return err
	})
	return data, from, err
}

// ask reads one of a registry's own answers. They name the signing keys, so they must come over TLS.
func (in *Installer) ask(ctx context.Context, at *url.URL, answer any) (*url.URL, error) {
	data, from, err := in.document(ctx, at)
	if err != nil {
		return nil, err
	}
	if at.Scheme != "https" || from.Scheme != "https" {
		return nil, fmt.Errorf("the registry answered from %s, which is not https", from.Redacted())
	}
	if err := json.Unmarshal(data, answer); err != nil {
		return nil, fmt.Errorf("%s did not answer as a provider registry: %w", at.Redacted(), err)
	}
	return from, nil
}

// discover returns the address below which a registry serves a provider.
func (in *Installer) discover(ctx context.Context, a address) (*url.URL, error) {
	var services struct {
		Providers string `json:"providers.v1"`
	}
	from, err := in.ask(ctx, &url.URL{Scheme: "https", Host: a.host, Path: "/.well-known/terraform.json"}, &services)
	if errors.Is(err, errNotFound) || err == nil && services.Providers == "" {
		return nil, fmt.Errorf("%s is not a provider registry", a.host)
	} else if err != nil {
		return nil, err
	}
	base, err := from.Parse(services.Providers)
	if err != nil {
		return nil, err
	}
	return base.JoinPath(a.namespace, a.name), nil
}

// speaks reports whether Cairn has one of the plugin protocols. A registry may leave them out.
func speaks(protocols []string) bool {
	return len(protocols) == 0 || slices.ContainsFunc(protocols, func(p string) bool {
		major, _, _ := strings.Cut(p, ".")
		return major == "5" || major == "6"
	})
}

// newest returns the latest version that the request allows and this machine can run.
func (in *Installer) newest(ctx context.Context, base *url.URL, r request) (string, error) {
	type target struct{ OS, Arch string }
	var listing struct {
		Versions []struct {
			Version   string
			Protocols []string
			Platforms []target
		}
	}
	if _, err := in.ask(ctx, base.JoinPath("versions"), &listing); errors.Is(err, errNotFound) {
		return "", fmt.Errorf("%s has no such provider; check its source", r.address.host)
	} else if err != nil {
		return "", err
	}
	var best *version.Version
	for _, listed := range listing.Versions {
		v, err := version.NewSemver(listed.Version)
		onPlatform := len(listed.Platforms) == 0 ||
			slices.Contains(listed.Platforms, target{runtime.GOOS, runtime.GOARCH})
		runs := speaks(listed.Protocols) && onPlatform
		allowed := fullVersion.MatchString(listed.Version) && r.allowed.allows(listed.Version)
		if err == nil && runs && allowed && (best == nil || v.GreaterThan(best)) {
			best = v
		}
	}
	if best == nil {
		return "", fmt.Errorf("none of the registry's %d versions both runs on %s and meets %q",
			len(listing.Versions), platform, r.Version)
	}
	return best.Original(), nil
}
