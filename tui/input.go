package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
)

const wheelLines = 3

// input takes each key and click to where it belongs: the dialog on top, the filter being typed, or the screen.
type input struct {
	ui    *toolkit
	menu  *menu
	guard keyGuard
	// interrupt is what Ctrl-C does, wherever it is pressed.
	interrupt func()
}

// prompter is a screen that can itself ask a question whose answer changes something.
type prompter interface {
	// prompt identifies the open question, and is nil if there is none.
	prompt() any
}

// prompt identifies whatever the next key might answer with a change, and is nil if there is nothing.
func (in *input) prompt() any {
	top := in.ui.dialogs.top()
	if p, ok := top.(*popup); ok && p.guarded {
		return p
	}
	if s, ok := in.ui.screens.current().(prompter); ok && top == nil && in.ui.screens.filter == nil {
		return s.prompt()
	}
	return nil
}

// notePrompt tells the guard what is being asked, so that it knows when a prompt first appeared.
func (in *input) notePrompt() { in.guard.watch(in.prompt(), in.ui.clock.now()) }

// handleKeys takes a key message, in which Bubble Tea joins the characters that it read at once.
func (in *input) handleKeys(key tea.KeyMsg) {
	if key.Type != tea.KeyRunes || key.Paste || key.Alt {
		in.handleKey(key)
		return
	}
	for _, r := range key.Runes {
		in.handleKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func (in *input) handleKey(key tea.KeyMsg) {
	in.notePrompt()
	in.ui.toast.clear()
	name := keys.Name(key)
	timing := in.guard.record(name, in.ui.clock.now())
	switch {
	case name == keys.Interrupt:
		in.interrupt()
	case !in.guard.active() || key.Type == tea.KeyEsc:
		in.deliver(key)
	case timing == tooSoon:
		in.ui.toast.say(styled.Warning, "Ignored a key that was held or typed ahead. Press it again.")
	case timing == perhapsHeld:
		in.deliverUnlessRepeated(key)
	default:
		in.guard.passed = true
		in.deliver(key)
	}
}

// deliverUnlessRepeated waits to see whether another key follows at once, as it would if this one were held.
func (in *input) deliverUnlessRepeated(key tea.KeyMsg) {
	presses, prompt := in.guard.presses, in.guard.prompt
	in.ui.jobs.After(repeatGap, func() {
		if in.guard.presses == presses && in.prompt() == prompt {
			in.guard.passed = true
			in.deliver(key)
		}
	})
}

func (in *input) deliver(key tea.KeyMsg) {
	if d := in.ui.dialogs.top(); d != nil {
		d.press(in.ui.dialogs, key)
		return
	}
	if in.ui.screens.filter != nil {
		in.editFilter(key)
		return
	}
	name := keys.Name(key)
	if in.menu.runKey(name) {
		return
	}
	if by, moves := in.ui.keys.Movement(name, in.ui.canvas.page()); moves {
		in.ui.screens.current().base().move(by)
	}
}

func (in *input) editFilter(key tea.KeyMsg) {
	screens := in.ui.screens
	nav := screens.current().base().nav
	switch {
	case key.Type == tea.KeyEnter:
		screens.filter = nil
	case key.Type == tea.KeyEsc:
		screens.filter = nil
		nav.SetFilter("")
	case arrow(key) != 0:
		nav.Move(arrow(key))
	default:
		screens.filter.press(key)
		nav.SetFilter(screens.filter.value())
	}
}

// arrow returns how many lines a key moves down by where letters are text, so that j and k cannot.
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

func (in *input) handleMouse(mouse tea.MouseMsg) {
	if mouse.Action != tea.MouseActionPress {
		return
	}
	wheel := map[tea.MouseButton]int{tea.MouseButtonWheelDown: wheelLines, tea.MouseButtonWheelUp: -wheelLines}
	by := wheel[mouse.Button]
	for _, r := range slices.Backward(in.ui.canvas.regions) {
		switch {
		case !r.contains(mouse.X, mouse.Y):
		case by != 0 && r.wheel != nil:
			r.wheel(by)
			return
		case mouse.Button == tea.MouseButtonLeft && r.click != nil:
			in.ui.toast.clear()
			r.click(mouse.Y - r.y)
			return
		}
	}
}
