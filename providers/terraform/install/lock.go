package install

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/userfile"
)

// LockName is the name of the lock file, which lies beside the project file.
const LockName = "Cairn.lock"

const (
	lockFormat = 1
	lockHeader = "# The providers that this project runs. Commit this file; `cairn provider lock` updates it.\n"
)

// Pin is one entry of the lock file.
type Pin struct {
	Source  string `yaml:"source"`
	Version string `yaml:"version"`
	// Unsigned says that no signature covered Archives when they were pinned.
	Unsigned bool `yaml:"unsigned,omitempty"`
	// Archives holds, by platform, the SHA-256 that the publisher lists for the archive. It covers platforms on
	// which nobody has yet run the project.
	Archives map[string]string `yaml:"archives,omitempty"`
	// Contents holds, by platform, the hashes of the packages that may run. Two builds of one version differ.
	Contents map[string][]string `yaml:"contents,omitempty"`
}

type lock struct {
	Format int `yaml:"format"`
	// Providers may hold several versions of one source. The first that a request allows is used.
	Providers []*Pin `yaml:"providers"`
}

func readLock(path string) (lock, error) {
	var l lock
	err := userfile.DecodeYAML(path, &l)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return lock{Format: lockFormat}, nil
	} else if err != nil && !errors.As(err, new(*userfile.Error)) {
		return lock{}, err
	}
	if newer := formats.Check(path, l.Format, lockFormat); newer != nil {
		return lock{}, newer
	}
	if err == nil {
		if err = l.validate(); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	if err != nil {
		return lock{}, fmt.Errorf("the lock file is damaged: %w; restore it from version control, or delete it to pin every provider afresh", err)
	}
	return l, nil
}

func (l *lock) validate() error {
	if l.Format < 1 {
		return errors.New("it has no format")
	}
	for i, pin := range l.Providers {
		if pin == nil || !fullVersion.MatchString(pin.Version) {
			return fmt.Errorf("entry %d has no exact version", i+1)
		}
		a, err := parseAddress(pin.Source)
		if err != nil {
			return err
		}
		pin.Source = a.String()
	}
	return nil
}

func (l *lock) find(r request) *Pin {
	for _, pin := range l.Providers {
		if pin.Source == r.address.String() && r.allowed.keeps(pin.Version) {
			return pin
		}
	}
	return nil
}

// lostSignature returns the signed pin of an unsigned package's provider, if there is one. An archive whose checksum
// was pinned under a signature has lost nothing, and neither has a version that is already pinned as unsigned.
func (l *lock) lostSignature(found installed) *Pin {
	if !found.Unsigned {
		return nil
	}
	var signed *Pin
	for _, pin := range l.Providers {
		switch {
		case pin.Source != found.Source:
		case pin.Version == found.Version && (pin.Unsigned || pin.Archives[platform] == found.archives[platform]):
			return nil
		case len(pin.Archives) > 0 && !pin.Unsigned:
			signed = pin
		}
	}
	return signed
}

// add returns the pin of a version, which it makes if there is none.
func (l *lock) add(source, version string) *Pin {
	for _, pin := range l.Providers {
		if pin.Source == source && pin.Version == version {
			return pin
		}
	}
	pin := &Pin{Source: source, Version: version}
	l.Providers = append(l.Providers, pin)
	slices.SortStableFunc(l.Providers, func(a, b *Pin) int { return cmp.Compare(a.Source, b.Source) })
	return pin
}

func (p *Pin) accept(found installed) {
	if len(p.Archives) == 0 {
		p.Archives, p.Unsigned = found.archives, found.Unsigned
	}
	if p.Contents == nil {
		p.Contents = map[string][]string{}
	}
	if !slices.Contains(p.Contents[platform], found.Hash) {
		p.Contents[platform] = append(p.Contents[platform], found.Hash)
	}
}

// check refuses a package that contradicts its pin. On a platform that the pin says nothing of, the first use pins.
func (in *Installer) check(pin *Pin, found installed) error {
	contents, listed, downloaded := pin.Contents[platform], pin.Archives[platform], found.archives[platform]
	switch {
	case slices.Contains(contents, found.Hash):
		return nil
	case listed != "" && downloaded != "":
		if listed == downloaded {
			return nil
		}
	case len(contents) == 0:
		return nil
	}
	return fmt.Errorf("provider %s %s at %s is not the build that %s pins: it was altered, or comes from another place; if you trust it, run `cairn provider lock`",
		pin.Source, pin.Version, found.Path, in.options.LockFile)
}

func (in *Installer) editLock(ctx context.Context, edit func(*lock) error) error {
	path := in.options.LockFile
	if path == "" {
		return nil
	}
	return in.exclusively(ctx, path, func() error {
		l, err := readLock(path)
		if err != nil {
			return err
		}
		if err := edit(&l); err != nil {
			return err
		}
		text := bytes.NewBufferString(lockHeader)
		encoder := yaml.NewEncoder(text)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(l), encoder.Close()); err != nil {
			return err
		}
		if err := atomic.WriteFile(path, text); err != nil {
			return fmt.Errorf("pinning providers in %s: %w", path, err)
		}
		return os.Chmod(path, 0o644)
	})
}
