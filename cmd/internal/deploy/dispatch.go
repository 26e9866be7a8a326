package deploy

import (
	"context"
	"errors"
	"fmt"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/tui"
)

// carryOut checks the flags, and carries an operation out on the stack or stacks that they name.
func (cmds Commands) carryOut(ctx context.Context, op *operation) error {
	scope := &op.preview.Scope
	scope.Targets = append(scope.Targets, op.targetReplaces...)
	scope.Replaces = append(scope.Replaces, op.targetReplaces...)
	many := cmds.Find.NamesMany(op.allStacks)
	switch {
	case op.step != plan.StepNone && !cmds.Ask.Interactive():
		return errors.New("--step asks before each change, so it needs a terminal")
	case op.skipPreview && !op.yes && !op.previewOnly:
		return errors.New("--skip-preview leaves nothing to review, so it needs --yes")
	case many && op.format == cmdline.TerraformJSON:
		return errors.New("--format writes the plan of one stack; run it for each")
	case many && op.kind != kindRefresh && op.kind != kindRollback:
		return cmds.onManyStacks(ctx, op)
	default:
		return cmds.onOneStack(ctx, op)
	}
}

func (cmds Commands) onOneStack(ctx context.Context, op *operation) error {
	s, err := cmds.Find.Stack(ctx)
	if err != nil {
		return err
	}
	op.stack = s
	if err := cmds.prepare(ctx, op); err != nil {
		return err
	}
	if cmds.Ask.CanShowConsole() && !op.needsPlainOutput() {
		return cmds.showConsole(ctx, tui.Options{Start: &tui.Start{
			Stack:       s,
			RefreshOnly: op.kind == kindRefresh,
			Rollback:    op.rollbackTo,
			Preview:     op.preview,
			Up:          op.up,
			Step:        op.step,
			Yes:         op.yes && !op.previewOnly,
		}})
	}
	if op.kind == kindRefresh {
		return refresh{proc: cmds.Proc, ask: cmds.Ask, op: op}.run(ctx)
	}
	r, err := cmds.newStackRun(op, cmds.Proc.Err)
	if err != nil {
		return err
	}
	if op.format == cmdline.TerraformJSON {
		return r.printTerraformPlan(ctx)
	}
	return r.finish(r.execute(ctx))
}

func (cmds Commands) onManyStacks(ctx context.Context, op *operation) error {
	if op.isForOneStack() {
		return errors.New("plan files, --config and flags that name resources are for one stack; name it with --stack")
	}
	stacks, err := cmds.Find.Stacks(ctx, op.allStacks)
	if err != nil {
		return err
	}
	runs := map[string]*stackRun{}
	var starts []*tui.Start
	for _, s := range stacks {
		own := *op
		own.stack = s
		if err := cmds.prepare(ctx, &own); err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
		r, err := cmds.newStackRun(&own, view.LogOf(cmds.Proc.Err, s))
		if err != nil {
			return err
		}
		runs[s.String()] = r
		starts = append(starts, &tui.Start{Stack: s, Preview: own.preview, Up: own.up})
	}
	if cmds.Ask.CanShowConsole() && !op.needsPlainOutput() && !op.yes && op.step == plan.StepNone {
		return cmds.showConsole(ctx, tui.Options{Many: starts})
	}
	b := batch{stdout: cmds.Proc.Out, ask: cmds.Ask, op: op, pattern: cmds.Find.Pattern(), stacks: stacks, runs: runs}
	return b.run(ctx)
}

// prepare does what flags ask for before the preview. It refuses now what would be refused after the preview, such as
// a change in read-only mode.
func (cmds Commands) prepare(ctx context.Context, op *operation) error {
	w, err := cmds.Open.Workspace(ctx)
	if err != nil {
		return err
	}
	op.up.Confirm = cmds.Ask.ConfirmedName(op.stack)
	if !op.previewOnly && w.ReadOnly() {
		return auto.ErrReadOnly
	}
	if !op.previewOnly && op.yes && !cmds.Ask.Interactive() {
		if err := op.stack.CheckConfirmContext(ctx, op.up.Confirm); err != nil {
			return err
		}
	}
	if err := op.setConfig(ctx); err != nil {
		return err
	}
	if err := op.addProtectedExcludes(ctx); err != nil {
		return err
	}
	return op.loadPlan(ctx, cmds.Proc)
}

func (cmds Commands) showConsole(ctx context.Context, options tui.Options) error {
	w, err := cmds.Open.Workspace(ctx)
	if err != nil {
		return err
	}
	return cmds.Console.Show(ctx, w, options)
}

// newStackRun returns a run that prints its progress to log.
func (cmds Commands) newStackRun(op *operation, log *output.Printer) (*stackRun, error) {
	timeout, err := cmds.Prefs.LockTimeout()
	if err != nil {
		return nil, err
	}
	watch := view.NewWatcher(log)
	watch.HideSteps = op.hideSteps
	watch.Debug = op.debug
	return &stackRun{proc: cmds.Proc, ask: cmds.Ask, lockTimeout: timeout, op: op, watch: watch, plan: op.up.Plan}, nil
}
