package cmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
)

const recipientForms = `  age1…                                       a teammate's or CI's public key
  passphrase                                  from CAIRN_NEW_PASSPHRASE, or asked for
  awskms://alias/NAME?region=REGION           AWS KMS
  gcpkms://projects/P/locations/L/keyRings/R/cryptoKeys/K
  azurekeyvault://NAME.vault.azure.net/keys/KEY
  hashivault://KEY                            Vault's transit engine`

func (a *app) secretsCommand() *cobra.Command {
	c := a.secretsListCommand()
	c.Use, c.Aliases, c.Short = "secrets", nil, "Show and change who can open a stack's secrets"
	c.AddCommand(
		a.secretsListCommand(),
		a.publicKeyCommand(),
		a.secretsAddCommand(),
		a.secretsRemoveCommand(),
		a.secretsRotateCommand(),
		a.newIdentityCommand(),
		a.backupCommand(),
		a.restoreCommand(),
	)
	return c
}

func (a *app) secretsListCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List who can open the stack's secrets", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		info, err := s.KeyInfo(ctx)
		switch {
		case err != nil:
			return err
		case asJSON:
			return a.printJSON(info)
		case len(info.Recipients) == 0:
			a.out.sayf("%s has no key yet. One is made with its first secret.", s)
			return nil
		}
		var rows [][]progress.Span
		for _, r := range info.Recipients {
			rows = append(rows, []progress.Span{plain(cmp.Or(r.Name, "-")), plain(r.Address)})
		}
		a.out.lines(table([]string{"NAME", "RECIPIENT"}, rows))
		a.warnOfKey(ctx, s)
		return nil
	})
	jsonFlag(c.Flags(), &asJSON)
	return c
}

// warnOfKey says so if one keyring holds the only way to the stack's secrets.
func (a *app) warnOfKey(ctx context.Context, s *auto.Stack) {
	if info, err := s.KeyInfo(ctx); err == nil && info.Warning != "" {
		a.err.warn(info.Warning)
	}
}

// keyChangeCommand completes a command that changes a stack's key. A change that rotates asks first if it would
// leave Pulumi's format, or shut out recipients that it does not name.
func (a *app) keyChangeCommand(
	c *cobra.Command, warning func(info *auto.KeyInfo, argument string) string,
	change func(ctx context.Context, s *auto.Stack, argument string, options auto.EditOptions) (done string, err error),
) *cobra.Command {
	var options auto.EditOptions
	var yes bool
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		argument := strings.TrimSpace(strings.Join(args, ""))
		info, err := s.KeyInfo(ctx)
		if err != nil {
			return err
		}
		warned := warning(info, argument)
		if warned != "" {
			a.err.warn(warned)
		}
		if options.Confirm, err = a.approve(ctx, s, yes || warned == "" || !a.interactive(), fmt.Sprintf("Change the key of %s?", s)); err != nil {
			return err
		}
		done, err := change(ctx, s, argument, options)
		if err != nil {
			return err
		}
		a.out.say(done + " Commit the stack file.")
		a.warnOfKey(ctx, s)
		return nil
	})
	yesFlag(c.Flags(), &yes)
	messageFlag(c.Flags(), &options.Message)
	return c
}

func leavesPulumi(info *auto.KeyInfo, _ string) string {
	if info.PulumiReadable {
		return "the new key is not in Pulumi's format, so Pulumi will no longer open this stack file's secrets"
	}
	return ""
}

func (a *app) secretsAddCommand() *cobra.Command {
	var name string
	c := &cobra.Command{
		Use: "add RECIPIENT", Short: "Let a teammate, CI, a passphrase or a key service open the stack's secrets", Args: takes(1, 1),
		Long: "Wraps the stack's key for one more recipient, which is one of:\n\n" + recipientForms,
	}
	c.Flags().StringVar(&name, "name", "", "a `label` for the recipient, such as a teammate's name")
	return a.keyChangeCommand(c, func(*auto.KeyInfo, string) string { return "" },
		func(ctx context.Context, s *auto.Stack, address string, options auto.EditOptions) (string, error) {
			return fmt.Sprintf("%s can now open the secrets of %s.", cmp.Or(name, address), s), s.AddRecipient(ctx, auto.Recipient{Name: name, Address: address}, options)
		})
}

func (a *app) secretsRemoveCommand() *cobra.Command {
	c := &cobra.Command{Use: "rm RECIPIENT", Aliases: []string{"remove"}, Short: "Remove a recipient, by name or address, and rotate the key", Args: takes(1, 1)}
	return a.keyChangeCommand(c, leavesPulumi, func(ctx context.Context, s *auto.Stack, who string, options auto.EditOptions) (string, error) {
		const done = "Removed %s and rotated the key. They may still know the secrets that they could open before, so change those values."
		return fmt.Sprintf(done, who), s.RemoveRecipient(ctx, who, options)
	})
}

func (a *app) secretsRotateCommand() *cobra.Command {
	c := &cobra.Command{Use: "rotate", Short: "Seal state and config under a new key, for the same recipients", Args: takes(0, 0)}
	return a.keyChangeCommand(c, leavesPulumi, func(ctx context.Context, s *auto.Stack, _ string, options auto.EditOptions) (string, error) {
		return fmt.Sprintf("Rotated the key of %s.", s), s.RotateKey(ctx, options)
	})
}

func (a *app) changeSecretsProviderCommand() *cobra.Command {
	c := &cobra.Command{
		Use: "change-secrets-provider PROVIDER", Short: "Seal state and config under a new key that one provider opens", Args: takes(1, 1),
		Long: "Replaces the stack's key and all of its recipients. The provider is \"default\" for your own identity, or one of:\n\n" + recipientForms,
	}
	warning := func(info *auto.KeyInfo, provider string) string {
		switch {
		case len(info.Recipients) > 1:
			return fmt.Sprintf("this replaces all %d recipients; `cairn secrets add` keeps them", len(info.Recipients))
		case provider == "passphrase":
			return ""
		default:
			return leavesPulumi(info, provider)
		}
	}
	return a.keyChangeCommand(c, warning, func(ctx context.Context, s *auto.Stack, provider string, options auto.EditOptions) (string, error) {
		return fmt.Sprintf("The secrets of %s are now sealed for %s.", s, provider), s.ChangeSecretsProvider(ctx, provider, options)
	})
}
