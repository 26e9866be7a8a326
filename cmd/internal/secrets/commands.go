// Package secrets holds `cairn secrets` and `cairn stack change-secrets-provider`: who can open a stack's secrets,
// and the user's own identity.
package secrets

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Ask  *prompt.Asker
	Open *workspace.Opener
	Find *workspace.Finder
}

// Secrets returns `cairn secrets`, which by itself does what `cairn secrets ls` does.
func (cmds Commands) Secrets() *cobra.Command {
	c := cmds.listing(&cobra.Command{Use: "secrets", Short: "Show and change who can open a stack's secrets"})
	ls := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List who can open the stack's secrets"}
	c.AddCommand(
		cmds.listing(ls), cmds.publicKey(), cmds.add(), cmds.remove(), cmds.rotate(),
		cmds.newIdentity(), cmds.backup(), cmds.restore(),
	)
	return c
}

// listing makes c list the stack's recipients, and returns it.
func (cmds Commands) listing(c *cobra.Command) *cobra.Command {
	var asJSON bool
	c.Args = cmdline.Takes(0, 0)
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		info, err := s.KeyInfo(ctx)
		switch {
		case err != nil:
			return err
		case asJSON:
			return cmds.Proc.Out.JSON(info)
		case len(info.Recipients) == 0:
			cmds.Proc.Out.Sayf("%s has no key yet. One is made with its first secret.", s)
			return nil
		}
		var rows []layout.Row
		for _, r := range info.Recipients {
			rows = append(rows, layout.Row{layout.Plain(cmp.Or(r.Name, "-")), layout.Plain(r.Address)})
		}
		cmds.Proc.Out.Table(rows, "NAME", "RECIPIENT")
		view.WarnOfKey(ctx, cmds.Proc.Err, s)
		return nil
	})
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}
