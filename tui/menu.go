package tui

import (
	"slices"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
)

// menu knows what can be done now. Keys, the footer, the palette and the mouse all run commands through it, so that
// they offer the same ones and a read-only console refuses the same ones.
type menu struct {
	ui        *toolkit
	workspace *workspace
	theme     *themeChoice
	quit      func()
}

func (m *menu) run(c command) {
	if m.refuses(c) {
		m.ui.toast.say(styled.Warning, "The console is read-only, so nothing can be changed.")
		return
	}
	c.run()
}

// commands lists what can be done on the screen. Of two with one key, the first wins.
func (m *menu) commands() []command {
	s := m.ui.screens.current()
	p := s.base()
	commands := s.commands()
	if p.stack != nil {
		commands = append(commands, p.stack.commands(false)...)
	}
	commands = append(commands, p.navigation()...)
	back := ""
	if m.ui.screens.canGoBack() || p.detailsFocused || p.nav.Filter() != "" {
		back = "back"
	}
	return append(commands,
		do(keys.Back, back, m.back),
		do(keys.Palette, "commands", m.openPalette),
		do(keys.Quit, "quit", m.quit),
		do(keys.Help, "help", m.openHelp))
}

func (m *menu) back() {
	switch p := m.ui.screens.current().base(); {
	case p.detailsFocused:
		p.detailsFocused = false
	case p.nav.Filter() != "":
		p.nav.SetFilter("")
	default:
		m.ui.screens.pop()
	}
}

// activate runs the command of an action, if it is on offer.
func (m *menu) activate(action keys.Action) {
	commands := m.commands()
	if at := slices.IndexFunc(commands, func(c command) bool { return c.action == action }); at >= 0 {
		m.run(commands[at])
	}
}

// runKey runs the command that a key is bound to, and reports whether there is one.
func (m *menu) runKey(key string) bool {
	commands := m.commands()
	at := slices.IndexFunc(commands, func(c command) bool { return m.ui.keys.Is(key, c.action) })
	if at >= 0 {
		m.run(commands[at])
	}
	return at >= 0
}

// hinted lists the commands for the footer: those that have a hint, can be run, and are first with their key.
func (m *menu) hinted() []command {
	var offered []command
	var taken []string
	for _, c := range m.commands() {
		key := m.ui.keys.Key(c.action)
		if c.hint != "" && key != "" && !slices.Contains(taken, key) && !m.refuses(c) {
			offered = append(offered, c)
		}
		taken = append(taken, key)
	}
	return offered
}

func (m *menu) refuses(c command) bool { return c.changes && m.workspace.ReadOnly() }

func (m *menu) openHelp() {
	section := m.ui.screens.current().base().keySection
	m.ui.dialogs.open(helpPopup(m.ui.keys, section, m.ui.canvas.width))
}

func (m *menu) openPalette() {
	var choices []choice
	// Moving about is left out, and so is the second command of an action.
	omitted := []keys.Action{
		keys.Palette, keys.Open, keys.Back, keys.Fold, keys.Unfold,
		keys.ScrollDown, keys.ScrollUp, keys.Next, keys.Previous,
	}
	for _, c := range m.commands() {
		if slices.Contains(omitted, c.action) {
			continue
		}
		omitted = append(omitted, c.action)
		checked := c
		checked.run = func() { m.run(c) }
		choices = append(choices, choice{m.ui.keys.Binding(c.action).Help, m.ui.keys.Key(c.action), checked})
	}
	for _, st := range m.workspace.listedStacks() {
		goTo := do("", "", st.tabs.open).sameAs(st, "stack")
		choices = append(choices, choice{title: "Go to " + st.title(), command: goTo})
	}
	for _, name := range m.theme.names {
		use := do("", "", func() { m.theme.use(name, m.ui.jobs, m.ui.dialogs) })
		choices = append(choices, choice{title: "Theme: " + name, command: use})
	}
	m.ui.dialogs.open(newPicker("Commands", choices))
}
