// Package lockfile reads and writes Cairn.lock, which pins the providers of every kind.
package lockfile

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

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/internal/filelock"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/userfile"
)

// Name is the name of the lock file, which lies beside the project file.
const Name = "Cairn.lock"

const (
	format = 1
	header = "# The providers that this project runs. Commit this file; `cairn provider lock` updates it.\n"
)

// Pin is one entry of the lock file.
type Pin struct {
	Source string `yaml:"source"`
	// Kind is never empty once read. An entry without one is a Terraform provider's.
	Kind    providers.Kind `yaml:"kind"`
	Version string         `yaml:"version"`
	// Unsigned says that no signature covered Archives when they were pinned.
	Unsigned bool `yaml:"unsigned,omitempty"`
	// Archives holds, by platform, the SHA-256 that the publisher lists for the archive. It covers platforms on
	// which nobody has yet run the project.
	Archives map[string]string `yaml:"archives,omitempty"`
	// Contents holds, by platform, the hashes of the packages that may run. Two builds of one version differ.
	Contents map[string][]string `yaml:"contents,omitempty"`
}

type document struct {
	Format    int    `yaml:"format"`
	Providers []*Pin `yaml:"providers"`
}

// File is a lock file as one kind of provider sees it. The entries of other kinds are hidden, and kept as they are.
type File struct {
	// Path is empty if nothing is to be pinned.
	Path string
	// Cache is the folder through which writers take turns. Every kind must name the same one.
	Cache string
	Kind  providers.Kind
	// Check, if set, refuses a damaged entry of this kind. It may also put the entry's source in its usual form.
	Check func(*Pin) error
}

// Pins returns the kind's entries. A missing file has none.
func (f File) Pins() ([]*Pin, error) {
	own, _, err := f.read()
	return own, err
}

// Edit replaces the kind's entries with those that edit returns. No other writer runs between the read and the write.
func (f File) Edit(ctx context.Context, edit func([]*Pin) ([]*Pin, error)) error {
	if f.Path == "" {
		return nil
	}
	return filelock.Do(ctx, f.Cache, f.Path, func() error {
		own, others, err := f.read()
		if err != nil {
			return err
		}
		own, err = edit(own)
		if err != nil {
			return err
		}
		for _, pin := range own {
			pin.Kind = f.Kind
		}
		return f.write(slices.Concat(own, others))
	})
}

func (f File) read() (own, others []*Pin, err error) {
	var doc document
	err = userfile.DecodeYAML(f.Path, &doc)
	if f.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil && !errors.As(err, new(*userfile.Error)) {
		return nil, nil, err
	}
	// A newer format may fail to decode, and is not damaged for that.
	if newer := formats.Check(f.Path, doc.Format, format); newer != nil {
		return nil, nil, newer
	}
	if err != nil {
		return nil, nil, damaged(err)
	}
	own, others, err = f.split(doc)
	if err != nil {
		return nil, nil, damaged(fmt.Errorf("%s: %w", f.Path, err))
	}
	return own, others, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the lock file is damaged: %w; "+
		"restore it from version control, or delete it to pin every provider afresh", cause)
}

func (f File) split(doc document) (own, others []*Pin, err error) {
	if doc.Format < 1 {
		return nil, nil, errors.New("it has no format")
	}
	for i, pin := range doc.Providers {
		if pin == nil {
			return nil, nil, fmt.Errorf("entry %d is empty", i+1)
		}
		pin.Kind = cmp.Or(pin.Kind, providers.Terraform)
		if pin.Kind != f.Kind {
			others = append(others, pin)
			continue
		}
		if f.Check != nil {
			if err := f.Check(pin); err != nil {
				return nil, nil, fmt.Errorf("entry %d: %w", i+1, err)
			}
		}
		own = append(own, pin)
	}
	return own, others, nil
}

func (f File) write(pins []*Pin) error {
	// The sort is stable because the order of one source's versions says which is preferred.
	slices.SortStableFunc(pins, func(a, b *Pin) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Kind, b.Kind))
	})
	text := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(document{Format: format, Providers: pins}), encoder.Close()); err != nil {
		return err
	}
	if err := atomic.WriteFile(f.Path, text); err != nil {
		return fmt.Errorf("pinning providers in %s: %w", f.Path, err)
	}
	return os.Chmod(f.Path, 0o644)
}
