package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
)

// ready reports whether the plans can be applied together, and otherwise says why not. The plan of a stack that reads
// another's outputs assumes that the other's whole plan is applied, so no plan may have been altered.
func (ms *multiStack) ready() bool {
	for _, m := range ms.members {
		var obstacle string
		switch {
		case ms.applied:
			return false
		case m.superseded():
			obstacle = " has had a run of its own. Press " + ms.ui.keys.Key(keys.Preview) + " to preview again."
		case m.previewing():
			obstacle = " is still being previewed."
		case m.review.ticks.partial():
			obstacle = " has unticked changes. Tick them, or apply it from its review."
		default:
			continue
		}
		ms.ui.toast.say(styled.Warning, m.stack.title()+obstacle)
		return false
	}
	return true
}

func (ms *multiStack) ask() {
	if !ms.ready() {
		return
	}
	pending := slices.DeleteFunc(slices.Clone(ms.members), func(m *member) bool { return !m.pending() })
	p := &popup{title: "Apply to " + count(len(pending), "stack") + "?", verb: "apply all"}
	if ms.destroy {
		p.title, p.verb = "Destroy "+count(len(pending), "stack")+"?", "destroy all"
	}
	var destructive, safe, left []styled.Line
	for _, m := range ms.members {
		name := join(m.name().Fit(ms.nameColumn(dialogWidth)), space(2))
		switch {
		case !m.canApply():
			left = append(left, join(name, m.status()))
		case !m.pending():
		case slices.ContainsFunc(m.review.plan.Changes, plan.Destructive):
			p.tone = styled.Removed
			destructive = append(destructive, join(name, m.review.ticks.totals(m.review.plan)))
			destructive = append(destructive, indent(destructiveRows(m.review.plan))...)
			destructive = append(destructive, indent(liftedGuards(m.review.plan))...)
		default:
			safe = append(safe, join(name, m.review.ticks.totals(m.review.plan)))
			safe = append(safe, indent(liftedGuards(m.review.plan))...)
		}
	}
	total := tally(ms.total())
	if ms.destructive > 0 {
		total = dotted(total, tint(styled.Removed, fmt.Sprintf("%d destructive", ms.destructive)))
	}
	p.body = []styled.Line{join(muted("In all  "), total), nil}
	p.body = slices.Concat(p.body, destructive, safe, section("Left out", left))
	ms.ui.dialogs.confirm(p, func() { ms.approve(pending, map[*member]auto.UpOptions{}) })
}

// approve asks for the name of each protected stack in turn. Nothing starts until every one has been given.
func (ms *multiStack) approve(rest []*member, approved map[*member]auto.UpOptions) {
	if len(rest) == 0 {
		ms.apply(approved)
		return
	}
	m, options := rest[0], auto.UpOptions{}
	if m.start != nil {
		options = m.start.Up
	}
	options.Plan = m.review.plan
	a := m.review.approval(options.Plan)
	a.confirmedName, a.preapproved = options.Confirm, true
	m.stack.approve(a, func(confirm string) {
		options.Confirm = confirm
		approved[m] = options
		ms.approve(rest[1:], approved)
	})
}

// apply makes every deploy at once, so that stopping and quitting reach those that still wait for their turn.
func (ms *multiStack) apply(approved map[*member]auto.UpOptions) {
	if !ms.ready() {
		return
	}
	ms.applied = true
	var turns []turn
	for _, m := range ms.members {
		if options, ok := approved[m]; ok {
			turns = append(turns, ms.enqueue(m, options))
		} else if m.canApply() {
			// An unchanged stack still waits for those that it reads. If app reads db and db reads net, app then
			// comes after net and is held back if net fails, even though db has nothing to do.
			ctx, p := ms.ui.jobs.Context(), m.review.plan
			wait := func(joined *auto.Stack) error { return joined.AwaitReferences(ctx, p) }
			turns = append(turns, turn{stack: m.stack.Stack, run: wait, skip: func(error) {}})
		}
	}
	ended := ms.workspace.scrollback.trackDeploy()
	ms.ui.jobs.Start(func(ctx context.Context) {
		defer ended()
		ms.runInOrder(ctx, turns)
	})
}

func (ms *multiStack) enqueue(m *member, approved auto.UpOptions) turn {
	ui, st := ms.ui, m.stack
	d, ctx, options := st.prepareDeploy(approved, plan.StepNone, true)
	m.deploy, d.queued = d, true
	end := func(result *auto.Result, err error) {
		record := deployed(st.Stack, result, err)
		if result == nil && err != nil {
			record.note = "not applied: " + firstLine(err.Error())
		}
		ms.workspace.scrollback.record(record)
		ui.jobs.Post(func() { d.finish(result, err) })
	}
	skip := func(err error) {
		if ctx.Err() != nil {
			err = auto.ErrStopped
		}
		end(nil, err)
	}
	return turn{stack: st.Stack, skip: skip, run: func(joined *auto.Stack) error {
		err := joined.AwaitReferences(ctx, options.Plan)
		if ctx.Err() != nil {
			err = auto.ErrStopped
		}
		if err != nil {
			skip(err)
			return err
		}
		ui.jobs.Post(func() { d.queued, d.started = false, ui.clock.now() })
		result, err := d.run(ctx, joined, options)
		end(result, err)
		return err
	}}
}

func (ms *multiStack) stop() {
	for _, m := range ms.members {
		if m.deploying() {
			m.deploy.stop()
		}
	}
}
