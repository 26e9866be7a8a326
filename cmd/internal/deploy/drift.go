package deploy

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
)

// AcceptDrift returns `cairn drift accept`, which is a refresh of what has drifted.
func (cmds Commands) AcceptDrift() *cobra.Command {
	op := &operation{kind: kindRefresh}
	c := cmds.command(op, "accept [RESOURCE...]", "Store drifted objects in state as they are")
	c.Args = cmdline.Takes(0, cmdline.Unlimited)
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, names []string) error {
		report, err := checkDrift(ctx, s, names, cmds.Proc.Err)
		if err != nil {
			return err
		}
		op.stack = s
		return refresh{proc: cmds.Proc, ask: cmds.Ask, op: op}.accept(ctx, report, driftedItems(report, names))
	})
	op.approvalFlags(c.Flags())
	return c
}

// RevertDrift returns `cairn drift revert`, which is an up that targets what has drifted.
func (cmds Commands) RevertDrift() *cobra.Command {
	op := &operation{kind: kindUp}
	op.preview.Refresh = true
	c := cmds.command(op, "revert [RESOURCE...]", "Put drifted objects back as the program declares them")
	c.Args = cmdline.Takes(0, cmdline.Unlimited)
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, names []string) error {
		report, err := checkDrift(ctx, s, names, cmds.Proc.Err)
		if err != nil {
			return err
		}
		items := driftedItems(report, names)
		if len(items) == 0 {
			cmds.Proc.Err.Say("There is no drift to revert.")
			return nil
		}
		for _, item := range items {
			op.preview.Scope.Targets = append(op.preview.Scope.Targets, string(item.URN))
		}
		return cmds.carryOut(ctx, op)
	})
	op.approvalFlags(c.Flags())
	op.stepFlags(c.Flags())
	return c
}

// checkDrift checks the named resources, or with no names the whole stack.
func checkDrift(ctx context.Context, s *auto.Stack, names []string, log *output.Printer) (*auto.DriftReport, error) {
	return s.CheckDrift(ctx, auto.DriftOptions{Scope: plan.Scope{Targets: names}, Events: view.Messages(log)})
}

// driftedItems leaves out snoozed drift, unless the resources were asked for by name.
func driftedItems(report *auto.DriftReport, names []string) []*auto.DriftItem {
	if len(names) == 0 {
		return report.Drifted()
	}
	isClean := func(item *auto.DriftItem) bool { return item.Unsnoozed().Status == plan.Clean }
	return slices.DeleteFunc(slices.Clone(report.Items), isClean)
}
