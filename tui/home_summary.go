package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
	"github.com/cairn/cairn/tui/keys"
)

func (h *home) deployStatus(st *stack) styled.Line {
	ui, s := h.ui, st.summary
	switch {
	case st.deploying() && st.deploy.question != nil:
		return tint(styled.Warning, "▲ waits for you")
	case st.deploying() && st.deploy.control.Paused():
		return tint(styled.Warning, "‖ paused "+st.deploy.fraction())
	case st.deploying() && st.deploy.queued:
		return muted("· waits its turn")
	case st.deploying():
		return join(ui.canvas.spinner(), plain(" deploying "+st.deploy.fraction()))
	case st.summaryErr != nil:
		return tint(styled.Error, "✗ unreadable")
	case s == nil:
		return ui.canvas.spinner()
	case s.Lock != nil:
		return tint(styled.Warning, "▲ locked by "+s.Lock.User)
	case s.Open > 0:
		return tint(styled.Error, "▲ interrupted")
	case s.Last == nil:
		return muted("· never deployed")
	case s.Last.Result == succeeded:
		return join(resultMark(s.Last), plain(" "+ui.clock.ago(s.Last.Started)))
	default:
		ago := muted(" " + ui.clock.ago(s.Last.Started))
		return join(resultMark(s.Last), tint(styled.Error, " "+s.Last.Result), ago)
	}
}

func (h *home) driftStatus(st *stack) styled.Line {
	switch {
	case st.drift.scanning:
		return h.ui.canvas.working("scanning")
	case st.drift.err != nil:
		return tint(styled.Warning, "? scan failed")
	case st.summary == nil:
		return nil
	}
	d := st.drift.summary()
	var status styled.Line
	switch {
	case d.Checked.IsZero():
		return muted("· not checked")
	case d.Drifted > 0 && d.New == d.Drifted:
		status = tint(styled.Changed, fmt.Sprintf("≠ %d new", d.New))
	case d.Drifted > 0:
		status = tint(styled.Changed, fmt.Sprintf("≠ %d", d.Drifted))
	case d.Unread > 0:
		status = tint(styled.Warning, fmt.Sprintf("? %d unread", d.Unread))
	case d.Snoozed > 0:
		status = muted(fmt.Sprintf("z %d snoozed", d.Snoozed))
	default:
		status = join(tint(styled.Success, "✓"), plain(" clean"))
	}
	return join(status.Fit(max(status.Width(), len("z 1 snoozed"))), muted(" "+h.ui.clock.ago(d.Checked)))
}

func (h *home) stackDetails(st *stack, current bool) details {
	ui, summary := h.ui, st.summary
	s := details{title: strong(st.title()), key: summary}
	if st.summaryErr != nil {
		again := ui.keys.Hint(keys.Reload, "try again")
		s.head = ui.notices.explain("The stack could not be read", st.summaryErr, again).lines()
	}
	if summary == nil {
		return s
	}
	if summary.Protected {
		s.corner = badge(styled.Error, "PROTECTED")
	} else if current {
		s.corner = muted("selected")
	}
	if _, ok := themes.ParseColor(summary.Accent); !ok && summary.Accent != "" {
		text := fmt.Sprintf("The stack file's accent, %q, is not a colour.", summary.Accent)
		s.head = append(s.head, banner(styled.Warning, text, nil), nil)
	}
	if lock := st.lock(); lock != nil {
		s.head = append(s.head, banner(styled.Warning, "Locked", ui.keys.Hint(keys.Lock, "details")))
		s.head = slices.Concat(s.head, ui.notices.lockFacts(lock), []styled.Line{nil})
	}
	if st.interrupted() {
		text := count(summary.Open, "step") + " interrupted"
		s.head = append(s.head, banner(styled.Error, text, ui.keys.Hint(keys.Recover, "recover")), nil)
	}
	if u := summary.Last; u == nil {
		s.head = append(s.head, plain("Never deployed."), nil, ui.keys.Hint(keys.Preview, "preview the first deploy"))
	} else {
		s.head = append(s.head, h.updateSummary(u)...)
	}
	s.body = func(context.Context, int) []styled.Line {
		return slices.Concat(properties("Outputs", summary.Outputs), section("Reads", references(summary.Reads)))
	}
	return s
}

func (h *home) updateSummary(u *auto.Update) []styled.Line {
	title := join(resultMark(u), strong(fmt.Sprintf(" #%d %s", u.Version, u.Kind)), space(2), tally(u.Counts))
	facts := dotted(muted(h.ui.clock.ago(u.Started)), muted(u.User), muted(took(u)), muted(shortCommit(u)))
	lines := []styled.Line{title, facts}
	if u.Message != "" {
		lines = append(lines, plain(firstLine(u.Message)))
	}
	if u.Error != "" {
		lines = append(lines, tint(styled.Error, firstLine(u.Error)))
	}
	return lines
}

func took(u *auto.Update) string {
	if u.Ended.IsZero() {
		return ""
	}
	return "took " + progress.Elapsed(u.Ended.Sub(u.Started))
}

func references(reads []auto.Reference) []styled.Line {
	var lines []styled.Line
	for _, ref := range reads {
		line := plain(ref.Stack)
		if ref.Stale {
			line = join(line, tint(styled.Warning, "  changed since"))
		}
		lines = append(lines, line)
	}
	return lines
}
