// Package install finds provider binaries in local mirrors, or downloads and verifies them, and pins what it chose
// in the project's lock file.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/lockfile"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// Want asks for a provider.
type Want struct {
	// Source is "namespace/name" in the public registry, or "host/namespace/name".
	Source string
	// Version is an exact version or a constraint such as "~> 3.6". Empty allows any release.
	Version string
	// Default is the version to download when neither the lock file nor a mirror has one, if Version allows it.
	Default string
}

// Binary is a provider that is ready to run.
type Binary struct {
	// Source is the full address, "registry.opentofu.org/hashicorp/aws".
	Source, Version string
	// Path is the executable.
	Path string
	// Hash covers the package's files, in Terraform's "h1:" form.
	Hash string
	// Unsigned says that it came from a registry which lists no signing key for its publisher.
	Unsigned bool
}

// ErrNotInstalled says that a provider would have to be downloaded.
var ErrNotInstalled = errors.New("not installed")

// Installer serves one project. It is safe for concurrent use, also by several processes.
type Installer struct {
	options driver.InstallOptions
	client  *http.Client
}

// New returns an Installer. It touches neither disk nor network.
func New(options driver.InstallOptions) *Installer {
	return &Installer{options: options, client: cmp.Or(options.Client, http.DefaultClient)}
}

// request is a Want, parsed.
type request struct {
	Want
	address address
	allowed constraint
	// offline forbids downloads; newest asks the registry even though there is a default version.
	offline, newest bool
}

func parseWant(want Want) (request, error) {
	address, err := parseAddress(want.Source)
	if err != nil {
		return request{}, err
	}
	allowed, err := parseConstraint(want.Version)
	if err != nil {
		return request{}, fmt.Errorf(`provider %s: %q is not a version or a constraint such as "~> 1.2"`,
			want.Source, want.Version)
	}
	return request{Want: want, address: address, allowed: allowed}, nil
}

// Ensure returns the provider that want stands for, downloading and pinning it if need be. The version is the
// pinned one; else the newest in a mirror; else the default; else the registry's newest.
func (in *Installer) Ensure(ctx context.Context, want Want) (Binary, error) {
	r, err := parseWant(want)
	if err != nil {
		return Binary{}, err
	}
	found, pinned, err := in.resolve(ctx, r)
	if err != nil {
		return Binary{}, err
	}
	known := pinned != nil && slices.Contains(pinned.Contents[platform], found.Hash)
	if !known {
		err = in.editLock(ctx, func(l *lock) error {
			// Another process may have pinned this version since the file was read.
			pin := l.add(found.Source, found.Version)
			if err := in.check(pin, found); err != nil {
				return err
			}
			accept(pin, found)
			return nil
		})
	}
	if err != nil {
		return Binary{}, err
	}
	in.warnIfOutside(r, found)
	if found.Unsigned && (!known || !in.hasWarned(r, found)) {
		in.warnUnsigned(r, found, nil)
	}
	return found.Binary, nil
}

// Locate is Ensure without downloading or pinning. It returns ErrNotInstalled where Ensure would download, beside
// the Source and, if it is settled, the Version.
func (in *Installer) Locate(ctx context.Context, want Want) (Binary, error) {
	r, err := parseWant(want)
	if err != nil {
		return Binary{}, err
	}
	r.offline = true
	found, _, err := in.resolve(ctx, r)
	return found.Binary, err
}

// Lock pins a provider afresh, accepting the files that are found now beside those already pinned. With upgrade,
// the version is chosen again as the newest that want allows: in a mirror, or else in the registry. The provider's
// other pins are dropped.
func (in *Installer) Lock(ctx context.Context, want Want, upgrade bool) (Binary, error) {
	r, err := parseWant(want)
	if err != nil {
		return Binary{}, err
	}
	l, err := in.readLock()
	if err != nil {
		return Binary{}, err
	}
	var keep string
	if pin := l.find(r); pin != nil && !upgrade {
		keep = pin.Version
	}
	r.newest = upgrade
	found, err := in.obtain(ctx, r, keep)
	if err != nil {
		return Binary{}, err
	}
	in.warnIfOutside(r, found)
	if found.Unsigned {
		in.warnUnsigned(r, found, l.lostSignature(found))
	}
	return found.Binary, in.editLock(ctx, func(l *lock) error {
		l.pins = slices.DeleteFunc(l.pins, func(p *lockfile.Pin) bool {
			return p.Source == found.Source && p.Version != found.Version
		})
		pin := l.add(found.Source, found.Version)
		if len(found.archives) > 0 {
			pin.Archives = nil
		}
		accept(pin, found)
		return nil
	})
}

// Pins returns the lock file's Terraform providers.
func (in *Installer) Pins() ([]*lockfile.Pin, error) {
	return in.lockFile().Pins()
}

// installed is a package on disk.
type installed struct {
	Binary
	// archives holds the publisher's checksums by platform, for a package that came from a registry.
	archives map[string]string
}

func (in *Installer) resolve(ctx context.Context, r request) (installed, *lockfile.Pin, error) {
	l, err := in.readLock()
	if err != nil {
		return installed{}, nil, err
	}
	pin, exact := l.find(r), ""
	if pin != nil {
		exact = pin.Version
	}
	found, err := in.obtain(ctx, r, exact)
	if err != nil {
		return found, pin, err
	}
	if signed := l.lostSignature(found); signed != nil {
		return found, pin, fmt.Errorf("provider %s %s is not signed, though %s pins a signed release (%s): "+
			"ask its publisher why, and if you trust it, run `cairn provider lock`",
			r.address.short(), found.Version, in.options.LockFile, signed.Version)
	}
	if pin != nil {
		err = in.check(pin, found)
	}
	return found, pin, err
}

// obtain finds the exact version, or chooses one if that is empty.
func (in *Installer) obtain(ctx context.Context, r request, exact string) (installed, error) {
	offers := mirrored(in.options.Paths, r.address)
	for _, o := range offers {
		version := o.version.Original()
		if version == exact || exact == "" && r.allowed.allows(version) {
			return in.fromMirror(ctx, r.address, o)
		}
	}

	if exact == "" && !r.newest && r.allowed.allows(r.Default) {
		exact = r.Default
	}
	if exact == "" && fullVersion.MatchString(r.Version) {
		exact = r.Version
	}
	if exact != "" {
		if found, err := in.fromCache(r.address, exact); !errors.Is(err, ErrNotInstalled) {
			return found, err
		}
	}
	if r.offline {
		return installed{Binary: Binary{Source: r.address.String(), Version: exact}}, ErrNotInstalled
	}
	found, err := in.download(ctx, r, exact)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("installing provider %s: %w", r.address.short(), err)
	}
	return found, err
}
