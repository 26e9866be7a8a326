package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
)

// tick toggles the steps among changes, and says what else that affects.
func (r *review) tick(changes []*plan.Change) {
	steps := slices.DeleteFunc(slices.Clone(changes), func(c *plan.Change) bool { return !c.IsStep() })
	if len(steps) == 0 {
		return
	}
	if by, held := r.ticks.heldBy[steps[0].Key]; held && len(steps) == 1 {
		r.ui.toast.say(styled.Warning, steps[0].URN.Name()+" is held back by "+by.Name()+". Tick that to include it.")
		return
	}
	if newlyHeld := r.ticks.toggle(steps); len(newlyHeld) > 0 {
		r.ui.toast.say(styled.Warning, "That also leaves out "+progress.Names(urnsOf(newlyHeld))+".")
	}
}

// apply leads to the confirmation. With changes unticked it first plans again without them: what the screen shows as
// held back is only a forecast from the plan's dependencies, and the operator must approve an exact plan.
func (r *review) apply(stepping plan.Stepping) {
	st, full := r.stack, r.plan
	if !r.ticks.partial() {
		r.ask(full, stepping, false)
		return
	}
	scope := r.ticks.scope()
	r.rescoping = true
	rescope := func(ctx context.Context) (*auto.Plan, error) { return st.Rescope(ctx, full, scope, nil) }
	job.Fetch(r.ui.jobs, rescope, func(narrow *auto.Plan, err error) {
		r.rescoping = false
		switch {
		case !r.ui.screens.shows(r):
			// The operator has moved on.
		case err != nil:
			r.ui.dialogs.showError("The rest could not be planned", err)
		case !plan.Covers(full.Changes, narrow.Changes):
			r.setPlan(narrow)
			r.ui.toast.say(styled.Warning, "Leaving those out alters the rest. Review it again.")
		default:
			r.ask(narrow, stepping, false)
		}
	})
}

// ask has the operator confirm a plan, and then deploys it. unattended is --yes.
func (r *review) ask(p *auto.Plan, stepping plan.Stepping, unattended bool) {
	st := r.stack
	if p.Blocked() {
		r.ui.toast.say(styled.Removed, "A mandatory policy blocks this. Mend the rows marked ✗, and preview again.")
		return
	}
	if !p.HasChanges() {
		r.ui.toast.say(styled.Warning, "Nothing is ticked. Press "+r.ui.keys.Key(keys.TickAll)+" to tick everything.")
		return
	}
	var options auto.UpOptions
	if start := r.request.start; start != nil {
		options = start.Up
	}
	a := r.approval(p)
	// Stepping through everything asks before each change anyway.
	asksEachStep := stepping == plan.StepAll && slices.ContainsFunc(p.Changes, (*plan.Change).IsStep)
	a.confirmedName, a.preapproved = options.Confirm, unattended || asksEachStep
	st.approve(a, func(confirm string) {
		options.Plan, options.Confirm = p, confirm
		st.startDeploy(options, stepping, unattended)
	})
}

func (r *review) approval(p *auto.Plan) *approval {
	st, a := r.stack, &approval{}
	a.title, a.verb, a.body = "Apply to "+st.title()+"?", "apply", r.planSummary(p)
	switch {
	case p.Destroy:
		a.title, a.verb = "Destroy "+st.title()+"?", "destroy"
	case p.Rollback != 0:
		a.title, a.verb = fmt.Sprintf("Roll %s back to #%d?", st.title(), p.Rollback), "roll back"
	}
	if slices.ContainsFunc(p.Changes, plan.Destructive) {
		a.tone = styled.Removed
	}
	return a
}

// planSummary is a plan as the confirmation puts it: counts, and by name every delete, replace and loss of protection.
func (r *review) planSummary(p *auto.Plan) []styled.Line {
	lines := []styled.Line{r.ticks.totals(p)}
	if left := len(r.ticks.unticked) + len(r.ticks.heldBy); left > 0 {
		lines = append(lines, muted(count(left, "change")+" left out."))
	}
	return slices.Concat(
		lines,
		section("Cannot be brought back", r.caveats()),
		section(destructiveHeading, destructiveRows(p)),
		liftedGuards(p))
}

// liftedGuards names the resources that a plan leaves open to a later delete.
func liftedGuards(p *auto.Plan) []styled.Line {
	return slices.Concat(
		section("No longer protected", changeRows(turningOff(p, plan.ProtectOption))),
		section("No longer retained on delete", changeRows(turningOff(p, plan.RetainOption))),
	)
}

// turningOff returns the changes that turn off one of the options that guard an object.
func turningOff(p *auto.Plan, option string) []*plan.Change {
	return inSourceOrder(p, func(c *plan.Change) bool { return c.TurnsOff(option) })
}

func destructiveIn(p *auto.Plan) []*plan.Change { return inSourceOrder(p, plan.Destructive) }

// inSourceOrder returns the wanted changes of a plan, as the program declares them.
func inSourceOrder(p *auto.Plan, wanted func(*plan.Change) bool) []*plan.Change {
	unwanted := func(c *plan.Change) bool { return !wanted(c) }
	return progress.InSourceOrder(slices.DeleteFunc(slices.Clone(p.Changes), unwanted))
}

func destructiveRows(p *auto.Plan) []styled.Line { return changeRows(destructiveIn(p)) }

func changeRows(changes []*plan.Change) []styled.Line {
	var widths columns
	for _, c := range changes {
		widths.include(0, c.URN)
	}
	lines := make([]styled.Line, len(changes))
	for i, c := range changes {
		lines[i] = join(glyph(c.Op), space(1), widths.row(plain(c.URN.Name()), c.URN, nil, dialogWidth-8))
	}
	return lines
}

func (r *review) caveats() []styled.Line {
	var lines []styled.Line
	if r.plan != nil {
		for _, caveat := range r.plan.Caveats {
			lines = append(lines, paragraph(styled.Warning, "- "+caveat)...)
		}
	}
	return lines
}
