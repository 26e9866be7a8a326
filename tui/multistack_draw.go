package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// manyRow is a stack, or one of its destructive changes. They are siblings in the list, so that none can be folded away.
type manyRow struct {
	member *member
	change *plan.Change
}

func (b *multiStack) arrange() {
	var rows []list.Row[manyRow]
	for _, e := range b.members {
		id := e.stack.String()
		b.nameWidth = max(b.nameWidth, plain(e.stack.title()).Width())
		rows = append(rows, list.Row[manyRow]{ID: id, Search: searchText(id), Item: manyRow{member: e}})
		if !e.sound() {
			continue
		}
		for _, c := range destructiveIn(e.review.plan) {
			b.columns.include(4, c.URN)
			rows = append(rows, list.Row[manyRow]{ID: id + "\x00" + string(c.Key), Search: searchText(id, changeSearchText(c)), Item: manyRow{e, c}})
		}
	}
	b.destructive = len(rows) - len(b.members)
	b.rows.Set(rows)
}

func (b *multiStack) total() plan.Counts {
	total := plan.Counts{}
	for _, e := range b.members {
		if e.review.plan != nil && !e.sound() {
			continue
		}
		for op, n := range e.counts() {
			total[op] += n
		}
	}
	return total
}

func (b *multiStack) layout() layout {
	b.follow()
	l := layout{title: b.verdict().With(styled.Bold), corner: tally(b.total()), share: 58, rows: b.drawRows}
	l.top = func(width int) []styled.Line {
		return []styled.Line{b.cells(muted("STACK"), muted("CHANGES"), muted("STATUS"), width)}
	}
	l.foot = func() styled.Line { return outOfView(b.unseen) }
	if !b.applied && b.count(func(e *member) bool { return e.review.edited }) > 0 {
		l.banners = []styled.Line{banner(styled.Warning, "Source changed. These reviews still apply what they show.", b.ui.keys.Hint(keys.Preview, "preview again"))}
	}
	if row, ok := b.rows.Current(); ok && row.change != nil {
		l.sheet = row.member.review.sheet(reviewRow{changes: []*plan.Change{row.change}})
	} else if ok {
		l.sheet = row.member.sheet()
	}
	return l
}

// follow takes the cursor to a stack that has a new question, unless it is on one that has.
func (b *multiStack) follow() {
	at := slices.IndexFunc(b.members, (*member).asking)
	if row, ok := b.rows.Current(); at < 0 || ok && row.member.asking() {
		return
	}
	if e := b.members[at]; e.deploy.question != b.followed {
		b.followed = e.deploy.question
		b.rows.Focus(e.stack.String())
	}
}

func (b *multiStack) verdict() styled.Line {
	title, doing, done := "Changes in ", "Deploying ", "✓ Deployed "
	if b.destroy {
		title, doing, done = "Destroy ", "Destroying ", "✓ Destroyed "
	}
	deploys := b.count(func(e *member) bool { return e.deploy != nil })
	unfinished := b.count(func(e *member) bool { return e.err() != nil || !e.sound() })
	switch previewing := b.count((*member).previewing); {
	case previewing > 0:
		return join(b.ui.canvas.spinner(), plain(fmt.Sprintf(" Previewed %d of %s", len(b.members)-previewing, count(len(b.members), "stack"))))
	case !b.applied:
		return plain(title + count(len(b.members), "stack"))
	case b.count((*member).deploying) > 0:
		return join(b.ui.canvas.spinner(), plain(" "+doing+count(deploys, "stack")))
	case unfinished > 0:
		return tint(styled.Error, fmt.Sprintf("✗ %d of %s did not finish", unfinished, count(len(b.members), "stack")))
	default:
		return tint(styled.Success, done+count(deploys, "stack"))
	}
}

// nameColumn has room for the longest name and its mark.
func (b *multiStack) nameColumn(width int) int { return min(max(b.nameWidth, len("STACK"))+2, width/2) }

func (b *multiStack) cells(name, changes, status styled.Line, width int) styled.Line {
	const changesWidth = 14
	return join(name.Fit(b.nameColumn(width)), space(2), changes.Fit(max(changesWidth, changes.Width())), space(1), status)
}

func (b *multiStack) drawRows(width, height int) []styled.Line {
	b.unseen = b.destructive
	return rowsOf(&b.rows, func(row list.Shown[manyRow], width int) styled.Line {
		e, c := row.Item.member, row.Item.change
		if c == nil {
			return b.cells(e.name(), tally(e.counts()), e.status(), width)
		}
		b.unseen--
		note := e.review.note(c)
		if e.deploy != nil && e.deploy.tracker.Row(c.Key) != nil {
			_, note = e.deploy.status(e.deploy.tracker.Row(c.Key))
		}
		return b.columns.row(join(space(2), glyph(c.Op), plain(" "+c.URN.Name())), c.URN, note, width)
	})(width, height)
}

func (e *member) name() styled.Line {
	if e.stack.protected() {
		return join(strong(e.stack.title()), tint(styled.Error, " ◆"))
	}
	return strong(e.stack.title())
}

func (e *member) status() styled.Line {
	r, d := e.review, e.deploy
	wait, held := errors.AsType[*auto.WaitError](e.err())
	switch {
	case e.superseded():
		return muted("· run on its own")
	case e.asking():
		return tint(styled.Warning, "▶ waits for your answer")
	case held:
		return tint(styled.Warning, "○ held back by "+wait.Stack)
	case e.deploying() && !d.queued:
		return join(d.verdict(), plain(" "+d.fraction()))
	case d != nil:
		return d.verdict()
	case r.err != nil:
		return tint(styled.Error, "✗ "+firstLine(r.err.Error()))
	case r.plan == nil:
		return r.ui.canvas.working(r.activity())
	case r.plan.Blocked():
		return tint(styled.Removed, "✗ blocked by policy")
	case !r.plan.HasChanges():
		return muted("✓ no changes")
	case r.ticks.partial():
		return tint(styled.Warning, "▲ partly unticked")
	case slices.ContainsFunc(r.tracker.Logs, isWarning):
		return tint(styled.Warning, "▲ ready, with warnings")
	default:
		return r.ticks.withCost(plain("ready"))
	}
}

func (e *member) sheet() sheet {
	type key struct {
		member *member
		first  **plan.Change
	}
	s := sheet{title: e.name(), corner: tally(e.counts()), head: []styled.Line{e.status(), nil}}
	var changes []*plan.Change
	switch err := e.err(); {
	case e.superseded():
	case err != nil && (e.deploy == nil || !e.deploy.stopped()):
		s.head = e.stack.ui.notices.explain("Failed", err, nil).lines()
	case e.deploy != nil && e.deploy.result != nil:
		changes = e.deploy.result.Changes
	case e.review.plan != nil && err == nil:
		changes = e.review.plan.Changes
	}
	if s.key = (key{member: e}); len(changes) > 0 {
		s.key = key{e, &changes[0]}
	}
	s.body = func(context.Context, int) []styled.Line { return summaries(changes) }
	return s
}
