package cmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/retry"
)

// run is an operation on one stack, in plain lines.
type run struct {
	*app
	op     *operation
	watch  *watcher
	plan   *auto.Plan
	result *auto.Result
}

func (a *app) newRun(op *operation, log *printer) *run {
	watch := newWatcher(log)
	watch.quiet, watch.debug = op.quiet, op.debug
	return &run{app: a, op: op, watch: watch, plan: op.up.Plan}
}

// execute previews and applies. Of several runs that wait for one lock, one wins; the others preview again.
func (r *run) execute(ctx context.Context) error {
	timeout := r.preferences.GetDuration("lock-timeout")
	policy := retry.Policy{For: timeout, FirstPause: 50 * time.Millisecond, LongestPause: time.Second}
	stale := false
	err := policy.Do(ctx, func() (bool, error) {
		if stale {
			r.watch.log.say("Another run changed the stack first; previewing again.")
			r.plan, r.watch.tracker = nil, nil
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

func (r *run) attempt(ctx context.Context) error {
	op := r.op
	if !op.previewOnly {
		if err := op.stack.AwaitFree(ctx, r.watch.event); err != nil {
			return err
		}
	}
	if r.plan == nil && (!op.skipPreview || op.previewOnly || op.expectNoChanges || op.kind == rollingBack) {
		if err := r.makePlan(ctx); err != nil {
			return err
		}
	}
	apply, err := r.review(ctx)
	if err != nil || !apply {
		return err
	}
	if err := r.apply(ctx); err != nil || !op.remove {
		return err
	}
	if err := op.stack.Remove(ctx, auto.RemoveOptions{Confirm: op.up.Confirm}); err != nil {
		return err
	}
	r.watch.log.sayf("Removed the stack %s.", op.stack)
	return nil
}

func (r *run) makePlan(ctx context.Context) (err error) {
	op := r.op
	if op.preview.Events = r.watch.event; op.kind == rollingBack {
		r.plan, err = op.stack.PreviewRollback(ctx, op.version, r.watch.event)
	} else {
		r.plan, err = op.stack.Preview(ctx, op.preview)
	}
	if err != nil {
		if r.plan != nil && op.format == formatText && (r.plan.HasChanges() || r.plan.Blocked()) {
			r.out.lines(op.view.plan(op.stack, r.plan, r.plan.Blocked()))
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
	if err := atomic.WriteFile(r.path(op.savePlan), &saved); err != nil {
		return err
	}
	r.watch.log.sayf("Saved the plan; `cairn up --plan %s` applies it.", op.savePlan)
	return nil
}

// review shows the plan, and reports whether it is to be applied.
func (r *run) review(ctx context.Context) (apply bool, err error) {
	op := r.op
	r.asking.Lock()
	defer r.asking.Unlock()
	changes := r.plan == nil || r.plan.HasChanges()
	switch {
	case r.plan == nil:
	case op.format == formatText:
		r.out.lines(op.view.plan(op.stack, r.plan, true))
	case !op.previewOnly && !op.yes && r.interactive():
		r.err.lines(op.view.plan(op.stack, r.plan, true))
	}
	switch {
	case changes && op.expectNoChanges:
		return false, errUnexpectedChanges
	case op.previewOnly, !changes && !op.yes && !op.remove && !r.interactive():
		return false, nil
	}
	question := "Apply these changes to " + op.stack.String() + "?"
	if op.kind == destroying {
		question = "Destroy these resources of " + op.stack.String() + "?"
	}
	op.up.Confirm, err = r.approve(ctx, op.stack, op.yes || op.step == plan.StepAll || !changes && !op.remove, question)
	return err == nil, err
}

func (r *run) apply(ctx context.Context) (err error) {
	op, options := r.op, r.op.up
	options.Plan, options.Events, options.Control = r.plan, r.watch.event, &auto.Control{}
	options.Scope, options.Refresh, options.NoRefresh = op.preview.Scope, op.preview.Refresh, op.preview.NoRefresh
	options.Control.SetStepping(op.step)
	if r.interactive() && (!op.yes || op.step != plan.StepNone) {
		options.Operator = r.answer
	}
	if op.expectNoChanges {
		options.Mode = plan.Saved
	}
	ended := make(chan struct{})
	defer close(ended)
	go func() {
		select {
		case <-r.abort:
			options.Control.Abort()
		case <-ended:
		}
	}()

	r.watch.beginDeploy(r.plan)
	if op.kind == destroying {
		r.result, err = op.stack.Destroy(ctx, options)
	} else {
		r.result, err = op.stack.Up(ctx, options)
	}
	if r.result == nil {
		return err
	}
	if op.view.secrets && r.result.Outputs.HasSecret() {
		revealed, revealErr := op.stack.Outputs(context.WithoutCancel(ctx), true)
		r.result.Outputs, err = revealed.Reveal(), errors.Join(err, revealErr)
	}
	if op.format == formatText {
		r.out.lines(op.view.result(op.stack, r.result))
	}
	return err
}

// answer puts the gate's question to the operator.
func (r *run) answer(ctx context.Context, q plan.Question) plan.Answer {
	r.asking.Lock()
	defer r.asking.Unlock()
	lines := []progress.Line{nil, {strong(fmt.Sprintf("Step %d of %d", q.Number, q.Total)), muted("  " + r.op.stack.String())}}
	// The watcher's tracker belongs to the events, which keep coming while the question is open.
	var approved []*plan.Change
	if r.plan != nil {
		approved = r.plan.Changes
	}
	lines = append(lines, view{diff: true}.changes([]*plan.Change{q.Change}, progress.NewTracker(approved).Change)...)
	if q.Surprise != nil {
		lines = append(lines, progress.Line{span(progress.Warning, "Not as approved: %s", q.Surprise.Message)})
		lines = append(lines, indented(4, progress.Differences(q.Surprise.Differences))...)
	}
	r.err.lines(lines)

	skip := "n skip"
	if q.Drags > 0 {
		skip += " (and " + count(q.Drags, "dependent") + ")"
	}
	prompt := "y apply, " + skip + ", r run until a destructive step, a apply the rest, q stop:"
	answers := map[string]plan.Answer{"y": plan.Apply, "n": plan.Skip, "r": plan.ApplyUntilDestructive, "a": plan.ApplyRest, "q": plan.Stop}
	if q.Failure != "" {
		r.err.report(errors.New(q.Failure))
		prompt, answers = "r retry, "+skip+", q stop:", map[string]plan.Answer{"r": plan.Retry, "n": plan.Skip, "q": plan.Stop}
	}
	for {
		typed, err := r.ask(ctx, prompt)
		if err != nil {
			return plan.Stop
		}
		if answer, ok := answers[strings.ToLower(typed)]; ok {
			return answer
		}
	}
}

// terraformPlan is a preview whose result is Terraform's plan JSON.
func (r *run) terraformPlan(ctx context.Context) error {
	if err := r.makePlan(ctx); err != nil {
		return err
	}
	document, err := r.op.stack.TerraformJSON(ctx, r.plan)
	if err == nil {
		err = r.printJSON(document)
	}
	switch {
	case err != nil || !r.plan.HasChanges():
		return err
	case r.op.expectNoChanges:
		return errUnexpectedChanges
	case r.op.detailedExit:
		return exitChanges
	}
	return nil
}
