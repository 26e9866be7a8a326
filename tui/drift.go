package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// driftState is what is known of one stack's drift.
type driftState struct {
	report     *auto.DriftReport
	byInstance map[resource.Instance]*auto.DriftItem
	loaded     bool
	err        error

	scanning bool
	// found holds what the running scan has found so far that the report lacks.
	found        []*auto.DriftItem
	read, toRead int
}

func (st *stack) driftSummary() auto.DriftSummary {
	// A read-only console stores no report, so its own may be the newer.
	if own := st.drift.report; own != nil && own.Checked.After(st.summary.Drift.Checked) {
		return own.Summary()
	}
	return st.summary.Drift
}

func (st *stack) driftChanged() {
	st.inbox.stale, st.m.inbox.stale = true, true
}

func (st *stack) setDrift(report *auto.DriftReport) {
	d := &st.drift
	d.report, d.byInstance = report, map[resource.Instance]*auto.DriftItem{}
	if report != nil {
		for _, item := range report.Items {
			d.byInstance[item.Instance] = item
		}
	}
}

// loadDrift reads the stored report.
func (st *stack) loadDrift() {
	fetch(st.m, limited(st.m.reads, st.LastDrift), func(report *auto.DriftReport, err error) {
		d := &st.drift
		switch d.loaded = true; {
		case err != nil:
			d.err = err
		case d.report == nil, report != nil && !report.Checked.Before(d.report.Checked):
			st.setDrift(report)
		}
		st.driftChanged()
	})
}

// scan reads the stack's objects in the background, and then calls then, if there is one.
func (st *stack) scan(scope plan.Scope, then func(*auto.DriftReport, error)) {
	m, d := st.m, &st.drift
	if d.scanning {
		if then != nil {
			m.say(styled.Warning, "Wait for this scan to end.")
		}
		return
	}
	d.scanning, d.err, d.found, d.read, d.toRead = true, nil, nil, 0, 0
	if m.scansEnded == m.scansBegun {
		m.scansBegun, m.scansEnded = 0, 0
	}
	m.scansBegun++
	st.driftChanged()
	options := auto.DriftOptions{Scope: scope, Events: func(e event.Event) { m.jobs.post(func() { st.observeScan(e) }) }}
	check := func(ctx context.Context) (*auto.DriftReport, error) { return st.CheckDrift(ctx, options) }
	fetch(m, limited(m.scans, check), func(report *auto.DriftReport, err error) {
		d.scanning, d.err, d.found, d.loaded = false, err, nil, true
		m.scansEnded++
		if err == nil {
			st.setDrift(report)
			st.loadSummary()
		}
		st.driftChanged()
		if then != nil {
			then(report, err)
		}
	})
}

func (st *stack) observeScan(e event.Event) {
	switch d := &st.drift; e.Kind {
	case event.Reading:
		d.toRead += int(e.Total)
	case event.Read:
		if d.read++; e.Drift.Status != plan.Clean && d.byInstance[e.Drift.Instance] == nil {
			d.found = append(d.found, &auto.DriftItem{Drift: *e.Drift, FirstSeen: st.m.now(), New: true})
			st.driftChanged()
		}
	}
}

// refresh scans, and offers to store all that was read.
func (st *stack) refresh(start *Start) {
	if !st.free() {
		return
	}
	m := st.m
	st.show(tabDrift)
	st.scan(start.Preview.Scope, func(report *auto.DriftReport, err error) {
		switch items := storable(report); {
		case err != nil:
			if m.ledger.record(entry{stack: st.Stack, err: err}); needsPassphrase(err) {
				st.askPassphrase(err, func() { st.refresh(start) })
				return
			}
		case len(items) == 0 && len(report.Items) > 0:
			m.ledger.record(entry{stack: st.Stack, err: fmt.Errorf("%s could not be read", count(len(report.Items), "object"))})
		case len(items) == 0:
			m.ledger.record(entry{stack: st.Stack, note: "state matches the live objects"})
			m.say(styled.Success, "✓ State matches the live objects, so there is nothing to refresh.")
		case m.screen() == screen(st.inbox):
			m.ledger.record(entry{stack: st.Stack})
			st.accept("Refresh "+st.title()+"?", report, items, start)
			return
		}
		m.quitting = m.quitting || start.Yes
	})
}

// storable lists the items that were read.
func storable(report *auto.DriftReport) []*auto.DriftItem {
	if report == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(report.Items), func(item *auto.DriftItem) bool { return item.Status == plan.Unread })
}

func itemURNs(items []*auto.DriftItem) []resource.URN {
	urns := make([]resource.URN, len(items))
	for i, item := range items {
		urns[i] = item.URN
	}
	return urns
}

// accept shows exactly what would be stored of a report's items, and stores it once that is approved.
func (st *stack) accept(title string, report *auto.DriftReport, items []*auto.DriftItem, start *Start) {
	m := st.m
	compute(m, func() []styled.Line { return describeAcceptance(items) }, func(body []styled.Line) {
		a := &approval{given: start.Up.Confirm, waived: start.Yes}
		a.title, a.verb, a.body, a.wide = title, "store in state", body, true
		st.approve(a, func(confirm string) {
			options := auto.EditOptions{Message: start.Up.Message, Confirm: confirm}
			attempt(st, "State was not changed", func(ctx context.Context) (*auto.Update, error) {
				update, err := st.AcceptDrift(ctx, report, itemURNs(items), options)
				m.ledger.record(entry{stack: st.Stack, update: update, err: err})
				if start.Yes {
					m.jobs.post(func() { m.quitting = true })
				}
				return update, err
			}, func(*auto.Update) {
				m.say(styled.Success, "✓ Stored in state.")
				if at := slices.IndexFunc(items, disagrees); at >= 0 {
					m.toast = join(m.toast, tint(styled.Warning, " "+items[at].Source.String()+" still disagrees."))
				}
				st.changed()
			})
		})
	})
}

// disagrees reports whether the program, as it stands, would undo an item once it was accepted.
func disagrees(item *auto.DriftItem) bool {
	d := item.Unsnoozed()
	return d.Source.File != "" && (d.Status == plan.Gone || slices.ContainsFunc(d.Properties, func(p plan.DriftProperty) bool {
		return !resource.Equivalent(p.Code, p.Live)
	}))
}

func describeAcceptance(items []*auto.DriftItem) []styled.Line {
	lines := []styled.Line{muted("No real object is touched.")}
	inOrder := func(a, b *auto.DriftItem) int { return progress.BySource(a.Source, b.Source, a.URN, b.URN) }
	for _, item := range slices.SortedFunc(slices.Values(items), inOrder) {
		d := item.Unsnoozed()
		lines = append(lines, nil, join(driftGlyph(d.Status), strong(" "+d.URN.Name()), muted("  "+listType(d.URN))))
		if d.Status == plan.Gone {
			lines = append(lines, plain("  It is gone, so its record is removed."))
		}
		lines = append(lines, indent(stateToLive(slices.Concat(d.Properties, d.Notes)))...)
		if disagrees(item) {
			lines = append(lines, join(space(2), banner(styled.Warning, d.Source.String()+" still disagrees: edit it, or the next deploy undoes this.", nil)))
		}
	}
	return lines
}
