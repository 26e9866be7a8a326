package cmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
)

func (a *app) stackMigrateCommand() *cobra.Command {
	var yes bool
	c := &cobra.Command{Use: "migrate URL", Short: "Move the stack, with its history, to another backend", Args: takes(1, 1)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		confirm, err := a.approve(ctx, s, yes, fmt.Sprintf("Move %s to %s?", s, args[0]))
		if err != nil {
			return err
		}
		url, err := s.Migrate(ctx, args[0], auto.EditOptions{Confirm: confirm})
		if url != "" {
			a.out.sayf("Moved %s to %s. To work on it there, run `cairn login` with that URL.", s, url)
			if left, _ := s.Environments(); len(left) > 0 { // a list that cannot be read is reported by the next run
				a.err.warn(fmt.Sprintf("the stack's environments did not move: %s. Make any that the new backend lacks with `cairn env init`",
					strings.Join(left, ", ")))
			}
		}
		return err
	})
	yesFlag(c.Flags(), &yes)
	return c
}

func (a *app) stackRepairCommand() *cobra.Command {
	var yes bool
	c := &cobra.Command{Use: "repair", Short: "Bring damaged or lost state back from history", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		confirm, err := a.approve(ctx, s, yes, fmt.Sprintf("If the state of %s is damaged, go back to its last good version?", s))
		if err != nil {
			return err
		}
		repaired, err := s.Repair(ctx, auto.EditOptions{Confirm: confirm})
		if repaired != nil {
			a.out.sayf("Repaired %s: %s.", s, repaired.Message)
			a.err.warn("objects that were made after that point are not in state. Run `cairn drift` and `cairn preview`, and `cairn import` what exists already")
		} else if err == nil {
			a.out.sayf("The state of %s is not damaged.", s)
		}
		return err
	})
	yesFlag(c.Flags(), &yes)
	return c
}
