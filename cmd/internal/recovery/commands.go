// Package recovery holds the commands for after a deploy was killed: `cairn cancel` frees its lock, and
// `cairn recover` settles the steps that it left open.
package recovery

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Ask  *prompt.Asker
	Find *workspace.Finder
}

// Recover returns `cairn recover`.
func (cmds Commands) Recover() *cobra.Command {
	r := &recoverer{proc: cmds.Proc, ask: cmds.Ask}
	c := &cobra.Command{
		Use:   "recover",
		Short: "Settle the steps that a killed deploy left open",
		Long: "Asks providers what became of each open step, and records the answers. It repeats no call.\n" +
			"The exit code is 0 when nothing is left open.",
		Args: cmdline.Takes(0, 0),
		RunE: cmds.Find.OnStack(r.run),
	}
	cmds.Find.ConfigFileFlag(c)
	flags := c.Flags()
	r.edit.Add(flags)
	flags.StringArrayVar(&r.adoptions, "adopt", nil, "say that the create of NAME made the object ID, as `NAME=ID`")
	flags.BoolVar(&r.forgetUnknown, "forget-unknown", false,
		"take a create that cannot be looked up not to have happened")
	return c
}

// Cancel returns `cairn cancel`.
func (cmds Commands) Cancel() *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:   "cancel [STACK]",
		Short: "Take the stack's lock away from a run that is dead",
		Long: "Frees the lock; its holder can then write no more. " +
			"A local backend frees a dead process's lock by itself.",
		Args: cmdline.Takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error { return cmds.freeLock(c.Context(), args, yes) },
	}
	cmdline.YesFlag(c.Flags(), &yes)
	return c
}

func (cmds Commands) freeLock(ctx context.Context, args []string, yes bool) error {
	s, err := cmds.Find.StackFromArgument(ctx, args)
	if err != nil {
		return err
	}
	summary, err := s.Summary(ctx)
	if err != nil {
		return err
	}
	if summary.Lock == nil {
		cmds.Proc.Out.Sayf("%s is not locked.", s)
	} else {
		question := fmt.Sprintf("Take the lock of %s from %s?", s, summary.Lock)
		if _, err := cmds.Ask.Approve(ctx, s, yes, question); err != nil {
			return err
		}
		if err := s.Cancel(ctx); err != nil {
			return err
		}
		cmds.Proc.Out.Sayf("Took the lock of %s from %s.", s, summary.Lock)
	}
	if summary.Open > 0 {
		cmds.Proc.Err.Sayf("It has %s; `cairn recover` settles them.", layout.Count(summary.Open, "open step"))
	}
	return nil
}
