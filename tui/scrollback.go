package tui

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// scrollback collects what the console prints as it closes, so that it stays in the terminal's scrollback. Jobs write
// to it directly, so it is complete even if the model has panicked or stopped listening.
type scrollback struct {
	mu       sync.Mutex
	outcomes []outcome
	deploys  int
}

// outcome is how one operation ended.
type outcome struct {
	stack *auto.Stack
	// update is nil if nothing was recorded, as in a preview.
	update  *auto.Update
	changes []*plan.Change
	outputs resource.Value
	note    string
	err     error
}

func previewed(st *auto.Stack, p *auto.Plan) outcome {
	if !p.HasChanges() {
		return outcome{stack: st, note: "no changes", changes: p.Changes}
	}
	return outcome{stack: st, note: "previewed, and not applied", changes: p.Changes}
}

func deployed(st *auto.Stack, result *auto.Result, err error) outcome {
	e := outcome{stack: st, err: err}
	if result != nil {
		e.update, e.changes, e.outputs = &result.Update, result.Changes, result.Outputs
	}
	return e
}

// record adds e. It replaces the stack's earlier outcome if that changed no state, such as a preview's.
func (l *scrollback) record(e outcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	superseded := func(old outcome) bool { return old.stack == e.stack && old.update == nil }
	l.outcomes = append(slices.DeleteFunc(l.outcomes, superseded), e)
}

// trackDeploy counts a deploy as running, until the function that it returns is called.
func (l *scrollback) trackDeploy() (ended func()) {
	add := func(n int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.deploys += n
	}
	add(1)
	return func() { add(-1) }
}

func (l *scrollback) unfinished() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.deploys > 0
}

// last returns the latest outcome of a stack. It takes no lock, so every job must have ended.
func (l *scrollback) last(st *auto.Stack) outcome {
	for _, e := range slices.Backward(l.outcomes) {
		if e.stack == st {
			return e
		}
	}
	return outcome{}
}

// print writes every outcome, less the error of the update that the caller reports itself. Every job must have ended.
func (l *scrollback) print(out io.Writer, reported *auto.Update) {
	for _, e := range l.outcomes {
		if e.update == reported {
			e.err = nil
		}
		for _, line := range e.summary() {
			fmt.Fprintln(out, line)
		}
	}
}

func (e outcome) summary() []string {
	title := e.note
	if u := e.update; u != nil {
		title = fmt.Sprintf("%s #%d %s in %s", u.Kind, u.Version, u.Result, progress.Elapsed(u.Ended.Sub(u.Started)))
	}
	if title == "" {
		return nil
	}
	if counts := progress.Tally(plan.Count(e.changes)); counts != nil {
		title += "  " + counts.String()
	}
	lines := []string{styled.Escape(e.stack.String() + ": " + title)}
	for _, line := range summaries(e.changes) {
		lines = append(lines, "  "+line.String())
	}
	if e.err != nil {
		for _, line := range styled.EscapeLines(e.err.Error()) {
			lines = append(lines, "  "+line)
		}
	}
	if outputs := progress.Properties(e.outputs); outputs != nil {
		lines = append(lines, "Outputs:")
		for _, line := range outputs {
			lines = append(lines, "  "+line.String())
		}
	}
	return lines
}

// summaries has a line for each change that is worth one.
func summaries(changes []*plan.Change) []styled.Line {
	var lines []styled.Line
	shown := slices.DeleteFunc(progress.InSourceOrder(changes), func(c *plan.Change) bool { return !hasOwnRow(c) })
	for _, group := range progress.Fold(shown) {
		lines = append(lines, summaryOf(group))
	}
	return lines
}

// summaryOf is one change, or several identical ones, in a line.
func summaryOf(group []*plan.Change) styled.Line {
	c := group[0]
	lead := join(glyph(c.Op), space(1))
	switch {
	case len(group) > 1:
		return join(lead, foldedEdit(group))
	case c.Role == plan.Root && c.Op == plan.Same:
		return join(glyph(plan.Update), plain(" stack outputs  "), muted(editedPaths(c)))
	case c.Held != "":
		return join(lead, named(c.URN), muted("  ("+progress.HoldText(c)+")"))
	case flagged(c):
		return join(lead, named(c.URN), space(2), progress.Verdict(c).Line())
	default:
		return join(lead, named(c.URN))
	}
}

// errorOf is the error of a command that ran on many stacks. Every job must have ended.
func (l *scrollback) errorOf(starts []*Start, interrupted bool) error {
	var errs []error
	for _, start := range starts {
		switch last := l.last(start.Stack); {
		case last.err != nil && last.update != nil:
			u := last.update
			errs = append(errs, fmt.Errorf("%s: %s #%d did not succeed", start.Stack, u.Kind, u.Version))
		case last.err != nil:
			errs = append(errs, fmt.Errorf("%s: %w", start.Stack, last.err))
		case last.update == nil && interrupted:
			errs = append(errs, fmt.Errorf("%s: %w", start.Stack, auto.ErrStopped))
		}
	}
	return errors.Join(errs...)
}
