package state

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/engine/auto"
)

func (cmds Commands) move() *cobra.Command {
	var edit cmdline.EditFlags
	var source, destination string
	c := &cobra.Command{
		Use:   "move RESOURCE...",
		Short: "Hand resources, with all below them, to another stack",
		Args:  cmdline.Takes(1, cmdline.Unlimited),
	}
	c.RunE = func(c *cobra.Command, names []string) error {
		ctx := c.Context()
		from, err := cmds.Find.StackNamed(ctx, cmp.Or(source, cmds.Find.StackFlag()))
		if err != nil {
			return err
		}
		to, err := cmds.Find.StackNamed(ctx, cmp.Or(destination, cmds.Find.StackFlag()))
		if err != nil {
			return err
		}
		return cmds.moveResources(ctx, names, from, to, edit)
	}
	edit.Add(c.Flags())
	c.Flags().StringVar(&source, "source", "", "the `stack` to move from (default the current one)")
	c.Flags().StringVar(&destination, "dest", "", "the `stack` to move to (default the current one)")
	c.MarkFlagsOneRequired("source", "dest")
	return c
}

func (cmds Commands) moveResources(
	ctx context.Context, names []string, from, to *auto.Stack, edit cmdline.EditFlags,
) error {
	dropped, err := from.PreviewMove(ctx, names)
	if err != nil {
		return err
	}
	for _, edge := range dropped {
		cmds.Proc.Err.Warnf("%s depends on %s, and they would be in different stacks. "+
			"The move drops that dependency; keep their order with a StackReference",
			edge.User.Name(), edge.Used.Name())
	}
	question := fmt.Sprintf("Move %s from %s to %s?", strings.Join(names, ", "), from, to)
	approved, err := cmds.approveEdit(ctx, from, edit, names, question)
	if err != nil {
		return err
	}
	// This asks again only if the other stack is protected.
	confirmTo, err := cmds.Ask.Approve(ctx, to, true, question)
	if err != nil {
		return err
	}
	options := auto.MoveOptions{Message: edit.Message, ConfirmFrom: approved.Confirm, ConfirmTo: confirmTo}
	if err := from.MoveResources(ctx, names, to, options); err != nil {
		return err
	}
	cmds.Proc.Out.Sayf("Moved to %s. Move the code too, "+
		"or the next up of %s creates them again and that of %[1]s deletes them.", to, from)
	return nil
}
