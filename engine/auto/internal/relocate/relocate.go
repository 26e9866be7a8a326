// Package relocate moves a stack to another name or backend, and resources to another stack. Each move is ordered so
// that a kill may leave something in both places, but never in neither.
package relocate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/stackfile"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/state"
)

// Rename gives a locked stack and its file another name. The file is copied before the state moves, and the old one is
// removed after, so whichever name the stack has after a kill, its file is there.
//
// Renamed says that the state has moved, though an error may follow that.
func Rename(ctx context.Context, c *change.Change, file stackfile.Location, to *state.Stack) (renamed bool, err error) {
	snapshot, err := edit.Rehome(c.Lock.Snapshot(), to.Ref().Project, to.Ref().Name)
	if err != nil {
		return false, err
	}
	newFile, err := file.CopyFor(to.Ref().Name)
	if err != nil {
		return false, err
	}
	if err := c.Lock.Rename(to.Ref(), snapshot, c.Describe(nil)); err != nil {
		// The copy stays unless it is certain that the stack did not move.
		_, readErr := to.Summary(ctx)
		if errors.Is(readErr, state.ErrNotFound) && newFile != "" {
			err = errors.Join(err, os.Remove(newFile))
		}
		return false, err
	}
	if newFile == "" {
		return true, nil
	}
	return true, file.RemoveOriginal(newFile)
}

// Migrate moves a locked stack to another backend, and returns that backend's URL once it has.
func Migrate(ctx context.Context, c *change.Change, from, to *state.Store) (string, error) {
	if err := c.Lock.CopyTo(ctx, to); err != nil {
		return "", err
	}
	if err := c.Lock.Remove(); err != nil {
		return "", fmt.Errorf("%s is now in %s, but may still be in %s too: %w. "+
			"Remove that copy with `cairn stack rm --force --preserve-config`", c.Stack(), to.URL(), from.URL(), err)
	}
	return to.URL(), to.Stack(c.Stack()).Record(context.WithoutCancel(ctx), "migrate", "moved here from "+from.URL())
}

// Resources hands the named resources, with all below them, from one locked stack to another.
func Resources(ctx context.Context, source, destination *change.Change, resources []string) error {
	from, fromErr := source.OpenSnapshot()
	into, intoErr := destination.OpenSnapshot()
	if err := cmp.Or(fromErr, intoErr); err != nil {
		return err
	}
	records, err := edit.FindAll(from, resources)
	if err != nil {
		return err
	}
	remove, add, err := edit.Move(from, into, records, destination.Stack().Project, destination.Stack().Name)
	if err != nil {
		return err
	}
	if err := destination.OpenKeyFor(add.Put); err != nil {
		return err
	}
	if _, err := destination.FinishWith(ctx, add); err != nil {
		return err
	}
	if _, err := source.FinishWith(ctx, remove); err != nil {
		return fmt.Errorf("the resources are now in both stacks; remove them from %s with `cairn state delete`: %w",
			source.Stack(), err)
	}
	return nil
}
