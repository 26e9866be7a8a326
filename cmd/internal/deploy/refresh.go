package deploy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/jsonout"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// refresh stores live objects in state as they are, in plain lines. It changes no object.
type refresh struct {
	proc *process.Process
	ask  *prompt.Asker
	op   *operation
}

// run reads the live objects, and stores what the operator was shown.
func (r refresh) run(ctx context.Context) error {
	events := view.Messages(r.proc.Err)
	if !r.op.previewOnly {
		if err := r.op.stack.AwaitFree(ctx, events); err != nil {
			return err
		}
	}
	report, err := r.op.stack.CheckDrift(ctx, auto.DriftOptions{Scope: r.op.preview.Scope, Events: events})
	if err != nil {
		return err
	}
	return r.accept(ctx, report, report.Items)
}

// accept shows some of a report's items, and on approval stores them.
func (r refresh) accept(ctx context.Context, report *auto.DriftReport, items []*auto.DriftItem) error {
	op := r.op
	found := planRefresh(items)
	counts := plan.Count(found.changes)
	if same := report.Read - len(found.changes) - len(found.unread); same > 0 {
		counts[plan.Same] = same
	}
	if op.format == cmdline.Text {
		r.show(found, counts)
	}
	result := jsonout.Run{
		Project:       op.stack.Project.Name,
		Stack:         op.stack.Name,
		Steps:         jsonout.Steps(found.changes, false),
		ChangeSummary: counts,
	}

	errs := found.unread
	hasChanges := len(found.changes) > 0
	if op.expectNoChanges && hasChanges {
		errs = append(errs, errUnexpectedChanges)
	} else if !op.previewOnly && (hasChanges || op.yes) {
		update, err := r.store(ctx, report, found.urns)
		errs = append(errs, err)
		if err == nil {
			result.Result = update.Result
			result.Version = update.Version
			warnWhereCodeDisagrees(r.proc.Err, items)
		}
	}
	if op.format == cmdline.JSON {
		errs = append(errs, r.proc.Out.JSON(result))
	}
	return errors.Join(errs...)
}

func (r refresh) show(found refreshPlan, counts plan.Counts) {
	title := styled.Line{
		layout.Plain("Live objects of "), layout.Strong(r.op.stack.String()), layout.Plain(" against state"),
	}
	summary := append(styled.Line{layout.Strong("Records: ")}, view.PlannedCounts(counts)...)
	r.proc.Out.Lines(slices.Concat([]styled.Line{title}, found.lines, []styled.Line{nil, summary}))
}

func (r refresh) store(ctx context.Context, report *auto.DriftReport, urns []resource.URN) (*auto.Update, error) {
	op := r.op
	question := "Store these in the state of " + op.stack.String() + "? No object is changed."
	name, err := r.ask.Approve(ctx, op.stack, op.yes, question)
	if err != nil {
		return nil, err
	}
	update, err := op.stack.AcceptDrift(ctx, report, urns, auto.EditOptions{Message: op.up.Message, Confirm: name})
	if err == nil && op.format == cmdline.Text {
		r.proc.Out.Sayf("The state of %s is now version %d.", op.stack, update.Version)
	}
	return update, err
}

// refreshPlan is what storing some drift items would do to state.
type refreshPlan struct {
	// urns are the resources to store. It is never nil, which would store all. It can hold more than changes does,
	// since an object may differ in nothing that shows, such as null against empty.
	urns    []resource.URN
	changes []*plan.Change
	lines   []styled.Line
	unread  []error
}

func planRefresh(items []*auto.DriftItem) refreshPlan {
	found := refreshPlan{urns: []resource.URN{}}
	for _, item := range items {
		d := item.Unsnoozed()
		if d.Status == plan.Unread {
			err := fmt.Errorf("%s could not be read, and stays as it is recorded: %s", d.URN.Name(), d.Error)
			found.unread = append(found.unread, err)
			continue
		}
		found.urns = append(found.urns, d.URN)
		if d.Status == plan.Gone || len(d.Properties)+len(d.Notes) > 0 {
			found.lines = append(found.lines, view.Drift(d, true)...)
			found.changes = append(found.changes, changeToRecord(d))
		}
	}
	return found
}

// changeToRecord describes drift as the change that storing it makes to the resource's record.
func changeToRecord(d *plan.Drift) *plan.Change {
	c := &plan.Change{Key: plan.Key(d.URN), URN: d.URN, Op: plan.Update, Role: plan.Object, Source: d.Source}
	if d.Status == plan.Gone {
		c.Op = plan.Delete
	}
	for _, p := range slices.Concat(d.Properties, d.Notes) {
		c.Diffs = append(c.Diffs, resource.Difference{Path: p.Path, Old: p.State, New: p.Live})
	}
	return c
}

// warnWhereCodeDisagrees names the lines of the program that would undo what was just accepted.
func warnWhereCodeDisagrees(stderr *output.Printer, items []*auto.DriftItem) {
	for _, item := range items {
		d := item.Unsnoozed()
		where := "the program"
		if d.Source.File != "" {
			where = d.Source.String()
		}
		if d.Status == plan.Gone {
			stderr.Warnf("%s still declares %s, so the next up creates it again", where, d.URN.Name())
		}
		for _, p := range d.Properties {
			if !resource.Equivalent(p.Code, p.Live) {
				stderr.Warnf("%s still disagrees on %s of %s; "+
					"unless you change it, the next up may change the object back", where, p.Path, d.URN.Name())
			}
		}
	}
}
