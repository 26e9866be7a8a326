package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/relocate"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// FindResources returns the records of resources, each given by its URN, or by its name where that is unique. Every
// edit of state names resources this way.
func (s *Stack) FindResources(ctx context.Context, names ...string) ([]*resource.Record, error) {
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return edit.FindAll(snapshot, names)
}

// ForgetOptions says how far ForgetResources may go.
type ForgetOptions struct {
	EditOptions
	// All takes the place of names.
	All bool
	// Force forgets protected resources too, and Dependents those that need the ones named.
	Force, Dependents bool
}

// ForgetResources makes state forget resources. Their objects stay, and belong to no stack.
func (s *Stack) ForgetResources(ctx context.Context, names []string, options ForgetOptions) (*Update, error) {
	if options.All == (len(names) > 0) {
		return nil, errors.New("name the resources to forget, or else ask for all")
	}
	options.Message = cmp.Or(options.Message, "Forget "+cmp.Or(strings.Join(names, ", "), "all resources"))
	c, err := s.begin(ctx, "state delete", options.EditOptions)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	return c.EditRecords(ctx, names, func(snapshot *state.Snapshot, named []*resource.Record) (state.Entry, error) {
		if options.All {
			named = snapshot.Records
		}
		return edit.Delete(snapshot, named, edit.DeleteOptions{Force: options.Force, Dependents: options.Dependents})
	})
}

// RenameResource gives a resource another name in state, to follow a rename in the program.
func (s *Stack) RenameResource(ctx context.Context, name, newName string, options EditOptions) (*Update, error) {
	options.Message = cmp.Or(options.Message, "Rename "+name+" to "+newName)
	c, err := s.begin(ctx, "state rename", options)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	rename := func(snapshot *state.Snapshot, named []*resource.Record) (state.Entry, error) {
		return edit.Rename(snapshot, named[0], newName)
	}
	return c.EditRecords(ctx, []string{name}, rename)
}

// ProtectResources sets or lifts the protection of resources, or of every managed one if names is nil. The next deploy
// sets what the program says.
func (s *Stack) ProtectResources(
	ctx context.Context, names []string, protect bool, options EditOptions,
) (*Update, error) {
	kind := "state protect"
	if !protect {
		kind = "state unprotect"
	}
	options.Message = cmp.Or(options.Message, strings.Join(names, ", "), "All resources")
	c, err := s.begin(ctx, kind, options)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	return c.EditRecords(ctx, names, func(snapshot *state.Snapshot, named []*resource.Record) (state.Entry, error) {
		for _, r := range snapshot.Records {
			if names == nil && (r.Managed() || r.Protect) {
				named = append(named, r)
			}
		}
		return edit.Protect(snapshot, named, protect)
	})
}

// MoveOptions goes with a move between stacks.
type MoveOptions struct {
	// Message is kept in both stacks' history.
	Message string
	// ConfirmFrom and ConfirmTo are the stacks' names, which protected stacks need.
	ConfirmFrom, ConfirmTo string
}

// Cut is a dependency that a move would put between two stacks, where state cannot keep it.
type Cut = edit.Cut

// PreviewMove lists the dependencies that MoveResources would cut. It changes nothing.
func (s *Stack) PreviewMove(ctx context.Context, names []string) ([]Cut, error) {
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	records, err := edit.FindAll(snapshot, names)
	if err != nil {
		return nil, err
	}
	return edit.Cuts(snapshot, records), nil
}

// MoveResources hands resources, with all below them, to another stack. No object changes. A dynamic resource
// cannot move, since its code is kept in this stack's history.
func (s *Stack) MoveResources(ctx context.Context, names []string, to *Stack, options MoveOptions) error {
	if s.id() == to.id() {
		return errors.New("the source and the destination are the same stack")
	}
	message := cmp.Or(options.Message, fmt.Sprintf("Move %s from %s to %s", strings.Join(names, ", "), s, to))
	source, err := s.begin(ctx, "state move", EditOptions{Message: message, Confirm: options.ConfirmFrom})
	if err != nil {
		return err
	}
	defer source.Release()
	destination, err := to.begin(ctx, "state move", EditOptions{Message: message, Confirm: options.ConfirmTo})
	if err != nil {
		return err
	}
	defer destination.Release()
	return relocate.Resources(ctx, source, destination, names)
}
