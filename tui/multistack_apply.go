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

// ready reports whether the plans can be applied together, and otherwise says why not. A reader's plan counts on all
// of the plans of the stacks that it reads, so none may have been altered.
func (b *multiStack) ready() bool {
	for _, e := range b.members {
		var obstacle string
		switch {
		case b.applied:
			return false
		case e.superseded():
			obstacle = " has had a run of its own. Press " + b.ui.keys.Key(keys.Preview) + " to preview again."
		case e.previewing():
			obstacle = " is still being previewed."
		case e.review.ticks.partial():
			obstacle = " has unticked changes. Tick them, or apply it from its review."
		default:
			continue
		}
		b.ui.toast.say(styled.Warning, e.stack.title()+obstacle)
		return false
	}
	return true
}

func (b *multiStack) ask() {
	if !b.ready() {
		return
	}
	pending := slices.DeleteFunc(slices.Clone(b.members), func(e *member) bool { return !e.pending() })
	p := &popup{title: "Apply to " + count(len(pending), "stack") + "?", verb: "apply all"}
	if b.destroy {
		p.title, p.verb = "Destroy "+count(len(pending), "stack")+"?", "destroy all"
	}
	var risky, safe, left []styled.Line
	for _, e := range b.members {
		name := join(e.name().Fit(b.nameColumn(dialogWidth)), space(2))
		switch {
		case !e.sound():
			left = append(left, join(name, e.status()))
		case !e.pending():
		case slices.ContainsFunc(e.review.plan.Changes, plan.Destructive):
			p.tone = styled.Removed
			risky = append(risky, join(name, e.review.ticks.totals(e.review.plan)))
			risky = slices.Concat(risky, indent(losses(e.review.plan)), indent(liftedGuards(e.review.plan)))
		default:
			safe = append(safe, join(name, e.review.ticks.totals(e.review.plan)))
			safe = append(safe, indent(liftedGuards(e.review.plan))...)
		}
	}
	total := tally(b.total())
	if b.destructive > 0 {
		total = dotted(total, tint(styled.Removed, fmt.Sprintf("%d destructive", b.destructive)))
	}
	p.body = slices.Concat([]styled.Line{join(muted("In all  "), total), nil}, risky, safe, section("Left out", left))
	b.ui.dialogs.confirm(p, func() { b.approve(pending, map[*member]auto.UpOptions{}) })
}

// approve asks for the name of each protected stack in turn. Nothing starts until every one has been given.
func (b *multiStack) approve(rest []*member, approved map[*member]auto.UpOptions) {
	if len(rest) == 0 {
		b.apply(approved)
		return
	}
	e, options := rest[0], auto.UpOptions{}
	if e.start != nil {
		options = e.start.Up
	}
	options.Plan = e.review.plan
	a := e.review.approval(options.Plan)
	a.given, a.waived = options.Confirm, true
	e.stack.approve(a, func(confirm string) {
		options.Confirm = confirm
		approved[e] = options
		b.approve(rest[1:], approved)
	})
}

// apply makes every deploy at once, so that stopping and quitting reach those that still wait for their turn.
func (b *multiStack) apply(approved map[*member]auto.UpOptions) {
	if !b.ready() {
		return
	}
	b.applied = true
	var turns []turn
	for _, e := range b.members {
		if options, ok := approved[e]; ok {
			turns = append(turns, b.enqueue(e, options))
		} else if p := e.review.plan; e.sound() {
			// An unchanged stack passes the order, and a failure, on to its own readers.
			ctx := b.ui.jobs.Context()
			turns = append(turns, turn{stack: e.stack.Stack, forgo: func(error) {}, run: func(joined *auto.Stack) error { return joined.AwaitReferences(ctx, p) }})
		}
	}
	ended := b.workspace.ledger.deploying()
	b.ui.jobs.Start(func(ctx context.Context) {
		defer ended()
		b.each(ctx, turns)
	})
}

func (b *multiStack) enqueue(e *member, approved auto.UpOptions) turn {
	ui, st := b.ui, e.stack
	d, ctx, options := st.prepareDeploy(approved, plan.StepNone, true)
	e.deploy, d.queued = d, true
	end := func(result *auto.Result, err error) {
		record := deployed(st.Stack, result, err)
		if result == nil && err != nil {
			record.note = "not applied: " + firstLine(err.Error())
		}
		b.workspace.ledger.record(record)
		ui.jobs.Post(func() { d.finish(result, err) })
	}
	forgo := func(err error) {
		if ctx.Err() != nil {
			err = auto.ErrStopped
		}
		end(nil, err)
	}
	return turn{stack: st.Stack, forgo: forgo, run: func(joined *auto.Stack) error {
		err := joined.AwaitReferences(ctx, options.Plan)
		if ctx.Err() != nil {
			err = auto.ErrStopped
		}
		if err != nil {
			forgo(err)
			return err
		}
		ui.jobs.Post(func() { d.queued, d.started = false, ui.clock.now() })
		result, err := d.run(ctx, joined, options)
		end(result, err)
		return err
	}}
}

func (b *multiStack) stop() {
	for _, e := range b.members {
		if e.deploying() {
			e.deploy.stop()
		}
	}
}
