package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/internal/filelock"
)

// release is what a registry says of one version's package for this platform.
type release struct {
	Protocols   []string `json:"protocols"`
	Filename    string   `json:"filename"`
	Archive     string   `json:"download_url"`
	Sums        string   `json:"shasums_url"`
	Signature   string   `json:"shasums_signature_url"`
	Sum         string   `json:"shasum"`
	SigningKeys struct {
		Keys []struct {
			Armor string `json:"ascii_armor"`
		} `json:"gpg_public_keys"`
	} `json:"signing_keys"`

	// from is what the addresses above are relative to.
	from *url.URL
}

// download installs the exact version, or the newest allowed if that is empty.
func (in *Installer) download(ctx context.Context, r request, exact string) (found installed, err error) {
	base, err := in.discover(ctx, r.address)
	if err == nil && exact == "" {
		exact, err = in.newest(ctx, base, r)
	}
	if err != nil {
		return installed{}, err
	}
	err = filelock.Do(ctx, in.options.Cache, in.cacheDir(r.address, exact), func() (err error) {
		if found, err = in.fromCache(r.address, exact); errors.Is(err, ErrNotInstalled) {
			found, err = in.fetch(ctx, base, r.address, exact)
		}
		return err
	})
	return found, err
}

func (in *Installer) fetch(ctx context.Context, base *url.URL, a address, version string) (installed, error) {
	var rel release
	var err error
	rel.from, err = in.ask(ctx, base.JoinPath(version, "download", runtime.GOOS, runtime.GOARCH), &rel)
	switch {
	case errors.Is(err, errNotFound):
		return installed{}, fmt.Errorf("%s has no version %s of it for %s; check its source and version",
			a.host, version, platform)
	case err != nil:
		return installed{}, err
	case !speaks(rel.Protocols):
		return installed{}, fmt.Errorf("version %s speaks plugin protocols %q, and Cairn speaks 5 and 6",
			version, rel.Protocols)
	}

	sums, err := in.checksumsOf(ctx, rel, a, version)
	if err != nil {
		return installed{}, err
	}

	archive := in.cacheDir(a, version) + ".download"
	defer os.Remove(archive)
	progress := driver.Progress{Source: a.String(), Version: version}
	err = untilWhole(ctx, archiveDeadline, func(ctx context.Context) error {
		return in.save(ctx, rel, archive, &progress)
	})
	progress.Finished = true
	in.report(progress)
	if err != nil {
		return installed{}, err
	}
	return in.store(a, version, archive, sums)
}

func (in *Installer) report(progress driver.Progress) {
	if in.options.Progress != nil {
		in.options.Progress(progress)
	}
}

// save downloads a release's archive to path, from its start, and checks its checksum.
func (in *Installer) save(ctx context.Context, rel release, path string, progress *driver.Progress) error {
	at, err := rel.from.Parse(rel.Archive)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	progress.Done = 0
	count := onWrite(func(n int) {
		progress.Done += int64(n)
		in.report(*progress)
	})
	sum := sha256.New()
	_, err = in.get(ctx, at, func(body io.Reader, size int64) error {
		progress.Total = size
		if size <= maxPackageBytes {
			n, err := io.Copy(io.MultiWriter(file, sum, count), io.LimitReader(body, maxPackageBytes+1))
			if n <= maxPackageBytes {
				return err
			}
		}
		return fmt.Errorf("%s is larger than %d GiB", rel.Filename, maxPackageBytes>>30)
	})
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	got := fmt.Sprintf("%x", sum.Sum(nil))
	if strings.EqualFold(got, rel.Sum) {
		return nil
	}
	mismatch := fmt.Sprintf("%s has the checksum %s, and its publisher lists %s", rel.Filename, got, rel.Sum)
	if progress.Total < 0 {
		// With no length stated, a connection that closes early looks like the end of the file.
		return fmt.Errorf("%s: %w, damaged or altered, and was not installed", mismatch, errCut)
	}
	return fmt.Errorf("%s: the download was damaged or altered, and was not installed", mismatch)
}
