package config

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
)

func (cmds Commands) environments() *cobra.Command {
	c := &cobra.Command{
		Use:   "env",
		Short: "List and change the environments that the stack uses",
		Args:  cmdline.Takes(0, 0),
		RunE:  cmdline.ShowHelp,
	}
	c.AddCommand(
		&cobra.Command{
			Use:   "ls",
			Short: "List them; a later one overrides an earlier one",
			Args:  cmdline.Takes(0, 0),
			RunE:  cmds.Find.OnStack(cmds.listEnvironments),
		},
		&cobra.Command{
			Use:   "add NAME...",
			Short: "Add environments at the end",
			Args:  cmdline.Takes(1, cmdline.Unlimited),
			RunE:  cmds.Find.OnStack(cmds.addEnvironments),
		},
		&cobra.Command{
			Use:   "rm NAME",
			Short: "Stop using an environment",
			Args:  cmdline.Takes(1, 1),
			RunE:  cmds.Find.OnStack(cmds.removeEnvironment),
		},
	)
	return c
}

func (cmds Commands) listEnvironments(_ context.Context, s *auto.Stack, _ []string) error {
	used, err := s.Environments()
	if err != nil {
		return err
	}
	printNames(cmds.Proc.Out, used)
	return nil
}

// addEnvironments moves an environment that is already used to the end.
func (cmds Commands) addEnvironments(ctx context.Context, s *auto.Stack, names []string) error {
	used, err := s.Environments()
	if err != nil {
		return err
	}
	return cmds.setEnvironments(ctx, s, append(without(used, names), names...))
}

func (cmds Commands) removeEnvironment(ctx context.Context, s *auto.Stack, names []string) error {
	used, err := s.Environments()
	if err != nil {
		return err
	}
	if !slices.Contains(used, names[0]) {
		return fmt.Errorf("the stack does not use %s; `cairn config env ls` lists what it does", names[0])
	}
	return cmds.setEnvironments(ctx, s, without(used, names))
}

func (cmds Commands) setEnvironments(ctx context.Context, s *auto.Stack, names []string) error {
	if err := s.SetEnvironments(ctx, names); err != nil {
		return err
	}
	printNames(cmds.Proc.Out, names)
	return nil
}

func without(names, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

func printNames(stdout *output.Printer, names []string) {
	if len(names) > 0 {
		stdout.Say(strings.Join(names, "\n"))
	}
}
