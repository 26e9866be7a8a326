package auto

import (
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state"
)

// Finding is what became of one operation that an interrupted deploy left open.
type Finding = engine.Finding

// The verdicts of a Finding. An undecided one is settled by Stack.Adopt or Finding.Forget.
const (
	Exists    = engine.Exists
	Absent    = engine.Absent
	Undecided = engine.Undecided
)

// investigator prepares to read the objects of open operations. Those of a live run are not interrupted.
func (s *Stack) investigator(ctx context.Context) (*run, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	summary, err := s.stored().Summary(ctx)
	if err != nil {
		return nil, err
	}
	if summary.Holder != nil {
		return nil, &LockedError{Stack: s.String(), Lock: lockOf(*summary.Holder)}
	}
	sealed, err := s.Snapshot(ctx)
	if err != nil || len(sealed.Open) == 0 {
		return nil, err
	}
	return open.wireReader(sealed, nil)
}

// TakeInRescued writes to the backend the results that an earlier run on this machine could only save locally, and
// says what it did. It needs no confirmation, since it only completes the record of what was approved then.
func (s *Stack) TakeInRescued(ctx context.Context) (notes []string, err error) {
	if rescued, err := s.stored().HasRescued(ctx); !rescued || s.workspace().ReadOnly() {
		return nil, err
	}
	lock, err := s.stored().Lock(ctx, state.LockOptions{Kind: "recover", Wait: s.workspace().options.LockTimeout})
	if err != nil {
		return nil, s.explain(err)
	}
	return lock.Notes(), lock.Unlock()
}

// Investigate asks providers what became of each open operation. Beyond TakeInRescued, it changes nothing.
func (s *Stack) Investigate(ctx context.Context) ([]Finding, error) {
	if _, err := s.TakeInRescued(ctx); err != nil {
		return nil, err
	}
	r, err := s.investigator(ctx)
	if r == nil {
		return nil, err
	}
	findings, err := engine.Investigate(ctx, r.stack)
	for i, finding := range findings {
		findings[i] = withIntendedName(finding)
	}
	return findings, err
}

// Adopt decides an undecided create by the id of the object that it made, which is read to make sure.
func (s *Stack) Adopt(ctx context.Context, f Finding, id string) (Finding, error) {
	r, err := s.investigator(ctx)
	if err == nil && r == nil {
		err = describedAs(ErrStale, "%s has no open operation", s)
	}
	if err != nil {
		return f, err
	}
	return engine.Adopt(ctx, r.stack, f, id)
}

// Settle records the decided findings. Undecided ones stay open.
func (s *Stack) Settle(ctx context.Context, findings []Finding, options EditOptions) (*Update, error) {
	c, err := s.begin(ctx, "recover", options, nil)
	if err != nil {
		return nil, err
	}
	defer c.release()
	snapshot, err := c.opened()
	if err != nil {
		return nil, err
	}
	for _, f := range findings {
		if !slices.ContainsFunc(snapshot.Open, func(o state.Operation) bool {
			return o.Record.Instance == f.Operation.Record.Instance && o.Started.Equal(f.Operation.Started)
		}) {
			return nil, describedAs(ErrStale, "the operation on %s has been settled since it was looked into", f.Operation.Record.URN.Name())
		}
	}
	stack := engine.Stack{Organization: organization, Project: s.Project.Name, Name: s.Name, Snapshot: snapshot}
	return c.finish(ctx, engine.Settle(stack, c.lock, findings))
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
		return nil, s.explain(err)
	}
	return updateOf(repaired), err
}
