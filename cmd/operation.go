package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
)

var errUnexpectedChanges = errors.New("no changes were expected, but there are some")

// operationKind is the command that an operation comes from.
type operationKind string

const (
	previewing  operationKind = "preview"
	updating    operationKind = "up"
	destroying  operationKind = "destroy"
	refreshing  operationKind = "refresh"
	rollingBack operationKind = "rollback"
)

// operation is a preview, or a preview and the change that follows it, as flags describe it.
type operation struct {
	kind    operationKind
	stack   *auto.Stack
	preview auto.PreviewOptions
	up      auto.UpOptions
	// version is the one that a rollback returns to.
	version int
	step    plan.Stepping

	yes, skipPreview, previewOnly, all bool
	expectNoChanges, detailedExit      bool
	excludeProtected, remove           bool
	savePlan, planFile                 string
	targetReplaces, config             []string
	configPath                         bool

	format       format
	quiet, debug bool
	view         view
}

// forScripts reports whether a flag asks for something that only plain output gives.
func (op *operation) forScripts() bool {
	return op.format != formatText || op.debug || op.view != view{} || op.skipPreview || op.expectNoChanges || op.detailedExit || op.remove ||
		op.savePlan != "" || op.previewOnly && op.kind != previewing
}

func (a *app) operate(ctx context.Context, op *operation) error {
	scope := &op.preview.Scope
	scope.Targets, scope.Replaces = append(scope.Targets, op.targetReplaces...), append(scope.Replaces, op.targetReplaces...)
	switch {
	case op.step != plan.StepNone && !a.interactive():
		return errors.New("--step asks before each change, so it needs a terminal")
	case op.skipPreview && !op.yes && !op.previewOnly:
		return errors.New("--skip-preview leaves nothing to review, so it needs --yes")
	case op.format == formatTerraform && a.manyStacks(op.all):
		return errors.New("--format writes the plan of one stack; run it for each")
	case op.kind != refreshing && op.kind != rollingBack && a.manyStacks(op.all):
		return a.operateOnMany(ctx, op)
	}
	var err error
	if op.stack, err = a.stack(ctx); err != nil {
		return err
	}
	if err := a.prepare(ctx, op); err != nil {
		return err
	}
	if op.format == formatTerraform {
		return a.newRun(op, a.err).terraformPlan(ctx)
	}
	if a.onTerminal() && !op.forScripts() {
		return a.console(ctx, op)
	}
	if op.kind == refreshing {
		return a.refresh(ctx, op)
	}
	r := a.newRun(op, a.err)
	err = r.execute(ctx)
	switch op.format {
	case formatJSON:
		err = errors.Join(err, a.printJSON(r.digest(err)))
	case formatMarkdown:
		err = errors.Join(err, a.printPreviewMarkdown(op.stack.String(), r.report(err)))
	}
	if err == nil && op.detailedExit && r.plan.HasChanges() {
		return exitChanges
	}
	return err
}

// prepare does what flags ask for before the preview, and refuses early what would be refused after it.
func (a *app) prepare(ctx context.Context, op *operation) error {
	op.up.Confirm = a.givenName(op.stack)
	if !op.previewOnly && a.opened.ReadOnly() {
		return auto.ErrReadOnly
	}
	if !op.previewOnly && op.yes && !a.interactive() {
		if err := op.stack.CheckConfirmContext(ctx, op.up.Confirm); err != nil {
			return err
		}
	}
	if len(op.config) > 0 {
		values, err := assignments(op.config, auto.ConfigValue{Path: op.configPath})
		if err != nil {
			return err
		}
		if err := op.stack.SetConfig(ctx, values...); err != nil {
			return err
		}
	}
	if op.excludeProtected {
		snapshot, err := op.stack.Snapshot(ctx)
		if err != nil {
			return err
		}
		for _, r := range snapshot.Records {
			if r.Protect {
				op.preview.Scope.Excludes = append(op.preview.Scope.Excludes, string(r.URN))
			}
		}
	}
	if op.planFile == "" {
		return nil
	}
	file, err := os.Open(a.path(op.planFile))
	if err != nil {
		return err
	}
	defer file.Close()
	if op.up.Plan, err = op.stack.LoadPlan(ctx, file); err != nil {
		return fmt.Errorf("%s: %w", op.planFile, err)
	}
	if op.preview.Refresh && !op.up.Plan.Refresh {
		return errors.New("the plan was made without --refresh; pass that to the preview that saves it")
	}
	return nil
}
