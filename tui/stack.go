package tui

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/themes"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
)

// stack is what the console knows of one stack, and starts the operations on it. Its screens outlive a visit, and so
// does what runs in them.
type stack struct {
	*auto.Stack
	ui        *toolkit
	workspace *workspace

	summary    *auto.Summary
	summaryErr error
	// summaryReads numbers the reads of the summary, so that a slow one cannot overwrite a later one.
	summaryReads int
	drift        *stackDrift
	tabs         *stackTabs

	// review is the latest preview. deploy, if there is one, takes its tab from its start until the next preview.
	review *review
	deploy *deploy
}

func newStack(w *workspace, s *auto.Stack) *stack {
	st := &stack{Stack: s, ui: w.ui, workspace: w}
	st.drift = &stackDrift{stack: st, ui: w.ui, scans: w.scans}
	st.review = newReview(st, request{})
	st.tabs = newStackTabs(st)
	return st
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
	if dir, err := filepath.Rel(st.workspace.Root(), st.Project.Dir); err == nil && dir != "." {
		args = append(args, "-C", dir)
	}
	return commandLine(args...)
}

func (st *stack) loadSummary() {
	st.summaryReads++
	number := st.summaryReads
	job.Fetch(st.ui.jobs, job.Limited(st.workspace.reads, st.Summary), func(summary *auto.Summary, err error) {
		if number == st.summaryReads {
			st.summary, st.summaryErr = summary, err
		}
	})
}

// reload reads again whatever an update may have changed.
func (st *stack) reload() {
	st.loadSummary()
	st.drift.load()
	st.tabs.reloadShown()
}

// begin opens on the operation that a command asked for.
func (st *stack) begin(start *Start) {
	if start.RefreshOnly {
		st.drift.refresh(start)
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
		open := func() { st.ui.screens.push(newRecovery(st)) }
		commands = append(commands, do(keys.Recover, "recover", open).sameAs(st, "recover"))
	}
	if st.lock() != nil {
		commands = append(commands, do(keys.Lock, "lock", st.showLock).sameAs(st, "cancel"))
	}
	preview, next := "", "next tab"
	if fromHome {
		preview, next = "preview", ""
	}
	destroy := request{preview: auto.PreviewOptions{Destroy: true}}
	scan := func() {
		st.tabs.show(tabDrift)
		st.drift.scanAll()
	}
	commands = append(commands,
		do(keys.Preview, preview, func() { st.preview(request{}) }).sameAs(st, "preview"),
		do(keys.Scan, "", scan).sameAs(st, "drift"),
		do(keys.Refresh, "", func() { st.drift.refresh(&Start{}) }).sameAs(st, "refresh").changing(),
		do(keys.Destroy, "", func() { st.preview(destroy) }).sameAs(st, "destroy").changing(),
		do(keys.CompareStack, "", st.pickComparison).sameAs(st, "stack", "diff", "OTHER", st.Name))
	tabKeys := []keys.Action{keys.TabResources, keys.TabReview, keys.TabDrift, keys.TabHistory, keys.TabConfig}
	for t, action := range tabKeys {
		commands = append(commands, do(action, "", func() { st.tabs.show(tab(t)) }))
	}
	if fromHome {
		return commands
	}
	return append(commands,
		do(keys.NextTab, next, func() { st.tabs.step(1) }),
		do(keys.PreviousTab, "", func() { st.tabs.step(-1) }))
}

// requireIdle reports whether an operation can begin, and otherwise shows the deploy that is in the way.
func (st *stack) requireIdle() bool {
	if st.deploying() {
		st.tabs.show(tabReview)
		st.ui.toast.say(styled.Warning, "Wait for this deploy to end.")
	}
	return !st.deploying()
}

// editCommands offers to open a source line, if there is one.
func (st *stack) editCommands(at resource.Position) []command {
	if at.File == "" {
		return nil
	}
	return []command{do(keys.Edit, "edit", func() { st.edit(at) })}
}

func (st *stack) edit(at resource.Position) { st.ui.editor.open(st.Project.Dir, at) }

// errorCommands lists the commands for the keys that notices.explain offers with an error.
func (st *stack) errorCommands(err error, again func()) []command {
	if fault, ok := errors.AsType[*event.ProgramError](err); ok {
		return st.editCommands(fault.Source)
	}
	if needsPassphrase(err) {
		return []command{do(keys.Passphrase, "passphrase", func() { st.askPassphrase(err, again) })}
	}
	return nil
}
