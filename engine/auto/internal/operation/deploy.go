package operation

import (
	"context"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/links"
	"github.com/cairn/cairn/engine/auto/internal/lostfile"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// DeployRequest shapes a deploy.
type DeployRequest struct {
	engine.Deploy
	Destroy bool
	// Inputs are those of the approved plan. Without a plan they are nil, and the stack's present ones are read.
	Inputs *Inputs
	Events event.Sink
}

// refreshes reports whether the deploy reads every object first. A plan overrides the options.
func (r DeployRequest) refreshes() bool {
	if r.Plan != nil {
		return r.Plan.Refresh
	}
	return r.Refresh
}

// Result is what a deploy did.
type Result struct {
	Update history.Update
	// Changes has every resource that the run reached. Those that were not carried out are held.
	Changes []*plan.Change
	// Outputs is a map. Its secrets are open, and print masked until Value.Reveal is called.
	Outputs resource.Value
	// Missing has the objects that a delete-first replace deleted, and that the run did not create again.
	Missing []resource.URN
}

// Deploy changes the objects of a locked stack, and finishes c. Once the engine has begun, a Result comes beside an
// error too.
func (r *Runner) Deploy(ctx context.Context, c *change.Change, request DeployRequest) (*Result, error) {
	in, loss, err := r.checkDeploy(ctx, request)
	if err != nil {
		return nil, err
	}
	// A missing key would otherwise fail step after step, with the rest of the plan half applied.
	if request.Plan != nil && slices.ContainsFunc(request.Plan.Changes, storesSecret) {
		if err := c.Lock.OpenKey(); err != nil {
			return nil, r.Key.Explain(err)
		}
	}
	snapshot, err := c.OpenSnapshot()
	if err != nil {
		return nil, err
	}
	keeper := newBundleKeeper(c, in)
	events := r.announce(c.Update.Kind, publishingProgress(c.Lock, request.Plan, request.Events))
	op, err := r.prepare(ctx, assembly{
		snapshot: snapshot, inputs: in, withProgram: !request.Destroy, events: events, keepBundle: keeper.keepEarly,
	}, request.Plan)
	if err != nil {
		return nil, err
	}
	if in.HasProgram() {
		op.Program = keeper.watch(op.Program)
	}
	if err := r.noteFile(c.Lock, in, request.Destroy, loss); err != nil {
		return nil, err
	}
	outcome, runErr := engine.Up(ctx, op.Stack, c.Lock, op.Program, request.Deploy)
	if runErr != nil && outcome.Outputs.IsNull() {
		// The engine refused to start, so there is nothing for history.
		return nil, r.Key.Explain(runErr)
	}

	ctx = context.WithoutCancel(state.WithInterrupt(ctx))
	finished := runErr == nil && !slices.ContainsFunc(outcome.Changes, isHeld)
	waitForLinks := r.startRecordingLinks(ctx, links.Deploy{
		Read: op.Reader.Digests(), OutputsChanged: !OutputsOf(snapshot).Equal(outcome.Outputs), Finished: finished,
	})
	if !request.Destroy {
		c.Update.Config = resource.Map(in.config)
	}
	if in.HasProgram() {
		keeper.record(&c.Update, r.Assembler.Project.Runtime, finished, request.Events)
	}
	if finished && !loss.IsEmpty() {
		// No resource needs the config that is lost, but lost variables may still say where the objects are.
		if err := r.noteFile(c.Lock, in, request.Destroy, loss.OfVariables()); err != nil {
			sinks.Warn(request.Events, "the backend still remembers the config that is lost: "+err.Error())
		}
	}
	if err := waitForLinks(); err != nil {
		sinks.Warn(request.Events, "the list of stacks that this one reads was not saved: "+err.Error())
	}
	defer r.Batch.SetPlannedOutputs(c.Stack().String(), resource.Null())
	return finishDeploy(ctx, c, outcome, runErr)
}

func isHeld(c *plan.Change) bool { return c.Held != "" }

func storesSecret(c *plan.Change) bool { return c.IsStep() && c.After.HasSecret() }

// checkDeploy refuses a deploy or a destroy that must not start. It returns the inputs, and the lost config that a
// deploy may go on without.
func (r *Runner) checkDeploy(ctx context.Context, request DeployRequest) (in *Inputs, loss lostfile.Loss, err error) {
	if !request.Destroy {
		if loss, err = r.checkFileLoss(ctx, request); err != nil {
			return nil, loss, err
		}
	}
	in = request.Inputs
	if in == nil {
		if in, err = r.Loader.load(ctx, !request.Destroy, request.Events); err != nil {
			return nil, loss, err
		}
	}
	if request.Destroy {
		err = r.checkDestroy(ctx, request.Scope)
	}
	return in, loss, err
}

// checkFileLoss makes a preview's checks for lost config. A deploy that has no plan is previewed if some is lost.
func (r *Runner) checkFileLoss(ctx context.Context, request DeployRequest) (lostfile.Loss, error) {
	loss, err := r.findFileLoss(ctx)
	if err != nil {
		return loss, err
	}
	if request.Inputs != nil && request.Inputs.fromHistory {
		loss = loss.ForRollback()
	}
	if err := loss.CheckBeforeRun(request.refreshes()); err != nil || loss.IsEmpty() {
		return loss, err
	}
	if request.Plan != nil {
		return loss, loss.CheckPlan(request.Plan, nil) // its preview has warned
	}
	p, err := r.Preview(ctx, PreviewRequest{Options: request.Options})
	if err != nil {
		return loss, err
	}
	return loss, loss.CheckPlan(p.Plan, request.Events)
}

// noteFile has the backend remember the stack file, together with what is lost of it. A destroy takes nothing from the
// file, and a rollback takes its config from history, so they note nothing.
func (r *Runner) noteFile(lock *state.Lock, in *Inputs, destroy bool, loss lostfile.Loss) error {
	if destroy || in.fromHistory {
		return nil
	}
	return r.LostFile.NoteDeploy(lock, lostfile.Deploy{File: r.File, HasVariables: in.hasVariables(), Loss: loss})
}

// startRecordingLinks writes in the background, and returns a function that waits for the write.
func (r *Runner) startRecordingLinks(ctx context.Context, deploy links.Deploy) func() error {
	recorded := make(chan error)
	go func() { recorded <- r.Links.Record(ctx, r.Stored.Ref(), deploy) }()
	return func() error { return <-recorded }
}

// finishDeploy writes the version. If that fails, the Result still says what was done.
func finishDeploy(ctx context.Context, c *change.Change, outcome *engine.Outcome, runErr error) (*Result, error) {
	counts := plan.Count(outcome.Changes)
	c.SetCounts(counts)
	update, err := c.Finish(ctx, runErr)
	if update == nil {
		update = &history.Update{Kind: c.Update.Kind, Result: string(state.Failed), Counts: counts}
	}
	return &Result{Update: *update, Changes: outcome.Changes, Outputs: outcome.Outputs, Missing: outcome.Missing}, err
}

// publishingProgress returns a Sink that passes events on to sink, which may be nil, and also tells whoever looks at
// the lock how far the run has come.
func publishingProgress(lock *state.Lock, approved *plan.Plan, sink event.Sink) event.Sink {
	var expected []*plan.Change
	if approved != nil {
		expected = approved.Changes
	}
	tracker := progress.NewTracker(expected)
	lock.SetProgress(tracker.Steps())
	return func(e event.Event) {
		if e.Change != nil && tracker.Apply(e) != nil {
			lock.SetProgress(tracker.Steps())
		}
		if sink != nil {
			sink(e)
		}
	}
}
