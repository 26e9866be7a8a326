package env

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/secrets"
)

func (cmds Commands) share() *cobra.Command {
	var label string
	c := &cobra.Command{
		Use:   "share NAME [RECIPIENT]",
		Short: "Let another open an environment's secrets, and list who can",
		Long:  "RECIPIENT is an age public key, `passphrase`, or the URL of a key in a key service.",
		Args:  cmdline.Takes(1, 2),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) error {
		if len(e.args) == 1 {
			recipient := secrets.Recipient{Name: label, Address: strings.TrimSpace(e.args[0])}
			if err := e.store.Share(ctx, e.ref.Name, recipient); err != nil {
				return err
			}
		}
		recipients, err := e.store.Recipients(ctx, e.ref.Name)
		for _, r := range recipients {
			cmds.Proc.Out.Say(r.String())
		}
		return err
	})
	c.Flags().StringVar(&label, "name", "", "a `label` for the recipient")
	return c
}

func (cmds Commands) unshare() *cobra.Command {
	c := &cobra.Command{
		Use:   "unshare NAME RECIPIENT",
		Short: "Give an environment a new key that a recipient cannot open",
		Args:  cmdline.Takes(2, 2),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) error {
		if err := e.store.Unshare(ctx, e.ref.Name, e.args[0]); err != nil {
			return err
		}
		cmds.Proc.Err.Say("Done. Change every secret that the recipient may have read.")
		return nil
	})
	return c
}
