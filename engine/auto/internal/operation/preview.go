package operation

import (
	"cmp"
	"context"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/guardrails"
	"github.com/cairn/cairn/engine/auto/internal/lostfile"
	"github.com/cairn/cairn/engine/auto/internal/origin"
	"github.com/cairn/cairn/engine/auto/internal/planfile"
	"github.com/cairn/cairn/engine/auto/internal/rollback"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
)

// PreviewRequest shapes a preview.
type PreviewRequest struct {
	engine.Options
	Destroy bool
	// Inputs, if set, are used in place of the stack's present program and config.
	Inputs *Inputs
	Events event.Sink
}

// Preview is a plan, and what it was made from.
type Preview struct {
	Plan   *plan.Plan
	Inputs *Inputs
	// Reads names the stacks whose outputs the program read.
	Reads []string
	// Caveats says what a rollback cannot bring back.
	Caveats []string
	// Partial says that the preview failed, and Blocked that only mandatory policies made it fail.
	Partial, Blocked bool
}

// Cost returns the monthly cost before and after the plan.
func (p *Preview) Cost() *cost.Report { return p.Inputs.guardrails.Book.Review(p.Plan.Changes) }

// Preview works out what a deploy would change. A partial plan may come beside an error.
func (r *Runner) Preview(ctx context.Context, request PreviewRequest) (*Preview, error) {
	start, err := r.readStart(ctx, request)
	if err != nil {
		return nil, err
	}
	if request.Destroy {
		if err := r.checkDestroy(ctx, request.Scope); err != nil {
			return nil, err
		}
	}
	snapshot, err := r.Key.OpenSnapshot(start.sealed)
	if err != nil {
		return nil, err
	}
	events := r.announce("preview", request.Events)
	if warning := start.origin.Warning(r.File, snapshot); warning != "" {
		sinks.Warn(events, warning)
	}
	if start.origin.BeingChanged() {
		// The open steps of a run that is alive need no recovery.
		withoutOpenSteps := *snapshot
		withoutOpenSteps.Open = nil
		snapshot = &withoutOpenSteps
	}
	in := start.inputs
	parts := assembly{snapshot: snapshot, inputs: in, withProgram: !request.Destroy, previewing: true, events: events}
	op, err := r.prepare(ctx, parts, nil)
	if err != nil {
		return nil, err
	}
	made, err := engine.Preview(ctx, op.Stack, op.Program, request.Options)
	if made == nil {
		return nil, r.Key.Explain(err)
	}
	made.Pins.Bundle, made.Pins.Config = in.programDigest(), in.configDigest
	if err == nil {
		err = start.loss.CheckPlan(made, events)
	}
	if err == nil {
		r.Batch.SetPlannedOutputs(r.Stored.Ref().String(), PlannedOutputs(made))
	}
	return &Preview{
		Plan: made, Inputs: in, Reads: op.Reader.Asked(), Partial: err != nil, Blocked: guardrails.IsOnlyPolicy(err),
	}, r.Key.Explain(err)
}

// previewStart is all that a preview reads before it runs the engine.
type previewStart struct {
	inputs *Inputs
	sealed *state.Snapshot
	loss   lostfile.Loss
	origin origin.Facts
}

// readStart loads the inputs while it asks the backend, since building a program and each request take a while.
func (r *Runner) readStart(ctx context.Context, request PreviewRequest) (*previewStart, error) {
	start := &previewStart{inputs: request.Inputs}
	var reading sync.WaitGroup
	var inputsErr, stateErr, lossErr error
	if request.Events != nil || r.Observer != nil { // the origin serves only warnings
		reading.Go(func() { start.origin = origin.Read(ctx, r.Stored, r.Checkout) })
	}
	reading.Go(func() { start.sealed, stateErr = r.Stored.Load(ctx) })
	if !request.Destroy {
		reading.Go(func() { start.loss, lossErr = r.findFileLoss(ctx) })
	}
	if request.Inputs == nil {
		start.inputs, inputsErr = r.Loader.load(ctx, !request.Destroy, request.Events)
	}
	reading.Wait()
	if inputsErr == nil && start.inputs.fromHistory {
		start.loss = start.loss.ForRollback()
	}
	// A lost file comes first, since it is the likely cause of missing config.
	return start, cmp.Or(lossErr, start.loss.CheckBeforeRun(request.Refresh), inputsErr, stateErr)
}

// PreviewRollback plans to run the program and config of an earlier version against today's state.
func (r *Runner) PreviewRollback(ctx context.Context, version int, request PreviewRequest) (*Preview, error) {
	target, err := rollback.Find(ctx, r.Stored, version)
	if err != nil {
		return nil, err
	}
	request.Inputs, err = r.Loader.loadFromHistory(ctx, target, request.Events)
	if err != nil {
		return nil, err
	}
	target.TryToOpen(r.Key)
	p, err := r.Preview(ctx, request)
	if p == nil {
		return nil, err
	}
	if err == nil {
		p.Caveats = target.StillDifferent(p.Plan)
	}
	p.Caveats = append(p.Caveats, target.Caveats(p.Plan)...)
	return p, err
}

// LoadPlan joins a saved plan to the stack's program and config. It fails with engine.ErrStale if those or the state
// are no longer what the plan was made from.
func (r *Runner) LoadPlan(ctx context.Context, file *planfile.File) (*Preview, error) {
	in, err := r.Loader.load(ctx, !file.Destroy, nil)
	if err != nil {
		return nil, err
	}
	now, err := r.Stored.Load(ctx)
	if err != nil {
		return nil, err
	}
	if err := file.CheckFresh(now, in.programDigest(), in.configDigest); err != nil {
		return nil, err
	}
	saved, err := file.Decode(r.Key.Key)
	if err != nil {
		return nil, r.Key.Explain(err)
	}
	if err := in.loadGuardrails(r.Guardrails, !file.Destroy); err != nil {
		return nil, err
	}
	return &Preview{Plan: saved, Inputs: in}, nil
}
