package tui

import (
	"fmt"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// header draws what is above every screen: where the operator is, and banners for what needs attention.
type header struct {
	ui        *toolkit
	workspace *workspace
	// label, if set, takes the place of the workspace's folder and backend.
	label string
}

// draw returns the first line. st is nil on a screen of the whole workspace.
func (h *header) draw(st *stack) styled.Line {
	var mode styled.Line
	if h.workspace.ReadOnly() {
		mode = join(space(1), badge(styled.Warning, "READ-ONLY"))
	}
	if st != nil {
		return h.drawStack(st, mode)
	}
	place, backend := h.label, ""
	if place == "" {
		place, backend = h.workspace.shorten(h.workspace.Root()), h.workspace.shorten(h.workspace.Backend())
	}
	left := join(badge(styled.Accent, "cairn"), mode, plain(" "+place))
	projects := count(len(h.workspace.listing.projects), "project")
	stacks := count(len(h.workspace.listedStacks()), "stack")
	right := muted(projects + " · " + stacks + " ")
	if room := h.ui.canvas.width - left.Width() - right.Width() - 5; room > 12 {
		right = dotted(muted(backend).Clip(room), right)
	}
	return draw.Spread(left, right, h.ui.canvas.width)
}

// drawStack never gives up the stack's name or its badges: where there is no room, only the current tab is named.
func (h *header) drawStack(st *stack, mode styled.Line) styled.Line {
	if st.protected() {
		mode = join(space(1), badge(styled.Error, "PROTECTED"), mode)
	}
	nameRoom := h.ui.canvas.width - mode.Width() - len(" [Resources]")
	line := join(badge(styled.Accent, st.title()).Clip(nameRoom), mode, space(1))
	full := line.Width()+len("[Resources] Review  Drift  History  Config ") <= h.ui.canvas.width
	for t := range tabCount {
		label := muted(" " + st.tabs.name(t) + " ")
		switch {
		case t == st.tabs.current:
			label = heading("[" + st.tabs.name(t) + "]")
		case !full:
			continue
		}
		show := func(int) { st.tabs.show(t) }
		h.ui.canvas.addRegion(region{x: line.Width(), width: label.Width(), height: 1, click: show})
		line = append(line, label...)
	}
	return line.Fit(h.ui.canvas.width)
}

// banners warns of any deploy that waits for an answer on another screen. On a stack's screens it also warns of a
// lock or an interrupted deploy, unless the screen itself is about that.
func (h *header) banners(st *stack, shown *notice) []styled.Line {
	var banners []styled.Line
	for _, d := range h.workspace.deploying() {
		if d.question != nil && !h.ui.screens.shows(d) {
			text := "The deploy of " + d.stack.title() + " waits for your answer."
			banners = append(banners, banner(styled.Warning, text, nil))
		}
	}
	_, recovering := h.ui.screens.current().(*recovery)
	if st == nil || recovering || shown != nil && shown.replacesBanner {
		return banners
	}
	if lock := st.lock(); lock != nil {
		text := fmt.Sprintf("Locked by %s (%s), %s.", lock.User, lock.Kind, h.ui.clock.ago(lock.Since))
		if h.ui.screens.shows(st.review) && st.review.plan != nil {
			text += " This preview may not hold."
		}
		return append(banners, banner(styled.Warning, text, h.ui.keys.Hint(keys.Lock, "details")))
	}
	if st.interrupted() {
		text := "A deploy was interrupted with " + count(st.summary.Open, "step") + " in flight."
		return append(banners, banner(styled.Error, text, h.ui.keys.Hint(keys.Recover, "recover")))
	}
	return banners
}

func banner(tone styled.Tone, text string, hint styled.Line) styled.Line {
	return hints(join(tint(tone, "▲ ").With(styled.Bold), tint(tone, text)), hint)
}
