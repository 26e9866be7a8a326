package tui

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// dialogWidth suits prose, and wideDialog suits diffs and logs.
const (
	dialogWidth = 76
	wideDialog  = 116
)

// dialog lies over the screen, and takes every key.
type dialog interface {
	press(m *model, key tea.KeyMsg)
	move(by int)
	// draw returns a box of at most the given size.
	draw(m *model, width, height int) []styled.Line
}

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

// confirm asks a question that y answers.
func (m *model) confirm(p *popup, then func()) {
	p.guarded = true
	p.submit = func() {
		m.dismiss(p)
		then()
	}
	m.open(p)
}

// confirmByName asks a question that only typing a name answers.
func (m *model) confirmByName(p *popup, label, name string, then func()) {
	typed := newField(label, "")
	p.fields = []*field{typed}
	m.confirm(p, then)
	accept := p.submit
	p.submit = func() {
		if typed.trimmed() == name {
			accept()
		} else {
			p.problem = fmt.Sprintf("That is not %q.", name)
		}
	}
}

// form opens p. Enter has read check the fields and return the work to do; if either fails, the form stays open
// with what was typed. If the work may need the key of a stack, st is that stack.
func (m *model) form(p *popup, st *stack, read func() (func(context.Context) error, error), then func()) {
	p.submit = func() {
		work, err := read()
		if err != nil {
			p.problem = err.Error()
			return
		}
		p.working = true
		m.perform(work, func(err error) {
			switch p.working = false; {
			case err == nil:
				m.dismiss(p)
				then()
			case !slices.Contains(m.dialogs, dialog(p)):
				m.report(p.title, err)
			case st != nil && needsPassphrase(err):
				st.askPassphrase(err, p.submit)
			default:
				p.problem = err.Error()
			}
		})
	}
	m.open(p)
}

func (p *popup) press(m *model, key tea.KeyMsg) {
	name := keys.Name(key)
	by, moves := m.movement(name)
	switch {
	case key.Type == tea.KeyEsc:
		m.dismiss(p)
	case p.working:
	case len(p.fields) > 0:
		p.edit(key)
	case p.submit != nil && m.keys.Is(name, keys.Yes):
		p.submit()
	case m.keys.Is(name, keys.Back), m.keys.Is(name, keys.Quit), p.submit != nil && m.keys.Is(name, keys.No),
		p.submit == nil && (key.Type == tea.KeyEnter || m.keys.Is(name, keys.Help)):
		m.dismiss(p)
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

func (p *popup) draw(m *model, width, height int) []styled.Line {
	if width = min(width, wideDialog); !p.wide {
		width = min(width, dialogWidth)
	}
	inner := width - draw.BoxMargin
	if p.wrappedWidth != inner {
		p.wrapped, p.wrappedWidth = draw.Wrap(p.body, inner), inner
	}
	below := p.controls(m, inner)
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
func (p *popup) controls(m *model, width int) []styled.Line {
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
		return append(lines, nil, m.working("Working"))
	case len(p.fields) > 0 && p.focus < len(p.fields)-1:
		return append(lines, nil, hints(keyHint("enter", "next field"), keyHint("esc", "cancel")))
	case len(p.fields) > 0:
		return append(lines, nil, hints(keyHint("enter", p.verb), keyHint("esc", "cancel")))
	case p.submit != nil:
		return append(lines, hints(m.hint(keys.Yes, p.verb), m.hint(keys.No, "cancel")))
	default:
		return append(lines, keyHint("esc", "close"))
	}
}
