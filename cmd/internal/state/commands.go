// Package state holds `cairn state` and the commands below it, which edit a stack's records and change no object.
package state

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Ask  *prompt.Asker
	Find *workspace.Finder
}

// State returns `cairn state`.
func (cmds Commands) State() *cobra.Command {
	c := &cobra.Command{
		Use:   "state",
		Short: "Edit the stack's records, changing no object",
		Long: "Each edit is verified first, and leaves a version in history.\n" +
			"A resource is named by its URN, or by its name where that is unique.",
		Args: cmdline.Takes(0, 0),
		RunE: cmdline.ShowHelp,
	}
	c.AddCommand(cmds.forget(), cmds.rename(), cmds.move(), cmds.setProtection(true), cmds.setProtection(false))
	return c
}

// approveEdit checks that the resources exist, and asks an operator if there is one. A script, as with Pulumi, need
// not pass --yes: no object changes, and the state before stays in history.
func (cmds Commands) approveEdit(
	ctx context.Context, s *auto.Stack, edit cmdline.EditFlags, names []string, question string,
) (auto.EditOptions, error) {
	if _, err := s.FindResources(ctx, names...); err != nil {
		return auto.EditOptions{}, err
	}
	name, err := cmds.Ask.Approve(ctx, s, edit.Yes || !cmds.Ask.Interactive(), question)
	return auto.EditOptions{Message: edit.Message, Confirm: name}, err
}

// namedOrAll spells the resources of a command that takes either their names or --all.
func namedOrAll(names []string, all bool) (string, error) {
	switch {
	case all && len(names) == 0:
		return "every resource", nil
	case !all && len(names) > 0:
		return strings.Join(names, ", "), nil
	default:
		return "", errors.New("name the resources, or pass --all")
	}
}

func (cmds Commands) forget() *cobra.Command {
	var edit cmdline.EditFlags
	var options auto.ForgetOptions
	c := &cobra.Command{
		Use:     "delete RESOURCE...",
		Aliases: []string{"rm", "remove"},
		Short:   "Forget resources, and leave their objects running",
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, names []string) error {
		which, err := namedOrAll(names, options.All)
		if err != nil {
			return err
		}
		question := "Forget " + which + "? The objects stay, in no stack."
		options.EditOptions, err = cmds.approveEdit(ctx, s, edit, names, question)
		if err != nil {
			return err
		}
		update, err := s.ForgetResources(ctx, names, options)
		if err != nil {
			return err
		}
		forgotten := layout.Count(update.Counts[plan.Delete], "resource")
		cmds.Proc.Out.Sayf("Forgot %s (version %d).", forgotten, update.Version)
		return nil
	})
	edit.Add(c.Flags())
	c.Flags().BoolVar(&options.All, "all", false, "every resource of the stack")
	c.Flags().BoolVar(&options.Force, "force", false, "forget protected resources too")
	c.Flags().BoolVar(&options.Dependents, "target-dependents", false, "also forget what depends on them")
	return c
}

func (cmds Commands) rename() *cobra.Command {
	var edit cmdline.EditFlags
	c := &cobra.Command{
		Use:   "rename RESOURCE NEW-NAME",
		Short: "Rename a resource, to follow a rename in the program",
		Args:  cmdline.Takes(2, 2),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		from, to := args[0], args[1]
		options, err := cmds.approveEdit(ctx, s, edit, []string{from}, fmt.Sprintf("Rename %s to %s?", from, to))
		if err != nil {
			return err
		}
		update, err := s.RenameResource(ctx, from, to, options)
		if err != nil {
			return err
		}
		cmds.Proc.Out.Sayf("Renamed it to %s (version %d). The program must use that name too.", to, update.Version)
		return nil
	})
	edit.Add(c.Flags())
	return c
}

// setProtection returns `state protect` or `state unprotect`.
func (cmds Commands) setProtection(protect bool) *cobra.Command {
	var edit cmdline.EditFlags
	var all bool
	verb, short := "Protect", "Refuse to delete or replace resources"
	if !protect {
		verb, short = "Unprotect", "Let protected resources be deleted or replaced"
	}
	c := &cobra.Command{
		Use:   strings.ToLower(verb) + " RESOURCE...",
		Short: short,
		Args:  cmdline.Takes(0, cmdline.Unlimited),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, names []string) error {
		which, err := namedOrAll(names, all)
		if err != nil {
			return err
		}
		if all {
			names = nil // ProtectResources takes nil, and not an empty list, for every resource
		}
		options, err := cmds.approveEdit(ctx, s, edit, names, verb+" "+which+"?")
		if err != nil {
			return err
		}
		update, err := s.ProtectResources(ctx, names, protect, options)
		if err != nil {
			return err
		}
		cmds.Proc.Out.Sayf("%sed %s (version %d). The next up sets what the program says.", verb, which, update.Version)
		return nil
	})
	edit.Add(c.Flags())
	c.Flags().BoolVar(&all, "all", false, "every resource of the stack")
	return c
}
