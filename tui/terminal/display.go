// Package terminal fits Bubble Tea to the console: it paints frames at once, and lends the terminal to other programs.
package terminal

import (
	"bytes"
	"io"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// placeholder is the view that Bubble Tea is given. It is a private-use character.
const placeholder = "\ue000"

// display paints a model's view at once, and only the lines that have changed.
//
// Bubble Tea paints on a timer, which at its usual rate costs an idle console 1% of a core. So its timer is set to
// the slowest, it is given a placeholder to paint, and that is kept from the terminal. It still owns the terminal's
// modes, input and size.
type display struct {
	tea.Model
	out   io.Writer
	shown []string
}

// NewProgram returns a program that shows root on the alternate screen of out.
func NewProgram(root tea.Model, out io.Writer, settings ...tea.ProgramOption) *tea.Program {
	var filtered io.Writer = modesOnly{out}
	if file, ok := out.(*os.File); ok {
		filtered = terminalFile{file}
	}
	settings = append(settings, tea.WithOutput(filtered), tea.WithAltScreen(), tea.WithFPS(1))
	return tea.NewProgram(&display{Model: root, out: out}, settings...)
}

func (d *display) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	// The size is sent again whenever an editor gives the terminal back.
	if _, resized := msg.(tea.WindowSizeMsg); resized {
		d.shown = nil
	}
	d.Model, cmd = d.Model.Update(msg)
	return d, cmd
}

func (d *display) View() string {
	lines := strings.Split(d.Model.View(), "\n")
	var changes strings.Builder
	if d.shown == nil {
		changes.WriteString(ansi.EraseEntireScreen)
	}
	for y, line := range lines {
		if y >= len(d.shown) || line != d.shown[y] {
			changes.WriteString(ansi.CursorPosition(1, y+1) + line)
		}
	}
	d.shown = lines
	if changes.Len() > 0 {
		// Without wrapping, a character that the terminal takes for wider than we do cannot scroll the screen.
		// A terminal that has gone is noticed by its hang-up.
		_, _ = io.WriteString(d.out, ansi.ResetModeAutoWrap+changes.String()+ansi.SetModeAutoWrap)
	}
	return placeholder
}

// modesOnly passes on all that Bubble Tea writes, but its frames.
type modesOnly struct{ io.Writer }

func (w modesOnly) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte(placeholder)) {
		return len(data), nil
	}
	return w.Writer.Write(data)
}

// terminalFile is modesOnly that Bubble Tea can still ask for the terminal's size.
type terminalFile struct{ *os.File }

func (f terminalFile) Write(data []byte) (int, error) { return modesOnly{f.File}.Write(data) }
