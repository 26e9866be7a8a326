// Package env holds `cairn env` and the commands below it, which keep and use the environments in a backend.
package env

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/environment"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Ask  *prompt.Asker
	Open *workspace.Opener
	Find *workspace.Finder
}

// Env returns `cairn env`.
func (cmds Commands) Env() *cobra.Command {
	c := &cobra.Command{
		Use:   "env",
		Short: "Keep named sets of config, secrets and variables in the backend",
		Long: "An environment is YAML in the shape of Pulumi ESC's. " +
			"A stack uses one by listing it under `environment:` in its\n" +
			"file, which `cairn config env add NAME` does.",
		Args: cmdline.Takes(0, 0),
		RunE: cmdline.ShowHelp,
	}
	c.AddCommand(
		cmds.create(), cmds.list(), cmds.get(), cmds.set(), cmds.edit(), cmds.remove(),
		cmds.open(), cmds.run(), cmds.history(), cmds.audit(), cmds.share(), cmds.unshare(),
	)
	return c
}

// target is the environment that a command's first argument names.
type target struct {
	store *environment.Store
	ref   environment.Ref
	// args are the arguments after that one.
	args []string
}

// onRevision is for a command that takes NAME or NAME@REVISION.
func (cmds Commands) onRevision(run func(context.Context, target) error) workspace.Action {
	return func(c *cobra.Command, args []string) error {
		ref, err := environment.ParseRef(args[0])
		if err != nil {
			return err
		}
		store, err := cmds.Find.Environments(c.Context())
		if err != nil {
			return err
		}
		return run(c.Context(), target{store: store, ref: ref, args: args[1:]})
	}
}

// onEnvironment is for a command that takes only NAME.
func (cmds Commands) onEnvironment(run func(context.Context, target) error) workspace.Action {
	return func(c *cobra.Command, args []string) error {
		if ref, err := environment.ParseRef(args[0]); err == nil && ref.Revision != 0 {
			return fmt.Errorf("`%s` is for an environment, not one revision; write %s", c.CommandPath(), ref.Name)
		}
		return cmds.onRevision(run)(c, args)
	}
}

func (cmds Commands) list() *cobra.Command {
	c := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List the environments", Args: cmdline.Takes(0, 0)}
	c.RunE = func(c *cobra.Command, _ []string) error {
		store, err := cmds.Find.Environments(c.Context())
		if err != nil {
			return err
		}
		names, err := store.List(c.Context())
		for _, name := range names {
			cmds.Proc.Out.Say(name)
		}
		if err == nil && len(names) == 0 {
			cmds.Proc.Err.Say("There are no environments; `cairn env init NAME` makes one.")
		}
		return err
	}
	return c
}

func (cmds Commands) history() *cobra.Command {
	c := &cobra.Command{
		Use:   "history NAME",
		Short: "List an environment's revisions; NAME@NUMBER names one",
		Args:  cmdline.Takes(1, 1),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) error {
		revisions, err := e.store.History(ctx, e.ref.Name)
		if err != nil {
			return err
		}
		var rows []layout.Row
		for _, r := range slices.Backward(revisions) {
			rows = append(rows, layout.Row{
				layout.Strong(strconv.Itoa(r.Number)),
				layout.Plain(layout.Time(r.Time)),
				layout.Plain(r.User),
			})
		}
		cmds.Proc.Out.Table(rows, "REVISION", "WHEN", "WHO")
		return nil
	})
	return c
}

func (cmds Commands) audit() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "audit NAME",
		Short: "List an environment's edits, key changes and secrets shown",
		Args:  cmdline.Takes(1, 1),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) error {
		events, err := e.store.Audit(ctx, e.ref.Name)
		if err != nil {
			return err
		}
		return view.PrintAudit(cmds.Proc.Out, events, asJSON)
	})
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}
