package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Control steers a running deploy: stepping, pausing, skipping and aborting.
type Control = engine.Control

// UpOptions says what a deploy applies, and how it is approved and steered.
type UpOptions struct {
	// Plan is what was approved. If it is nil there is no preview, and every step in Scope runs.
	Plan *Plan
	// Scope, Refresh and NoRefresh are as for a preview. A Plan has its own.
	Scope              plan.Scope
	Refresh, NoRefresh bool
	// Mode says what happens to a step that Plan does not cover. The default is plan.Saved for a plan read from a
	// file, plan.Review with an Operator, and otherwise plan.Yes.
	Mode plan.Mode
	// Operator is asked about surprises, failed steps and the steps that Control says. Without one the run stops.
	Operator plan.Operator
	// Control, if set, lets another goroutine steer the run. Its zero value is ready.
	Control *Control
	// ContinueOnError goes on with whatever does not need a failed step.
	ContinueOnError bool
	// Message is kept in history. The default is the subject of the commit.
	Message string
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
	// Events, if set, hears the run as it goes.
	Events event.Sink
}

// Result is what a deploy did.
type Result struct {
	Update Update
	// Changes has every resource that the run reached. Those that were not carried out are held.
	Changes []*plan.Change
	// Outputs is a map. Its secrets are open, and print masked until Value.Reveal is called.
	Outputs resource.Value
	// Missing has the objects that a delete-first replace deleted, and that the run did not create again.
	Missing []resource.URN
}

// Up deploys the program, or applies any Plan. Once the run has begun, a Result comes beside an error too.
func (s *Stack) Up(ctx context.Context, options UpOptions) (*Result, error) {
	return s.deploy(ctx, options, options.Plan != nil && options.Plan.Destroy)
}

// Destroy deletes the stack's resources. A Plan must come from a preview with Destroy set.
func (s *Stack) Destroy(ctx context.Context, options UpOptions) (*Result, error) {
	if options.Plan != nil && !options.Plan.Destroy {
		return nil, errors.New("the plan is not one to destroy the stack")
	}
	return s.deploy(ctx, options, true)
}

func (s *Stack) deploy(ctx context.Context, options UpOptions, destroy bool) (*Result, error) {
	approval, err := s.approval(options)
	if err != nil {
		return nil, err
	}
	kind := "update"
	if destroy {
		kind = "destroy"
	} else if options.Plan != nil && options.Plan.Rollback > 0 {
		kind = "rollback"
		options.Message = cmp.Or(options.Message, "Roll back to version "+strconv.Itoa(options.Plan.Rollback))
	}
	c, err := s.begin(ctx, kind, EditOptions{Message: options.Message, Confirm: options.Confirm}, options.Events)
	if err != nil {
		return nil, err
	}
	defer c.release()

	if !destroy {
		if err := checkDeployHasFile(ctx, c, options); err != nil {
			return nil, err
		}
	}
	var in *inputs
	if options.Plan != nil {
		in = options.Plan.inputs
	} else if in, err = c.inputs(ctx, !destroy, options.Events); err != nil {
		return nil, err
	}
	if destroy {
		if err := c.checkUnread(ctx, approval.Scope); err != nil {
			return nil, err
		}
	}
	return c.deploy(ctx, in, approval, destroy)
}

func (s *Stack) approval(options UpOptions) (engine.Deploy, error) {
	d := engine.Deploy{
		Options: engine.Options{Scope: options.Scope, Refresh: options.Refresh || s.Project.file.Refresh && !options.NoRefresh},
		Mode:    plan.Yes, Operator: options.Operator, Control: options.Control, ContinueOnError: options.ContinueOnError,
	}
	if options.Operator != nil {
		d.Mode = plan.Review
	}
	switch p := options.Plan; {
	case p == nil:
	case p.blocked:
		return d, fmt.Errorf("the plan is %w", ErrPolicy)
	case p.partial || p.inputs == nil:
		return d, errors.New("the plan does not come from a preview that succeeded")
	case p.Project != s.Project.Name || p.Stack != s.Name:
		return d, fmt.Errorf("the plan is for %s/%s, not %s", p.Project, p.Stack, s)
	case !p.Destroy && p.inputs.program == nil && s.program == nil:
		return d, errors.New("the plan was made from a Go program; apply it through the stack that WithProgram returned")
	default:
		d.Plan, d.Scope = p.Plan, p.Scope
		if p.saved {
			d.Mode = plan.Saved
		}
	}
	d.Mode = cmp.Or(options.Mode, d.Mode)
	return d, nil
}

func (c *change) deploy(ctx context.Context, in *inputs, approval engine.Deploy, destroy bool) (*Result, error) {
	// A missing key would otherwise fail step after step, with the rest of the plan half applied.
	if approval.Plan != nil && slices.ContainsFunc(approval.Plan.Changes, storesSecret) {
		if err := c.lock.OpenKey(); err != nil {
			return nil, c.explain(err)
		}
	}
	snapshot, err := c.opened()
	if err != nil {
		return nil, err
	}
	keeper := &bundleKeeper{lock: c.lock, key: c.key, program: in.program, secretConfig: resource.Map(in.config).HasSecret()}
	events := c.observed(c.update.Kind, c.publishProgress(approval.Plan))
	r := c.wireKeeping(snapshot, in, !destroy, events, keeper.keepEarly)
	if in.program != nil {
		r.program = keeper.watch(r.program)
	}
	if err := useProgramSettings(ctx, c.session, r); err != nil {
		return nil, c.explain(err)
	}
	if err := c.guard(ctx, r, in, false, approval.Plan); err != nil {
		return nil, err
	}
	if !destroy && !in.fromHistory { // a rollback does not take its config from the file
		if err := noteDeployedContents(c); err != nil {
			return nil, err
		}
	}
	outcome, runErr := engine.Up(ctx, r.stack, c.lock, r.program, approval)
	if runErr != nil && outcome.Outputs.IsNull() {
		// The engine refused to start, so there is nothing for history.
		return nil, c.explain(runErr)
	}

	ctx = context.WithoutCancel(state.WithInterrupt(ctx))
	counts := plan.Count(outcome.Changes)
	c.update.Counts = map[string]int{}
	for op, n := range counts {
		c.update.Counts[string(op)] = n
	}
	linked := make(chan error)
	finished := runErr == nil && !slices.ContainsFunc(outcome.Changes, isHeld)
	go func() {
		linked <- c.recordLinks(ctx, r.references, !outputsOf(snapshot).Equal(outcome.Outputs), finished)
	}()
	if !destroy {
		c.update.Config = resource.Map(in.config)
	}
	if in.program != nil {
		c.recordProgram(keeper, finished)
	}
	if err := <-linked; err != nil {
		emit(c.events, event.Warning, "the list of stacks that this one reads was not saved: "+err.Error())
	}
	result := &Result{Update: Update{Kind: c.update.Kind, Result: string(state.Failed), Counts: counts}, Changes: outcome.Changes, Outputs: outcome.Outputs, Missing: outcome.Missing}
	update, err := c.finish(ctx, runErr)
	if update != nil {
		result.Update = *update
	}
	c.batch.forget(c.Stack)
	return result, err
}

func isHeld(c *plan.Change) bool { return c.Held != "" }

func storesSecret(c *plan.Change) bool { return c.IsStep() && c.After.HasSecret() }

// recordProgram puts the program in history. That waits for the end of the run, because only then is it known whether
// the program's text may hold a secret, and must be sealed.
func (c *change) recordProgram(keeper *bundleKeeper, finished bool) {
	details := map[string]string{}
	maps.Copy(details, keeper.program.HistoryDetails(finished))
	name, err := keeper.keep()
	switch {
	case err != nil:
		const warning = "the program was not kept in history, so this version cannot be rolled back to: "
		emit(c.events, event.Warning, warning+err.Error())
	case name == "":
		details[unkeptDetail] = c.Project.file.Runtime
	default:
		c.update.Bundle = name
	}
	c.update.Details = details
}

// publishProgress returns the change's Sink, which also tells whoever looks at the lock how far the run has come.
func (c *change) publishProgress(approved *plan.Plan) event.Sink {
	var expected []*plan.Change
	if approved != nil {
		expected = approved.Changes
	}
	tracker := progress.NewTracker(expected)
	c.lock.SetProgress(tracker.Steps())
	return func(e event.Event) {
		if e.Change != nil && tracker.Apply(e) != nil {
			c.lock.SetProgress(tracker.Steps())
		}
		if c.events != nil {
			c.events(e)
		}
	}
}
