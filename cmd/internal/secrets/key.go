package secrets

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
)

const recipientForms = `  age1…                                       a teammate's or CI's public key
  passphrase                                  from CAIRN_NEW_PASSPHRASE, or asked for
  awskms://alias/NAME?region=REGION           AWS KMS
  gcpkms://projects/P/locations/L/keyRings/R/cryptoKeys/K
  azurekeyvault://NAME.vault.azure.net/keys/KEY
  hashivault://KEY                            Vault's transit engine`

// keyChange is what one command does to a stack's key. Each function gets the command's argument, or "".
type keyChange struct {
	// warning returns what the operator should know first, or "". It may be nil.
	warning func(info *auto.KeyInfo, argument string) string
	apply   func(ctx context.Context, s *auto.Stack, argument string, options auto.EditOptions) error
	// done returns what to print afterwards.
	done func(s *auto.Stack, argument string) string
}

// changingKey makes c apply a change, and returns it. The operator is asked first only if there is a warning.
func (cmds Commands) changingKey(c *cobra.Command, change keyChange) *cobra.Command {
	var edit cmdline.EditFlags
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		argument := strings.TrimSpace(cmdline.Optional(args, 0))
		info, err := s.KeyInfo(ctx)
		if err != nil {
			return err
		}
		warning := ""
		if change.warning != nil {
			warning = change.warning(info, argument)
		}
		if warning != "" {
			cmds.Proc.Err.Warn(warning)
		}
		skipQuestion := edit.Yes || warning == "" || !cmds.Ask.Interactive()
		name, err := cmds.Ask.Approve(ctx, s, skipQuestion, fmt.Sprintf("Change the key of %s?", s))
		if err != nil {
			return err
		}
		if err := change.apply(ctx, s, argument, auto.EditOptions{Message: edit.Message, Confirm: name}); err != nil {
			return err
		}
		cmds.Proc.Out.Say(change.done(s, argument) + " Commit the stack file.")
		view.WarnOfKey(ctx, cmds.Proc.Err, s)
		return nil
	})
	edit.Add(c.Flags())
	return c
}

// pulumiFormatWarning is for a change that makes a new key.
func pulumiFormatWarning(info *auto.KeyInfo, _ string) string {
	if info.PulumiReadable {
		return "the new key is not in Pulumi's format, so Pulumi will no longer open this stack file's secrets"
	}
	return ""
}

func (cmds Commands) add() *cobra.Command {
	var label string
	c := &cobra.Command{
		Use:   "add RECIPIENT",
		Short: "Let a teammate, CI, a passphrase or a key service open the stack's secrets",
		Long:  "Wraps the stack's key for one more recipient, which is one of:\n\n" + recipientForms,
		Args:  cmdline.Takes(1, 1),
	}
	c.Flags().StringVar(&label, "name", "", "a `label` for the recipient, such as a teammate's name")
	return cmds.changingKey(c, keyChange{
		apply: func(ctx context.Context, s *auto.Stack, address string, options auto.EditOptions) error {
			return s.AddRecipient(ctx, auto.Recipient{Name: label, Address: address}, options)
		},
		done: func(s *auto.Stack, address string) string {
			return fmt.Sprintf("%s can now open the secrets of %s.", cmp.Or(label, address), s)
		},
	})
}

func (cmds Commands) remove() *cobra.Command {
	c := &cobra.Command{
		Use:     "rm RECIPIENT",
		Aliases: []string{"remove"},
		Short:   "Remove a recipient, by name or address, and rotate the key",
		Args:    cmdline.Takes(1, 1),
	}
	return cmds.changingKey(c, keyChange{
		warning: pulumiFormatWarning,
		apply: func(ctx context.Context, s *auto.Stack, who string, options auto.EditOptions) error {
			return s.RemoveRecipient(ctx, who, options)
		},
		done: func(_ *auto.Stack, who string) string {
			return fmt.Sprintf("Removed %s and rotated the key. "+
				"They may still know the secrets that they could open before, so change those values.", who)
		},
	})
}

func (cmds Commands) rotate() *cobra.Command {
	c := &cobra.Command{
		Use:   "rotate",
		Short: "Seal state and config under a new key, for the same recipients",
		Args:  cmdline.Takes(0, 0),
	}
	return cmds.changingKey(c, keyChange{
		warning: pulumiFormatWarning,
		apply: func(ctx context.Context, s *auto.Stack, _ string, options auto.EditOptions) error {
			return s.RotateKey(ctx, options)
		},
		done: func(s *auto.Stack, _ string) string { return fmt.Sprintf("Rotated the key of %s.", s) },
	})
}

// ChangeSecretsProvider returns `cairn stack change-secrets-provider`.
func (cmds Commands) ChangeSecretsProvider() *cobra.Command {
	c := &cobra.Command{
		Use:   "change-secrets-provider PROVIDER",
		Short: "Seal state and config under a new key that one provider opens",
		Long: "Replaces the stack's key and all of its recipients. " +
			"The provider is \"default\" for your own identity, or one of:\n\n" + recipientForms,
		Args: cmdline.Takes(1, 1),
	}
	return cmds.changingKey(c, keyChange{
		warning: newProviderWarning,
		apply: func(ctx context.Context, s *auto.Stack, provider string, options auto.EditOptions) error {
			return s.ChangeSecretsProvider(ctx, provider, options)
		},
		done: func(s *auto.Stack, provider string) string {
			return fmt.Sprintf("The secrets of %s are now sealed for %s.", s, provider)
		},
	})
}

func newProviderWarning(info *auto.KeyInfo, provider string) string {
	switch {
	case len(info.Recipients) > 1:
		return fmt.Sprintf("this replaces all %d recipients; `cairn secrets add` keeps them", len(info.Recipients))
	case provider == "passphrase":
		return ""
	default:
		return pulumiFormatWarning(info, provider)
	}
}
