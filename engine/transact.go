package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
)

// executor makes the provider calls that change objects, and journals each. Its create, update and delete are in
// apply.go. In a preview it calls nothing, and the ledger gets the planned objects.
type executor struct {
	preview      bool
	control      *Control
	status       *status
	ledger       *ledger
	pool         *pool
	events       *emitter
	slots        slots
	reader       *reader
	graph        *graph
	replacements *replacements
	survivors    *survivors
}

// announce reports a phase of a step. A preview has none, and neither has a nil change.
func (x *executor) announce(kind event.Kind, change *plan.Change, phase event.Phase) {
	if !x.preview && change != nil {
		x.events.emit(event.Event{Kind: kind, Change: change, Phase: phase})
	}
}

// write makes an entry durable. If the journal refuses it, the run stops.
func (x *executor) write(entry state.Entry) error {
	if err := x.ledger.queue(entry); err != nil {
		return err
	}
	err := x.ledger.sync()
	if err != nil {
		x.status.halt()
	}
	return err
}

// transact is the only way in which a real object changes: a durable Begin, the call, and a durable end. call returns
// the entry that records its result, or nil if it changed nothing.
//
// lastCallOf is the step's task if this is its last call, and otherwise nil. Its slot is freed as soon as a good result
// is queued, so that the next step's Begin shares a write with it.
func (x *executor) transact(
	lastCallOf *task, change *plan.Change, phase event.Phase, op state.Operation, call func() (*state.Entry, error),
) error {
	op.Started = now()
	if err := x.write(state.Entry{Kind: state.Begin, Operation: &op}); err != nil {
		return err
	}
	x.announce(event.Started, change, phase)

	started := time.Now()
	result, err := call()
	if result == nil && x.cutShort(op, time.Since(started)) && !errors.Is(err, providers.ErrOutcomeUnknown) {
		err = fmt.Errorf("the call was cut short, so %w: %w", providers.ErrOutcomeUnknown, err)
	}
	end := state.Entry{Kind: state.Abort}
	switch {
	case result != nil:
		end = *result
		end.Kind = state.Commit
	case errors.Is(err, providers.ErrOutcomeUnknown):
		// The operation gets no end, and so stays open.
		x.status.halt()
		return fmt.Errorf("%w; run `cairn recover` to settle it", err)
	}

	writeErr := x.queueEnd(end, op)
	if writeErr == nil && err == nil {
		x.slots.release(lastCallOf)
	}
	writeErr = cmp.Or(writeErr, x.ledger.sync())
	if writeErr != nil {
		x.status.halt()
		writeErr = fmt.Errorf("its result could not be recorded, so run `cairn recover` once this is mended: %w", writeErr)
		return errors.Join(err, writeErr)
	}
	if err == nil {
		x.announce(event.Finished, change, phase)
	}
	return err
}

// cutShort reports whether Cairn itself ended a call, by an abort or by the program's time limit for a create. The
// provider's error then says only that it stopped waiting: the cloud may have had the request, and carried it out.
func (x *executor) cutShort(op state.Operation, took time.Duration) bool {
	limit := op.Record.Timeouts.Create
	return x.control.hasAborted() || op.Action == state.Creating && limit > 0 && took >= limit
}

// queueEnd queues the entry that closes an operation.
func (x *executor) queueEnd(entry state.Entry, op state.Operation) error {
	if entry.Kind == state.Commit && op.Action == state.Deleting && !op.Recreate {
		return x.ledger.queueDeleted(op.Record.Instance)
	}
	entry.Instance = op.Record.Instance
	return x.ledger.queue(entry)
}
