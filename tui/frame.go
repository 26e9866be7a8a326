package tui

import (
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

const (
	minWidth, minHeight = 40, 12
	// twoPanes is the width from which the list and the details stand side by side.
	twoPanes = 110
	// widestList leaves the rest of a very wide terminal to the details.
	widestList = 96
	spinTime   = 125 * time.Millisecond
)

// frame is the screen as last composed.
type frame struct {
	lines   []styled.Line
	accent  themes.Color
	regions []region
	// animated says that a spinner is in view. Without one, nothing is scheduled.
	animated bool
}

func (m *model) wide() bool { return m.width >= twoPanes }

func (m *model) spinner() styled.Line {
	m.frame.animated = true
	frames := [...]string{"◐", "◓", "◑", "◒"}
	return tint(styled.Accent, frames[m.now().UnixNano()/int64(spinTime)%int64(len(frames))])
}

func (m *model) working(text string) styled.Line { return join(m.spinner(), muted(" "+text)) }

func (m *model) on(r region) { m.frame.regions = append(m.frame.regions, r) }

func (m *model) compose() {
	m.frame = frame{}
	m.watchPrompt()
	if m.width < minWidth || m.height < minHeight {
		if m.width > 0 {
			m.frame.lines = draw.Wrap([]styled.Line{plain(fmt.Sprintf("Cairn needs %d×%d or more.", minWidth, minHeight))}, m.width)
		}
		return
	}
	s := m.screen()
	p, l := s.base(), s.layout()
	p.listless = l.notice != nil
	if p.stack != nil {
		m.frame.accent = p.stack.accent()
	}

	lines := []styled.Line{m.header(p)}
	for _, banner := range append(m.banners(p, l.notice), l.banners...) {
		if len(lines) < m.height/4 {
			lines = append(lines, join(space(1), banner).Fit(m.width))
		}
	}
	lines = append(lines, m.body(p, l, len(lines), m.height-len(lines)-1)...)
	lines = append(lines, m.footer(p))
	if d := m.dialog(); d != nil {
		m.overlay(lines, d)
	}
	if len(m.toast) > 0 {
		lines[len(lines)-2] = draw.Splice(lines[len(lines)-2], join(space(1), m.toast.Clip(m.width-6).With(styled.Bold), space(1)), 2)
	}
	m.frame.lines = lines

	if m.frame.animated && !m.ticking {
		m.ticking = true
		m.after(spinTime, func() { m.ticking = false })
	}
}

func (m *model) body(p *pane, l layout, y, height int) []styled.Line {
	if l.notice != nil {
		return m.drawNotice(p, l, y, height)
	}
	var panel []styled.Line
	if l.panel != nil {
		const listRoom = 5
		panel = l.panel(y+height, m.width, height-listRoom)
		height -= len(panel)
	}
	switch {
	case m.wide() && (!l.alone || p.reading):
		share := 50
		if l.share != 0 {
			share = l.share
		}
		left := min(m.width*share/100, widestList)
		return append(draw.Beside(m.drawList(p, l, y, left, height), m.drawSheet(p, l.sheet, left, y, m.width-left, height)), panel...)
	case p.reading:
		return append(m.drawSheet(p, l.sheet, 0, y, m.width, height), panel...)
	default:
		return append(m.drawList(p, l, y, m.width, height), panel...)
	}
}

func border(focused bool) styled.Tone {
	if focused {
		return styled.Accent
	}
	return styled.Border
}

func (m *model) drawList(p *pane, l layout, y, width, height int) []styled.Line {
	var lines []styled.Line
	if l.top != nil {
		for _, line := range l.top(width - 2 - rowMargin) {
			lines = append(lines, join(space(1), line))
		}
	}
	room := height - 2 - len(lines)
	m.on(region{y: y + 1 + len(lines), width: width, height: room, wheel: p.nav.Move, click: func(line int) {
		if p.reading = false; p.nav.Point(line) {
			m.activate(keys.Open)
		}
	}})
	lines = append(lines, l.rows(width-2, room)...)

	box := draw.Box{Title: l.title, Corner: l.corner, Border: border(!p.reading), Flush: true}
	if l.foot != nil {
		box.Foot = l.foot()
	}
	if filter := p.nav.Filter(); filter != "" {
		box.Title = join(box.Title, tint(styled.Accent, "  /"+filter))
	}
	if at, of := p.nav.Position(); of > room {
		box.Foot = dotted(box.Foot, muted(fmt.Sprintf("%d/%d", at, of)))
	}
	return box.Draw(lines, width, height)
}

func (m *model) drawSheet(p *pane, s sheet, x, y, width, height int) []styled.Line {
	p.details.read(m, s, width-draw.BoxMargin)
	lines := p.details.window(height-2, draw.Wrap(s.head, width-draw.BoxMargin), p.details.body)
	m.on(region{x: x, y: y, width: width, height: height, wheel: p.details.move, click: func(int) { p.reading = true }})
	return draw.Box{Title: s.title, Corner: s.corner, Foot: p.details.foot(), Border: border(p.reading)}.Draw(lines, width, height)
}

func (m *model) drawNotice(p *pane, l layout, y, height int) []styled.Line {
	const readable = 88
	inner := m.width - draw.BoxMargin
	text := draw.Wrap(l.notice.lines(), min(inner-2, readable))
	widest := slices.MaxFunc(text, func(a, b styled.Line) int { return a.Width() - b.Width() }).Width()
	lines := make([]styled.Line, max(height-2-len(text), 0)/3)
	for _, line := range p.details.window(height-2, text) {
		lines = append(lines, join(space((inner-widest)/2), line))
	}
	m.on(region{y: y, width: m.width, height: height, wheel: p.details.move})
	return draw.Box{Title: l.title, Corner: l.corner, Foot: p.details.foot(), Border: styled.Border}.Draw(lines, m.width, height)
}

func (m *model) footer(p *pane) styled.Line {
	if m.filter != nil {
		const hintRoom = 26
		input := join(tint(styled.Accent, " / ").With(styled.Bold), m.filter.draw(m.width-hintRoom, true))
		return draw.Spread(input, join(hints(keyHint("enter", "keep"), keyHint("esc", "clear")), space(1)), m.width)
	}
	var offered []command
	var taken []string
	for _, c := range m.commands() {
		key := m.keys.Key(c.action)
		if c.hint != "" && key != "" && !slices.Contains(taken, key) && (!c.changes || !m.workspace.ReadOnly()) {
			offered = append(offered, c)
		}
		taken = append(taken, key)
	}
	// The way in comes first and the way out last, and both stay however many hints between them are lost.
	way := keys.Quit
	if slices.ContainsFunc(offered, func(c command) bool { return c.action == keys.Back }) {
		way = keys.Back
	}
	rank := map[keys.Action]int{keys.Open: -1, way: 1, keys.Help: 2}
	slices.SortStableFunc(offered, func(a, b command) int { return rank[a.action] - rank[b.action] })
	right := m.width + 1
	for _, c := range offered {
		if rank[c.action] > 0 {
			right -= m.hint(c.action, c.hint).Width() + 2
		}
	}
	line, full := space(1), false
	for _, c := range offered {
		hint := m.hint(c.action, c.hint)
		if full = full || line.Width()+hint.Width()+2 > right; rank[c.action] > 0 {
			line = join(line, space(right-line.Width()))
		} else if full {
			continue
		}
		m.on(region{x: line.Width(), y: m.height - 1, width: hint.Width(), height: 1, click: func(int) { m.run(c) }})
		line = join(line, hint, space(2))
	}
	return line[:len(line)-1].Fit(m.width)
}

// overlay draws a dialog over the faded screen, whose header stays legible: it says which stack is meant.
func (m *model) overlay(lines []styled.Line, d dialog) {
	m.frame.regions = []region{{width: m.width, height: m.height, wheel: d.move}}
	box := d.draw(m, m.width-4, m.height-3)
	x, y := (m.width-box[0].Width())/2, 1+max(m.height-2-len(box), 0)/3
	for i := 1; i < len(lines); i++ {
		if lines[i] = lines[i].With(styled.Faded); i >= y && i-y < len(box) {
			lines[i] = draw.Splice(lines[i], join(space(1), box[i-y], space(1)), x-1)
		}
	}
}
