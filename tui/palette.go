package tui

import (
	"context"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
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

func (m *model) pick(title string, choices []choice) {
	p := &picker{title: title, query: newField("", "").suggesting("type to search")}
	rows := make([]list.Row[choice], len(choices))
	for i, c := range choices {
		rows[i] = list.Row[choice]{ID: strconv.Itoa(i), Search: searchText(c.title, string(c.action)), Item: c}
	}
	p.choices.Set(rows)
	m.open(p)
}

func (p *picker) move(by int) { p.choices.Move(by) }

func (p *picker) press(m *model, key tea.KeyMsg) {
	switch {
	case key.Type == tea.KeyEsc:
		m.dismiss(p)
	case key.Type == tea.KeyEnter:
		if c, ok := p.choices.Current(); ok {
			m.dismiss(p)
			m.run(c.command)
		}
	case arrow(key) != 0:
		p.move(arrow(key))
	default:
		p.query.press(key)
		p.choices.SetFilter(p.query.value())
	}
}

func (p *picker) draw(_ *model, width, height int) []styled.Line {
	const around, tallest = 7, 14
	width = min(width, dialogWidth)
	room := min(height-around, tallest, p.choices.Len())
	rule := styled.Repeat(styled.Border, "─", width-2)
	lines := []styled.Line{join(tint(styled.Accent, " › "), p.query.draw(width-6, true)), rule}
	lines = append(lines, rowsOf(&p.choices, func(r list.Shown[choice], width int) styled.Line {
		return draw.Spread(plain(r.Item.title), tint(styled.Accent, r.Item.key), width)
	})(width-2, room)...)
	lines = append(append(lines, make([]styled.Line, max(room+2-len(lines), 0))...), rule)

	below := []styled.Line{hints(keyHint("enter", "run"), keyHint("esc", "close"))}
	if c, ok := p.choices.Current(); ok && c.headless != nil {
		if line := c.headless(); line != "" {
			below = draw.Wrap([]styled.Line{join(muted("$ "), plain(line))}, width-draw.BoxMargin)
		}
	}
	for _, line := range below {
		lines = append(lines, join(space(1), line))
	}
	return draw.Box{Title: heading(p.title), Border: styled.Accent, Flush: true}.Draw(lines, width, min(len(lines)+2, height))
}

func (m *model) openPalette() {
	var choices []choice
	seen := []keys.Action{keys.Palette, keys.Open, keys.Back, keys.Fold, keys.Unfold, keys.ScrollDown, keys.ScrollUp, keys.Next, keys.Previous}
	for _, c := range m.commands() {
		if !slices.Contains(seen, c.action) {
			seen = append(seen, c.action)
			choices = append(choices, choice{m.keys.Binding(c.action).Help, m.keys.Key(c.action), c})
		}
	}
	for _, st := range m.home.all() {
		choices = append(choices, choice{title: "Go to " + st.title(), command: do("", "", st.open).like(st, "stack")})
	}
	for _, name := range m.themes {
		choices = append(choices, choice{title: "Theme: " + name, command: do("", "", func() { m.useTheme(name) })})
	}
	m.pick("Commands", choices)
}

func (m *model) useTheme(name string) {
	dir := m.themesDir()
	fetch(m, func(context.Context) (themes.Theme, error) { return themes.Load(name, dir) }, func(theme themes.Theme, err error) {
		if err != nil {
			m.report("The theme could not be used", err)
			return
		}
		m.painter = draw.NewPainter(theme, m.options.Env)
	})
}
