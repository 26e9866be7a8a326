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

// ledger keeps what is to stay in the scrollback. Jobs write to it directly, so it is whole even if the model has
// panicked or stopped listening.
type ledger struct {
	mu      sync.Mutex
	entries []entry
	deploys int
}

// entry is the end of one operation.
type entry struct {
	stack *auto.Stack
	// update is nil if nothing was recorded, as in a preview.
	update  *auto.Update
	changes []*plan.Change
	outputs resource.Value
	note    string
	err     error
}

func previewed(st *auto.Stack, p *auto.Plan) entry {
	if !p.HasChanges() {
		return entry{stack: st, note: "no changes", changes: p.Changes}
	}
	return entry{stack: st, note: "previewed, and not applied", changes: p.Changes}
}

func deployed(st *auto.Stack, result *auto.Result, err error) entry {
	e := entry{stack: st, err: err}
	if result != nil {
		e.update, e.changes, e.outputs = &result.Update, result.Changes, result.Outputs
	}
	return e
}

// record adds e. It takes the place of the stack's earlier entry if that recorded nothing.
func (l *ledger) record(e entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(slices.DeleteFunc(l.entries, func(old entry) bool { return old.stack == e.stack && old.update == nil }), e)
}

// deploying counts a deploy as running, until the function that it returns is called.
func (l *ledger) deploying() (ended func()) {
	add := func(n int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.deploys += n
	}
	add(1)
	return func() { add(-1) }
}

func (l *ledger) unfinished() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.deploys > 0
}

// last and print are for when every job has ended.
func (l *ledger) last(st *auto.Stack) entry {
	for _, e := range slices.Backward(l.entries) {
		if e.stack == st {
			return e
		}
	}
	return entry{}
}

// print leaves out the error of one update, which the caller reports.
func (l *ledger) print(out io.Writer, reported *auto.Update) {
	for _, e := range l.entries {
		if e.update == reported {
			e.err = nil
		}
		for _, line := range e.summary() {
			fmt.Fprintln(out, line)
		}
	}
}

func (e entry) summary() []string {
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
	for _, group := range progress.Fold(slices.DeleteFunc(progress.InSourceOrder(changes), func(c *plan.Change) bool { return !listed(c) })) {
		lines = append(lines, summaryOf(group))
	}
	return lines
}

// summaryOf is one change, or several identical ones, in a line.
func summaryOf(group []*plan.Change) styled.Line {
	c := group[0]
	switch lead := join(glyph(c.Op), space(1)); {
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

// outcome is the error of a command that ran on many stacks. It is for when every job has ended.
func (l *ledger) outcome(starts []*Start, interrupted bool) error {
	var errs []error
	for _, start := range starts {
		switch last := l.last(start.Stack); {
		case last.err != nil && last.update != nil:
			errs = append(errs, fmt.Errorf("%s: %s #%d did not succeed", start.Stack, last.update.Kind, last.update.Version))
		case last.err != nil:
			errs = append(errs, fmt.Errorf("%s: %w", start.Stack, last.err))
		case last.update == nil && interrupted:
			errs = append(errs, fmt.Errorf("%s: %w", start.Stack, auto.ErrStopped))
		}
	}
	return errors.Join(errs...)
}
