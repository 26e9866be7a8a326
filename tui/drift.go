package tui

import (
	"context"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/job"
)

// driftScans is the drift scans of the whole workspace.
type driftScans struct {
	limit job.Limit
	// begun and ended count the scans since none was running.
	begun, ended int
	// revision goes up whenever the revision of any stackDrift does.
	revision int
}

func (s *driftScans) running() bool { return s.ended < s.begun }

func (s *driftScans) begin() {
	if !s.running() {
		s.begun, s.ended = 0, 0
	}
	s.begun++
}

// stackDrift is what is known of one stack's drift. It scans for more, and accepts or snoozes what it finds.
type stackDrift struct {
	stack *stack
	ui    *toolkit
	scans *driftScans

	report     *auto.DriftReport
	byInstance map[resource.Instance]*auto.DriftItem
	loaded     bool
	err        error
	// revision goes up whenever an inbox has something new to show.
	revision int

	scanning bool
	// found holds what the running scan has found so far that the report lacks.
	found        []*auto.DriftItem
	read, toRead int
}

// summary needs the stack's own summary to have been read.
func (d *stackDrift) summary() auto.DriftSummary {
	stored := d.stack.summary.Drift
	// A read-only console stores no report, so its own may be the newer.
	if d.report != nil && d.report.Checked.After(stored.Checked) {
		return d.report.Summary()
	}
	return stored
}

func (d *stackDrift) noteChange() {
	d.revision++
	d.scans.revision++
}

func (d *stackDrift) setReport(report *auto.DriftReport) {
	d.report, d.byInstance = report, map[resource.Instance]*auto.DriftItem{}
	if report != nil {
		for _, item := range report.Items {
			d.byInstance[item.Instance] = item
		}
	}
}

// load reads the stored report.
func (d *stackDrift) load() {
	read := job.Limited(d.stack.workspace.reads, d.stack.LastDrift)
	job.Fetch(d.ui.jobs, read, func(report *auto.DriftReport, err error) {
		d.loaded = true
		switch {
		case err != nil:
			d.err = err
		case d.report == nil, report != nil && !report.Checked.Before(d.report.Checked):
			d.setReport(report)
		}
		d.noteChange()
	})
}

// scanAll scans the whole stack, unless a scan is running.
func (d *stackDrift) scanAll() { d.scan(plan.Scope{}, nil) }

// scan reads the stack's objects in the background, and then calls then, if there is one.
func (d *stackDrift) scan(scope plan.Scope, then func(*auto.DriftReport, error)) {
	if d.scanning {
		if then != nil {
			d.ui.toast.say(styled.Warning, "Wait for this scan to end.")
		}
		return
	}
	d.scanning, d.err = true, nil
	d.found, d.read, d.toRead = nil, 0, 0
	d.scans.begin()
	d.noteChange()
	options := auto.DriftOptions{Scope: scope}
	options.Events = func(e event.Event) { d.ui.jobs.Post(func() { d.observe(e) }) }
	check := func(ctx context.Context) (*auto.DriftReport, error) { return d.stack.CheckDrift(ctx, options) }
	job.Fetch(d.ui.jobs, job.Limited(d.scans.limit, check), func(report *auto.DriftReport, err error) {
		d.scanning, d.found = false, nil
		d.loaded, d.err = true, err
		d.scans.ended++
		if err == nil {
			d.setReport(report)
			d.stack.loadSummary()
		}
		d.noteChange()
		if then != nil {
			then(report, err)
		}
	})
}

func (d *stackDrift) observe(e event.Event) {
	switch e.Kind {
	case event.Reading:
		d.toRead += int(e.Total)
	case event.Read:
		d.read++
		if e.Drift.Status != plan.Clean && d.byInstance[e.Drift.Instance] == nil {
			d.found = append(d.found, &auto.DriftItem{Drift: *e.Drift, FirstSeen: d.ui.clock.now(), New: true})
			d.noteChange()
		}
	}
}
