package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
)

// Preview works out what Up would do, and changes nothing. A nil program previews a destroy. Beside an error it
// returns as much of the plan as there is, which is for showing and not for applying.
func Preview(ctx context.Context, stack Stack, program Program, options Options) (*plan.Plan, error) {
	if options.Refresh {
		stack = withProgramSettings(ctx, stack, program)
	}
	r := newRun(ctx, stack, nil, Deploy{Options: options, ContinueOnError: true})
	defer r.status.halt()
	snapshot := r.session.stack.Snapshot
	if len(snapshot.Open) > 0 {
		r.session.events.warn("", "%v", &OpenError{Operations: snapshot.Open})
	}
	err := r.execute(ctx, program)
	p := &plan.Plan{
		Project: stack.Project,
		Stack:   stack.Name,
		Created: time.Now().UTC(),
		Destroy: program == nil,
		Refresh: options.Refresh,
		Pins: plan.Pins{
			Lineage:   snapshot.Lineage,
			Serial:    snapshot.Serial,
			Providers: r.configurations.versions,
			Seed:      r.deploy.Seed,
		},
		Scope:   options.Scope,
		Changes: r.report.list(),
	}
	p.Renames = plan.FindRenames(p.Changes)
	return p, err
}

// Up makes the stack match the program. A nil program destroys it. Whatever happens, every step that ended is in
// the journal when Up returns.
func Up(ctx context.Context, stack Stack, journal state.Journal, program Program, deploy Deploy) (*Outcome, error) {
	if p := deploy.Plan; p != nil {
		deploy.Options = Options{Scope: p.Scope, Refresh: p.Refresh, Seed: p.Pins.Seed}
	}
	if deploy.Refresh {
		stack = withProgramSettings(ctx, stack, program)
	}
	if journal == nil {
		return &Outcome{}, errors.New("up needs a journal")
	}
	r := newRun(ctx, stack, journal, deploy)
	defer r.status.halt()
	if err := checkStart(r.session.stack, deploy.Plan, program); err != nil {
		return &Outcome{}, err
	}
	err := r.execute(ctx, program)
	if err != nil {
		r.report.holdUnreached(deploy.Plan)
	}
	return r.outcome(), err
}

// checkStart refuses an up on a stack with open steps, or with a plan that was made for something else. p may be nil.
func checkStart(stack Stack, p *plan.Plan, program Program) error {
	snapshot := stack.Snapshot
	switch {
	case len(snapshot.Open) > 0:
		return &OpenError{Operations: snapshot.Open}
	case p == nil:
		return nil
	case p.Project != stack.Project || p.Stack != stack.Name:
		return fmt.Errorf("the plan is for %s/%s, not %s/%s", p.Project, p.Stack, stack.Project, stack.Name)
	case p.Destroy != (program == nil):
		return errors.New("a plan for destroy and one for up cannot stand in for each other")
	case p.Pins.Lineage != snapshot.Lineage || p.Pins.Serial != snapshot.Serial:
		return fmt.Errorf("%w: the stack's state has changed since the preview; preview again", ErrStale)
	default:
		return nil
	}
}
