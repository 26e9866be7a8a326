package tui

import (
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

type choice struct {
	title, key string
	command
}

// picker is a list of choices, narrowed by typing.
type picker struct {
	title   string
	query   *field
	choices list.List[choice]
}

func newPicker(title string, choices []choice) *picker {
	p := &picker{title: title, query: newField("", "").suggesting("type to search")}
	rows := make([]list.Row[choice], len(choices))
	for i, c := range choices {
		rows[i] = list.Row[choice]{ID: strconv.Itoa(i), Search: searchText(c.title, string(c.action)), Item: c}
	}
	p.choices.Set(rows)
	return p
}

func (p *picker) move(by int) { p.choices.Move(by) }

func (p *picker) press(dialogs *dialogStack, key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyEsc:
		dialogs.dismiss(p)
	case key.Type == tea.KeyEnter:
		if c, ok := p.choices.Current(); ok {
			dialogs.dismiss(p)
			c.run()
		}
	case arrow(key) != 0:
		p.move(arrow(key))
	default:
		p.query.press(key)
		p.choices.SetFilter(p.query.value())
	}
}

func (p *picker) draw(_ *dialogStack, width, height int) []styled.Line {
	const around, tallest = 7, 14
	width = min(width, dialogWidth)
	room := min(height-around, tallest, p.choices.Len())
	rule := styled.Repeat(styled.Border, "─", width-2)
	lines := []styled.Line{join(tint(styled.Accent, " › "), p.query.draw(width-6, true)), rule}
	lines = append(lines, rowsOf(&p.choices, func(r list.Shown[choice], width int) styled.Line {
		return draw.Spread(plain(r.Item.title), tint(styled.Accent, r.Item.key), width)
	})(width-2, room)...)
	lines = append(lines, make([]styled.Line, max(room+2-len(lines), 0))...)
	lines = append(lines, rule)

	below := []styled.Line{hints(keys.Hint("enter", "run"), keys.Hint("esc", "close"))}
	if c, ok := p.choices.Current(); ok && c.headless != nil {
		if line := c.headless(); line != "" {
			below = draw.Wrap([]styled.Line{join(muted("$ "), plain(line))}, width-draw.BoxMargin)
		}
	}
	for _, line := range below {
		lines = append(lines, join(space(1), line))
	}
	box := draw.Box{Title: heading(p.title), Border: styled.Accent, Flush: true}
	return box.Draw(lines, width, min(len(lines)+2, height))
}
