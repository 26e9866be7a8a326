package tui

import (
	"context"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/list"
)

// multiStack previews several stacks together, and applies them in dependency order. Each stack has its usual review
// and deploy, which this screen lists and leads to.
type multiStack struct {
	pane
	workspace *workspace
	destroy   bool
	members   []*member
	// applied says that the deploys have begun.
	applied bool

	rows      list.List[multiStackRow]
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
func (m *member) superseded() bool {
	return m.deploy == nil && (m.stack.review != m.review || m.stack.deploy != nil)
}

func (m *member) previewing() bool {
	return !m.superseded() && m.review.plan == nil && m.review.err == nil
}

// canApply reports whether the preview gave a plan that may be applied.
func (m *member) canApply() bool { return m.review.plan != nil && !m.review.plan.Blocked() }

func (m *member) pending() bool   { return m.canApply() && m.review.plan.HasChanges() }
func (m *member) deploying() bool { return m.deploy != nil && m.deploy.running() }
func (m *member) asking() bool    { return m.deploy != nil && m.deploy.question != nil }

func (m *member) err() error {
	if m.deploy != nil {
		return m.deploy.err
	}
	return m.review.err
}

// counts is what the deploy has come to, or until then what the preview has.
func (m *member) counts() plan.Counts {
	switch {
	case m.superseded():
		return nil
	case m.deploy != nil && m.deploy.result != nil:
		return m.deploy.result.Update.Counts
	case m.deploy != nil && !m.deploy.running():
		return nil
	case m.review.plan != nil:
		return m.review.ticks.counts
	case m.review.err != nil:
		return nil
	default:
		return m.review.outline.counts
	}
}

func (m *member) open() { m.stack.tabs.show(tabReview) }

// previewMultiStack opens on a fresh preview of the members, unless one of them is being deployed.
func previewMultiStack(w *workspace, members []*member, destroy bool) {
	for _, m := range members {
		if ms := w.latestMultiStack; ms != nil && ms.isDeploying(m.stack) {
			ms.show()
			return
		}
		if !m.stack.requireIdle() {
			return
		}
	}
	ms := &multiStack{workspace: w, destroy: destroy, members: members}
	ms.pane = pane{ui: w.ui, keySection: "many", nav: &ms.rows}
	w.latestMultiStack = ms
	ms.preview()
	ms.show()
}

// beginMultiStack opens on the stacks that a command asked for.
func beginMultiStack(w *workspace, starts []*Start) {
	members := make([]*member, len(starts))
	for i, start := range starts {
		members[i] = &member{stack: w.stackOf(start.Stack), start: start}
	}
	previewMultiStack(w, members, starts[0].Preview.Destroy)
}

func (ms *multiStack) isDeploying(st *stack) bool {
	return slices.ContainsFunc(ms.members, func(m *member) bool { return m.stack == st && m.deploying() })
}

func (ms *multiStack) show() { ms.ui.screens.pushOnFirst(ms) }

func (ms *multiStack) previewAgain() {
	members := make([]*member, len(ms.members))
	for i, m := range ms.members {
		members[i] = &member{stack: m.stack, start: m.start}
	}
	previewMultiStack(ms.workspace, members, ms.destroy)
}

// turn is what one stack does in a run of many. Both of its functions run in a job.
type turn struct {
	stack *auto.Stack
	// run is given the stack as auto.Each joins it to the others, so that it reads their planned outputs.
	run func(joined *auto.Stack) error
	// skip is called instead of run if the stack's turn never comes, as when one that it reads has failed.
	skip func(error)
}

// runInOrder gives every stack its turn, in dependency order.
func (ms *multiStack) runInOrder(ctx context.Context, turns []turn) {
	options := auto.EachOptions{Order: auto.ReadersLast}
	stacks := make([]*auto.Stack, len(turns))
	begun := make([]bool, len(turns))
	if ms.destroy {
		options.Order = auto.ReadersFirst
	}
	for i, t := range turns {
		stacks[i] = t.stack
	}
	errs := auto.Each(ctx, stacks, options, func(_ context.Context, joined *auto.Stack) error {
		at := slices.IndexFunc(stacks, func(s *auto.Stack) bool { return s.String() == joined.String() })
		begun[at] = true
		// The turn runs as a job, because a panic on one of auto.Each's goroutines would not restore the terminal.
		ended := make(chan error, 1)
		ms.ui.jobs.Start(func(context.Context) {
			err := auto.ErrStopped
			defer func() { ended <- err }()
			err = turns[at].run(joined)
		})
		return <-ended
	})
	for i, t := range turns {
		if !begun[i] {
			t.skip(errs[i])
		}
	}
}

func (ms *multiStack) preview() {
	turns := make([]turn, len(ms.members))
	for i, m := range ms.members {
		q := request{preview: auto.PreviewOptions{Destroy: ms.destroy}}
		if m.start != nil {
			q.preview = m.start.Preview
		}
		r, ctx := m.stack.replaceReview(q)
		m.review = r
		report := func(p *auto.Plan, err error) {
			ms.ui.jobs.Post(func() {
				if ctx.Err() == nil {
					r.finish(ctx, p, err)
					m.record(p, err)
					ms.arrange()
				}
			})
		}
		run := func(joined *auto.Stack) error {
			p, err := q.run(ctx, joined, r.events)
			report(p, err)
			return err
		}
		turns[i] = turn{stack: m.stack.Stack, run: run, skip: func(err error) { report(nil, err) }}
	}
	ms.arrange()
	runAll := func(ctx context.Context) error {
		ms.runInOrder(ctx, turns)
		return nil
	}
	job.Perform(ms.ui.jobs, runAll, func(error) {})
}

// record leaves a command's preview in the scrollback, and gives the review the command's options for the deploy.
func (m *member) record(p *auto.Plan, err error) {
	if m.start == nil {
		return
	}
	m.review.request.start = &Start{Up: m.start.Up}
	if err != nil {
		m.stack.workspace.scrollback.record(outcome{stack: m.stack.Stack, err: err})
	} else {
		m.stack.workspace.scrollback.record(previewed(m.stack.Stack, p))
	}
}

func (ms *multiStack) count(is func(*member) bool) int {
	n := 0
	for _, m := range ms.members {
		if is(m) {
			n++
		}
	}
	return n
}
