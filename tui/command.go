package tui

import (
	"regexp"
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
	// headless returns the command line that does the same without the console, or "" if none does. It may be nil.
	headless func() string
	// changes marks what a read-only console refuses.
	changes bool
}

// do returns the command that runs when an action's key is pressed.
func do(action keys.Action, hint string, run func()) command {
	return command{action: action, hint: hint, run: run}
}

// sameAs gives c the command line that does the same to a stack, which the palette shows.
func (c command) sameAs(st *stack, args ...string) command {
	c.headless = func() string { return st.commandLine(args...) }
	return c
}

// changing marks c as one that a read-only console refuses.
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
