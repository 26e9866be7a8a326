package cmd

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/engine/plan"
)

func (a *app) operationCommand(op *operation, use, short string) *cobra.Command {
	c := &cobra.Command{Use: use, Short: short, Args: takes(0, 0)}
	c.RunE = func(c *cobra.Command, _ []string) error {
		op.preview.NoRefresh = c.Flags().Changed("refresh") && !op.preview.Refresh
		return a.operate(c.Context(), op)
	}
	flags := c.Flags()
	messageFlag(flags, &op.up.Message)
	op.format.jsonFlag(c)
	flags.BoolVarP(&op.debug, "debug", "d", false, "show the program's debug messages, and log what Cairn does to standard error")
	flags.BoolVar(&op.view.diff, "diff", false, "show every property of what is created, and fold nothing")
	flags.BoolVar(&op.view.sames, "show-sames", false, "list unchanged resources too")
	flags.BoolVar(&op.view.noOutputs, "suppress-outputs", false, "do not show the stack's outputs")
	flags.BoolVar(&op.quiet, "suppress-progress", false, "do not report each step")
	flags.BoolVar(&op.expectNoChanges, "expect-no-changes", false, "fail, changing nothing, if there is a change to make")
	parallelFlag(flags)
	runProgramFlag(flags, &a.runProgram)
	a.configFileFlag(c)
	ignoreFlags(c, "suppress-permalink", "show-replacement-steps", "show-reads", "show-full-output", "show-policy-remediations", "emoji")
	return c
}

func scopeFlags(flags *pflag.FlagSet, scope *plan.Scope) {
	flags.StringArrayVarP(&scope.Targets, "target", "t", nil, "only this `resource`: a name, a URN, or a URN with * and **")
	flags.BoolVar(&scope.TargetDependents, "target-dependents", false, "also whatever depends on a target")
	flags.StringArrayVarP(&scope.Excludes, "exclude", "x", nil, "leave out this `resource`")
	flags.BoolVar(&scope.ExcludeDependents, "exclude-dependents", false, "also leave out whatever depends on an excluded resource")
}

func (op *operation) planningFlags(flags *pflag.FlagSet) {
	scopeFlags(flags, &op.preview.Scope)
	flags.BoolVarP(&op.preview.Refresh, "refresh", "r", false, "read the live objects first")
	flags.BoolVar(&op.all, "all", false, "every stack of the workspace, in dependency order; --stack narrows it, and may be a pattern")
}

func (op *operation) programFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&op.preview.Scope.Replaces, "replace", nil, "replace this `resource` even if nothing in it has changed")
	flags.StringArrayVar(&op.targetReplaces, "target-replace", nil, "short for --target and --replace of one `resource`")
	flags.StringArrayVarP(&op.config, "config", "c", nil, "set `key=value` in the stack file first")
	flags.BoolVar(&op.configPath, "config-path", false, "the keys of --config are paths into lists and maps")
	flags.BoolVar(&op.view.secrets, "show-secrets", false, "show secret outputs in clear")
}

func (op *operation) approvalFlags(flags *pflag.FlagSet) {
	yesFlag(flags, &op.yes)
	flags.BoolVarP(&op.skipPreview, "skip-preview", "f", false, "with --yes, make no plan first: every step runs")
	flags.BoolVar(&op.previewOnly, "preview-only", false, "show what would change, and stop")
}

func (op *operation) steeringFlags(flags *pflag.FlagSet) {
	op.approvalFlags(flags)
	flags.BoolVar(&op.up.ContinueOnError, "continue-on-error", false, "go on with whatever does not need a failed step")
	flags.Func("step", "ask before `steps`: all, or with =destructive only deletes and replaces", func(text string) error {
		if op.step = plan.Stepping(strings.ToLower(text)); op.step != plan.StepAll && op.step != plan.StepDestructive {
			return fmt.Errorf("use %s or %s", plan.StepAll, plan.StepDestructive)
		}
		return nil
	})
	flags.Lookup("step").NoOptDefVal = string(plan.StepAll)
}

func (a *app) previewCommand() *cobra.Command {
	op := &operation{kind: previewing, previewOnly: true}
	c := a.operationCommand(op, "preview", "Show what an up would change")
	c.Aliases = []string{"pre"}
	c.SuggestFor = []string{"plan"}
	op.planningFlags(c.Flags())
	op.programFlags(c.Flags())
	op.format.formatFlag(c, formatMarkdown, formatTerraform)
	a.policyFlags(c.Flags())
	c.Flags().StringVar(&op.savePlan, "save-plan", "", "write the plan to this `file`, for up --plan")
	c.Flags().BoolVar(&op.detailedExit, "detailed-exitcode", false, "exit 0 for no changes, 2 for changes and 1 for an error")
	return c
}

func (a *app) upCommand() *cobra.Command {
	op := &operation{kind: updating}
	c := a.operationCommand(op, "up", "Preview, confirm and deploy the program")
	c.Aliases = []string{"update"}
	c.SuggestFor = []string{"apply", "deploy"}
	op.planningFlags(c.Flags())
	op.programFlags(c.Flags())
	op.steeringFlags(c.Flags())
	a.policyFlags(c.Flags())
	c.Flags().StringVar(&op.planFile, "plan", "", "apply the plan in this `file`, and stop at any step that it does not cover")
	for _, fixed := range []string{"target", "target-dependents", "target-replace", "exclude", "exclude-dependents", "replace", "config", "all"} {
		c.MarkFlagsMutuallyExclusive("plan", fixed)
	}
	return c
}

func (a *app) destroyCommand() *cobra.Command {
	op := &operation{kind: destroying}
	op.preview.Destroy = true
	c := a.operationCommand(op, "destroy", "Delete the stack's resources")
	c.Aliases = []string{"down"}
	op.planningFlags(c.Flags())
	op.steeringFlags(c.Flags())
	c.Flags().BoolVar(&op.excludeProtected, "exclude-protected", false, "keep protected resources, and delete the rest")
	c.Flags().BoolVar(&op.remove, "remove", false, "remove the stack and its file afterwards")
	return c
}

func (a *app) refreshCommand() *cobra.Command {
	op := &operation{kind: refreshing}
	c := a.operationCommand(op, "refresh", "Read the live objects, and store them as they are")
	scopeFlags(c.Flags(), &op.preview.Scope)
	op.approvalFlags(c.Flags())
	return c
}

func (a *app) rollbackCommand() *cobra.Command {
	op := &operation{kind: rollingBack}
	c := a.operationCommand(op, "rollback VERSION", "Preview and deploy the program and config of an earlier version")
	c.Args = takes(1, 1)
	c.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		op.version, err = parseVersion(args[0])
		return err
	}
	op.steeringFlags(c.Flags())
	return c
}

func parseVersion(text string) (int, error) {
	version, err := strconv.Atoi(strings.TrimPrefix(text, "#"))
	if err != nil || version < 1 {
		return 0, fmt.Errorf("%q is not a version; `cairn stack history` lists them", text)
	}
	return version, nil
}
