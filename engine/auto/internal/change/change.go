// Package change begins and ends every change of a stack's state: it checks protection and takes the lock, and at the
// end writes a version to history.
package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/drift"
	"github.com/cairn/cairn/engine/auto/internal/gitinfo"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/lostfile"
	"github.com/cairn/cairn/engine/auto/internal/protection"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/auto/internal/stackname"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Options describes a change that is about to begin.
type Options struct {
	Stored     *state.Stack
	File       *project.StackFile
	Key        *stackkey.Key
	Protection protection.Setting
	Checkout   gitinfo.Checkout

	// Kind and Message are kept in history.
	Kind, Message string
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
	// Wait is how long to wait for another's lock.
	Wait   time.Duration
	Events event.Sink
}

// Change holds a stack's lock.
type Change struct {
	Lock *state.Lock
	Key  *stackkey.Key
	// Update is the entry for history, which the caller may add to before Finish.
	Update state.Update

	stored *state.Stack
	events event.Sink
	commit func() gitinfo.Commit
}

// Begin locks a stack. The caller releases it.
func Begin(ctx context.Context, options Options) (*Change, error) {
	// What the files say is checked before waiting. What the backend remembers comes with the lock, at no cost.
	if err := options.Protection.Check(state.Settings{}, options.Confirm); err != nil {
		return nil, err
	}
	lock, err := options.Stored.Lock(ctx, state.LockOptions{
		Kind: options.Kind, Key: options.Key.Key, Wait: options.Wait,
		Waiting: func(holder state.Holder) { sayWaiting(options.Events, holder) },
	})
	if err != nil {
		return nil, options.Key.Explain(err)
	}
	for _, note := range lock.Notes() {
		sinks.Warn(options.Events, note)
	}
	err = options.Protection.Check(lock.Settings(), options.Confirm)
	if err == nil {
		err = rememberFile(lock, options.File, options.Protection)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return &Change{
		Lock: lock, Key: options.Key, Update: state.Update{Kind: options.Kind, Message: options.Message},
		stored: options.Stored, events: options.Events, commit: options.Checkout.ReadCommit(ctx),
	}, nil
}

// rememberFile brings the backend up to date with the stack file, so that losing the file changes nothing in silence.
func rememberFile(lock *state.Lock, file *project.StackFile, setting protection.Setting) error {
	settings := lostfile.WithFirstContents(lock.Settings(), file)
	settings.Protected = setting.ToRemember(settings)
	return lock.Remember(settings)
}

// Stack names the stack that is locked.
func (c *Change) Stack() state.Ref { return c.stored.Ref() }

// Release frees the lock. Failing to does not undo the change, and the next one names the lock that is in its way.
func (c *Change) Release() {
	if err := c.Lock.Unlock(); err != nil {
		sinks.Warn(c.events, fmt.Sprintf("the lock of %s was not freed, so run `cairn cancel`: %v", c.Stack(), err))
	}
}

// OpenSnapshot returns the locked state with its secrets opened.
func (c *Change) OpenSnapshot() (*state.Snapshot, error) {
	return c.Key.OpenSnapshot(c.Lock.Snapshot())
}

// OpenStack returns the engine's view of the locked stack, for work that needs no provider.
func (c *Change) OpenStack() (engine.Stack, error) {
	snapshot, err := c.OpenSnapshot()
	ref := c.Stack()
	return engine.Stack{
		Organization: stackname.Organization, Project: ref.Project, Name: ref.Name, Snapshot: snapshot,
	}, err
}

// OpenKeyFor opens the key if records hold a secret, so that its absence is found before the journal is written.
func (c *Change) OpenKeyFor(records []*resource.Record) error {
	if !slices.ContainsFunc(records, (*resource.Record).HasSecret) {
		return nil
	}
	return c.Key.Explain(c.Lock.OpenKey())
}

// SetCounts tells history how many resources the change did each thing to.
func (c *Change) SetCounts(counts plan.Counts) {
	c.Update.Counts = map[string]int{}
	for op, n := range counts {
		c.Update.Counts[string(op)] = n
	}
}

// Describe returns the complete entry for history of a change that ended with runErr.
func (c *Change) Describe(runErr error) state.Update {
	u := c.Update
	commit := c.commit()
	u.Commit, u.Dirty, u.Repository = commit.Hash, commit.Dirty, commit.Repository
	if u.Bundle != "" || u.Details[history.UnkeptProgram] != "" { // a program ran
		u.Message = cmp.Or(u.Message, commit.Subject)
	}
	switch {
	case runErr == nil:
		u.Result = state.Succeeded
	case errors.Is(runErr, engine.ErrStopped):
		u.Result, u.Error = state.Stopped, runErr.Error()
	default:
		u.Result, u.Error = state.Failed, runErr.Error()
	}
	return u
}

// Finish writes the version, even after an interrupt, and returns runErr with any failure of its own.
func (c *Change) Finish(ctx context.Context, runErr error) (*history.Update, error) {
	stored, err := c.Lock.Finish(c.Describe(runErr))
	if err != nil {
		if !state.Repeats(err, runErr) {
			runErr = errors.Join(runErr, err)
		}
		return nil, c.Key.Explain(runErr)
	}
	if warning := c.Key.Warning(); warning != "" && c.Key.Used() {
		sinks.Warn(c.events, warning)
	}
	c.pruneDrift(ctx)
	return history.UpdateOf(stored), c.Key.Explain(runErr)
}

// FinishWith makes one atomic edit of state, and finishes.
func (c *Change) FinishWith(ctx context.Context, entry state.Entry) (*history.Update, error) {
	return c.Finish(ctx, c.Lock.Append(entry))
}

// Edit returns the entry that makes one edit of state. Named has the records that the user asked for.
type Edit func(snapshot *state.Snapshot, named []*resource.Record) (state.Entry, error)

// EditRecords makes one atomic edit of the named resources, and finishes. Secrets stay sealed, so it needs no key.
func (c *Change) EditRecords(ctx context.Context, resources []string, makeEntry Edit) (*history.Update, error) {
	named, err := edit.FindAll(c.Lock.Snapshot(), resources)
	if err != nil {
		return nil, err
	}
	entry, err := makeEntry(c.Lock.Snapshot(), named)
	if err != nil {
		return nil, err
	}
	if len(entry.Remove) > 0 {
		c.SetCounts(plan.Counts{plan.Delete: len(entry.Remove)})
	}
	return c.FinishWith(ctx, entry)
}

// AcceptDrift stores what a drift check read, and finishes.
func (c *Change) AcceptDrift(ctx context.Context, accepted drift.Accepted) (*history.Update, error) {
	if err := accepted.CheckFresh(c.Lock.Snapshot()); err != nil {
		return nil, err
	}
	stack, err := c.OpenStack()
	if err != nil {
		return nil, err
	}
	drifts, err := accepted.Open(c.Key)
	if err != nil {
		return nil, err
	}
	c.SetCounts(accepted.Counts())
	return c.Finish(ctx, engine.Accept(stack, c.Lock, drifts))
}

// ReplaceState finishes with a whole new state.
func (c *Change) ReplaceState(ctx context.Context, snapshot *state.Snapshot) (*history.Update, error) {
	stored, err := c.Lock.Replace(snapshot, c.Describe(nil))
	if err != nil {
		return nil, c.Key.Explain(err)
	}
	c.pruneDrift(ctx)
	return history.UpdateOf(stored), nil
}

// pruneDrift takes the records that this change has rewritten out of the stored drift report.
func (c *Change) pruneDrift(ctx context.Context) {
	reports := drift.Store{Stack: c.stored}
	if err := reports.Prune(context.WithoutCancel(ctx)); err != nil {
		sinks.Warn(c.events, "the stored drift report was not brought up to date: "+err.Error())
	}
}
