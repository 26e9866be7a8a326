package tui

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

func (m *model) header(p *pane) styled.Line {
	var mode styled.Line
	if m.workspace.ReadOnly() {
		mode = join(space(1), badge(styled.Warning, "READ-ONLY"))
	}
	if p.stack != nil {
		return m.stackHeader(p.stack, mode)
	}
	place, backend := m.options.Label, ""
	if place == "" {
		place, backend = m.shorten(m.workspace.Root()), m.shorten(m.workspace.Backend())
	}
	left := join(badge(styled.Accent, "cairn"), mode, plain(" "+place))
	right := muted(count(len(m.home.projects), "project") + " · " + count(len(m.home.all()), "stack") + " ")
	if room := m.width - left.Width() - right.Width() - 5; room > 12 {
		right = dotted(muted(backend).Clip(room), right)
	}
	return draw.Spread(left, right, m.width)
}

// shorten writes the user's home folder as ~, in a path or a file URL.
func (m *model) shorten(place string) string {
	path, home := strings.TrimPrefix(place, "file://"), filepath.Clean(m.options.Env.Get("HOME"))
	if below, inside := strings.CutPrefix(path, home+string(filepath.Separator)); inside && len(home) > 1 {
		return strings.TrimSuffix(place, path) + filepath.Join("~", below)
	}
	return place
}

// stackHeader never gives up the stack's name or its badges: where there is no room, only the current tab is named.
func (m *model) stackHeader(st *stack, mode styled.Line) styled.Line {
	if st.protected() {
		mode = join(space(1), badge(styled.Error, "PROTECTED"), mode)
	}
	line := join(badge(styled.Accent, st.title()).Clip(m.width-mode.Width()-len(" [Resources]")), mode, space(1))
	full := line.Width()+len("[Resources] Review  Drift  History  Config ") <= m.width
	for t := range tabs {
		label := muted(" " + st.tabName(t) + " ")
		switch {
		case t == st.tab:
			label = heading("[" + st.tabName(t) + "]")
		case !full:
			continue
		}
		m.on(region{x: line.Width(), width: label.Width(), height: 1, click: func(int) { st.show(t) }})
		line = append(line, label...)
	}
	return line.Fit(m.width)
}

// banners tells, on any screen, of a deploy that waits for an answer, and on a stack's of what stands in its way.
func (m *model) banners(p *pane, shown *notice) []styled.Line {
	var banners []styled.Line
	for _, d := range m.deploying() {
		if d.question != nil && m.screen() != screen(d) {
			banners = append(banners, banner(styled.Warning, "The deploy of "+d.stack.title()+" waits for your answer.", nil))
		}
	}
	st := p.stack
	if _, recovering := m.screen().(*recovery); st == nil || recovering || shown != nil && shown.obstacle {
		return banners
	}
	if lock := st.lock(); lock != nil {
		text := fmt.Sprintf("Locked by %s (%s), %s.", lock.User, lock.Kind, m.ago(lock.Since))
		if m.screen() == screen(st.review) && st.review.plan != nil {
			text += " This preview may not hold."
		}
		return append(banners, banner(styled.Warning, text, m.hint(keys.Lock, "details")))
	}
	if st.interrupted() {
		text := "A deploy was interrupted with " + count(st.summary.Open, "step") + " in flight."
		return append(banners, banner(styled.Error, text, m.hint(keys.Recover, "recover")))
	}
	return banners
}

func banner(tone styled.Tone, text string, hint styled.Line) styled.Line {
	return hints(join(tint(tone, "▲ ").With(styled.Bold), tint(tone, text)), hint)
}
