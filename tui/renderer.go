package tui

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// widestList leaves the rest of a very wide terminal to the details.
const widestList = 96

// renderer composes each frame: the header, the screen on show, the footer, and any dialog or toast over them.
type renderer struct {
	ui     *toolkit
	header *header
	menu   *menu

	// lines and accent are the frame as last composed.
	lines  []styled.Line
	accent themes.Color
	// ticking says that a frame is already scheduled for the spinner's next turn.
	ticking bool
}

func (r *renderer) compose() {
	canvas := r.ui.canvas
	canvas.beginFrame()
	r.lines, r.accent = nil, ""
	if canvas.width < minWidth || canvas.height < minHeight {
		if canvas.width > 0 {
			tooSmall := plain(fmt.Sprintf("Cairn needs %d×%d or more.", minWidth, minHeight))
			r.lines = draw.Wrap([]styled.Line{tooSmall}, canvas.width)
		}
		return
	}
	r.lines = r.drawScreen(r.ui.screens.current())
	if d := r.ui.dialogs.top(); d != nil {
		r.overlay(r.lines, d)
	}
	if toast := r.ui.toast.line; len(toast) > 0 {
		aboveFooter := len(r.lines) - 2
		padded := join(space(1), toast.Clip(canvas.width-6).With(styled.Bold), space(1))
		r.lines[aboveFooter] = draw.Splice(r.lines[aboveFooter], padded, 2)
	}
	if canvas.animated && !r.ticking {
		r.ticking = true
		r.ui.jobs.After(spinTime, func() { r.ticking = false })
	}
}

func (r *renderer) drawScreen(s screen) []styled.Line {
	canvas, p, l := r.ui.canvas, s.base(), s.layout()
	p.showsNotice = l.notice != nil
	if p.stack != nil {
		r.accent = p.stack.accent()
	}
	lines := []styled.Line{r.header.draw(p.stack)}
	for _, banner := range append(r.header.banners(p.stack, l.notice), l.banners...) {
		if len(lines) < canvas.height/4 {
			lines = append(lines, join(space(1), banner).Fit(canvas.width))
		}
	}
	lines = append(lines, r.body(p, l, len(lines), canvas.height-len(lines)-1)...)
	return append(lines, r.footer())
}

func (r *renderer) body(p *pane, l layout, y, height int) []styled.Line {
	if l.notice != nil {
		return r.drawNotice(p, l, y, height)
	}
	width := r.ui.canvas.width
	var panel []styled.Line
	if l.panel != nil {
		const listRoom = 5
		panel = l.panel(y+height, width, height-listRoom)
		height -= len(panel)
	}
	switch {
	case r.ui.canvas.wide() && (!l.listOnly || p.detailsFocused):
		share := 50
		if l.listPercent != 0 {
			share = l.listPercent
		}
		listWidth := min(width*share/100, widestList)
		left := r.drawList(p, l, y, listWidth, height)
		right := r.drawDetails(p, l.details, listWidth, y, width-listWidth, height)
		return append(draw.Beside(left, right), panel...)
	case p.detailsFocused:
		return append(r.drawDetails(p, l.details, 0, y, width, height), panel...)
	default:
		return append(r.drawList(p, l, y, width, height), panel...)
	}
}

func border(focused bool) styled.Tone {
	if focused {
		return styled.Accent
	}
	return styled.Border
}

func (r *renderer) drawList(p *pane, l layout, y, width, height int) []styled.Line {
	var lines []styled.Line
	if l.top != nil {
		for _, line := range l.top(width - 2 - rowMargin) {
			lines = append(lines, join(space(1), line))
		}
	}
	room := height - 2 - len(lines)
	click := func(line int) {
		p.detailsFocused = false
		if again := p.nav.Point(line); again {
			r.menu.activate(keys.Open)
		}
	}
	r.ui.canvas.addRegion(region{y: y + 1 + len(lines), width: width, height: room, wheel: p.nav.Move, click: click})
	lines = append(lines, l.rows(width-2, room)...)

	box := draw.Box{Title: l.title, Corner: l.corner, Border: border(!p.detailsFocused), Flush: true}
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

func (r *renderer) drawDetails(p *pane, s details, x, y, width, height int) []styled.Line {
	p.detailsText.update(r.ui.jobs, s, width-draw.BoxMargin)
	lines := p.detailsText.window(height-2, draw.Wrap(s.head, width-draw.BoxMargin), p.detailsText.body)
	focus := func(int) { p.detailsFocused = true }
	r.ui.canvas.addRegion(region{x: x, y: y, width: width, height: height, wheel: p.detailsText.move, click: focus})
	box := draw.Box{Title: s.title, Corner: s.corner, Foot: p.detailsText.foot(), Border: border(p.detailsFocused)}
	return box.Draw(lines, width, height)
}

func (r *renderer) drawNotice(p *pane, l layout, y, height int) []styled.Line {
	const readable = 88
	inner := r.ui.canvas.width - draw.BoxMargin
	text := draw.Wrap(l.notice.lines(), min(inner-2, readable))
	widest := slices.MaxFunc(text, func(a, b styled.Line) int { return a.Width() - b.Width() }).Width()
	lines := make([]styled.Line, max(height-2-len(text), 0)/3)
	for _, line := range p.detailsText.window(height-2, text) {
		lines = append(lines, join(space((inner-widest)/2), line))
	}
	r.ui.canvas.addRegion(region{y: y, width: r.ui.canvas.width, height: height, wheel: p.detailsText.move})
	box := draw.Box{Title: l.title, Corner: l.corner, Foot: p.detailsText.foot(), Border: styled.Border}
	return box.Draw(lines, r.ui.canvas.width, height)
}

// overlay draws a dialog over the faded screen, whose header stays legible: it says which stack is meant.
func (r *renderer) overlay(lines []styled.Line, d dialog) {
	r.ui.canvas.captureMouse(d.move)
	box := d.draw(r.ui.dialogs, r.ui.canvas.width-4, r.ui.canvas.height-3)
	x, y := (r.ui.canvas.width-box[0].Width())/2, 1+max(r.ui.canvas.height-2-len(box), 0)/3
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i].With(styled.Faded)
		if i >= y && i-y < len(box) {
			lines[i] = draw.Splice(lines[i], join(space(1), box[i-y], space(1)), x-1)
		}
	}
}
