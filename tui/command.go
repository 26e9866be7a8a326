package tui

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
)

// command is something that can be done now.
type command struct {
	action keys.Action
	// hint is its word in the footer, if it is to be there.
	hint string
	run  func()
	// headless spells the command that does the same without the console, or is empty if none does.
	headless func() string
	// changes marks what a read-only console refuses.
	changes bool
}

func do(action keys.Action, hint string, run func()) command {
	return command{action: action, hint: hint, run: run}
}

// like gives c its headless command.
func (c command) like(st *stack, args ...string) command {
	c.headless = func() string { return st.commandLine(args...) }
	return c
}

func (c command) changing() command {
	c.changes = true
	return c
}

var shellWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func commandLine(args ...string) string {
	words := []string{"cairn"}
	for _, arg := range args {
		if !shellWord.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

func (m *model) run(c command) {
	if c.changes && m.workspace.ReadOnly() {
		m.say(styled.Warning, "The console is read-only, so nothing can be changed.")
		return
	}
	c.run()
}

// commands lists what can be done on the screen. Of two with one key, the first wins.
func (m *model) commands() []command {
	s := m.screen()
	p := s.base()
	commands := s.commands()
	if p.stack != nil {
		commands = append(commands, p.stack.commands(false)...)
	}
	commands = append(commands, p.navigation()...)
	back := ""
	if len(m.path) > 1 || p.reading || p.nav.Filter() != "" {
		back = "back"
	}
	return append(commands,
		do(keys.Back, back, m.back), do(keys.Palette, "commands", m.openPalette),
		do(keys.Quit, "quit", m.quit), do(keys.Help, "help", m.openHelp))
}

func (m *model) back() {
	switch p := m.screen().base(); {
	case p.reading:
		p.reading = false
	case p.nav.Filter() != "":
		p.nav.SetFilter("")
	default:
		m.pop()
	}
}

// activate runs the command of an action, if it is on offer.
func (m *model) activate(action keys.Action) {
	commands := m.commands()
	if at := slices.IndexFunc(commands, func(c command) bool { return c.action == action }); at >= 0 {
		m.run(commands[at])
	}
}

func keyHint(key, label string) styled.Line {
	if key == "" {
		return nil
	}
	return join(tint(styled.Accent, key).With(styled.Bold), muted(" "+label))
}

func (m *model) hint(action keys.Action, label string) styled.Line {
	return keyHint(m.keys.Key(action), label)
}

// hints lines up hints, which are given most useful first.
func hints(all ...styled.Line) styled.Line {
	var line styled.Line
	for _, hint := range all {
		if len(line) > 0 && len(hint) > 0 {
			line = append(line, space(3)...)
		}
		line = append(line, hint...)
	}
	return line
}
