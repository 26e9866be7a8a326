package deploy

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/natefinch/atomic"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/retry"
)

// stackRun carries out an operation on one stack, in plain lines: it previews, asks, and applies.
type stackRun struct {
	proc        *process.Process
	ask         *prompt.Asker
	lockTimeout time.Duration
	op          *operation
	watch       *view.Watcher

	// plan is nil until a preview is made or loaded, and result until a deploy has run.
	plan   *auto.Plan
	result *auto.Result
}

// execute previews and applies. If another run changes the stack in between, as when several wait for one lock, the
// plan is stale and execute previews again.
func (r *stackRun) execute(ctx context.Context) error {
	policy := retry.Policy{For: r.lockTimeout, FirstPause: 50 * time.Millisecond, LongestPause: time.Second}
	stale := false
	err := policy.Do(ctx, func() (bool, error) {
		if stale {
			r.watch.Log.Say("Another run changed the stack first; previewing again.")
			r.plan = nil
			r.watch.BeginPreview()
		}
		err := r.attempt(ctx)
		stale = errors.Is(err, auto.ErrStale) && r.result == nil && r.op.up.Plan == nil
		return stale, err
	})
	if stale && ctx.Err() != nil {
		return auto.ErrStopped
	}
	return err
}

func (r *stackRun) attempt(ctx context.Context) error {
	op := r.op
	if !op.previewOnly {
		if err := op.stack.AwaitFree(ctx, r.watch.Event); err != nil {
			return err
		}
	}
	needsPlan := !op.skipPreview || op.previewOnly || op.expectNoChanges || op.kind == kindRollback
	if r.plan == nil && needsPlan {
		if err := r.makePlan(ctx); err != nil {
			return err
		}
	}
	approved, err := r.review(ctx)
	if err != nil || !approved {
		return err
	}
	if err := r.apply(ctx); err != nil {
		return err
	}
	if !op.removeStack {
		return nil
	}
	if err := op.stack.Remove(ctx, auto.RemoveOptions{Confirm: op.up.Confirm}); err != nil {
		return err
	}
	r.watch.Log.Sayf("Removed the stack %s.", op.stack)
	return nil
}

// makePlan previews, and saves the plan if asked to. If the preview fails, it shows what was planned so far.
func (r *stackRun) makePlan(ctx context.Context) (err error) {
	op := r.op
	op.preview.Events = r.watch.Event
	if op.kind == kindRollback {
		r.plan, err = op.stack.PreviewRollback(ctx, op.rollbackTo, r.watch.Event)
	} else {
		r.plan, err = op.stack.Preview(ctx, op.preview)
	}
	if err != nil {
		if r.plan != nil && op.format == cmdline.Text && (r.plan.HasChanges() || r.plan.Blocked()) {
			// A plan that a policy blocks is complete, although it comes with an error.
			r.proc.Out.Lines(op.view.Plan(op.stack, r.plan, r.plan.Blocked()))
		}
		return err
	}
	if op.savePlan == "" {
		return nil
	}
	var saved bytes.Buffer
	if err := op.stack.SavePlan(ctx, r.plan, &saved); err != nil {
		return err
	}
	if err := atomic.WriteFile(r.proc.Path(op.savePlan), &saved); err != nil {
		return err
	}
	r.watch.Log.Sayf("Saved the plan; `cairn up --plan %s` applies it.", op.savePlan)
	return nil
}

// review shows the plan, and reports whether it is to be applied.
func (r *stackRun) review(ctx context.Context) (approved bool, err error) {
	op := r.op
	done := r.ask.TakeTurn()
	defer done()
	r.showPlan()
	mayChange := r.plan == nil || r.plan.HasChanges()
	nothingToDo := !mayChange && !op.removeStack
	switch {
	case mayChange && op.expectNoChanges:
		return false, errUnexpectedChanges
	case op.previewOnly:
		return false, nil
	case nothingToDo && !op.yes && !r.ask.Interactive():
		return false, nil
	case op.yes && !r.ask.Interactive():
		// Nobody can be asked, and taking the lock checks protection. That saves a request to the backend.
		op.up.Confirm = r.ask.ConfirmedName(op.stack)
		return true, nil
	}
	question := "Apply these changes to " + op.stack.String() + "?"
	if op.kind == kindDestroy {
		question = "Destroy these resources of " + op.stack.String() + "?"
	}
	skipQuestion := op.yes || op.step == plan.StepAll || nothingToDo
	op.up.Confirm, err = r.ask.Approve(ctx, op.stack, skipQuestion, question)
	return err == nil, err
}

// showPlan prints the plan as text. If standard output is taken by another format, the plan goes to standard error,
// and only when the operator is about to be asked.
func (r *stackRun) showPlan() {
	op := r.op
	switch {
	case r.plan == nil:
	case op.format == cmdline.Text:
		r.proc.Out.Lines(op.view.Plan(op.stack, r.plan, true))
	case !op.previewOnly && !op.yes && r.ask.Interactive():
		r.proc.Err.Lines(op.view.Plan(op.stack, r.plan, true))
	}
}

func (r *stackRun) apply(ctx context.Context) (err error) {
	op := r.op
	options := r.upOptions()
	ended := make(chan struct{})
	defer close(ended)
	go func() {
		select {
		case <-r.proc.Abort:
			options.Control.Abort()
		case <-ended:
		}
	}()

	r.watch.BeginDeploy(r.plan)
	if op.kind == kindDestroy {
		r.result, err = op.stack.Destroy(ctx, options)
	} else {
		r.result, err = op.stack.Up(ctx, options)
	}
	if r.result == nil {
		return err
	}
	if op.view.ShowSecrets && r.result.Outputs.HasSecret() {
		outputs, revealErr := op.stack.Outputs(context.WithoutCancel(ctx), true)
		r.result.Outputs = outputs.Reveal()
		err = errors.Join(err, revealErr)
	}
	if op.format == cmdline.Text {
		r.proc.Out.Lines(op.view.Result(op.stack, r.result))
	}
	return err
}

func (r *stackRun) upOptions() auto.UpOptions {
	op := r.op
	options := op.up
	options.Plan = r.plan
	options.Events = r.watch.Event
	options.Scope = op.preview.Scope
	options.Refresh = op.preview.Refresh
	options.NoRefresh = op.preview.NoRefresh
	options.Control = &auto.Control{}
	options.Control.SetStepping(op.step)
	if r.ask.Interactive() && (!op.yes || op.step != plan.StepNone) {
		options.Operator = stepPrompt{stderr: r.proc.Err, ask: r.ask, stack: op.stack, approved: r.plan}.answer
	}
	if op.expectNoChanges {
		// As with a plan file, any step that the plan lacks then stops the deploy.
		options.Mode = plan.Saved
	}
	return options
}

// finish prints the JSON or Markdown of a run that ended with err, and adds the exit code of --detailed-exitcode.
func (r *stackRun) finish(err error) error {
	switch r.op.format {
	case cmdline.JSON:
		err = errors.Join(err, r.proc.Out.JSON(r.outcome(err).asJSON()))
	case cmdline.Markdown:
		err = errors.Join(err, printMarkdown(r.proc.Out, r.op.stack.String(), r.outcome(err).asMarkdown()))
	}
	if err == nil && r.op.detailedExit && r.plan.HasChanges() {
		return exit.Changes
	}
	return err
}

func (r *stackRun) outcome(err error) outcome {
	return outcome{
		stack:     r.op.stack,
		plan:      r.plan,
		result:    r.result,
		messages:  r.watch.Printed(),
		err:       err,
		withSames: r.op.view.Sames,
	}
}

// printTerraformPlan previews, and prints the result as Terraform's plan JSON.
func (r *stackRun) printTerraformPlan(ctx context.Context) error {
	if err := r.makePlan(ctx); err != nil {
		return err
	}
	document, err := r.op.stack.TerraformJSON(ctx, r.plan)
	if err != nil {
		return err
	}
	if err := r.proc.Out.JSON(document); err != nil {
		return err
	}
	switch {
	case r.plan.HasChanges() && r.op.expectNoChanges:
		return errUnexpectedChanges
	case r.plan.HasChanges() && r.op.detailedExit:
		return exit.Changes
	}
	return nil
}
