package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/job"
)

// refresh scans, and offers to store all that was read.
func (d *stackDrift) refresh(start *Start) {
	st, ui := d.stack, d.ui
	if !st.requireIdle() {
		return
	}
	st.tabs.show(tabDrift)
	d.scan(start.Preview.Scope, func(report *auto.DriftReport, err error) {
		items := readItems(report)
		switch {
		case err != nil:
			st.workspace.scrollback.record(outcome{stack: st.Stack, err: err})
			if needsPassphrase(err) {
				st.askPassphrase(err, func() { d.refresh(start) })
				return
			}
		case len(items) == 0 && len(report.Items) > 0:
			unread := fmt.Errorf("%s could not be read", count(len(report.Items), "object"))
			st.workspace.scrollback.record(outcome{stack: st.Stack, err: unread})
		case len(items) == 0:
			st.workspace.scrollback.record(outcome{stack: st.Stack, note: "state matches the live objects"})
			ui.toast.say(styled.Success, "✓ State matches the live objects, so there is nothing to refresh.")
		case ui.screens.shows(st.tabs.inbox):
			st.workspace.scrollback.record(outcome{stack: st.Stack})
			d.accept("Refresh "+st.title()+"?", report, items, start)
			return
		}
		if start.Yes {
			ui.exit.request()
		}
	})
}

// readItems lists the items that were read.
func readItems(report *auto.DriftReport) []*auto.DriftItem {
	if report == nil {
		return nil
	}
	unread := func(item *auto.DriftItem) bool { return item.Status == plan.Unread }
	return slices.DeleteFunc(slices.Clone(report.Items), unread)
}

func itemURNs(items []*auto.DriftItem) []resource.URN {
	urns := make([]resource.URN, len(items))
	for i, item := range items {
		urns[i] = item.URN
	}
	return urns
}

// accept shows exactly what would be stored of a report's items, and stores it once that is approved.
func (d *stackDrift) accept(title string, report *auto.DriftReport, items []*auto.DriftItem, start *Start) {
	st, ui := d.stack, d.ui
	job.Compute(ui.jobs, func() []styled.Line { return describeAcceptance(items) }, func(body []styled.Line) {
		a := &approval{confirmedName: start.Up.Confirm, preapproved: start.Yes}
		a.title, a.verb, a.body, a.wide = title, "store in state", body, true
		st.approve(a, func(confirm string) {
			options := auto.EditOptions{Message: start.Up.Message, Confirm: confirm}
			attempt(st, "State was not changed", func(ctx context.Context) (*auto.Update, error) {
				update, err := st.AcceptDrift(ctx, report, itemURNs(items), options)
				st.workspace.scrollback.record(outcome{stack: st.Stack, update: update, err: err})
				if start.Yes {
					ui.jobs.Post(ui.exit.request)
				}
				return update, err
			}, func(*auto.Update) {
				ui.toast.show(acceptedMessage(items))
				st.reload()
			})
		})
	})
}

func acceptedMessage(items []*auto.DriftItem) styled.Line {
	message := tint(styled.Success, "✓ Stored in state.")
	if at := slices.IndexFunc(items, disagrees); at >= 0 {
		return join(message, tint(styled.Warning, " "+items[at].Source.String()+" still disagrees."))
	}
	return message
}

// disagrees reports whether the program, as it stands, would undo an item once it was accepted.
func disagrees(item *auto.DriftItem) bool {
	d := item.Unsnoozed()
	differs := func(p plan.DriftProperty) bool { return !resource.Equivalent(p.Code, p.Live) }
	return d.Source.File != "" && (d.Status == plan.Gone || slices.ContainsFunc(d.Properties, differs))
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
			warning := d.Source.String() + " still disagrees: edit it, or the next deploy undoes this."
			lines = append(lines, join(space(2), banner(styled.Warning, warning, nil)))
		}
	}
	return lines
}
