package auto

import (
	"context"
	"errors"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/recovery"
)

// Finding is what became of one operation that an interrupted deploy left open.
type Finding = engine.Finding

// The verdicts of a Finding. An undecided one is settled by Stack.Adopt or Finding.Forget.
const (
	Exists    = engine.Exists
	Absent    = engine.Absent
	Undecided = engine.Undecided
)

// TakeInRescued writes to the backend the results that an earlier run on this machine could only save locally, and
// says what it did. It needs no confirmation, since it only completes the record of what was approved then.
func (s *Stack) TakeInRescued(ctx context.Context) (notes []string, err error) {
	if rescued, err := s.stored().HasRescued(ctx); !rescued || s.workspace().ReadOnly() {
		return nil, err
	}
	return recovery.TakeInRescued(ctx, s.stored(), s.workspace().options.LockTimeout)
}

// Investigate asks providers what became of each open operation. Beyond TakeInRescued, it changes nothing.
func (s *Stack) Investigate(ctx context.Context) ([]Finding, error) {
	if _, err := s.TakeInRescued(ctx); err != nil {
		return nil, err
	}
	stack, interrupted, err := openInterrupted(ctx, s)
	if err != nil || !interrupted {
		return nil, err
	}
	return recovery.Investigate(ctx, stack)
}

// Adopt decides an undecided create by the id of the object that it made, which is read to make sure.
func (s *Stack) Adopt(ctx context.Context, f Finding, id string) (Finding, error) {
	stack, interrupted, err := openInterrupted(ctx, s)
	if err != nil {
		return f, err
	}
	if !interrupted {
		return f, failure.OfKind(ErrStale, "%s has no open operation", s)
	}
	return engine.Adopt(ctx, stack, f, id)
}

// openInterrupted prepares to read the objects of a stack's open operations. If there are none it opens no key.
func openInterrupted(ctx context.Context, s *Stack) (stack engine.Stack, interrupted bool, err error) {
	open, err := s.open(ctx)
	if err != nil {
		return engine.Stack{}, false, err
	}
	sealed, err := recovery.LoadInterrupted(ctx, open.stored)
	if err != nil || len(sealed.Open) == 0 {
		return engine.Stack{}, false, err
	}
	stack, err = newRunner(s, open).ForReading(ctx, sealed, nil)
	return stack, true, err
}

// Settle records the decided findings. Undecided ones stay open.
func (s *Stack) Settle(ctx context.Context, findings []Finding, options EditOptions) (*Update, error) {
	c, err := s.begin(ctx, "recover", options)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	return recovery.Settle(ctx, c, findings)
}

// Cancel frees the stack's lock, after which its holder can write no more. A local backend frees the lock of a dead
// process by itself, and refuses to take it from a live one.
func (s *Stack) Cancel(ctx context.Context) error {
	if err := s.workspace().writable(); err != nil {
		return err
	}
	_, err := s.stored().Cancel(ctx)
	return err
}

// Repair takes a stack whose state is damaged back to the last state that reads, as a new version. It returns nil if
// nothing is damaged.
func (s *Stack) Repair(ctx context.Context, options EditOptions) (*Update, error) {
	if err := errors.Join(s.workspace().writable(), s.CheckConfirmContext(ctx, options.Confirm)); err != nil {
		return nil, err
	}
	repaired, err := s.stored().Repair(ctx)
	if repaired == nil {
		return nil, failure.ExplainLock(s.ref(), err)
	}
	return history.UpdateOf(repaired), err
}
