package stack

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/configvalue"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
)

// requiredName returns the stack's name from the argument or from --stack.
func requiredName(find *workspace.Finder, args []string) (string, error) {
	ref, err := find.StackArgument(args)
	if err == nil && ref == "" {
		return "", errors.New("name the stack, as in `cairn stack init dev` or `cairn stack select dev`")
	}
	return ref, err
}

func (cmds Commands) createStack(ctx context.Context, ref string, options auto.CreateOptions) (*auto.Stack, error) {
	s, err := cmds.Find.CreateStack(ctx, ref, options)
	if err != nil {
		return nil, err
	}
	cmds.Proc.Out.Sayf("Created stack '%s'", s.Name)
	if s.FromPulumi(ctx) {
		cmds.Proc.Err.Sayf("Its stack file is Pulumi's, and is kept as it is. "+
			"If Pulumi has deployed this stack, bring its state over\n"+
			"before the first up, which would otherwise create everything again:\n"+
			"  %s\n"+
			"  cairn preview", s.MoveInCommand())
	}
	return s, nil
}

func (cmds Commands) create() *cobra.Command {
	var options auto.CreateOptions
	var copyFrom string
	c := &cobra.Command{
		Use:     "init NAME",
		Aliases: []string{"new"},
		Short:   "Create a stack and select it",
		Args:    cmdline.Takes(0, 1),
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		ctx := c.Context()
		ref, err := requiredName(cmds.Find, args)
		if err != nil {
			return err
		}
		if copyFrom == "" {
			_, err := cmds.createStack(ctx, ref, options)
			return err
		}
		// The source is looked up first, so that a wrong name creates nothing.
		source, err := cmds.Find.StackNamed(ctx, copyFrom)
		if err != nil {
			return err
		}
		s, err := cmds.createStack(ctx, ref, options)
		if err != nil {
			return err
		}
		return configvalue.CopyAll(ctx, source, s, cmds.Proc.Err)
	}
	c.Flags().StringVar(&options.SecretsProvider, "secrets-provider", "", cmdline.SecretsProviderUsage)
	c.Flags().StringVar(&copyFrom, "copy-config-from", "", "start with the config of this `stack`")
	c.Flags().BoolVar(&options.NoSelect, "no-select", false, "do not select the stack")
	return c
}

func (cmds Commands) choose() *cobra.Command {
	var options auto.CreateOptions
	var create bool
	c := &cobra.Command{
		Use:               "select NAME",
		Short:             "Choose the stack that commands work on",
		Args:              cmdline.Takes(0, 1),
		ValidArgsFunction: cmds.Find.CompleteStacks,
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		ref, err := requiredName(cmds.Find, args)
		if err != nil {
			return err
		}
		s, err := cmds.Find.StackNamed(c.Context(), ref)
		if errors.Is(err, auto.ErrNoStack) && create {
			s, err = cmds.createStack(c.Context(), ref, options)
		}
		if err != nil {
			return err
		}
		return s.Select()
	}
	c.Flags().BoolVarP(&create, "create", "c", false, "create the stack if it does not exist")
	c.Flags().StringVar(&options.SecretsProvider, "secrets-provider", "", cmdline.SecretsProviderUsage)
	return c
}

func (cmds Commands) unselect() *cobra.Command {
	return &cobra.Command{
		Use:   "unselect",
		Short: "Leave no stack selected",
		Args:  cmdline.Takes(0, 0),
		RunE:  cmds.Open.OnProject(func(_ context.Context, p *auto.Project, _ []string) error { return p.Unselect() }),
	}
}

func (cmds Commands) remove() *cobra.Command {
	var options auto.RemoveOptions
	var yes bool
	c := &cobra.Command{
		Use:               "rm [NAME]",
		Aliases:           []string{"remove"},
		Short:             "Remove an empty stack, with its history and its file",
		Args:              cmdline.Takes(0, 1),
		ValidArgsFunction: cmds.Find.CompleteStacks,
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		ctx := c.Context()
		s, err := cmds.Find.StackFromArgument(ctx, args)
		if err != nil {
			return err
		}
		options.Confirm, err = cmds.Ask.Approve(ctx, s, yes, fmt.Sprintf("Remove %s and its history for good?", s))
		if err != nil {
			return err
		}
		if err := s.Remove(ctx, options); err != nil {
			return err
		}
		cmds.Proc.Out.Sayf("Removed stack '%s'", s.Name)
		return nil
	}
	cmdline.YesFlag(c.Flags(), &yes)
	c.Flags().BoolVarP(&options.Force, "force", "f", false,
		"remove the stack even if it has resources, and leave them running")
	c.Flags().BoolVar(&options.PreserveConfig, "preserve-config", false, "keep the stack file")
	return c
}

func (cmds Commands) rename() *cobra.Command {
	c := &cobra.Command{
		Use:   "rename NEW-NAME",
		Short: "Rename the stack, its file and its resources' URNs",
		Long: "Renames the stack. No object changes, " +
			"but a program that builds names from the stack's will plan to replace them.",
		Args: cmdline.Takes(1, 1),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		w, err := cmds.Open.Workspace(ctx)
		if err != nil {
			return err
		}
		name, err := nameWithinProject(w, s.Project, args[0])
		if err != nil {
			return err
		}
		confirm, err := cmds.Ask.Approve(ctx, s, true, fmt.Sprintf("Rename %s to %s?", s, name))
		if err != nil {
			return err
		}
		readers, _ := s.Readers(ctx)
		if _, err := s.Rename(ctx, name, auto.EditOptions{Confirm: confirm}); err != nil {
			return err
		}
		cmds.Proc.Out.Sayf("Renamed %s to %s", s.Name, name)
		if len(readers) > 0 {
			cmds.Proc.Err.Warn("these stacks read it under its old name: " + strings.Join(readers, ", "))
		}
		return nil
	})
	return c
}

// nameWithinProject returns the NAME of NAME or PROJECT/NAME, and refuses any project but own. A bare name that is
// not valid is returned as it is, for Stack.Rename to refuse.
func nameWithinProject(w *auto.Workspace, own *auto.Project, ref string) (string, error) {
	p, name, err := w.Resolve(ref)
	if strings.Contains(ref, "/") && (err != nil || p.Name != own.Name) {
		return "", errors.New("a stack keeps its project; to hand resources to another, use `cairn state move`")
	}
	if err != nil {
		return ref, nil
	}
	return name, nil
}
