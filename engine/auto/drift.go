package auto

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// DriftReport is how a stack's live objects stand to their records.
type DriftReport struct {
	Checked time.Time
	// Read is the number of objects read.
	Read int
	// Items has every object that differs at all, or could not be read.
	Items []*DriftItem
}

// DriftItem is one object's drift, less what is snoozed. Its Status is Clean if only notes or snoozed properties
// differ.
type DriftItem struct {
	plan.Drift
	FirstSeen time.Time
	// New says that this very check was the first to see it.
	New bool
	// Snoozed lists the snoozes that hide something here.
	Snoozed []Snooze

	whole plan.Drift
	// basis identifies the record that the object was compared with.
	basis string
}

// Unsnoozed returns the drift as it was read, which is what AcceptDrift stores.
func (i *DriftItem) Unsnoozed() *plan.Drift { return new(i.whole) }

// Drifted returns the items that are not clean.
func (r *DriftReport) Drifted() []*DriftItem {
	return slices.DeleteFunc(slices.Clone(r.Items), func(item *DriftItem) bool { return item.Status == plan.Clean })
}

// DriftSummary counts a report's resources. Checked is zero if the stack was never checked.
type DriftSummary struct {
	Checked                       time.Time
	Drifted, New, Unread, Snoozed int
}

// Summary counts the report, which may be nil.
func (r *DriftReport) Summary() DriftSummary {
	if r == nil {
		return DriftSummary{}
	}
	sum := DriftSummary{Checked: r.Checked}
	for _, item := range r.Items {
		switch {
		case item.Status == plan.Unread:
			sum.Unread++
		case item.Status != plan.Clean:
			sum.Drifted++
			if item.New {
				sum.New++
			}
		case len(item.Snoozed) > 0:
			sum.Snoozed++
		}
	}
	return sum
}

// bases identifies each settled record's present version, in a way that says nothing of its secrets.
func bases(snapshot *state.Snapshot, wanted func(resource.Instance) bool) map[resource.Instance]string {
	found := map[resource.Instance]string{}
	for _, r := range snapshot.Records {
		if wanted(r.Instance) {
			found[r.Instance] = digest(string(r.URN), string(r.Status), r.Modified.UTC().Format(time.RFC3339Nano), r.Outputs.String())[:32]
		}
	}
	for _, operation := range snapshot.Open {
		delete(found, operation.Record.Instance)
	}
	return found
}

// outdated returns a test for the items whose records are no longer those that they were compared with.
func outdated(items []*DriftItem, now *state.Snapshot) func(*DriftItem) bool {
	listed := map[resource.Instance]bool{}
	for _, item := range items {
		listed[item.Instance] = true
	}
	current := bases(now, func(i resource.Instance) bool { return listed[i] })
	return func(item *DriftItem) bool { return item.basis == "" || current[item.Instance] != item.basis }
}

// DriftOptions shapes a drift check.
type DriftOptions struct {
	Scope plan.Scope
	// Events gets each object's drift as it is read, less what is snoozed.
	Events event.Sink
}

// CheckDrift reads the live objects. It takes no lock and changes no record; the report is kept for LastDrift,
// unless the workspace is read-only. A refresh is CheckDrift followed by AcceptDrift.
func (s *Stack) CheckDrift(ctx context.Context, options DriftOptions) (*DriftReport, error) {
	open, sealed, err := s.openWithState(ctx)
	if err != nil {
		return nil, err
	}
	if len(sealed.Open) > 0 {
		if summary, err := s.stored().Summary(ctx); err == nil && summary.Holder == nil {
			emit(options.Events, event.Warning, (&OpenError{Operations: sealed.Open}).Error())
		}
	}
	drifts, err := open.readObjects(ctx, sealed, options)
	if err != nil {
		return nil, open.explain(err)
	}
	report, read := &DriftReport{Checked: time.Now(), Read: len(drifts)}, map[resource.Instance]bool{}
	for _, d := range drifts {
		if read[d.Instance] = d.Status != plan.Clean || d.Live != nil; read[d.Instance] {
			report.Items = append(report.Items, &DriftItem{Drift: *d, whole: *d, FirstSeen: report.Checked, New: true})
		}
	}
	if len(report.Items) > 0 {
		// What a deploy changed while it was being read is not drift.
		now, err := s.Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		before := bases(sealed, func(i resource.Instance) bool { return read[i] })
		for _, item := range report.Items {
			item.basis = before[item.Instance]
		}
		if now.Serial != sealed.Serial {
			report.Items = slices.DeleteFunc(report.Items, outdated(report.Items, now))
		}
	}
	if err := open.storeDrift(ctx, report, read, !options.Scope.Partial()); err != nil {
		emit(options.Events, event.Warning, "the drift report was not stored: "+err.Error())
	}
	report.snooze(open.file.Snoozes)
	return report, nil
}

func (o *session) readObjects(ctx context.Context, sealed *state.Snapshot, options DriftOptions) ([]*plan.Drift, error) {
	if len(sealed.Records) == 0 {
		return nil, nil
	}
	options.Events = o.observed("drift", options.Events)
	r, err := o.wireReader(sealed, func(e event.Event) {
		if e.Drift != nil {
			shown, _ := withoutSnoozed(*e.Drift, o.file.Snoozes, time.Now())
			e.Drift = &shown
		}
		if options.Events != nil {
			options.Events(e)
		}
	})
	if err != nil {
		return nil, err
	}
	if err := useProgramSettings(ctx, o, r); err != nil {
		return nil, err
	}
	return engine.Drift(ctx, r.stack, options.Scope)
}

// wireReader prepares an operation that runs no program, and that a fault in the declared config must not block.
func (o *session) wireReader(sealed *state.Snapshot, events event.Sink) (*run, error) {
	snapshot, err := state.OpenSnapshot(sealed, o.key)
	if err != nil {
		return nil, o.explain(err)
	}
	config, err := o.config(false)
	if err != nil {
		return nil, err
	}
	in := &inputs{config: config}
	if err := o.addVariables(in); err != nil {
		return nil, err
	}
	return o.wire(snapshot, in, false, events), nil
}

// LastDrift returns the stored report, or nil if the stack was never checked. It needs no key. What has been
// deployed or accepted since is left out.
func (s *Stack) LastDrift(ctx context.Context) (*DriftReport, error) {
	snoozes, err := s.Snoozes()
	if err != nil {
		return nil, err
	}
	return s.storedDrift(ctx, snoozes)
}

// AcceptDrift stores in state exactly what a report read of the given resources, or of all if urns is nil. It fails with
// ErrStale if one of their records has changed since.
func (s *Stack) AcceptDrift(ctx context.Context, report *DriftReport, urns []resource.URN, options EditOptions) (*Update, error) {
	items, err := report.acceptable(urns)
	if err != nil {
		return nil, err
	}
	c, err := s.begin(ctx, "refresh", options, nil)
	if err != nil {
		return nil, err
	}
	defer c.release()
	if open := c.lock.Snapshot().Open; len(open) > 0 {
		return nil, &OpenError{Operations: open}
	}
	if at := slices.IndexFunc(items, outdated(items, c.lock.Snapshot())); at >= 0 {
		return nil, describedAs(ErrStale, "the record of %s has changed since it was read; check for drift again", items[at].URN.Name())
	}
	snapshot, err := c.opened()
	if err != nil {
		return nil, err
	}
	c.update.Counts = map[string]int{}
	drifts := make([]*plan.Drift, len(items))
	for i, item := range items {
		if drifts[i], err = c.openDrift(item.whole); err != nil {
			return nil, err
		}
		if item.whole.Status == plan.Gone {
			c.update.Counts[string(plan.Delete)]++
		} else {
			c.update.Counts[string(plan.Update)]++
		}
	}
	stack := engine.Stack{Organization: organization, Project: s.Project.Name, Name: s.Name, Snapshot: snapshot}
	return c.finish(ctx, engine.Accept(stack, c.lock, drifts))
}

func (r *DriftReport) acceptable(urns []resource.URN) ([]*DriftItem, error) {
	var items []*DriftItem
	for _, item := range r.Items {
		if item.whole.Status != plan.Unread && (urns == nil || slices.Contains(urns, item.URN)) {
			items = append(items, item)
		}
	}
	for _, urn := range urns {
		if !slices.ContainsFunc(items, func(item *DriftItem) bool { return item.URN == urn }) {
			return nil, fmt.Errorf("%s has no drift to accept: it matches its record, or could not be read", urn.Name())
		}
	}
	return items, nil
}

func (o *session) openDrift(d plan.Drift) (*plan.Drift, error) {
	if d.Live == nil {
		return &d, nil
	}
	live := *d.Live
	for _, part := range []*resource.Value{&live.ID, &live.Inputs, &live.Outputs, &live.Native} {
		var err error
		if *part, err = state.OpenValue(*part, o.key); err != nil {
			return nil, o.explain(err)
		}
	}
	d.Live = &live
	return &d, nil
}
