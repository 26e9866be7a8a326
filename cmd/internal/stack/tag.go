package stack

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/auto"
)

func (cmds Commands) tag() *cobra.Command {
	c := &cobra.Command{
		Use:   "tag",
		Short: "Show the stack's tags",
		Long:  "Tags are the config key pulumi:tags. Set one with `cairn config set --path pulumi:tags.NAME VALUE`.",
		Args:  cmdline.Takes(0, 0),
		RunE:  cmdline.ShowHelp,
	}
	c.AddCommand(cmds.listTags(), cmds.getTag())
	return c
}

func (cmds Commands) listTags() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List the stack's tags", Args: cmdline.Takes(0, 0)}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		tags, err := auto.Tags(ctx, s)
		if err != nil {
			return err
		}
		if asJSON {
			return cmds.Proc.Out.JSON(tags)
		}
		var rows []layout.Row
		for _, name := range slices.Sorted(maps.Keys(tags)) {
			rows = append(rows, layout.Row{layout.Strong(name), layout.Plain(tags[name])})
		}
		cmds.Proc.Out.Table(rows, "NAME", "VALUE")
		return nil
	})
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}

func (cmds Commands) getTag() *cobra.Command {
	c := &cobra.Command{Use: "get NAME", Short: "Print one tag's value", Args: cmdline.Takes(1, 1)}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		tags, err := auto.Tags(ctx, s)
		if err != nil {
			return err
		}
		value, set := tags[args[0]]
		if !set {
			return fmt.Errorf("%s has no tag %q", s, args[0])
		}
		return cmds.Proc.Out.Value(value)
	})
	return c
}

// withTag returns the stacks that have a tag, given as NAME or NAME=VALUE.
func withTag(ctx context.Context, stacks []*auto.Stack, wanted string) ([]*auto.Stack, error) {
	name, value, byValue := strings.Cut(wanted, "=")
	var found []*auto.Stack
	for _, s := range stacks {
		tags, err := auto.Tags(ctx, s)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s, err)
		}
		if own, set := tags[name]; set && (!byValue || own == value) {
			found = append(found, s)
		}
	}
	return found, nil
}
