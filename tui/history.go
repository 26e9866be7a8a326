package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// The results of an update that are not failures.
const (
	succeeded = "succeeded"
	stopped   = "stopped"
)

// history lists a stack's updates, newest first.
type history struct {
	pane
	rows    list.List[*auto.Update]
	updates []auto.Update
	loaded  bool
	err     error
	// selected is the version to compare with, if there is one.
	selected             int
	whoWidth, countWidth int
}

func newHistory(st *stack) *history {
	h := &history{}
	h.pane = pane{ui: st.ui, stack: st, keySection: "history", nav: &h.rows}
	return h
}

func (h *history) enter() {
	read := func(ctx context.Context) ([]auto.Update, error) { return h.stack.History(ctx, false) }
	job.Fetch(h.ui.jobs, read, func(updates []auto.Update, err error) {
		h.updates, h.loaded, h.err = updates, true, err
		rows := make([]list.Row[*auto.Update], len(updates))
		for i := range updates {
			u := &updates[i]
			rows[i] = list.Row[*auto.Update]{ID: strconv.Itoa(u.Version), Item: u}
			rows[i].Search = searchText("#"+rows[i].ID, u.Kind, u.Result, u.User, u.Message, u.Commit)
			h.whoWidth = max(h.whoWidth, plain(u.User).Width())
			h.countWidth = max(h.countWidth, tally(u.Counts).Width())
		}
		h.rows.Set(rows)
	})
}

func resultMark(u *auto.Update) styled.Line {
	switch u.Result {
	case succeeded:
		return tint(styled.Success, "✓")
	case stopped:
		return tint(styled.Warning, "■")
	default:
		return tint(styled.Error, "✗")
	}
}

func shortCommit(u *auto.Update) string {
	const digits = 7
	if u.Commit != "" && u.Dirty {
		return u.Commit[:min(len(u.Commit), digits)] + " with edits"
	}
	return u.Commit[:min(len(u.Commit), digits)]
}

func (h *history) layout() layout {
	ui := h.ui
	l := layout{title: strong("History"), listPercent: 58, rows: rowsOf(&h.rows, h.row)}
	switch u, ok := h.rows.Current(); {
	case h.err != nil:
		l.notice = ui.notices.explain("History could not be read", h.err, ui.keys.Hint(keys.Reload, "try again"))
	case !h.loaded:
		l.notice = ui.notices.loading("Reading history")
	case h.rows.Len() == 0:
		l.notice = empty("No updates yet", "Each deploy, refresh and edit of state leaves a version here.",
			ui.keys.Hint(keys.Preview, "preview a deploy"))
	case ok:
		l.details, l.corner = h.details(u), muted(count(len(h.updates), "update"))
	}
	return l
}

func (h *history) row(r list.Shown[*auto.Update], _ int) styled.Line {
	const kindWidth, agoWidth, longestWho = 9, 10, 14
	u := r.Item
	version := strong("#" + r.ID).Fit(len(strconv.Itoa(h.updates[0].Version)) + 2)
	return join(selectMark(h.selected == u.Version), resultMark(u), space(1), version, plain(u.Kind).Fit(kindWidth),
		muted(h.ui.clock.ago(u.Started)).Fit(agoWidth), muted(u.User).Fit(min(h.whoWidth, longestWho)), space(2),
		tally(u.Counts).Fit(h.countWidth), space(2), plain(firstLine(u.Message)))
}

// before returns the version that precedes u in history, or 0.
func (h *history) before(u *auto.Update) int {
	if at := slices.IndexFunc(h.updates, func(other auto.Update) bool { return other.Version < u.Version }); at >= 0 {
		return h.updates[at].Version
	}
	return 0
}

func (h *history) details(u *auto.Update) details {
	s := details{title: strong(fmt.Sprintf("#%d %s", u.Version, u.Kind)), corner: tally(u.Counts), key: u.Version}
	s.head = slices.Concat(
		fact("Result", dotted(join(resultMark(u), plain(" "+u.Result)), muted(took(u)))),
		fact("Who", plain(u.User)),
		fact("When", plain(timestamp(u.Started))),
		fact("Commit", plain(shortCommit(u))),
		fact("Message", plain(firstLine(u.Message))))
	if u.Error != "" && u.Result != stopped {
		s.head = append(s.head, section("Error", paragraph(styled.Error, u.Error))...)
	}
	if before := h.before(u); before != 0 {
		from := auto.Point{Stack: h.stack.Stack, Version: before, Sealed: true}
		to := auto.Point{Stack: h.stack.Stack, Version: u.Version, Sealed: true}
		compare := job.Limited(h.stack.workspace.reads, func(ctx context.Context) (*auto.Comparison, error) {
			return auto.Compare(ctx, from, to)
		})
		s.body = func(ctx context.Context, _ int) []styled.Line {
			return section(fmt.Sprintf("Since #%d", before), comparisonSummary(compare(ctx)))
		}
	}
	return s
}

func (h *history) commands() []command {
	st := h.stack
	reload := do(keys.Reload, "", h.enter).sameAs(st, "stack", "history")
	u, ok := h.rows.Current()
	if !ok || h.showsNotice {
		return []command{reload}
	}
	var commands []command
	other := h.selected
	if other == 0 || other == u.Version {
		other = h.before(u)
	}
	if other != 0 {
		from := auto.Point{Stack: st.Stack, Version: min(other, u.Version)}
		to := auto.Point{Stack: st.Stack, Version: max(other, u.Version)}
		compare := do(keys.Compare, fmt.Sprintf("compare with #%d", other), func() {
			h.ui.screens.push(newComparison(st, from, to))
		})
		compare = compare.sameAs(st, "stack", "diff", strconv.Itoa(from.Version), strconv.Itoa(to.Version))
		commands = append(commands, compare)
	}
	rollBack := do(keys.Rollback, "roll back", func() { st.preview(request{rollback: u.Version}) })
	return append(commands,
		do(keys.Select, "select", func() { h.toggleSelected(u.Version) }),
		rollBack.sameAs(st, "rollback", strconv.Itoa(u.Version)).changing(),
		do(keys.CompareStack, "compare stacks", st.pickComparison).sameAs(st, "stack", "diff", "OTHER", st.Name),
		reload)
}

func (h *history) toggleSelected(version int) {
	if h.selected == version {
		h.selected = 0
	} else {
		h.selected = version
	}
}
