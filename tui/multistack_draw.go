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

// multiStackRow is a stack, or one of its destructive changes. A change is not a child of its stack in the list, so
// that it cannot be folded away.
type multiStackRow struct {
	member *member
	change *plan.Change
}

func (ms *multiStack) arrange() {
	var rows []list.Row[multiStackRow]
	for _, m := range ms.members {
		id := m.stack.String()
		ms.nameWidth = max(ms.nameWidth, plain(m.stack.title()).Width())
		rows = append(rows, list.Row[multiStackRow]{ID: id, Search: searchText(id), Item: multiStackRow{member: m}})
		if !m.canApply() {
			continue
		}
		for _, c := range destructiveIn(m.review.plan) {
			ms.columns.include(4, c.URN)
			rows = append(rows, list.Row[multiStackRow]{
				ID: id + "\x00" + string(c.Key), Search: searchText(id, changeSearchText(c)), Item: multiStackRow{m, c},
			})
		}
	}
	ms.destructive = len(rows) - len(ms.members)
	ms.rows.Set(rows)
}

func (ms *multiStack) total() plan.Counts {
	total := plan.Counts{}
	for _, m := range ms.members {
		if m.review.plan != nil && !m.canApply() {
			continue
		}
		for op, n := range m.counts() {
			total[op] += n
		}
	}
	return total
}

func (ms *multiStack) layout() layout {
	ms.follow()
	l := layout{title: ms.headline().With(styled.Bold), corner: tally(ms.total()), listPercent: 58, rows: ms.drawRows}
	l.top = func(width int) []styled.Line {
		return []styled.Line{ms.cells(muted("STACK"), muted("CHANGES"), muted("STATUS"), width)}
	}
	l.foot = func() styled.Line { return outOfView(ms.unseen) }
	if !ms.applied && ms.count(func(m *member) bool { return m.review.edited }) > 0 {
		const text = "Source changed. These reviews still apply what they show."
		l.banners = []styled.Line{banner(styled.Warning, text, ms.ui.keys.Hint(keys.Preview, "preview again"))}
	}
	if row, ok := ms.rows.Current(); ok && row.change != nil {
		l.details = row.member.review.details(reviewRow{changes: []*plan.Change{row.change}})
	} else if ok {
		l.details = row.member.details()
	}
	return l
}

// follow takes the cursor to a stack that has a new question, unless the stack under the cursor has one too.
func (ms *multiStack) follow() {
	at := slices.IndexFunc(ms.members, (*member).asking)
	if row, ok := ms.rows.Current(); at < 0 || ok && row.member.asking() {
		return
	}
	if m := ms.members[at]; m.deploy.question != ms.followed {
		ms.followed = m.deploy.question
		ms.rows.Focus(m.stack.String())
	}
}

func (ms *multiStack) headline() styled.Line {
	title, doing, done := "Changes in ", "Deploying ", "✓ Deployed "
	if ms.destroy {
		title, doing, done = "Destroy ", "Destroying ", "✓ Destroyed "
	}
	deploys := ms.count(func(m *member) bool { return m.deploy != nil })
	unfinished := ms.count(func(m *member) bool { return m.err() != nil || !m.canApply() })
	switch previewing := ms.count((*member).previewing); {
	case previewing > 0:
		text := fmt.Sprintf(" Previewed %d of %s", len(ms.members)-previewing, count(len(ms.members), "stack"))
		return join(ms.ui.canvas.spinner(), plain(text))
	case !ms.applied:
		return plain(title + count(len(ms.members), "stack"))
	case ms.count((*member).deploying) > 0:
		return join(ms.ui.canvas.spinner(), plain(" "+doing+count(deploys, "stack")))
	case unfinished > 0:
		return tint(styled.Error, fmt.Sprintf("✗ %d of %s did not finish", unfinished, count(len(ms.members), "stack")))
	default:
		return tint(styled.Success, done+count(deploys, "stack"))
	}
}

// nameColumn has room for the longest name and its mark.
func (ms *multiStack) nameColumn(width int) int {
	return min(max(ms.nameWidth, len("STACK"))+2, width/2)
}

func (ms *multiStack) cells(name, changes, status styled.Line, width int) styled.Line {
	const changesWidth = 14
	changes = changes.Fit(max(changesWidth, changes.Width()))
	return join(name.Fit(ms.nameColumn(width)), space(2), changes, space(1), status)
}

func (ms *multiStack) drawRows(width, height int) []styled.Line {
	ms.unseen = ms.destructive
	return rowsOf(&ms.rows, func(row list.Shown[multiStackRow], width int) styled.Line {
		m, c := row.Item.member, row.Item.change
		if c == nil {
			return ms.cells(m.name(), tally(m.counts()), m.status(), width)
		}
		ms.unseen--
		note := m.review.note(c)
		if m.deploy != nil && m.deploy.tracker.Row(c.Key) != nil {
			_, note = m.deploy.status(m.deploy.tracker.Row(c.Key))
		}
		return ms.columns.row(join(space(2), glyph(c.Op), plain(" "+c.URN.Name())), c.URN, note, width)
	})(width, height)
}

func (m *member) name() styled.Line {
	if m.stack.protected() {
		return join(strong(m.stack.title()), tint(styled.Error, " ◆"))
	}
	return strong(m.stack.title())
}

func (m *member) status() styled.Line {
	r, d := m.review, m.deploy
	wait, held := errors.AsType[*auto.WaitError](m.err())
	switch {
	case m.superseded():
		return muted("· run on its own")
	case m.asking():
		return tint(styled.Warning, "▶ waits for your answer")
	case held:
		return tint(styled.Warning, "○ held back by "+wait.Stack)
	case m.deploying() && !d.queued:
		return join(d.headline(), plain(" "+d.fraction()))
	case d != nil:
		return d.headline()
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

func (m *member) details() details {
	type key struct {
		member *member
		first  **plan.Change
	}
	s := details{title: m.name(), corner: tally(m.counts()), head: []styled.Line{m.status(), nil}}
	var changes []*plan.Change
	switch err := m.err(); {
	case m.superseded():
	case err != nil && (m.deploy == nil || !m.deploy.stopped()):
		s.head = m.stack.ui.notices.explain("Failed", err, nil).lines()
	case m.deploy != nil && m.deploy.result != nil:
		changes = m.deploy.result.Changes
	case m.review.plan != nil && err == nil:
		changes = m.review.plan.Changes
	}
	s.key = key{member: m}
	if len(changes) > 0 {
		s.key = key{m, &changes[0]}
	}
	s.body = func(context.Context, int) []styled.Line { return summaries(changes) }
	return s
}
