package drift

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Accepted is the items of a report that are to be written to state.
type Accepted []*Item

// Accept picks the items of the given resources, or all that could be read if urns is nil.
func Accept(report *Report, urns []resource.URN) (Accepted, error) {
	var items Accepted
	for _, item := range report.Items {
		if item.unsnoozed.Status != plan.Unread && (urns == nil || slices.Contains(urns, item.URN)) {
			items = append(items, item)
		}
	}
	for _, urn := range urns {
		if !slices.ContainsFunc(items, func(item *Item) bool { return item.URN == urn }) {
			return nil, fmt.Errorf("%s has no drift to accept: it matches its record, or could not be read", urn.Name())
		}
	}
	return items, nil
}

// CheckFresh fails with engine.ErrStale if a record has changed since its object was read. It needs the state as it is
// stored, with its secrets sealed.
func (a Accepted) CheckFresh(sealed *state.Snapshot) error {
	if len(sealed.Open) > 0 {
		return &engine.OpenError{Operations: sealed.Open}
	}
	if at := slices.IndexFunc(a, digestRecords(sealed, a).isOutdated); at >= 0 {
		const stale = "the record of %s has changed since it was read; check for drift again"
		return failure.OfKind(engine.ErrStale, stale, a[at].URN.Name())
	}
	return nil
}

// Counts says what accepting does to records: that of an object that is gone is deleted, and any other is updated.
func (a Accepted) Counts() plan.Counts {
	counts := plan.Counts{}
	for _, item := range a {
		if item.unsnoozed.Status == plan.Gone {
			counts[plan.Delete]++
		} else {
			counts[plan.Update]++
		}
	}
	return counts
}

// Open returns the drift as it was read, with the secrets of its live objects opened.
func (a Accepted) Open(key *stackkey.Key) ([]*plan.Drift, error) {
	drifts := make([]*plan.Drift, len(a))
	for i, item := range a {
		drifts[i] = item.Unsnoozed()
		if drifts[i].Live == nil {
			continue
		}
		live := *drifts[i].Live
		for _, part := range []*resource.Value{&live.ID, &live.Inputs, &live.Outputs, &live.Native} {
			var err error
			if *part, err = key.OpenValue(*part); err != nil {
				return nil, err
			}
		}
		drifts[i].Live = &live
	}
	return drifts, nil
}
