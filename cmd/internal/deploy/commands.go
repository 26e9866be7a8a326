// Package deploy holds the commands that preview a change to a stack and then make it: preview, up, destroy, rollback,
// refresh, drift accept and drift revert.
//
// Flags fill in an operation. On a terminal the console carries it out. Otherwise it is carried out in plain lines,
// by a stackRun for one stack, a batch for several, or a refresh.
package deploy

import (
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/console"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc    *process.Process
	Prefs   *preferences.Preferences
	Ask     *prompt.Asker
	Open    *workspace.Opener
	Find    *workspace.Finder
	Console *console.Launcher
}

// command returns a command that carries out op, with the flags that every operation has.
func (cmds Commands) command(op *operation, use, short string) *cobra.Command {
	c := &cobra.Command{Use: use, Short: short, Args: cmdline.Takes(0, 0)}
	c.RunE = func(c *cobra.Command, _ []string) error {
		op.preview.NoRefresh = c.Flags().Changed("refresh") && !op.preview.Refresh
		return cmds.carryOut(c.Context(), op)
	}
	op.commonFlags(c)
	preferences.ParallelFlag(c.Flags())
	cmds.Open.RunProgramFlag(c.Flags())
	cmds.Find.ConfigFileFlag(c)
	return c
}

// Preview returns `cairn preview`.
func (cmds Commands) Preview() *cobra.Command {
	op := &operation{kind: kindPreview, previewOnly: true}
	c := cmds.command(op, "preview", "Show what an up would change")
	c.Aliases = []string{"pre"}
	c.SuggestFor = []string{"plan"}
	flags := c.Flags()
	op.planningFlags(flags)
	op.programFlags(flags)
	op.format.AddFormatFlag(c, cmdline.Markdown, cmdline.TerraformJSON)
	cmds.Open.PolicyFlags(flags)
	flags.StringVar(&op.savePlan, "save-plan", "", "write the plan to this `file`, for up --plan")
	flags.BoolVar(&op.detailedExit, "detailed-exitcode", false,
		"exit 0 for no changes, 2 for changes and 1 for an error")
	return c
}

// Up returns `cairn up`.
func (cmds Commands) Up() *cobra.Command {
	op := &operation{kind: kindUp}
	c := cmds.command(op, "up", "Preview, confirm and deploy the program")
	c.Aliases = []string{"update"}
	c.SuggestFor = []string{"apply", "deploy"}
	flags := c.Flags()
	op.planningFlags(flags)
	op.programFlags(flags)
	op.approvalFlags(flags)
	op.stepFlags(flags)
	cmds.Open.PolicyFlags(flags)
	flags.StringVar(&op.planFile, "plan", "",
		"apply the plan in this `file`, and stop at any step that it does not cover")
	fixedByPlan := []string{
		"target", "target-dependents", "target-replace", "exclude", "exclude-dependents", "replace", "config", "all",
	}
	for _, name := range fixedByPlan {
		c.MarkFlagsMutuallyExclusive("plan", name)
	}
	return c
}

// Destroy returns `cairn destroy`.
func (cmds Commands) Destroy() *cobra.Command {
	op := &operation{kind: kindDestroy}
	op.preview.Destroy = true
	c := cmds.command(op, "destroy", "Delete the stack's resources")
	c.Aliases = []string{"down"}
	flags := c.Flags()
	op.planningFlags(flags)
	op.approvalFlags(flags)
	op.stepFlags(flags)
	flags.BoolVar(&op.excludeProtected, "exclude-protected", false, "keep protected resources, and delete the rest")
	flags.BoolVar(&op.removeStack, "remove", false, "remove the stack and its file afterwards")
	return c
}

// Refresh returns `cairn refresh`.
func (cmds Commands) Refresh() *cobra.Command {
	op := &operation{kind: kindRefresh}
	c := cmds.command(op, "refresh", "Read the live objects, and store them as they are")
	cmdline.ScopeFlags(c.Flags(), &op.preview.Scope)
	op.approvalFlags(c.Flags())
	return c
}

// Rollback returns `cairn rollback`.
func (cmds Commands) Rollback() *cobra.Command {
	op := &operation{kind: kindRollback}
	c := cmds.command(op, "rollback VERSION", "Preview and deploy the program and config of an earlier version")
	c.Args = cmdline.Takes(1, 1)
	c.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		op.rollbackTo, err = cmdline.ParseVersion(args[0])
		return err
	}
	op.approvalFlags(c.Flags())
	op.stepFlags(c.Flags())
	return c
}
