package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/retry"
)

// EditOptions goes with every change of state that is not a deploy.
type EditOptions struct {
	// Message is kept in history.
	Message string
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
}

// change is a session that holds the stack's lock, and that ends with a version in history.
type change struct {
	*session
	lock   *state.Lock
	update state.Update
	events event.Sink
	commit func() commit
}

// begin locks the stack for a change of the given kind. The caller releases it.
func (s *Stack) begin(ctx context.Context, kind string, options EditOptions, events event.Sink) (*change, error) {
	protection, err := protectionOf(s)
	if err := cmp.Or(s.workspace().writable(), err); err != nil {
		return nil, err
	}
	// What the backend remembers comes with the lock, at no cost.
	if err := protection.check(state.Settings{}, options.Confirm); err != nil {
		return nil, err
	}
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	lock, err := s.stored().Lock(ctx, state.LockOptions{
		Kind: kind, Key: open.key, Wait: s.workspace().options.LockTimeout,
		Waiting: func(holder state.Holder) { sayWaiting(events, holder) },
	})
	if err != nil {
		return nil, open.explain(err)
	}
	for _, note := range lock.Notes() {
		emit(events, event.Warning, note)
	}
	err = protection.check(lock.Settings(), options.Confirm)
	if err == nil {
		err = rememberFile(lock, open.file, protection)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return &change{
		session: open, lock: lock, events: events, commit: s.Project.readCommit(ctx),
		update: state.Update{Kind: kind, Message: options.Message},
	}, nil
}

// release frees the lock. Failing to does not undo the change, and the next one names the lock that is in its way.
func (c *change) release() {
	if err := c.lock.Unlock(); err != nil {
		emit(c.events, event.Warning, fmt.Sprintf("the lock of %s was not freed, so run `cairn cancel`: %v", c, err))
	}
}

func sayWaiting(events event.Sink, holder state.Holder) {
	emit(events, event.Info, fmt.Sprintf("waiting for the lock held by %s", lockOf(holder)))
}

// AwaitFree returns once nobody holds the stack's lock, or a *LockedError after Options.LockTimeout. A preview
// that is to be applied should follow it, since one made during another's deploy is stale at birth.
func (s *Stack) AwaitFree(ctx context.Context, events event.Sink) error {
	timeout := s.workspace().options.LockTimeout
	policy := retry.Policy{For: timeout, FirstPause: 250 * time.Millisecond, LongestPause: 500 * time.Millisecond}
	waitingFor := ""
	err := policy.Do(ctx, func() (bool, error) {
		summary, err := s.stored().Summary(ctx)
		if err != nil || summary.Holder == nil {
			return false, err
		}
		if timeout > 0 && summary.Holder.ID != waitingFor {
			waitingFor = summary.Holder.ID
			sayWaiting(events, *summary.Holder)
		}
		return true, &LockedError{Stack: s.String(), Lock: lockOf(*summary.Holder)}
	})
	if err != nil && ctx.Err() != nil {
		return ErrStopped
	}
	return err
}

// opened returns the locked state with its secrets opened.
func (c *change) opened() (*state.Snapshot, error) {
	snapshot, err := state.OpenSnapshot(c.lock.Snapshot(), c.key)
	return snapshot, c.explain(err)
}

// describe completes the history entry of a change that ended with runErr.
func (c *change) describe(runErr error) state.Update {
	u, at := c.update, c.commit()
	u.Commit, u.Dirty, u.Repository = at.hash, at.dirty, at.repository
	if u.Bundle != "" || u.Details[unkeptDetail] != "" {
		u.Message = cmp.Or(u.Message, at.subject)
	}
	switch {
	case runErr == nil:
		u.Result = state.Succeeded
	case errors.Is(runErr, ErrStopped):
		u.Result, u.Error = state.Stopped, runErr.Error()
	default:
		u.Result, u.Error = state.Failed, runErr.Error()
	}
	return u
}

// finish writes the version, even after an interrupt, and returns runErr with any failure of its own.
func (c *change) finish(ctx context.Context, runErr error) (*Update, error) {
	stored, err := c.lock.Finish(c.describe(runErr))
	if err != nil {
		if !state.Repeats(err, runErr) {
			runErr = errors.Join(runErr, err)
		}
		return nil, c.explain(runErr)
	}
	if warning := c.keyWarning(); warning != "" && c.key.Used() {
		emit(c.events, event.Warning, warning)
	}
	c.pruneDrift(ctx)
	return updateOf(stored), c.explain(runErr)
}

// edit makes one atomic change to the named resources, with no provider. Secrets stay sealed, so it needs no key.
func (s *Stack) edit(
	ctx context.Context, kind string, options EditOptions, names []string,
	entry func(*state.Snapshot, []*resource.Record) (state.Entry, error),
) (*Update, error) {
	c, err := s.begin(ctx, kind, options, nil)
	if err != nil {
		return nil, err
	}
	defer c.release()
	found, err := findAll(c.lock.Snapshot(), names)
	if err != nil {
		return nil, err
	}
	e, err := entry(c.lock.Snapshot(), found)
	if err != nil {
		return nil, err
	}
	if len(e.Remove) > 0 {
		c.update.Counts = map[string]int{string(plan.Delete): len(e.Remove)}
	}
	return c.finish(ctx, c.lock.Append(e))
}

// openKeyFor opens the key if records hold a secret, so that its absence is found before the journal is written.
func (c *change) openKeyFor(records []*resource.Record) error {
	for _, r := range records {
		if r.HasSecret() {
			return c.explain(c.lock.OpenKey())
		}
	}
	return nil
}
