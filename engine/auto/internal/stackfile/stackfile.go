// Package stackfile says which file holds a stack's config, and reads, edits and copies it.
package stackfile

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/cairn/cairn/engine/auto/internal/digest"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// Location says where a stack's file is.
type Location struct {
	Project *project.Project
	Stack   state.Ref
	// Override is the path that --config-file gave, to be used in place of the stack's own file. It may be empty.
	Override string
}

// OwnPath returns the path of the stack's own file, which need not exist.
func (l Location) OwnPath() string { return l.Project.StackPath(l.Stack.Name) }

// RelativeOverride returns Override in a form that is the same in every checkout of the project.
func (l Location) RelativeOverride() string {
	if relative, err := filepath.Rel(l.Project.Dir(), l.Override); err == nil {
		return filepath.ToSlash(relative)
	}
	return l.Override // it is empty, or on another drive
}

// LoadOwn reads the stack's own file, whatever Override says.
func (l Location) LoadOwn() (*project.StackFile, error) { return l.Project.LoadStack(l.Stack.Name) }

// Load reads the file that is in use. A stack that its own file protects stays protected under Override.
func (l Location) Load() (*project.StackFile, error) {
	own, err := l.LoadOwn()
	if err != nil || l.Override == "" {
		return own, err
	}
	file, err := l.Project.LoadStackFile(l.Override)
	if err == nil {
		file.Protected = file.Protected || own.Protected
	}
	return file, err
}

// Edit reads, changes and writes the file under a lock in lockDir, so that two edits at once both survive.
func (l Location) Edit(lockDir string, change func(*project.StackFile) error) error {
	if err := os.MkdirAll(lockDir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(lockDir, digest.Short(l.Stack.String())))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	file, err := l.Load()
	if err != nil {
		return err
	}
	if err := change(file); err != nil {
		return err
	}
	return file.Save()
}

// IsBlank reports whether a stack file is missing or holds no key. Removing the last value leaves `config: {}`, which
// is not blank.
func IsBlank(file *project.StackFile) bool {
	var keys map[string]any
	return file.DecodeAll(&keys) == nil && len(keys) == 0
}
