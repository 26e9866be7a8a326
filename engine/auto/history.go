package auto

import (
	"context"

	"github.com/cairn/cairn/engine/auto/internal/compare"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/state"
)

type (
	// Update is one version in a stack's history.
	Update = history.Update
	// AuditEvent is one line of a stack's audit log.
	AuditEvent = state.AuditEvent
	// Comparison is what differs between two points.
	Comparison = compare.Result
)

// History lists the stack's versions, newest first. Without reveal it needs no key. With it, the secrets of each
// config are opened where the key still can, and the rest stay sealed.
func (s *Stack) History(ctx context.Context, reveal bool) ([]Update, error) {
	updates, err := history.List(ctx, s.stored())
	if err != nil || !reveal {
		return updates, err
	}
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	history.OpenConfigs(updates, open.key.Key)
	if open.key.Used() {
		if err := history.NoteReveal(ctx, open.stored, "history"); err != nil {
			return nil, err
		}
	}
	return updates, nil
}

// Audit returns what has been done to the stack, oldest first: deploys, edits of state, changes of key, cancelled
// locks and secrets shown.
func (s *Stack) Audit(ctx context.Context) ([]AuditEvent, error) { return s.stored().Audit(ctx) }

// Point is a stack at one version of its history. Version 0 is now.
type Point struct {
	Stack   *Stack
	Version int
	// Sealed leaves the stack's key alone, so that no keyring or key service is asked. Secrets are then not compared.
	Sealed bool
}

// Compare matches the resources of two points by type and name. Two versions of a stack are compared by their
// outputs; two stacks by their inputs, since ids and addresses always differ.
func Compare(ctx context.Context, from, to Point) (*Comparison, error) {
	before, err := from.read(ctx)
	if err != nil {
		return nil, err
	}
	after, err := to.read(ctx)
	if err != nil {
		return nil, err
	}
	return compare.Sides(before, after), nil
}

// read opens the point's secrets if the key is at hand.
func (p Point) read(ctx context.Context) (*compare.Side, error) {
	open, err := p.Stack.open(ctx)
	if err != nil {
		return nil, err
	}
	side, err := compare.Read(ctx, open.stored, open.config, p.Version)
	if err != nil {
		return nil, err
	}
	if !p.Sealed {
		side.TryToOpen(open.key.Key)
	}
	return side, nil
}
