package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// refresh reads the live objects, and stores what the operator was shown.
func (a *app) refresh(ctx context.Context, op *operation) error {
	events := a.messages()
	if !op.previewOnly {
		if err := op.stack.AwaitFree(ctx, events); err != nil {
			return err
		}
	}
	report, err := op.stack.CheckDrift(ctx, auto.DriftOptions{Scope: op.preview.Scope, Events: events})
	if err != nil {
		return err
	}
	return a.accept(ctx, op, report, report.Items)
}

// accept shows some of a report's items, and on approval stores them.
func (a *app) accept(ctx context.Context, op *operation, report *auto.DriftReport, items []*auto.DriftItem) error {
	s, urns := op.stack, []resource.URN{}
	lines := []progress.Line{{plain("Live objects of "), strong(s.String()), plain(" against state")}}
	var changes []*plan.Change
	var failures []error
	for _, item := range items {
		d := item.Unsnoozed()
		if d.Status == plan.Unread {
			failures = append(failures, fmt.Errorf("%s could not be read, and stays as it is recorded: %s", d.URN.Name(), d.Error))
			continue
		}
		// An object can differ in nothing that shows, such as null against empty. It is stored all the same.
		if urns = append(urns, d.URN); d.Status == plan.Gone || len(d.Properties)+len(d.Notes) > 0 {
			lines, changes = append(lines, driftLines(d, true)...), append(changes, refreshChange(d))
		}
	}
	counts := plan.Count(changes)
	if same := report.Read - len(changes) - len(failures); same > 0 {
		counts[plan.Same] = same
	}
	digest := runDigest{Project: s.Project.Name, Stack: s.Name, Steps: stepDigests(changes, false), ChangeSummary: counts}
	if op.format == formatText {
		a.out.lines(append(lines, nil, append(progress.Line{strong("Records: ")}, tally(counts, func(op plan.Op) string { return "to " + string(op) })...)))
	}

	switch {
	case op.expectNoChanges && len(changes) > 0:
		failures = append(failures, errUnexpectedChanges)
	case op.previewOnly, len(changes) == 0 && !op.yes:
	default:
		update, err := a.store(ctx, op, report, urns)
		if failures = append(failures, err); err == nil {
			digest.Result, digest.Version = update.Result, update.Version
			a.warnOfCode(items)
		}
	}
	if op.format == formatJSON {
		failures = append(failures, a.printJSON(digest))
	}
	return errors.Join(failures...)
}

func (a *app) store(ctx context.Context, op *operation, report *auto.DriftReport, urns []resource.URN) (*auto.Update, error) {
	name, err := a.approve(ctx, op.stack, op.yes, "Store these in the state of "+op.stack.String()+"? No object is changed.")
	if err != nil {
		return nil, err
	}
	update, err := op.stack.AcceptDrift(ctx, report, urns, auto.EditOptions{Message: op.up.Message, Confirm: name})
	if err == nil && op.format == formatText {
		a.out.sayf("The state of %s is now version %d.", op.stack, update.Version)
	}
	return update, err
}

func refreshChange(d *plan.Drift) *plan.Change {
	c := &plan.Change{Key: plan.Key(d.URN), URN: d.URN, Op: plan.Update, Role: plan.Object, Source: d.Source}
	if d.Status == plan.Gone {
		c.Op = plan.Delete
	}
	for _, p := range slices.Concat(d.Properties, d.Notes) {
		c.Diffs = append(c.Diffs, resource.Difference{Path: p.Path, Old: p.State, New: p.Live})
	}
	return c
}

// warnOfCode names the lines of the program that would undo what was just accepted.
func (a *app) warnOfCode(items []*auto.DriftItem) {
	for _, item := range items {
		d, where := item.Unsnoozed(), "the program"
		if d.Source.File != "" {
			where = d.Source.String()
		}
		if d.Status == plan.Gone {
			a.err.warn(fmt.Sprintf("%s still declares %s, so the next up creates it again", where, d.URN.Name()))
		}
		for _, p := range d.Properties {
			if !resource.Equivalent(p.Code, p.Live) {
				a.err.warn(fmt.Sprintf("%s still disagrees on %s of %s; unless you change it, the next up may change the object back", where, p.Path, d.URN.Name()))
			}
		}
	}
}
