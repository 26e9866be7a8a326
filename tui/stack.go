package tui

import (
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/themes"
	"github.com/cairn/cairn/tui/keys"
)

type tab int

const (
	tabResources tab = iota
	tabReview
	tabDrift
	tabHistory
	tabConfig
	tabs
)

// stack is what the console knows of one stack. Its screens outlive a visit, and so does what runs in them.
type stack struct {
	*auto.Stack
	m *model

	summary    *auto.Summary
	summaryErr error
	// asked numbers the reads of the summary, so that a slow one cannot overwrite a later one.
	asked int
	drift driftState

	tab       tab
	resources *resources
	review    *review
	// deploy takes the review's tab, from its start until the next preview.
	deploy  *deploy
	inbox   *inbox
	history *history
	config  *config
}

func (m *model) stackOf(s *auto.Stack) *stack {
	id := filepath.Join(s.Project.Dir, s.Name)
	if m.stacks[id] == nil {
		st := &stack{Stack: s, m: m}
		st.resources, st.review, st.inbox = newResources(st), newReview(st, request{}), newInbox(m, st)
		st.history, st.config = newHistory(st), newConfig(st)
		m.stacks[id] = st
	}
	return m.stacks[id]
}

func (st *stack) title() string   { return st.Project.Name + " / " + st.Name }
func (st *stack) protected() bool { return st.summary != nil && st.summary.Protected }
func (st *stack) deploying() bool { return st.deploy != nil && st.deploy.running() }

func (st *stack) interrupted() bool {
	return st.summary != nil && st.summary.Open > 0 && st.summary.Lock == nil && !st.deploying()
}

func (st *stack) accent() themes.Color {
	if st.summary == nil {
		return ""
	}
	color, _ := themes.ParseColor(st.summary.Accent) // the home screen reports a bad one
	return color
}

func (st *stack) commandLine(args ...string) string {
	args = append(slices.Clone(args), "-s", st.Name)
	if dir, err := filepath.Rel(st.m.workspace.Root(), st.Project.Dir); err == nil && dir != "." {
		args = append(args, "-C", dir)
	}
	return commandLine(args...)
}

func (st *stack) tabName(t tab) string {
	if t == tabReview && st.deploy != nil {
		return "Deploy"
	}
	return [...]string{"Resources", "Review", "Drift", "History", "Config"}[t]
}

func (st *stack) screen(t tab) screen {
	if t == tabReview && st.deploy != nil {
		return st.deploy
	}
	return [...]screen{st.resources, st.review, st.inbox, st.history, st.config}[t]
}

// show goes to one of the stack's tabs. Going back from there leads to the workspace's screen that it was reached from.
func (st *stack) show(t tab) {
	m := st.m
	if m.screen().base().stack != st {
		st.loadSummary()
	}
	m.path = slices.DeleteFunc(m.path, func(s screen) bool { return s.base().stack != nil })
	st.tab = t
	m.push(st.screen(t))
}

func (st *stack) open() {
	if st.deploying() {
		st.show(tabReview)
	} else {
		st.show(tabResources)
	}
}

func (st *stack) loadSummary() {
	st.asked++
	asked := st.asked
	fetch(st.m, limited(st.m.reads, st.Summary), func(summary *auto.Summary, err error) {
		if asked == st.asked {
			st.summary, st.summaryErr = summary, err
		}
	})
}

// changed reads again whatever an update may have changed.
func (st *stack) changed() {
	st.loadSummary()
	st.loadDrift()
	if p := st.m.screen().base(); p == &st.resources.pane || p == &st.history.pane {
		st.m.screen().enter()
	}
}

// begin opens on the operation that a command asked for.
func (st *stack) begin(start *Start) {
	if start.RefreshOnly {
		st.refresh(start)
		return
	}
	r := request{preview: start.Preview, rollback: start.Rollback, start: start}
	r.saved = start.Up.Plan
	st.preview(r)
}

// commands lists what can be done with a stack: on its own screens, or on the home screen while it is the current row.
func (st *stack) commands(fromHome bool) []command {
	var commands []command
	if st.interrupted() {
		commands = append(commands, do(keys.Recover, "recover", func() { st.m.push(newRecovery(st)) }).like(st, "recover"))
	}
	if st.lock() != nil {
		commands = append(commands, do(keys.Lock, "lock", st.showLock).like(st, "cancel"))
	}
	preview, next := "", "next tab"
	if fromHome {
		preview, next = "preview", ""
	}
	destroy := request{preview: auto.PreviewOptions{Destroy: true}}
	commands = append(commands,
		do(keys.Preview, preview, func() { st.preview(request{}) }).like(st, "preview"),
		do(keys.Scan, "", func() { st.show(tabDrift); st.scan(plan.Scope{}, nil) }).like(st, "drift"),
		do(keys.Refresh, "", func() { st.refresh(&Start{}) }).like(st, "refresh").changing(),
		do(keys.Destroy, "", func() { st.preview(destroy) }).like(st, "destroy").changing(),
		do(keys.CompareStack, "", st.pickComparison).like(st, "stack", "diff", "OTHER", st.Name))
	for t, action := range []keys.Action{keys.TabResources, keys.TabReview, keys.TabDrift, keys.TabHistory, keys.TabConfig} {
		commands = append(commands, do(action, "", func() { st.show(tab(t)) }))
	}
	if fromHome {
		return commands
	}
	return append(commands,
		do(keys.NextTab, next, func() { st.show((st.tab + 1) % tabs) }),
		do(keys.PreviousTab, "", func() { st.show((st.tab + tabs - 1) % tabs) }))
}

// free reports whether an operation can begin, and otherwise shows the deploy that is in the way.
func (st *stack) free() bool {
	if st.deploying() {
		st.show(tabReview)
		st.m.say(styled.Warning, "Wait for this deploy to end.")
	}
	return !st.deploying()
}
