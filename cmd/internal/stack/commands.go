// Package stack holds `cairn stack` and the commands below it, which make, inspect, move and remove stacks.
package stack

import (
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Ask  *prompt.Asker
	Open *workspace.Opener
	Find *workspace.Finder
}

// Stack returns `cairn stack`, with the given commands below it beside its own.
func (cmds Commands) Stack(more ...*cobra.Command) *cobra.Command {
	c := cmds.show()
	c.AddCommand(
		cmds.create(), cmds.list(), cmds.choose(), cmds.unselect(), cmds.remove(), cmds.rename(),
		cmds.output(), cmds.tag(), cmds.exportState(), cmds.importState(),
		cmds.history(), cmds.diff(), cmds.audit(), cmds.migrate(), cmds.repair(),
	)
	c.AddCommand(more...)
	return c
}
