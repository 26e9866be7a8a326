package progress

import (
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// Status is how far a change has come.
type Status uint8

// The statuses.
const (
	// Unchanged is whatever is not a step: a resource with nothing to do, a component, a provider.
	Unchanged Status = iota
	Waiting
	Running
	// Halfway is a replace between its two phases.
	Halfway
	Done
	Failed
	// Skipped is a change that is held for any reason other than its own failure.
	Skipped
	statuses
)

// Row is one change in a run.
type Row struct {
	Change *plan.Change
	Status Status
	// Phase is the provider call that is running, or that ran last.
	Phase event.Phase
	// Message is the error of a Failed row, not yet escaped.
	Message string

	// heldInPlan marks a change that the plan had left out already, so that the run does not count it as skipped.
	heldInPlan bool
	started    time.Time
	spent      time.Duration
	// finished says that some provider call has succeeded. created and deleted say which halves of a replace have.
	finished, created, deleted bool
}

// Elapsed returns how long providers have worked on the row.
func (r *Row) Elapsed(now time.Time) time.Duration {
	if r.Status == Running {
		return r.spent + now.Sub(r.started)
	}
	return r.spent
}

// Tracker folds a run's events into a row for each change. An event costs O(1). It is not safe for concurrent use.
type Tracker struct {
	// Rows is in the order of the plan, and then of first mention. It only grows.
	Rows []*Row
	// Logs holds the Log and Failed events.
	Logs []event.Event
	// Read of ToRead objects have been read, in a refresh or drift check.
	Read, ToRead int
	// Download is the latest Progress event, until it is complete.
	Download *event.Event

	byKey  map[plan.Key]*Row
	counts [statuses]int
}

// NewTracker returns a Tracker that expects the given changes. A preview expects none.
func NewTracker(expected []*plan.Change) *Tracker {
	t := &Tracker{byKey: make(map[plan.Key]*Row, len(expected))}
	for _, c := range expected {
		row := &Row{Change: c, heldInPlan: c.Held != ""}
		row.Status = row.idleStatus()
		t.Rows = append(t.Rows, row)
		t.byKey[c.Key] = row
		t.counts[row.Status]++
	}
	return t
}

// Apply takes in one event, and returns the row that it concerns, if any.
func (t *Tracker) Apply(e event.Event) *Row {
	switch e.Kind {
	case event.Log, event.Failed:
		t.Logs = append(t.Logs, e)
	case event.Policy:
		// A deploy has no other place for what a deferred policy finds. A mandatory one fails its step as well.
		if v := e.Violation; v.Level == plan.Advisory {
			e.Kind = event.Log
			e.Severity = event.Warning
			e.Message = "policy " + v.Pack + "/" + v.Policy + ": " + v.Message
			t.Logs = append(t.Logs, e)
		}
	case event.Reading:
		t.ToRead += int(e.Total)
	case event.Read:
		t.Read++
	case event.Progress:
		t.Download = &e
		if e.Done == e.Total {
			t.Download = nil
		}
	}
	if e.Change == nil {
		return nil
	}
	row := t.byKey[e.Change.Key]
	if row == nil {
		row = &Row{}
		t.Rows = append(t.Rows, row)
		t.byKey[e.Change.Key] = row
		t.counts[Unchanged]++
	}
	t.counts[row.Status]--
	row.apply(e)
	t.counts[row.Status]++
	return row
}

func (r *Row) apply(e event.Event) {
	r.Change = e.Change
	if r.Status == Running && (e.Kind == event.Finished || e.Kind == event.Failed) {
		r.spent += e.Time.Sub(r.started)
	}
	switch {
	case e.Kind == event.Started:
		r.Status = Running
		r.Phase = e.Phase
		r.started = e.Time
		r.Message = ""
	case e.Kind == event.Finished:
		r.Phase, r.finished = e.Phase, true
		r.created = r.created || e.Phase == plan.Create
		r.deleted = r.deleted || e.Phase == plan.Delete
		r.Status = r.idleStatus()
	case e.Kind == event.Failed:
		r.Status, r.Message = Failed, e.Message
	case e.Change.Held == plan.Failed || e.Change.Held != "" && r.Status == Failed:
		r.Status = Failed
	case e.Change.Held != "" && r.wasToBeApplied():
		r.Status = Skipped
	case r.Status != Running && r.Status != Failed:
		r.Status = r.idleStatus()
	}
}

// wasToBeApplied reports whether the run meant to carry out a change that is now held.
func (r *Row) wasToBeApplied() bool {
	if r.Status != Unchanged {
		return true
	}
	return r.Change.Op != plan.Same && r.Change.Role == plan.Object && !r.heldInPlan
}

// idleStatus is the status of a row while no provider call is running for it.
func (r *Row) idleStatus() Status {
	op := r.Change.Op
	switch {
	case r.Change.Role != plan.Object:
		return Unchanged
	case !r.finished && r.Change.IsStep():
		return Waiting
	case !r.finished:
		return Unchanged
	case op == plan.Replace && (!r.created || !r.deleted), op == plan.Create && !r.created:
		return Halfway
	default:
		return Done
	}
}

// End says that the run is over, so that nothing waits any longer. If it succeeded, a replace that needed only
// one provider call is done.
func (t *Tracker) End(succeeded bool) {
	for _, row := range t.Rows {
		t.counts[row.Status]--
		switch {
		case row.Status == Halfway && succeeded:
			row.Status = Done
		case row.Status == Waiting || row.Status == Running:
			row.Status = Skipped
		}
		t.counts[row.Status]++
	}
}

// Row returns the row of a change, or nil.
func (t *Tracker) Row(key plan.Key) *Row { return t.byKey[key] }

// Change returns a resource's change, or nil. It suits Chain and Why.
func (t *Tracker) Change(urn resource.URN) *plan.Change {
	if row := t.byKey[plan.Key(urn)]; row != nil {
		return row.Change
	}
	return nil
}

// Count returns how many rows have a status.
func (t *Tracker) Count(s Status) int { return t.counts[s] }

// Steps returns how many steps have come to an end, successfully or not, and how many there are.
func (t *Tracker) Steps() (ended, total int) {
	return t.counts[Done] + t.counts[Failed] + t.counts[Skipped], len(t.Rows) - t.counts[Unchanged]
}

// blocksDependents reports whether the row's new outputs are still to come.
func (r *Row) blocksDependents() bool {
	return r.Status == Waiting || r.Status == Running || r.Status == Halfway && !r.created
}

// WaitingFor lists the unfinished steps that a waiting row needs. It is empty for a delete, which waits for the
// program to end, and for a step that only waits its turn.
func (t *Tracker) WaitingFor(row *Row) []resource.URN {
	if row.Status != Waiting || row.Change.Op == plan.Delete {
		return nil
	}
	var urns []resource.URN
	for _, urn := range row.Change.Dependencies {
		needed := t.byKey[plan.Key(urn)]
		if needed != nil && needed.blocksDependents() {
			urns = append(urns, urn)
		}
	}
	return urns
}
