package auto

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// Rename gives the stack another name, with its history and its stack file, and returns it under that name.
//
// The file is copied before the state moves, and the old one is removed after. Whichever name the stack has after a
// kill, its file is there.
func (s *Stack) Rename(ctx context.Context, name string, options EditOptions) (*Stack, error) {
	if err := project.CheckName("stack", name); err != nil {
		return nil, err
	}
	options.Message = cmp.Or(options.Message, "Rename the stack "+s.Name+" to "+name)
	c, err := s.begin(ctx, "rename", options, nil)
	if err != nil {
		return nil, err
	}
	defer c.release()
	renamed := *s
	renamed.Name = name
	if _, err := s.Project.Stack(ctx, name); err == nil {
		return nil, fmt.Errorf("the stack %s already exists", &renamed)
	}
	snapshot, err := edit.Rehome(c.lock.Snapshot(), s.Project.Name, name)
	if err != nil {
		return nil, err
	}
	oldFile := s.Project.file.StackPath(s.Name)
	newFile, err := copyStackFile(s, name)
	if err != nil {
		return nil, err
	}
	if err := c.lock.Rename(renamed.ref(), snapshot, c.describe(nil)); err != nil {
		// The copy stays unless it is certain that the stack did not move.
		if _, readErr := renamed.stored().Summary(ctx); errors.Is(readErr, state.ErrNotFound) && newFile != "" {
			err = errors.Join(err, os.Remove(newFile))
		}
		return nil, err
	}
	if s.Project.Selected() == s.Name {
		err = renamed.Select()
	}
	if newFile != "" {
		err = errors.Join(err, os.Remove(oldFile))
	}
	return &renamed, err
}

// copyStackFile copies a stack's file for another name, and returns the copy's path, or "" if there is no file.
func copyStackFile(s *Stack, name string) (string, error) {
	from, present := s.Project.file.StackPath(s.Name), s.Project.file.StackPath(name)
	to := filepath.Join(filepath.Dir(from), strings.Replace(filepath.Base(from), "."+s.Name+".", "."+name+".", 1))
	if _, err := os.Lstat(present); !errors.Is(err, fs.ErrNotExist) {
		if present == to && isCopy(from, to) { // left by a rename that was killed
			return to, nil
		}
		return "", fmt.Errorf("%s is in the way; move it first", present)
	}
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if target, err := os.Readlink(from); err == nil {
		return to, os.Symlink(target, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return "", err
	}
	if err := atomic.WriteFile(to, bytes.NewReader(data)); err != nil {
		return "", err
	}
	return to, os.Chmod(to, info.Mode())
}

// isCopy reports whether to has the content of from, and would keep it once from is removed. It would not if it is a
// link to from, or the same file on a disk that ignores case.
func isCopy(from, to string) bool {
	fromInfo, fromErr := os.Lstat(from)
	toInfo, toErr := os.Lstat(to)
	if fromErr != nil || toErr != nil || os.SameFile(fromInfo, toInfo) {
		return false
	}
	fromTarget, _ := os.Readlink(from)
	toTarget, _ := os.Readlink(to)
	original, fromErr := os.ReadFile(from)
	copied, toErr := os.ReadFile(to)
	return fromErr == nil && toErr == nil && fromTarget == toTarget && bytes.Equal(original, copied)
}
