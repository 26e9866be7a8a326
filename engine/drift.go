package engine

import (
	"context"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Drift reads every object in scope and compares it with its record. It changes nothing. A failed read is reported
// as plan.Unread, and is no error.
func Drift(ctx context.Context, stack Stack, within plan.Scope) ([]*plan.Drift, error) {
	s := newSession(stack, nil)
	defer s.close()
	records := s.stack.Snapshot.Records
	scope := newScope(within, records)
	if err := scope.check(true); err != nil {
		return nil, err
	}
	drifts := s.reader.compareAll(ctx, records, scope)
	if ctx.Err() != nil {
		return drifts, ErrStopped
	}
	return drifts, nil
}

// Accept stores what a drift check read: a changed object as it was seen, and a gone one by dropping its record.
// The caller makes sure that state has not moved since the check.
func Accept(stack Stack, journal state.Journal, drifts []*plan.Drift) error {
	s := newSession(stack, journal)
	if open := s.stack.Snapshot.Open; len(open) > 0 {
		return &OpenError{Operations: open}
	}
	if err := acceptDrifts(s.ledger, drifts); err != nil {
		return err
	}
	return s.ledger.sync()
}

func acceptDrifts(ledger *ledger, drifts []*plan.Drift) error {
	var changed, gone []*resource.Record
	for _, drift := range drifts {
		record := ledger.get(drift.Instance)
		switch {
		case record == nil:
		case drift.Status == plan.Gone:
			gone = append(gone, record)
		case drift.Live != nil:
			accepted := *record
			accepted.Object, accepted.Modified = *drift.Live, now()
			changed = append(changed, &accepted)
		}
	}
	if err := ledger.put(changed...); err != nil || len(gone) == 0 {
		return err
	}
	return ledger.queue(ledger.removal(gone...))
}
