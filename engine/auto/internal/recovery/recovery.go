// Package recovery settles the operations that an interrupted deploy left open.
package recovery

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state"
)

// TakeInRescued writes to the backend the results that an earlier run on this machine could only save locally, which
// taking the lock does. It returns what was done.
func TakeInRescued(ctx context.Context, stored *state.Stack, wait time.Duration) (notes []string, err error) {
	lock, err := stored.Lock(ctx, state.LockOptions{Kind: "recover", Wait: wait})
	if err != nil {
		return nil, failure.ExplainLock(stored.Ref(), err)
	}
	return lock.Notes(), lock.Unlock()
}

// LoadInterrupted returns a stack's sealed state. It refuses one that is locked, since the open operations of a run
// that is alive are not interrupted.
func LoadInterrupted(ctx context.Context, stored *state.Stack) (*state.Snapshot, error) {
	summary, err := stored.Summary(ctx)
	if err != nil {
		return nil, err
	}
	if summary.Holder != nil {
		return nil, failure.Locked(stored.Ref(), *summary.Holder)
	}
	return stored.Load(ctx)
}

// Investigate asks providers what became of each open operation.
func Investigate(ctx context.Context, stack engine.Stack) ([]engine.Finding, error) {
	findings, err := engine.Investigate(ctx, stack)
	for i, finding := range findings {
		findings[i] = withIntendedName(finding)
	}
	return findings, err
}

// withIntendedName tells the operator what to look for after a cut-off create whose object was not found. A name that
// Cairn made up is in no program, and the next up would make up another.
func withIntendedName(f engine.Finding) engine.Finding {
	if f.Operation.Action != state.Creating || f.Verdict == engine.Exists {
		return f
	}
	record := f.Operation.Record
	field := "name"
	if entry, err := names.Lookup(string(record.URN.Type())); err == nil && entry.AutoName != nil {
		field = entry.AutoName.Field
	}
	name := record.Inputs.Field(field)
	if name.Text() == "" {
		return f
	}
	return f.WithHint(fmt.Sprintf("it was to have the %s %s", field, name))
}

// Settle records the decided findings, and finishes c. It fails with engine.ErrStale if one is no longer open.
func Settle(ctx context.Context, c *change.Change, findings []engine.Finding) (*history.Update, error) {
	stack, err := c.OpenStack()
	if err != nil {
		return nil, err
	}
	for _, f := range findings {
		if !isOpen(stack.Snapshot, f.Operation) {
			const stale = "the operation on %s has been settled since it was looked into"
			return nil, failure.OfKind(engine.ErrStale, stale, f.Operation.Record.URN.Name())
		}
	}
	return c.Finish(ctx, engine.Settle(stack, c.Lock, findings))
}

func isOpen(snapshot *state.Snapshot, wanted state.Operation) bool {
	return slices.ContainsFunc(snapshot.Open, func(o state.Operation) bool {
		return o.Record.Instance == wanted.Record.Instance && o.Started.Equal(wanted.Started)
	})
}

// WarnIfInterrupted warns of the open operations in a stack's state, unless they are those of a run that is alive.
func WarnIfInterrupted(ctx context.Context, stored *state.Stack, sealed *state.Snapshot, events event.Sink) {
	if len(sealed.Open) == 0 {
		return
	}
	if summary, err := stored.Summary(ctx); err == nil && summary.Holder == nil {
		sinks.Warn(events, (&engine.OpenError{Operations: sealed.Open}).Error())
	}
}
