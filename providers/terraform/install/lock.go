package install

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/lockfile"
)

// lock is the lock file's Terraform providers. It may hold several versions of one source.
type lock struct {
	pins []*lockfile.Pin
}

func (in *Installer) lockFile() lockfile.File {
	return lockfile.File{Path: in.options.LockFile, Cache: in.options.Cache, Kind: providers.Terraform, Check: checkEntry}
}

func (in *Installer) readLock() (lock, error) {
	pins, err := in.lockFile().Pins()
	return lock{pins}, err
}

func (in *Installer) editLock(ctx context.Context, edit func(*lock) error) error {
	return in.lockFile().Edit(ctx, func(pins []*lockfile.Pin) ([]*lockfile.Pin, error) {
		l := lock{pins}
		err := edit(&l)
		return l.pins, err
	})
}

// checkEntry refuses a damaged pin, and spells out its source in full.
func checkEntry(pin *lockfile.Pin) error {
	if !fullVersion.MatchString(pin.Version) {
		return errors.New("it has no exact version")
	}
	a, err := parseAddress(pin.Source)
	if err != nil {
		return err
	}
	pin.Source = a.String()
	return nil
}

// find returns the first pin that a request allows, or nil.
func (l *lock) find(r request) *lockfile.Pin {
	for _, pin := range l.pins {
		if pin.Source == r.address.String() && r.allowed.keeps(pin.Version) {
			return pin
		}
	}
	return nil
}

// lostSignature returns the signed pin of an unsigned package's provider, if there is one. An archive whose checksum
// was pinned under a signature has lost nothing, and neither has a version that is already pinned as unsigned.
func (l *lock) lostSignature(found installed) *lockfile.Pin {
	if !found.Unsigned {
		return nil
	}
	var signed *lockfile.Pin
	for _, pin := range l.pins {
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
func (l *lock) add(source, version string) *lockfile.Pin {
	for _, pin := range l.pins {
		if pin.Source == source && pin.Version == version {
			return pin
		}
	}
	pin := &lockfile.Pin{Source: source, Version: version}
	l.pins = append(l.pins, pin)
	return pin
}

// accept lets a pin run the package that was found.
func accept(p *lockfile.Pin, found installed) {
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
func (in *Installer) check(pin *lockfile.Pin, found installed) error {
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
	return fmt.Errorf("provider %s %s at %s is not the build that %s pins: "+
		"it was altered, or comes from another place; if you trust it, run `cairn provider lock`",
		pin.Source, pin.Version, found.Path, in.options.LockFile)
}
