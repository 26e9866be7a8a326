package tui

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/job"
)

// model is the console's one tea.Model. It builds the components, hands each message to the one that deals with it,
// and decides when the console closes. No component or screen refers back to it.
type model struct {
	options   Options
	ui        *toolkit
	workspace *workspace
	home      *home
	theme     *themeChoice
	input     *input
	renderer  *renderer
}

func newModel(ctx context.Context, w *auto.Workspace, o Options) *model {
	theme, themeErr := loadTheme(o.Preferences, o.Env)
	keyMap, keysErr := loadKeys(o.Preferences)
	ui := newToolkit(ctx, keyMap, o)
	ws := newWorkspace(w, ui, o)
	m := &model{options: o, ui: ui, workspace: ws, home: newHome(ws, o.Tip), theme: theme}

	commands := &menu{ui: ui, workspace: ws, theme: theme, quit: m.quit}
	m.input = &input{ui: ui, menu: commands, interrupt: m.interrupt}
	m.renderer = &renderer{ui: ui, menu: commands, header: &header{ui: ui, workspace: ws, label: o.Label}}
	ui.screens.startAt(m.home)

	if err := errors.Join(themeErr, keysErr); err != nil {
		body := paragraph(styled.Plain, err.Error())
		body = append(body, nil, muted("The console uses the default until that is mended."))
		ui.dialogs.open(&popup{title: "A preference could not be used", tone: styled.Warning, body: body})
	}
	return m
}

func (m *model) Init() tea.Cmd {
	o := m.options
	switch {
	case o.Start != nil:
		m.workspace.stackOf(o.Start.Stack).begin(o.Start)
	case len(o.Many) > 0:
		m.home.enter()
		beginMultiStack(m.workspace, o.Many)
	case o.Catalogue != nil:
		templates := newCatalogue(m.workspace, o.Catalogue)
		m.ui.screens.startAt(templates)
		templates.enter()
	default:
		m.home.enter()
	}
	return m.awaitJobs
}

// awaitJobs is the tea.Cmd that delivers the next results of jobs.
func (m *model) awaitJobs() tea.Msg {
	if taken := m.ui.jobs.Next(); taken != nil {
		return taken
	}
	return tea.Quit()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var next []tea.Cmd
	switch msg := msg.(type) {
	case job.Batch:
		for _, f := range msg {
			f()
		}
		next = append(next, m.awaitJobs)
	case tea.WindowSizeMsg:
		m.ui.canvas.resize(msg.Width, msg.Height)
	case tea.KeyMsg:
		m.input.handleKeys(msg)
	case tea.MouseMsg:
		m.input.handleMouse(msg)
	}
	next = append(next, m.ui.editor.takeLaunches()...)
	if m.ui.exit.requested && len(m.workspace.deploying()) == 0 {
		next = append(next, tea.Quit)
	}
	m.input.notePrompt()
	m.renderer.compose()
	return m, tea.Batch(next...)
}

func (m *model) View() string { return m.theme.painter.Paint(m.renderer.lines, m.renderer.accent) }

// quit closes the console, and asks first if that would stop a deploy.
func (m *model) quit() {
	running := m.workspace.deploying()
	if len(running) == 0 {
		m.ui.exit.request()
		return
	}
	body := []styled.Line{plain("Running steps finish and are recorded first. No others start."), nil}
	for _, d := range running {
		body = append(body, join(strong(d.stack.title()), muted("  "+d.fraction()+" steps")))
	}
	question := &popup{title: "Stop the deploy and quit?", tone: styled.Warning, body: body, verb: "stop and quit"}
	m.ui.dialogs.confirm(question, func() {
		m.ui.exit.request()
		for _, d := range m.workspace.deploying() {
			d.stop()
		}
	})
}

// interrupt is Ctrl-C, which does what the signal does for a headless command.
func (m *model) interrupt() {
	running := m.workspace.deploying()
	switch {
	case len(running) > 0:
		m.ui.dialogs.dismissAll()
		m.ui.screens.filter = nil
		for _, d := range running {
			d.interrupt()
		}
		if ms, ok := m.ui.screens.current().(*multiStack); !ok || ms.count((*member).deploying) == 0 {
			running[0].stack.tabs.show(tabReview)
		}
	case m.ui.dialogs.top() != nil:
		m.ui.dialogs.dismiss(m.ui.dialogs.top())
	default:
		m.ui.exit.request()
		m.ui.exit.interrupted = true
	}
}
