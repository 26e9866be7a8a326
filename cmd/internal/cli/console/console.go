// Package console starts the operator's console, package tui, from a command.
package console

import (
	"context"
	"path/filepath"

	"github.com/cairn/cairn/cmd/internal/cli/logs"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/tui"
)

// Launcher hands the terminal to the console.
type Launcher struct {
	proc  *process.Process
	prefs *preferences.Preferences
	ask   *prompt.Asker
	debug *logs.Debug
}

// NewLauncher returns a Launcher for the process's terminal.
func NewLauncher(
	proc *process.Process, prefs *preferences.Preferences, ask *prompt.Asker, debug *logs.Debug,
) *Launcher {
	return &Launcher{proc: proc, prefs: prefs, ask: ask, debug: debug}
}

// Show runs the console until the operator leaves it. It fills in the options that come from the process and the
// user's preferences.
func (l *Launcher) Show(ctx context.Context, w *auto.Workspace, options tui.Options) error {
	options.In = l.proc.In
	options.Out = l.proc.Out.Writer
	options.Abort = l.proc.Abort
	options.Env = l.proc.Env.WithoutCredentials()
	if !l.proc.Out.Colour {
		options.Env = append(options.Env, "NO_COLOR=1")
	}
	options.Preferences = tui.Preferences{Theme: l.prefs.Theme(), Mouse: l.prefs.Mouse(), Dir: l.prefs.Folders.Config}
	options.Opened = l.ask.ConsoleOpened
	if err := l.debug.LeaveScreen(filepath.Join(l.prefs.Folders.Cache, "logs")); err != nil {
		return err
	}
	release := l.proc.TakeScreen()
	defer release()
	return tui.Run(ctx, w, options)
}
