package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/protection"
	"github.com/cairn/cairn/engine/auto/internal/relocate"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/project"
)

// EditOptions goes with every change of state that is not a deploy.
type EditOptions struct {
	// Message is kept in history.
	Message string
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
}

// CheckConfirm is CheckConfirmContext for a caller that has no context.
func (s *Stack) CheckConfirm(confirm string) error {
	return s.CheckConfirmContext(context.Background(), confirm)
}

// CheckConfirmContext returns a *ProtectedError if the stack is protected and confirm is not its name. Every change
// checks this itself; a front end calls it to ask for the name first.
func (s *Stack) CheckConfirmContext(ctx context.Context, confirm string) error {
	file, err := s.location().Load()
	if err != nil {
		return err
	}
	setting, err := protection.Read(s.location(), file)
	if err != nil {
		return err
	}
	return setting.CheckStored(ctx, s.stored(), confirm)
}

// AwaitFree returns once nobody holds the stack's lock, or a *LockedError after Options.LockTimeout. Call it before a
// preview that is to be applied: one made during another's deploy is already stale.
func (s *Stack) AwaitFree(ctx context.Context, events event.Sink) error {
	return change.AwaitFree(ctx, s.stored(), s.workspace().options.LockTimeout, events)
}

// Rename gives the stack another name, with its history and its stack file, and returns it under that name. If the
// process is killed, the stack has one of the two names, and a file of that name.
func (s *Stack) Rename(ctx context.Context, name string, options EditOptions) (*Stack, error) {
	if err := project.CheckName("stack", name); err != nil {
		return nil, err
	}
	options.Message = cmp.Or(options.Message, "Rename the stack "+s.Name+" to "+name)
	c, err := s.begin(ctx, "rename", options)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	renamed := *s
	renamed.Name = name
	if _, err := s.Project.Stack(ctx, name); err == nil {
		return nil, fmt.Errorf("the stack %s already exists", &renamed)
	}
	moved, err := relocate.Rename(ctx, c, s.location(), renamed.stored())
	if !moved {
		return nil, err
	}
	if s.Project.Selected() == s.Name {
		err = errors.Join(err, renamed.Select())
	}
	return &renamed, err
}

// Migrate moves the stack to another backend with its history, documents and audit log, and returns that backend's
// URL. The stack leaves this backend only once it is whole in the other. It needs no key.
func (s *Stack) Migrate(ctx context.Context, url string, options EditOptions) (string, error) {
	target, err := s.workspace().checkedStore(ctx, url)
	if err != nil {
		return "", err
	}
	c, err := s.begin(ctx, "migrate", options)
	if err != nil {
		return "", err
	}
	defer c.Release()
	return relocate.Migrate(ctx, c, s.store, target)
}

// RemoveOptions shapes the removal of a stack.
type RemoveOptions struct {
	// Force removes a stack that still has resources, which then belong to no stack.
	Force bool
	// PreserveConfig keeps the stack file.
	PreserveConfig bool
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
}

// Remove deletes the stack's state, history and stack file. It deletes no resource.
func (s *Stack) Remove(ctx context.Context, options RemoveOptions) error {
	open, c, err := s.openLocked(ctx, "remove", EditOptions{Confirm: options.Confirm}, nil)
	if err != nil {
		return err
	}
	defer c.Release()
	if snapshot := c.Lock.Snapshot(); !options.Force && len(snapshot.Records)+len(snapshot.Open) > 0 {
		return fmt.Errorf("%s still has resources; run `cairn destroy` first, "+
			"or pass --force to forget them and leave them running", s)
	}
	if err := c.Lock.Remove(); err != nil {
		return err
	}
	if s.Project.Selected() == s.Name {
		err = s.Project.Unselect()
	}
	if !options.PreserveConfig {
		if removeErr := os.Remove(open.file.Path()); !errors.Is(removeErr, fs.ErrNotExist) {
			err = errors.Join(err, removeErr)
		}
	}
	return err
}
