package deploy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/configvalue"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
)

var errUnexpectedChanges = errors.New("no changes were expected, but there are some")

// kind is the command that an operation comes from.
type kind string

const (
	kindPreview  kind = "preview"
	kindUp       kind = "up"
	kindDestroy  kind = "destroy"
	kindRefresh  kind = "refresh"
	kindRollback kind = "rollback"
)

// operation is a preview, or a preview and the change that follows it, as flags describe it.
type operation struct {
	kind       kind
	stack      *auto.Stack
	allStacks  bool
	rollbackTo int

	// What to plan.
	preview          auto.PreviewOptions
	targetReplaces   []string
	excludeProtected bool
	config           []string
	configPath       bool
	planFile         string

	// Whether and how to apply it.
	up              auto.UpOptions
	step            plan.Stepping
	yes             bool
	skipPreview     bool
	previewOnly     bool
	expectNoChanges bool
	removeStack     bool

	// What to report.
	format       cmdline.Format
	view         view.Options
	hideSteps    bool
	debug        bool
	savePlan     string
	detailedExit bool
}

// needsPlainOutput reports whether a flag asks for something that the console does not give.
func (op *operation) needsPlainOutput() bool {
	shapesOutput := op.format != cmdline.Text || op.debug || op.view != view.Options{}
	forScripts := op.skipPreview || op.expectNoChanges || op.detailedExit || op.removeStack || op.savePlan != ""
	return shapesOutput || forScripts || op.previewOnly && op.kind != kindPreview
}

// isForOneStack reports whether a flag names a file, a resource or a config value, which belong to one stack.
func (op *operation) isForOneStack() bool {
	scope := op.preview.Scope
	namesResources := len(scope.Targets)+len(scope.Excludes)+len(scope.Replaces) > 0
	return namesResources || op.savePlan != "" || op.planFile != "" || len(op.config) > 0
}

func (op *operation) commonFlags(c *cobra.Command) {
	flags := c.Flags()
	cmdline.MessageFlag(flags, &op.up.Message)
	op.format.AddJSONFlag(c)
	flags.BoolVarP(&op.debug, "debug", "d", false,
		"show the program's debug messages, and log what Cairn does to standard error")
	flags.BoolVar(&op.view.Diff, "diff", false, "show every property of what is created, and fold nothing")
	flags.BoolVar(&op.view.Sames, "show-sames", false, "list unchanged resources too")
	flags.BoolVar(&op.view.HideOutputs, "suppress-outputs", false, "do not show the stack's outputs")
	flags.BoolVar(&op.hideSteps, "suppress-progress", false, "do not report each step")
	flags.BoolVar(&op.expectNoChanges, "expect-no-changes", false,
		"fail, changing nothing, if there is a change to make")
	cmdline.IgnoreFlags(c, "suppress-permalink", "show-replacement-steps", "show-reads", "show-full-output",
		"show-policy-remediations", "emoji")
}

// planningFlags choose the stacks and resources to plan for.
func (op *operation) planningFlags(flags *pflag.FlagSet) {
	cmdline.ScopeFlags(flags, &op.preview.Scope)
	flags.BoolVarP(&op.preview.Refresh, "refresh", "r", false, "read the live objects first")
	flags.BoolVar(&op.allStacks, "all", false,
		"every stack of the workspace, in dependency order; --stack narrows it, and may be a pattern")
}

// programFlags are for the commands that run the project's present program.
func (op *operation) programFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&op.preview.Scope.Replaces, "replace", nil,
		"replace this `resource` even if nothing in it has changed")
	flags.StringArrayVar(&op.targetReplaces, "target-replace", nil,
		"short for --target and --replace of one `resource`")
	flags.StringArrayVarP(&op.config, "config", "c", nil, "set `key=value` in the stack file first")
	flags.BoolVar(&op.configPath, "config-path", false, "the keys of --config are paths into lists and maps")
	flags.BoolVar(&op.view.ShowSecrets, "show-secrets", false, "show secret outputs in clear")
}

// approvalFlags are for the commands that change state.
func (op *operation) approvalFlags(flags *pflag.FlagSet) {
	cmdline.YesFlag(flags, &op.yes)
	flags.BoolVarP(&op.skipPreview, "skip-preview", "f", false, "with --yes, make no plan first: every step runs")
	flags.BoolVar(&op.previewOnly, "preview-only", false, "show what would change, and stop")
}

// stepFlags are for the commands that change objects.
func (op *operation) stepFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&op.up.ContinueOnError, "continue-on-error", false, "go on with whatever does not need a failed step")
	const stepUsage = "ask before `steps`: all, or with =destructive only deletes and replaces"
	flags.Func("step", stepUsage, func(text string) error {
		op.step = plan.Stepping(strings.ToLower(text))
		if op.step != plan.StepAll && op.step != plan.StepDestructive {
			return fmt.Errorf("use %s or %s", plan.StepAll, plan.StepDestructive)
		}
		return nil
	})
	flags.Lookup("step").NoOptDefVal = string(plan.StepAll)
}

// setConfig writes the values of --config to the stack file.
func (op *operation) setConfig(ctx context.Context) error {
	if len(op.config) == 0 {
		return nil
	}
	values, err := configvalue.ParseAssignments(op.config, auto.ConfigValue{Path: op.configPath})
	if err != nil {
		return err
	}
	return op.stack.SetConfig(ctx, values...)
}

// addProtectedExcludes turns --exclude-protected into an --exclude for each protected resource.
func (op *operation) addProtectedExcludes(ctx context.Context) error {
	if !op.excludeProtected {
		return nil
	}
	snapshot, err := op.stack.Snapshot(ctx)
	if err != nil {
		return err
	}
	for _, r := range snapshot.Records {
		if r.Protect {
			op.preview.Scope.Excludes = append(op.preview.Scope.Excludes, string(r.URN))
		}
	}
	return nil
}

// loadPlan reads the file that --plan names.
func (op *operation) loadPlan(ctx context.Context, proc *process.Process) error {
	if op.planFile == "" {
		return nil
	}
	file, err := os.Open(proc.Path(op.planFile))
	if err != nil {
		return err
	}
	defer file.Close()
	op.up.Plan, err = op.stack.LoadPlan(ctx, file)
	if err != nil {
		return fmt.Errorf("%s: %w", op.planFile, err)
	}
	if op.preview.Refresh && !op.up.Plan.Refresh {
		return errors.New("the plan was made without --refresh; pass that to the preview that saves it")
	}
	return nil
}
