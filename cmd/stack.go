package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
)

func (a *app) stackCommand() *cobra.Command {
	c := a.stackShowCommand()
	c.AddCommand(
		a.stackInitCommand(),
		a.stackListCommand(),
		a.stackSelectCommand(),
		a.stackUnselectCommand(),
		a.stackRemoveCommand(),
		a.stackRenameCommand(),
		a.stackOutputCommand(),
		stackTagCommand(a),
		a.stackExportCommand(),
		a.stackImportCommand(),
		a.stackHistoryCommand(),
		a.stackDiffCommand(),
		a.stackAuditCommand(),
		a.stackMigrateCommand(),
		a.stackRepairCommand(),
		a.changeSecretsProviderCommand(),
	)
	return c
}

// stackArgument returns the stack that a command names, by its argument or by --stack.
func (a *app) stackArgument(args []string, required bool) (string, error) {
	switch ref := cmp.Or(strings.Join(args, ""), a.stackRef); {
	case a.stackRef != "" && ref != a.stackRef:
		return "", errors.New("the argument and --stack name different stacks; give one")
	case ref == "" && required:
		return "", errors.New("name the stack, as in `cairn stack init dev` or `cairn stack select dev`")
	default:
		return ref, nil
	}
}

func (a *app) stackFromArgument(ctx context.Context, args []string) (*auto.Stack, error) {
	ref, err := a.stackArgument(args, false)
	if err != nil {
		return nil, err
	}
	return a.stackNamed(ctx, ref)
}

func (a *app) createStack(ctx context.Context, ref string, options auto.CreateOptions) (*auto.Stack, error) {
	if err := a.blankVariables.check(ref); err != nil {
		return nil, err
	}
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, err
	}
	p, name, err := w.Resolve(ref)
	if err != nil {
		return nil, err
	}
	s, err := p.CreateStack(ctx, name, options)
	if err != nil {
		return nil, err
	}
	a.out.sayf("Created stack '%s'", s.Name)
	if s.FromPulumi(ctx) {
		a.err.sayf("Its stack file is Pulumi's, and is kept as it is. If Pulumi has deployed this stack, bring its state over\n"+
			"before the first up, which would otherwise create everything again:\n  %s\n  cairn preview", s.MoveInCommand())
	}
	return s, nil
}

const secretsProviderUsage = "`how` the stack's key is kept: default (the OS keyring), passphrase, an age recipient or a key service's URL"

func (a *app) stackInitCommand() *cobra.Command {
	var options auto.CreateOptions
	var copyFrom string
	c := &cobra.Command{Use: "init NAME", Aliases: []string{"new"}, Short: "Create a stack and select it", Args: takes(0, 1)}
	c.RunE = func(c *cobra.Command, args []string) error {
		ref, err := a.stackArgument(args, true)
		var source *auto.Stack
		if err == nil && copyFrom != "" {
			source, err = a.stackNamed(c.Context(), copyFrom)
		}
		if err != nil {
			return err
		}
		s, err := a.createStack(c.Context(), ref, options)
		if err != nil || source == nil {
			return err
		}
		return copyAllConfig(c.Context(), source, s, a.err)
	}
	c.Flags().StringVar(&options.SecretsProvider, "secrets-provider", "", secretsProviderUsage)
	c.Flags().StringVar(&copyFrom, "copy-config-from", "", "start with the config of this `stack`")
	c.Flags().BoolVar(&options.NoSelect, "no-select", false, "do not select the stack")
	return c
}

func (a *app) stackSelectCommand() *cobra.Command {
	var options auto.CreateOptions
	var create bool
	c := &cobra.Command{Use: "select NAME", Short: "Choose the stack that commands work on", Args: takes(0, 1), ValidArgsFunction: a.completeStacks}
	c.RunE = func(c *cobra.Command, args []string) error {
		ref, err := a.stackArgument(args, true)
		if err != nil {
			return err
		}
		s, err := a.stackNamed(c.Context(), ref)
		if errors.Is(err, auto.ErrNoStack) && create {
			s, err = a.createStack(c.Context(), ref, options)
		}
		if err != nil {
			return err
		}
		return s.Select()
	}
	c.Flags().BoolVarP(&create, "create", "c", false, "create the stack if it does not exist")
	c.Flags().StringVar(&options.SecretsProvider, "secrets-provider", "", secretsProviderUsage)
	return c
}

func (a *app) stackUnselectCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unselect", Short: "Leave no stack selected", Args: takes(0, 0),
		RunE: a.onProject(func(_ context.Context, p *auto.Project, _ []string) error { return p.Unselect() }),
	}
}

func (a *app) stackRemoveCommand() *cobra.Command {
	var options auto.RemoveOptions
	var yes bool
	c := &cobra.Command{
		Use: "rm [NAME]", Aliases: []string{"remove"}, Short: "Remove an empty stack, with its history and its file",
		Args: takes(0, 1), ValidArgsFunction: a.completeStacks,
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		s, err := a.stackFromArgument(c.Context(), args)
		if err != nil {
			return err
		}
		if options.Confirm, err = a.approve(c.Context(), s, yes, fmt.Sprintf("Remove %s and its history for good?", s)); err != nil {
			return err
		}
		if err := s.Remove(c.Context(), options); err != nil {
			return err
		}
		a.out.sayf("Removed stack '%s'", s.Name)
		return nil
	}
	yesFlag(c.Flags(), &yes)
	c.Flags().BoolVarP(&options.Force, "force", "f", false, "remove the stack even if it has resources, and leave them running")
	c.Flags().BoolVar(&options.PreserveConfig, "preserve-config", false, "keep the stack file")
	return c
}

func (a *app) stackRenameCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rename NEW-NAME",
		Short: "Rename the stack, its file and its resources' URNs",
		Long:  "Renames the stack. No object changes, but a program that builds names from the stack's will plan to replace them.",
		Args:  takes(1, 1),
		RunE: a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
			p, name, err := a.opened.Resolve(args[0])
			if strings.Contains(args[0], "/") && (err != nil || p.Name != s.Project.Name) {
				return errors.New("a stack keeps its project; to hand resources to another, use `cairn state move`")
			} else if err != nil {
				name = args[0]
			}
			confirm, err := a.approve(ctx, s, true, fmt.Sprintf("Rename %s to %s?", s, name))
			if err != nil {
				return err
			}
			readers, _ := s.Readers(ctx)
			if _, err := s.Rename(ctx, name, auto.EditOptions{Confirm: confirm}); err != nil {
				return err
			}
			a.out.sayf("Renamed %s to %s", s.Name, name)
			if len(readers) > 0 {
				a.err.warn("these stacks read it under its old name: " + strings.Join(readers, ", "))
			}
			return nil
		}),
	}
}
