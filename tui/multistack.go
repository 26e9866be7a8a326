package tui

import (
	"context"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/list"
)

// multiStack previews several stacks together, and applies them in dependency order. Each stack has its usual review and
// deploy, which this screen lists and leads to.
type multiStack struct {
	pane
	workspace *workspace
	destroy   bool
	members   []*member
	// applied says that the deploys have begun.
	applied bool

	rows      list.List[manyRow]
	nameWidth int
	columns   columns
	// destructive counts the rows of deletes and replaces, and unseen those that the last frame had no room for.
	destructive, unseen int
	// followed is the question that the cursor was last taken to.
	followed *question
}

// member is one stack's part in a run of many.
type member struct {
	stack *stack
	// start is set if a command asked, and not a key.
	start  *Start
	review *review
	deploy *deploy
}

// superseded reports whether the stack has been previewed or deployed on its own since its review was made.
func (e *member) superseded() bool {
	return e.deploy == nil && (e.stack.review != e.review || e.stack.deploy != nil)
}

func (e *member) previewing() bool {
	return !e.superseded() && e.review.plan == nil && e.review.err == nil
}

// sound reports whether the preview gave a plan that may be applied.
func (e *member) sound() bool { return e.review.plan != nil && !e.review.plan.Blocked() }

func (e *member) pending() bool   { return e.sound() && e.review.plan.HasChanges() }
func (e *member) deploying() bool { return e.deploy != nil && e.deploy.running() }
func (e *member) asking() bool    { return e.deploy != nil && e.deploy.question != nil }

func (e *member) err() error {
	if e.deploy != nil {
		return e.deploy.err
	}
	return e.review.err
}

// counts is what the deploy has come to, or until then what the preview has.
func (e *member) counts() plan.Counts {
	switch {
	case e.superseded():
		return nil
	case e.deploy != nil && e.deploy.result != nil:
		return e.deploy.result.Update.Counts
	case e.deploy != nil && !e.deploy.running():
		return nil
	case e.review.plan != nil:
		return e.review.ticks.counts
	case e.review.err != nil:
		return nil
	default:
		return e.review.outline.counts
	}
}

func (e *member) open() { e.stack.tabs.show(tabReview) }

// previewMultiStack opens on a fresh preview of the members, unless one of them is being deployed.
func previewMultiStack(w *workspace, members []*member, destroy bool) {
	for _, e := range members {
		if b := w.latestMultiStack; b != nil && slices.ContainsFunc(b.members, func(old *member) bool { return old.stack == e.stack && old.deploying() }) {
			b.show()
			return
		}
		if !e.stack.free() {
			return
		}
	}
	b := &multiStack{workspace: w, destroy: destroy, members: members}
	b.pane = pane{ui: w.ui, keySection: "many", nav: &b.rows}
	w.latestMultiStack = b
	b.preview()
	b.show()
}

// beginMultiStack opens on the stacks that a command asked for.
func beginMultiStack(w *workspace, starts []*Start) {
	members := make([]*member, len(starts))
	for i, start := range starts {
		members[i] = &member{stack: w.stackOf(start.Stack), start: start}
	}
	previewMultiStack(w, members, starts[0].Preview.Destroy)
}

func (b *multiStack) show() { b.ui.screens.pushOnFirst(b) }

func (b *multiStack) again() {
	members := make([]*member, len(b.members))
	for i, e := range b.members {
		members[i] = &member{stack: e.stack, start: e.start}
	}
	previewMultiStack(b.workspace, members, b.destroy)
}

// turn is what one stack does in a run of many. Both of its functions run in a job.
type turn struct {
	stack *auto.Stack
	run   func(*auto.Stack) error
	// forgo is called instead of run if the stack's turn never comes.
	forgo func(error)
}

// each gives every stack its turn, in dependency order.
func (b *multiStack) each(ctx context.Context, turns []turn) {
	options, stacks, begun := auto.EachOptions{Order: auto.ReadersLast}, make([]*auto.Stack, len(turns)), make([]bool, len(turns))
	if b.destroy {
		options.Order = auto.ReadersFirst
	}
	for i, t := range turns {
		stacks[i] = t.stack
	}
	errs := auto.Each(ctx, stacks, options, func(_ context.Context, joined *auto.Stack) error {
		at := slices.IndexFunc(stacks, func(s *auto.Stack) bool { return s.String() == joined.String() })
		begun[at] = true
		// Only a job's panic closes the console in good order.
		ended := make(chan error, 1)
		b.ui.jobs.Start(func(context.Context) {
			err := auto.ErrStopped
			defer func() { ended <- err }()
			err = turns[at].run(joined)
		})
		return <-ended
	})
	for i, t := range turns {
		if !begun[i] {
			t.forgo(errs[i])
		}
	}
}

func (b *multiStack) preview() {
	turns := make([]turn, len(b.members))
	for i, e := range b.members {
		q := request{preview: auto.PreviewOptions{Destroy: b.destroy}}
		if e.start != nil {
			q.preview = e.start.Preview
		}
		r, ctx := e.stack.replaceReview(q)
		e.review = r
		report := func(p *auto.Plan, err error) {
			b.ui.jobs.Post(func() {
				if ctx.Err() == nil {
					r.finish(ctx, p, err)
					e.record(p, err)
					b.arrange()
				}
			})
		}
		turns[i] = turn{stack: e.stack.Stack, forgo: func(err error) { report(nil, err) }, run: func(joined *auto.Stack) error {
			p, err := q.run(ctx, joined, r.events)
			report(p, err)
			return err
		}}
	}
	b.arrange()
	job.Perform(b.ui.jobs, func(ctx context.Context) error { b.each(ctx, turns); return nil }, func(error) {})
}

// record leaves a command's preview in the scrollback, and gives the review the command's options for the deploy.
func (e *member) record(p *auto.Plan, err error) {
	if e.start == nil {
		return
	}
	e.review.request.start = &Start{Up: e.start.Up}
	if err != nil {
		e.stack.workspace.ledger.record(entry{stack: e.stack.Stack, err: err})
	} else {
		e.stack.workspace.ledger.record(previewed(e.stack.Stack, p))
	}
}

func (b *multiStack) count(is func(*member) bool) int {
	n := 0
	for _, e := range b.members {
		if is(e) {
			n++
		}
	}
	return n
}
