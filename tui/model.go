package tui

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// How many stacks are read, and how many scanned for drift, at once.
const (
	parallelReads = 8
	parallelScans = 4
)

type model struct {
	workspace *auto.Workspace
	options   Options
	keys      *keys.Map
	painter   *draw.Painter
	themes    []string
	now       func() time.Time
	// execute gives the terminal to a program until it ends.
	execute func(*exec.Cmd, tea.ExecCallback) tea.Cmd

	jobs *jobs
	// busy counts the results of fetch that are still to come.
	busy         int
	reads, scans limit
	// scansBegun and scansEnded count the drift scans since none was running.
	scansBegun, scansEnded int
	ledger                 *ledger

	home   *home
	inbox  *inbox
	stacks map[string]*stack
	// many is the latest run of several stacks, or nil.
	many *many
	// path leads from the home screen to the one on show.
	path    []screen
	dialogs []dialog
	filter  *field
	guard   guard
	// toast is a short message, shown until the next key.
	toast styled.Line
	// interrupted says that the console is quitting at Ctrl-C.
	quitting, interrupted bool

	width, height int
	frame         frame
	ticking       bool
	// requests holds what Bubble Tea is to do after this Update.
	requests []tea.Cmd
}

func newModel(ctx context.Context, w *auto.Workspace, o Options) *model {
	m := &model{
		workspace: w, options: o, now: time.Now, execute: tea.ExecProcess,
		jobs: newJobs(ctx), reads: make(limit, parallelReads), scans: make(limit, parallelScans),
		ledger: &ledger{}, stacks: map[string]*stack{},
	}
	m.home, m.inbox = newHome(m), newInbox(m, nil)
	m.path = []screen{m.home}
	m.loadPreferences()
	return m
}

func (m *model) themesDir() string {
	if m.options.Dir == "" {
		return ""
	}
	return filepath.Join(m.options.Dir, "themes")
}

func (m *model) loadPreferences() {
	name := m.options.Theme
	if name == "" || strings.EqualFold(name, "auto") {
		name = themes.DefaultName
		if colors := m.options.Env.Get("COLORFGBG"); strings.HasSuffix(colors, ";15") || strings.HasSuffix(colors, ";7") {
			name = "light"
		}
	}
	theme, themeErr := themes.Load(name, m.themesDir())
	m.painter, m.themes = draw.NewPainter(theme, m.options.Env), themes.Names(m.themesDir())

	var keysErr error
	if m.keys = keys.Default(); m.options.Dir != "" {
		m.keys, keysErr = keys.Load(filepath.Join(m.options.Dir, "keys.yaml"))
	}
	if err := errors.Join(themeErr, keysErr); err != nil {
		body := append(paragraph(styled.Plain, err.Error()), nil, muted("The console uses the default until that is mended."))
		m.open(&popup{title: "A preference could not be used", tone: styled.Warning, body: body})
	}
}

func (m *model) Init() tea.Cmd {
	if start := m.options.Start; start != nil {
		m.stackOf(start.Stack).begin(start)
	} else if len(m.options.Many) > 0 {
		m.beginMany(m.options.Many)
	} else if m.options.Catalogue != nil {
		m.path = nil
		m.push(newCatalogue(m, m.options.Catalogue))
	} else {
		m.home.enter()
	}
	return m.listen
}

func (m *model) listen() tea.Msg {
	if taken := m.jobs.next(); taken != nil {
		return taken
	}
	return tea.Quit()
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case batch:
		for _, f := range msg {
			f()
		}
		m.requests = append(m.requests, m.listen)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		m.typed(msg)
	case tea.MouseMsg:
		m.point(msg)
	}
	if m.quitting && len(m.deploying()) == 0 {
		m.requests = append(m.requests, tea.Quit)
	}
	m.compose()
	requests := m.requests
	m.requests = nil
	return m, tea.Batch(requests...)
}

func (m *model) View() string { return m.painter.Paint(m.frame.lines, m.frame.accent) }

func (m *model) screen() screen { return m.path[len(m.path)-1] }

func (m *model) push(s screen) {
	m.filter, m.path = nil, append(m.path, s)
	s.enter()
}

func (m *model) pop() {
	if len(m.path) > 1 {
		m.filter, m.path = nil, m.path[:len(m.path)-1]
		m.screen().enter()
	}
}

// swap puts a screen in another's place, wherever that is on the path.
func (m *model) swap(old, next screen) {
	if at := slices.Index(m.path, old); at >= 0 {
		m.filter, m.path[at] = nil, next
	}
}

func (m *model) open(d dialog) { m.dialogs = append(m.dialogs, d) }

func (m *model) dismiss(d dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(other dialog) bool { return other == d })
}

func (m *model) dialog() dialog {
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

func (m *model) say(tone styled.Tone, text string) { m.toast = styled.Text(tone, text) }

// deploying lists the deploys that have not ended.
func (m *model) deploying() []*deploy {
	var running []*deploy
	for _, st := range m.stacks {
		if st.deploying() {
			running = append(running, st.deploy)
		}
	}
	slices.SortFunc(running, func(a, b *deploy) int { return strings.Compare(a.stack.String(), b.stack.String()) })
	return running
}

func (m *model) quit() {
	running := m.deploying()
	if len(running) == 0 {
		m.quitting = true
		return
	}
	body := []styled.Line{plain("Running steps finish and are recorded first. No others start."), nil}
	for _, d := range running {
		body = append(body, join(strong(d.stack.title()), muted("  "+d.fraction()+" steps")))
	}
	m.confirm(&popup{title: "Stop the deploy and quit?", tone: styled.Warning, body: body, verb: "stop and quit"}, func() {
		m.quitting = true
		for _, d := range m.deploying() {
			d.stop()
		}
	})
}

// interrupt is Ctrl-C, which does what the signal does for a headless command.
func (m *model) interrupt() {
	running := m.deploying()
	switch {
	case len(running) > 0:
		m.dialogs, m.filter = nil, nil
		for _, d := range running {
			d.interrupt()
		}
		if b, ok := m.screen().(*many); !ok || b.count((*member).deploying) == 0 {
			running[0].stack.show(tabReview)
		}
	case m.dialog() != nil:
		m.dismiss(m.dialog())
	default:
		m.quitting, m.interrupted = true, true
	}
}
