// Package tui is Cairn's console: one Bubble Tea model over engine/auto.
//
// The console's state is touched by one goroutine only. Whatever reads, writes or takes time is a job (package job),
// whose result comes back as a function to run on that goroutine. A screen says what it shows (layout) and what can be
// done there (commands); the footer, the palette and key dispatch all read those commands.
//
// Each screen is a type, in the files that start with its name:
//
//	home        every stack of the workspace
//	resources   a stack's resources
//	review      a preview, from which changes are ticked and applied
//	deploy      an up or a destroy in progress, and its questions
//	inbox       drift, of one stack or of all (drift_inbox.go)
//	history     a stack's updates
//	comparison  two versions or two stacks (compare.go)
//	config      a stack's config
//	recovery    the steps that a killed deploy left open (recover.go)
//	multiStack  the previews and deploys of several stacks
//	catalogue   the templates for a new project
//
// Around them, model hands each message on, input routes keys and clicks, menu runs commands, and renderer draws the
// frame. workspace and stack hold what has been read, and toolkit holds the parts that screens are built with.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/tui/quiet"
	"github.com/cairn/cairn/tui/terminal"
)

func init() { quiet.Restore() }

// Preferences are the user's choices.
type Preferences struct {
	// Theme is a theme's name. Empty or "auto" is dark, unless COLORFGBG tells of a light terminal.
	Theme string
	Mouse bool
	// Dir holds keys.yaml and a themes folder, if the user has them.
	Dir string
}

// Options is what the console runs with.
type Options struct {
	Preferences
	In  io.Reader
	Out io.Writer
	// Env gives TERM, COLORTERM, NO_COLOR, HOME, VISUAL and EDITOR, and is the editor's environment.
	Env auto.Env
	// Abort, once closed, asks providers to cut running steps short.
	Abort <-chan struct{}
	// Opened, if set, is given a function that takes the console off the screen while it calls during. Any goroutine
	// but the console's may call that, one at a time, even after the console has closed.
	Opened func(suspend func(during func()))
	// Label, if set, is shown in place of the workspace's folder and backend, and Tip above the list of stacks.
	Label, Tip string
	// Start, if set, opens on one operation instead of the list of stacks.
	Start *Start
	// Many, if set, opens on the previews of several stacks instead, which are all to deploy or all to destroy. Of
	// each, only Stack, Preview and Up count.
	Many []*Start
	// Catalogue, if set, opens on a choice of templates instead.
	Catalogue *Catalogue
}

// Start is the operation that a command opens the console on.
type Start struct {
	Stack *auto.Stack
	// RefreshOnly reads the objects and offers to store them, and runs no program.
	RefreshOnly bool
	// Rollback is the version to go back to, if any.
	Rollback int
	// Preview shapes the preview. Its Events are ignored.
	Preview auto.PreviewOptions
	// Up gives the deploy its Message, Confirm and ContinueOnError. Its Plan, if set, takes the place of the preview.
	Up auto.UpOptions
	// Step goes from the preview straight to the first question.
	Step plan.Stepping
	// Yes needs no confirmation, and closes the console when the operation ends.
	Yes bool
}

// Run shows the console until the user quits or ctx ends, and then writes a plain summary of what it changed. It
// installs no signal handler. It returns only when every deploy that it started has been recorded, even after a
// panic. With a Start, it returns the error of that stack's latest operation, and with Many those of all.
func Run(ctx context.Context, w *auto.Workspace, o Options) error {
	m := newModel(ctx, w, o)
	return m.show(ctx, m)
}

// show runs root, which is m or wraps it, as a Bubble Tea program.
func (m *model) show(ctx context.Context, root tea.Model) error {
	o := m.options
	settings := []tea.ProgramOption{tea.WithInput(o.In), tea.WithoutSignalHandler()}
	if o.Mouse {
		settings = append(settings, tea.WithMouseCellMotion())
	}
	program := terminal.NewProgram(root, o.Out, settings...)
	defer context.AfterFunc(ctx, program.Quit)()
	closed := make(chan struct{})
	if o.Opened != nil {
		o.Opened(terminal.Suspender{Program: program, Mouse: o.Mouse, Closed: closed}.Suspend)
	}
	_, err := program.Run()
	close(closed)

	outcomes := m.workspace.scrollback
	if outcomes.unfinished() {
		fmt.Fprintln(o.Out, "Waiting for the running steps to finish and be recorded.")
	}
	err = errors.Join(err, m.ui.jobs.Close())
	interrupted := ctx.Err() != nil || m.ui.exit.interrupted
	if o.Start == nil {
		outcomes.print(o.Out, nil)
		return errors.Join(err, outcomes.errorOf(o.Many, interrupted))
	}
	last := outcomes.last(o.Start.Stack)
	outcomes.print(o.Out, last.update)
	if last.update == nil && last.err == nil && interrupted {
		last.err = auto.ErrStopped
	}
	return errors.Join(err, last.err)
}
