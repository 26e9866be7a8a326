package install

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/cairn/cairn/providers/internal/filelock"
	"github.com/cairn/cairn/providers/terraform/quirks"
)

// The two public registries serve the same addresses. Downloads come from OpenTofu's.
const (
	publicHost    = "registry.opentofu.org"
	terraformHost = "registry.terraform.io"
)

// fullVersion matches an exact version. Versions name folders, so nothing else may pass for one.
var fullVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)

type address struct{ host, namespace, name string }

func parseAddress(source string) (address, error) {
	parsed, err := tfaddr.ParseProviderSource(strings.TrimSpace(source))
	if err != nil || !parsed.HasKnownNamespace() || parsed.IsLegacy() {
		return address{}, fmt.Errorf(`%q is not a provider's source: expected "namespace/name", `+
			`as in "hashicorp/kubernetes", or "host/namespace/name"`, source)
	}
	a := address{parsed.Hostname.String(), parsed.Namespace, parsed.Type}
	if a.host == terraformHost {
		a.host = publicHost
	}
	return a, nil
}

func (a address) String() string { return a.host + "/" + a.namespace + "/" + a.name }

func (a address) short() string { return strings.TrimPrefix(a.String(), publicHost+"/") }

func (a address) executablePrefix() string { return "terraform-provider-" + a.name }

// offer is one version in a mirror: a folder, or a zip file.
type offer struct {
	version *version.Version
	path    string
	packed  bool
}

// mirrored lists what the folders hold for this platform, newest first and otherwise in the folders' order.
func mirrored(folders []string, a address) []offer {
	places := []string{a.String()}
	if a.host == publicHost {
		places = append(places, terraformHost+"/"+a.short())
		if former := quirks.OfBinary(a.short()).FormerNamespace; former != "" {
			places = append(places, publicHost+"/"+former+"/"+a.name, terraformHost+"/"+former+"/"+a.name)
		}
	}
	var offers []offer
	for _, folder := range folders {
		for _, place := range places {
			if folder != "" {
				offers = append(offers, offersIn(filepath.Join(folder, place), a)...)
			}
		}
	}
	slices.SortStableFunc(offers, func(x, y offer) int { return y.version.Compare(x.version) })
	return offers
}

func offersIn(dir string, a address) []offer {
	entries, _ := os.ReadDir(dir) // like PATH, a mirror that is missing or unreadable offers nothing
	var offers []offer
	for _, entry := range entries {
		text, target := a.parseArchiveName(entry.Name())
		path, packed := filepath.Join(dir, entry.Name()), target == platform
		if !packed {
			text, path = entry.Name(), filepath.Join(path, platform)
		}
		v, err := version.NewSemver(text)
		if _, missing := os.Stat(path); err == nil && missing == nil && fullVersion.MatchString(text) {
			offers = append(offers, offer{version: v, path: path, packed: packed})
		}
	}
	return offers
}

func (in *Installer) fromMirror(ctx context.Context, a address, o offer) (installed, error) {
	dir := o.path
	if o.packed {
		stamp, err := stampOf(o.path)
		if err != nil {
			return installed{}, err
		}
		dir = filepath.Join(in.options.Cache, "unpacked", stamp)
		err = filelock.Do(ctx, in.options.Cache, dir, func() error {
			if _, err := os.Stat(dir); err == nil {
				return nil
			}
			return unpack(o.path, dir)
		})
		if err != nil {
			return installed{}, fmt.Errorf("unpacking %s: %w", o.path, err)
		}
	}
	binary, err := in.describe(a, o.version.Original(), dir)
	return installed{Binary: binary}, err
}

// describe finds the executable in an unpacked package, by Terraform's rule, and hashes the package.
func (in *Installer) describe(a address, version, dir string) (Binary, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Binary{}, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Binary{}, err
	}
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), a.executablePrefix())
		if ok && !entry.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			hash, err := in.hash(dir)
			return Binary{Source: a.String(), Version: version, Path: filepath.Join(dir, entry.Name()), Hash: hash}, err
		}
	}
	return Binary{}, fmt.Errorf("%s holds no executable named %s", dir, a.executablePrefix())
}
