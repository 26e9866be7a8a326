package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// popup is text to read; with submit, a question; and with fields as well, a form.
type popup struct {
	title string
	// tone colours the border, if it is not to be the accent.
	tone   styled.Tone
	wide   bool
	body   []styled.Line
	fields []*field
	verb   string
	submit func()
	// guarded marks a question whose answer changes something.
	guarded bool

	scroller
	wrapped      []styled.Line
	wrappedWidth int
	focus        int
	problem      string
	working      bool
}

func (p *popup) press(dialogs *dialogStack, key tea.KeyMsg) {
	name := keys.Name(key)
	by, moves := dialogs.movement(name)
	is := func(action keys.Action) bool { return dialogs.keys.Is(name, action) }
	isQuestion := p.submit != nil
	switch {
	case key.Type == tea.KeyEsc:
		dialogs.dismiss(p)
	case p.working:
	case len(p.fields) > 0:
		p.edit(key)
	case isQuestion && is(keys.Yes):
		p.submit()
	case is(keys.Back), is(keys.Quit), isQuestion && is(keys.No):
		dialogs.dismiss(p)
	case !isQuestion && (key.Type == tea.KeyEnter || is(keys.Help)):
		dialogs.dismiss(p)
	case moves:
		p.move(by)
	}
}

func (p *popup) edit(key tea.KeyMsg) {
	p.problem = ""
	by := arrow(key) + map[tea.KeyType]int{tea.KeyTab: 1, tea.KeyShiftTab: -1, tea.KeyEnter: 1}[key.Type]
	switch {
	case key.Type == tea.KeyEnter && p.focus == len(p.fields)-1:
		p.submit()
	case by != 0 && len(p.fields) == 1:
		p.move(by)
	case by != 0:
		p.focus = (p.focus + by + len(p.fields)) % len(p.fields)
	default:
		p.fields[p.focus].press(key)
	}
}

func (p *popup) draw(dialogs *dialogStack, width, height int) []styled.Line {
	width = min(width, wideDialog)
	if !p.wide {
		width = min(width, dialogWidth)
	}
	inner := width - draw.BoxMargin
	if p.wrappedWidth != inner {
		p.wrapped, p.wrappedWidth = draw.Wrap(p.body, inner), inner
	}
	below := p.controls(dialogs, inner)
	lines := append(p.window(height-2-len(below), p.wrapped), below...)
	if len(p.body) == 0 {
		lines = lines[1:]
	}
	tone := p.tone
	if tone == styled.Plain {
		tone = styled.Accent
	}
	box := draw.Box{Title: tint(tone, p.title).With(styled.Bold), Border: tone, Foot: p.foot()}
	return box.Draw(lines, width, min(len(lines)+2, height))
}

// controls is what stays in view below the body.
func (p *popup) controls(dialogs *dialogStack, width int) []styled.Line {
	lines := []styled.Line{nil}
	column := 0
	for _, f := range p.fields {
		column = max(column, min(plain(f.label).Width(), width*2/3))
	}
	for i, f := range p.fields {
		label, mark := muted(f.label), muted("   ")
		if i == p.focus {
			label, mark = strong(f.label), tint(styled.Accent, " › ")
		}
		lines = append(lines, join(label.Fit(column), mark, f.draw(width-column-3, i == p.focus)))
	}
	if p.problem != "" {
		lines = append(lines, draw.Wrap(paragraph(styled.Error, "✗ "+p.problem), width)...)
	}
	switch {
	case p.working:
		return append(lines, nil, dialogs.canvas.working("Working"))
	case len(p.fields) > 0 && p.focus < len(p.fields)-1:
		return append(lines, nil, hints(keys.Hint("enter", "next field"), keys.Hint("esc", "cancel")))
	case len(p.fields) > 0:
		return append(lines, nil, hints(keys.Hint("enter", p.verb), keys.Hint("esc", "cancel")))
	case p.submit != nil:
		return append(lines, hints(dialogs.keys.Hint(keys.Yes, p.verb), dialogs.keys.Hint(keys.No, "cancel")))
	default:
		return append(lines, keys.Hint("esc", "close"))
	}
}
