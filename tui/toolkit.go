package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
)

// toolkit is the components that screens are built with. Each owns its state, and none knows of a workspace or of any
// particular screen. It has no methods: a new job gets a new component.
type toolkit struct {
	jobs    *job.Runner
	keys    *keys.Map
	clock   *clock
	canvas  *canvas
	screens *screenStack
	dialogs *dialogStack
	notices *notices
	toast   *toast
	editor  *editor
	exit    *exit
}

func newToolkit(ctx context.Context, keyMap *keys.Map, o Options) *toolkit {
	ui := &toolkit{
		jobs:    job.NewRunner(ctx),
		keys:    keyMap,
		clock:   &clock{now: time.Now},
		screens: &screenStack{},
		toast:   &toast{},
		exit:    &exit{},
	}
	ui.canvas = &canvas{clock: ui.clock}
	ui.notices = &notices{keys: ui.keys, clock: ui.clock, canvas: ui.canvas}
	ui.dialogs = &dialogStack{jobs: ui.jobs, keys: ui.keys, canvas: ui.canvas, notices: ui.notices}
	ui.editor = &editor{
		env:     o.Env,
		out:     o.Out,
		mouse:   o.Mouse,
		execute: tea.ExecProcess,
		jobs:    ui.jobs,
		dialogs: ui.dialogs,
		toast:   ui.toast,
	}
	return ui
}

// clock is the console's time, which tests replace.
type clock struct{ now func() time.Time }

func (c *clock) ago(t time.Time) string {
	if d := c.now().Sub(t); d >= time.Minute {
		return roughDuration(d) + " ago"
	}
	return "just now"
}

// toast is a short message, shown until the next key.
type toast struct{ line styled.Line }

func (t *toast) say(tone styled.Tone, text string) { t.show(styled.Text(tone, text)) }
func (t *toast) show(line styled.Line)             { t.line = line }
func (t *toast) clear()                            { t.line = nil }

// exit is the wish to close the console, which is granted once no deploy is running.
type exit struct {
	requested bool
	// interrupted says that the request was Ctrl-C.
	interrupted bool
}

func (e *exit) request() { e.requested = true }
