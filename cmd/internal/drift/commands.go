// Package drift holds `cairn drift`, which compares live objects with state, and the commands that snooze drift.
// Accepting and reverting drift change a stack, and are in package deploy.
package drift

import (
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc  *process.Process
	Prefs *preferences.Preferences
	Open  *workspace.Opener
	Find  *workspace.Finder
}

// Drift returns `cairn drift`, with the given commands below it beside its own.
func (cmds Commands) Drift(more ...*cobra.Command) *cobra.Command {
	k := &checker{proc: cmds.Proc, prefs: cmds.Prefs, find: cmds.Find}
	c := &cobra.Command{
		Use:   "drift",
		Short: "Find what has changed behind Cairn's back",
		Long: "Reads the live objects and compares them with state. It changes neither.\n" +
			"The exit code is 0 if all is clean, 2 for drift and 1 for an error.",
		Args: cmdline.Takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error { return k.run(c.Context()) },
	}
	k.addFlags(c)
	preferences.ParallelFlag(c.Flags())
	cmds.Open.RunProgramFlag(c.PersistentFlags())
	cmds.Find.ConfigFileFlag(c)
	c.AddCommand(more...)
	c.AddCommand(cmds.snooze(), cmds.unsnooze())
	return c
}
