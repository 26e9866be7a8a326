package tui

import (
	"math"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
)

const (
	// readingTime is less than anyone needs to see a prompt and answer it.
	readingTime = 200 * time.Millisecond
	// repeatGap is more than the time between the repeats of a held key, and repeatDelay more than that before the first.
	repeatGap   = 120 * time.Millisecond
	repeatDelay = 750 * time.Millisecond
	wheelLines  = 3
)

// guard keeps a new prompt from being answered by a key that was held, or typed ahead.
type guard struct {
	prompt any
	opened time.Time
	// armed says that the prompt has had a deliberate key, after which every key counts.
	armed bool

	presses int
	last    string
	lastAt  time.Time
}

// prompt returns whatever the next key might answer with a change, or nil.
func (m *model) prompt() any {
	if p, ok := m.dialog().(*popup); ok && p.guarded {
		return p
	}
	if d, ok := m.screen().(*deploy); ok && d.question != nil && m.dialog() == nil && m.filter == nil {
		return d.question
	}
	return nil
}

func (m *model) watchPrompt() {
	if prompt := m.prompt(); prompt != m.guard.prompt {
		m.guard.prompt, m.guard.opened, m.guard.armed = prompt, m.now(), false
	}
}

// typed takes a key message, in which Bubble Tea joins the characters that it read at once.
func (m *model) typed(key tea.KeyMsg) {
	if key.Type != tea.KeyRunes || key.Paste || key.Alt {
		m.admit(key)
		return
	}
	for _, r := range key.Runes {
		m.admit(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func (m *model) admit(key tea.KeyMsg) {
	m.watchPrompt()
	g, name, now := &m.guard, keys.Name(key), m.now()
	gap, repeated := now.Sub(g.lastAt), name == g.last && !g.lastAt.After(g.opened)
	g.presses, g.last, g.lastAt = g.presses+1, name, now
	m.toast = nil

	switch {
	case name == keys.Interrupt:
		m.interrupt()
	case g.prompt == nil || g.armed || key.Type == tea.KeyEsc:
		m.press(key)
	case now.Sub(g.opened) < readingTime || gap < repeatGap:
		m.say(styled.Warning, "Ignored a key that was held or typed ahead. Press it again.")
	case repeated && gap < repeatDelay:
		// This is either a quick second press or a held key's first repeat. Only the latter has another behind it.
		presses, prompt := g.presses, g.prompt
		m.after(repeatGap, func() {
			if g.presses == presses && m.prompt() == prompt {
				g.armed = true
				m.press(key)
			}
		})
	default:
		g.armed = true
		m.press(key)
	}
}

func (m *model) press(key tea.KeyMsg) {
	switch {
	case m.dialog() != nil:
		m.dialog().press(m, key)
	case m.filter != nil:
		m.editFilter(key)
	default:
		name := keys.Name(key)
		commands := m.commands()
		if at := slices.IndexFunc(commands, func(c command) bool { return m.keys.Is(name, c.action) }); at >= 0 {
			m.run(commands[at])
		} else if by, ok := m.movement(name); ok {
			m.screen().base().move(by)
		}
	}
}

// movement returns how many lines a key moves by, if it is one that moves.
func (m *model) movement(key string) (int, bool) {
	half := max(m.height/2-2, 1)
	for action, by := range map[keys.Action]int{
		keys.Down: 1, keys.Up: -1, keys.PageDown: half, keys.PageUp: -half, keys.Bottom: math.MaxInt32, keys.Top: -math.MaxInt32,
	} {
		if m.keys.Is(key, action) {
			return by, true
		}
	}
	return 0, false
}

// arrow is movement for where letters are text.
func arrow(key tea.KeyMsg) int {
	switch key.Type {
	case tea.KeyDown, tea.KeyCtrlN:
		return 1
	case tea.KeyUp, tea.KeyCtrlP:
		return -1
	default:
		return 0
	}
}

func (m *model) editFilter(key tea.KeyMsg) {
	nav := m.screen().base().nav
	switch {
	case key.Type == tea.KeyEnter:
		m.filter = nil
	case key.Type == tea.KeyEsc:
		m.filter = nil
		nav.SetFilter("")
	case arrow(key) != 0:
		nav.Move(arrow(key))
	default:
		m.filter.press(key)
		nav.SetFilter(m.filter.value())
	}
}

// region is a part of the frame that answers the mouse.
type region struct {
	x, y, width, height int
	click               func(line int)
	wheel               func(by int)
}

func (m *model) point(mouse tea.MouseMsg) {
	if mouse.Action != tea.MouseActionPress {
		return
	}
	by := map[tea.MouseButton]int{tea.MouseButtonWheelDown: wheelLines, tea.MouseButtonWheelUp: -wheelLines}[mouse.Button]
	for _, r := range slices.Backward(m.frame.regions) {
		switch {
		case mouse.X < r.x || mouse.X >= r.x+r.width || mouse.Y < r.y || mouse.Y >= r.y+r.height:
		case by != 0 && r.wheel != nil:
			r.wheel(by)
			return
		case mouse.Button == tea.MouseButtonLeft && r.click != nil:
			m.toast = nil
			r.click(mouse.Y - r.y)
			return
		}
	}
}
