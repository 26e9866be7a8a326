package tui

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// ticks is which of a plan's steps the operator wants applied. The zero value is for a preview that has no plan yet.
type ticks struct {
	plan     *auto.Plan
	unticked map[plan.Key]bool
	// heldBy maps each change that cannot go ahead without an unticked one to the resource that it needs.
	heldBy map[plan.Key]resource.URN
	// counts is what would be applied, and cost what that does to the monthly cost.
	counts plan.Counts
	cost   styled.Span
}

// tickAll returns the ticks of a plan with nothing left out.
func tickAll(p *auto.Plan) ticks {
	t := ticks{plan: p, unticked: map[plan.Key]bool{}}
	t.recount()
	return t
}

// toggle unticks the steps, unless some are unticked already: then it ticks them all. It returns the other changes
// that are held back as a result.
func (t *ticks) toggle(steps []*plan.Change) (newlyHeld []*plan.Change) {
	restore := slices.ContainsFunc(steps, func(c *plan.Change) bool { return t.unticked[c.Key] })
	for _, c := range steps {
		if restore {
			delete(t.unticked, c.Key)
		} else {
			t.unticked[c.Key] = true
		}
	}
	before := t.heldBy
	t.recount()
	for _, c := range t.plan.Changes {
		if t.heldBy[c.Key] != "" && before[c.Key] == "" {
			newlyHeld = append(newlyHeld, c)
		}
	}
	return newlyHeld
}

func (t *ticks) recount() {
	t.heldBy = t.plan.Drags(slices.Collect(maps.Keys(t.unticked))...)
	applied := slices.DeleteFunc(slices.Clone(t.plan.Changes), t.leftOut)
	monthly := 0.0
	for _, c := range applied {
		delta, _ := t.plan.Cost.Of(c.Key).Delta()
		monthly += delta
	}
	t.counts, t.cost = plan.Count(applied), progress.Monthly(monthly)
}

func (t *ticks) partial() bool { return len(t.unticked) > 0 }

func (t *ticks) leftOut(c *plan.Change) bool { return t.unticked[c.Key] || t.heldBy[c.Key] != "" }

// scope is the plan's, less whatever the screen shows as left out.
func (t *ticks) scope() plan.Scope {
	scope := t.plan.Scope
	scope.Excludes = slices.Clone(scope.Excludes)
	for _, c := range t.plan.Changes {
		if c.IsStep() && t.leftOut(c) {
			scope.Excludes = append(scope.Excludes, string(c.URN))
		}
	}
	return scope
}

// totals is a plan in one line: its counts, its cost and its advisories.
func (t *ticks) totals(p *auto.Plan) styled.Line {
	counts := plan.Count(p.Changes)
	var parts []styled.Line
	for _, op := range []plan.Op{plan.Create, plan.Import, plan.Update, plan.Replace, plan.Delete} {
		if counts[op] > 0 {
			parts = append(parts, join(glyph(op), plain(fmt.Sprintf(" %d to %s", counts[op], op))))
		}
	}
	if parts == nil {
		parts = append(parts, plain("Only names, options or outputs change."))
	}
	return dotted(t.withCost(hints(parts...)), advisories(p.Changes))
}

// withCost adds to a tally what the ticked changes do to the monthly cost.
func (t *ticks) withCost(counts styled.Line) styled.Line {
	if t.cost.Text == "" {
		return counts
	}
	return dotted(counts, t.cost.Line())
}

// box shows whether the steps among changes will be applied: all, none or some, or held back by one that is unticked.
func (t *ticks) box(changes []*plan.Change) styled.Line {
	var steps, unticked, held int
	for _, c := range changes {
		switch {
		case !c.IsStep():
			continue
		case t.unticked[c.Key]:
			unticked++
		case t.heldBy[c.Key] != "":
			held++
		}
		steps++
	}
	switch {
	case steps == 0:
		return space(4)
	case unticked+held == 0:
		return join(muted("["), tint(styled.Accent, "x"), muted("] "))
	case held == steps:
		return tint(styled.Warning, "[·] ")
	case unticked+held == steps:
		return muted("[ ] ")
	default:
		return join(muted("["), tint(styled.Accent, "/"), muted("] "))
	}
}
