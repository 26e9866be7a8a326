package cmd

import (
	"context"
	"path/filepath"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/tui"
)

// console opens the console on an operation, or on its home screen if op is nil.
func (a *app) console(ctx context.Context, op *operation) error {
	w, err := a.workspace(ctx)
	if err != nil {
		return err
	}
	var options tui.Options
	if op != nil {
		options.Start = &tui.Start{
			Stack: op.stack, RefreshOnly: op.kind == refreshing, Rollback: op.version,
			Preview: op.preview, Up: op.up, Step: op.step, Yes: op.yes && !op.previewOnly,
		}
	}
	return a.showConsole(ctx, w, options)
}

// consoleOnMany opens the console on the previews of several stacks.
func (a *app) consoleOnMany(ctx context.Context, stacks []*auto.Stack, runs map[string]*run) error {
	w, err := a.workspace(ctx)
	if err != nil {
		return err
	}
	var options tui.Options
	for _, s := range stacks {
		op := runs[s.String()].op
		options.Many = append(options.Many, &tui.Start{Stack: s, Preview: op.preview, Up: op.up})
	}
	return a.showConsole(ctx, w, options)
}

// showConsole completes the options from the process and the user's preferences.
func (a *app) showConsole(ctx context.Context, w *auto.Workspace, options tui.Options) error {
	options.In, options.Out, options.Env, options.Abort = a.in, a.out.Writer, a.env.WithoutCredentials(), a.abort
	options.Preferences = tui.Preferences{Theme: a.preferences.GetString("theme"), Mouse: a.preferences.GetBool("mouse"), Dir: a.folders.Config}
	if !a.out.colour {
		options.Env = append(options.Env, "NO_COLOR=1")
	}
	options.Opened = a.lender.consoleOpened
	if err := a.debugLog.leaveScreen(filepath.Join(a.folders.Cache, "logs")); err != nil {
		return err
	}
	a.onScreen.Store(true)
	defer a.onScreen.Store(false)
	return tui.Run(ctx, w, options)
}
