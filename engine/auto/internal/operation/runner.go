package operation

import (
	"context"
	"log/slog"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/batch"
	"github.com/cairn/cairn/engine/auto/internal/drift"
	"github.com/cairn/cairn/engine/auto/internal/gitinfo"
	"github.com/cairn/cairn/engine/auto/internal/guardrails"
	"github.com/cairn/cairn/engine/auto/internal/links"
	"github.com/cairn/cairn/engine/auto/internal/lostfile"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Runner previews, deploys and reads one stack during one call.
type Runner struct {
	Stored *state.Stack
	File   *project.StackFile
	Key    *stackkey.Key

	Loader     Loader
	Assembler  *Assembler
	Guardrails guardrails.Source
	LostFile   lostfile.Guard
	Links      links.Graph
	// Batch is nil if the stack runs alone.
	Batch    *batch.Batch
	Checkout gitinfo.Checkout

	// RunProgram makes an operation that needs no program run it first, for the settings of its explicit providers.
	RunProgram bool
	// Observer, if set, is called as each run begins, and its Sink gets that run's events too.
	Observer func(stack, kind string) event.Sink
	Log      *slog.Logger
}

// announce tells the log and the observer that a run begins. It returns sink, which may be nil, joined with the
// observer's.
func (r *Runner) announce(kind string, sink event.Sink) event.Sink {
	stack := r.Stored.Ref().String()
	r.Log.Debug("run", "stack", stack, "kind", kind)
	if r.Observer == nil {
		return sink
	}
	observer := r.Observer(stack, kind)
	return func(e event.Event) {
		observer(e)
		if sink != nil {
			sink(e)
		}
	}
}

// ForReading returns the engine's view of a stack, for an operation that only reads objects.
func (r *Runner) ForReading(ctx context.Context, sealed *state.Snapshot, events event.Sink) (engine.Stack, error) {
	if err := r.LostFile.CheckVariables(ctx, r.File); err != nil {
		return engine.Stack{}, err
	}
	snapshot, err := r.Key.OpenSnapshot(sealed)
	if err != nil {
		return engine.Stack{}, err
	}
	in, err := r.Loader.loadForReading()
	if err != nil {
		return engine.Stack{}, err
	}
	return r.Assembler.assemble(assembly{snapshot: snapshot, inputs: in, events: events}).Stack, nil
}

// ReadDrift reads the live objects in scope. Its events leave out what is snoozed.
func (r *Runner) ReadDrift(
	ctx context.Context, sealed *state.Snapshot, scope plan.Scope, events event.Sink,
) ([]*plan.Drift, error) {
	if len(sealed.Records) == 0 {
		return nil, nil
	}
	stack, err := r.ForReading(ctx, sealed, drift.HideSnoozed(r.announce("drift", events), r.File.Snoozes))
	if err != nil {
		return nil, err
	}
	if err := r.addProgramSettings(ctx, &stack); err != nil {
		return nil, err
	}
	drifts, err := engine.Drift(ctx, stack, scope)
	return drifts, r.Key.Explain(err)
}

// addProgramSettings gives an operation that runs no program the settings that the program has for its explicit
// providers today, if RunProgram asks for that.
func (r *Runner) addProgramSettings(ctx context.Context, stack *engine.Stack) error {
	if !r.RunProgram {
		return nil
	}
	in, err := r.Loader.load(ctx, true, nil)
	if err != nil {
		return r.Key.Explain(err)
	}
	op := r.Assembler.assemble(assembly{
		snapshot: stack.Snapshot, inputs: in, withProgram: true, previewing: true, events: stack.Events,
	})
	stack.Settings, err = engine.ProgramSettings(ctx, op.Stack, op.Program)
	return r.Key.Explain(err)
}

// prepare assembles a preview or a deploy, and starts its policy packs. Approved is the plan that a deploy applies, if
// there is one.
func (r *Runner) prepare(ctx context.Context, parts assembly, approved *plan.Plan) (*Operation, error) {
	op := r.Assembler.assemble(parts)
	if op.Program == nil {
		if err := r.addProgramSettings(ctx, &op.Stack); err != nil {
			return nil, err
		}
	}
	if err := parts.inputs.loadGuardrails(r.Guardrails, op.Program != nil); err != nil {
		return nil, err
	}
	return op, parts.inputs.guardrails.Start(ctx, &op.Stack, parts.previewing, approved)
}

// checkDestroy refuses a destroy without the stack's variables, or of outputs that other stacks read.
func (r *Runner) checkDestroy(ctx context.Context, scope plan.Scope) error {
	if err := r.LostFile.CheckVariables(ctx, r.File); err != nil {
		return err
	}
	if len(scope.Targets) > 0 { // that leaves the outputs
		return nil
	}
	return r.Links.CheckUnread(ctx, r.Stored.Ref(), r.Batch.PlansToDestroy)
}

func (r *Runner) findFileLoss(ctx context.Context) (lostfile.Loss, error) {
	return r.LostFile.FindLoss(ctx, r.File, r.Loader.Config)
}

// OutputsOf returns the stack outputs that a state holds, a map.
func OutputsOf(snapshot *state.Snapshot) resource.Value {
	for _, r := range snapshot.Records {
		if r.URN.Type() == resource.StackType && r.Outputs.Kind() == resource.KindMap {
			return r.Outputs
		}
	}
	return resource.Map(nil)
}

// PlannedOutputs returns the stack outputs that a plan expects, a map that may hold unknowns.
func PlannedOutputs(p *plan.Plan) resource.Value {
	for _, c := range p.Changes {
		if c.Role == plan.Root && c.After.Kind() == resource.KindMap {
			return c.After
		}
	}
	return resource.Map(nil)
}
