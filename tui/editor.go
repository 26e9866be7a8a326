package tui

import (
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/mattn/go-shellwords"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/job"
)

// editor opens source files in the user's editor, which has the terminal until it ends.
type editor struct {
	env   auto.Env
	out   io.Writer
	mouse bool
	// execute is tea.ExecProcess, except in tests.
	execute func(*exec.Cmd, tea.ExecCallback) tea.Cmd
	// launches holds what Bubble Tea is to run after this Update.
	launches []tea.Cmd

	jobs    *job.Runner
	dialogs *dialogStack
	toast   *toast
}

// open opens a line of a file, whose name is relative to dir.
func (e *editor) open(dir string, at resource.Position) {
	words, err := shellwords.Parse(cmp.Or(e.env.Get("VISUAL"), e.env.Get("EDITOR")))
	if err != nil || len(words) == 0 {
		e.toast.say(styled.Warning, "Set EDITOR to a command, to open "+at.String()+".")
		return
	}
	file := filepath.Join(dir, filepath.FromSlash(at.File))
	cmd := exec.Command(words[0], append(words[1:], placeArguments(words[0], file, at.Line)...)...)
	cmd.Env, cmd.Stdout = e.env, e.out
	e.launches = append(e.launches, e.execute(cmd, e.ended))
}

// ended runs off the UI goroutine, once the console has the terminal back.
func (e *editor) ended(err error) tea.Msg {
	if err != nil {
		e.jobs.Post(func() { e.dialogs.showError("The editor failed", err) })
	}
	if e.mouse {
		return tea.EnableMouseCellMotion()
	}
	return nil
}

func (e *editor) takeLaunches() []tea.Cmd {
	launches := e.launches
	e.launches = nil
	return launches
}

// placeArguments names a line as the editor expects: most take vi's +N.
func placeArguments(editor, file string, line int) []string {
	place := fmt.Sprintf("%s:%d", file, line)
	switch name := filepath.Base(editor); strings.TrimSuffix(name, filepath.Ext(name)) {
	case "code", "code-insiders", "codium", "cursor":
		return []string{"--goto", place}
	case "subl", "zed", "hx":
		return []string{place}
	default:
		return []string{fmt.Sprintf("+%d", line), file}
	}
}
