package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// working returns the context for calls that change objects. No stop ends it, since their results must be recorded.
func (r *run) working() context.Context { return context.WithoutCancel(r.ctx) }

// tell reports a phase of a step. A preview has none.
func (r *run) tell(kind event.Kind, change *plan.Change, phase event.Phase) {
	if !r.preview && change != nil {
		r.emit(event.Event{Kind: kind, Change: change, Phase: phase})
	}
}

// write makes an entry durable. If the journal refuses it, the run stops.
func (r *run) write(entry state.Entry) error {
	if err := r.ledger.queue(entry); err != nil {
		return err
	}
	err := r.ledger.sync()
	if err != nil {
		r.halt()
	}
	return err
}

// transact is the only way in which a real object changes: a durable Begin, the call, and a durable end. call returns
// the entry that records its result, or nil if it changed nothing.
//
// last is the step's task, if this is its last call. Its slot is then freed as soon as a good result is in line, so
// that the next step's Begin shares a write with it.
func (r *run) transact(last *task, change *plan.Change, phase event.Phase, op state.Operation, call func() (*state.Entry, error)) error {
	op.Started = now()
	if err := r.write(state.Entry{Kind: state.Begin, Operation: &op}); err != nil {
		return err
	}
	r.tell(event.Started, change, phase)

	started := time.Now()
	result, err := call()
	if result == nil && r.cutShort(op, time.Since(started)) && !errors.Is(err, providers.ErrOutcomeUnknown) {
		err = fmt.Errorf("the call was cut short, so %w: %w", providers.ErrOutcomeUnknown, err)
	}
	end := state.Entry{Kind: state.Abort}
	switch {
	case result != nil:
		end = *result
		end.Kind = state.Commit
	case errors.Is(err, providers.ErrOutcomeUnknown):
		r.halt()
		return fmt.Errorf("%w; run `cairn recover` to settle it", err)
	}
	unrecorded := r.queueEnd(end, op)
	if unrecorded == nil && err == nil {
		r.leave(last)
	}
	if unrecorded = cmp.Or(unrecorded, r.ledger.sync()); unrecorded != nil {
		r.halt()
		return errors.Join(err, fmt.Errorf("its result could not be recorded, so run `cairn recover` once this is mended: %w", unrecorded))
	}
	if err == nil {
		r.tell(event.Finished, change, phase)
	}
	return err
}

// cutShort reports whether Cairn itself ended a call, by an abort or by the program's time limit for a create. The
// provider's error then says only that it stopped waiting: the cloud may have had the request, and carried it out.
func (r *run) cutShort(op state.Operation, took time.Duration) bool {
	limit := op.Record.Timeouts.Create
	return r.Control.hasAborted() || op.Action == state.Creating && limit > 0 && took >= limit
}

// queueEnd puts the end of an operation in line. A removal is worked out here, one at a time, because it rewrites the
// records that still lead to the removed ones.
func (r *run) queueEnd(entry state.Entry, op state.Operation) error {
	if entry.Kind == state.Commit && op.Action == state.Deleting && !op.Recreate {
		r.removing.Lock()
		defer r.removing.Unlock()
		entry = r.ledger.removal(r.ledger.withRiders(op.Record.Instance)...)
	}
	entry.Instance = op.Record.Instance
	return r.ledger.queue(entry)
}

// deleteObject is the only way in which an object is deleted. If another record stands for the same object, it deletes
// nothing and says that the object was spared; the caller then deals with the record. With recreate, the record of a
// deleted object stays, to be created again.
func (r *run) deleteObject(last *task, change *plan.Change, record *resource.Record, recreate bool) (spared bool, err error) {
	var provider providers.Provider
	if r.preview {
		previewDelete(r.ctx, r.session, record)
	} else {
		if provider, err = r.pool.get(r.ctx, r.ledger.get(record.Provider)); err != nil {
			return false, err
		}
		defer r.survivors.occupy(r.working(), record)()
		leaving := func(other *resource.Record) bool { return r.doomed[other.Instance] }
		if keeper := r.survivors.beforeDelete(r.working(), record, leaving); keeper != nil {
			r.tellSpared(record, keeper)
			return true, nil
		}
	}
	op := state.Operation{Action: state.Deleting, Record: record, Recreate: recreate}
	return false, r.transact(last, change, plan.Delete, op, func() (*state.Entry, error) {
		if provider != nil {
			request := providers.ObjectRequest{URN: record.URN, Object: record.Object, Timeout: record.Timeouts.Delete}
			if err := provider.Delete(r.working(), request); err != nil {
				return nil, err
			}
		}
		if !recreate {
			return &state.Entry{}, nil
		}
		entry := emptying(r.ledger.withRiders(record.Instance)...)
		return &entry, nil
	})
}

func (r *run) tellSpared(record, keeper *resource.Record) {
	r.emit(event.Event{Kind: event.Log, Severity: event.Info, URN: record.URN,
		Message: fmt.Sprintf("its object is not deleted, because %s stands for the same one", label(keeper.URN))})
}
