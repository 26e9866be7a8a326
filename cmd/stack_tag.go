package cmd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
)

func stackTagCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use: "tag", Short: "Show the stack's tags", Args: takes(0, 0), RunE: showHelp,
		Long: "Tags are the config key pulumi:tags. Set one with `cairn config set --path pulumi:tags.NAME VALUE`.",
	}
	c.AddCommand(stackTagListCommand(a), stackTagGetCommand(a))
	return c
}

func stackTagListCommand(a *app) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List the stack's tags", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		tags, err := auto.Tags(ctx, s)
		if err != nil {
			return err
		}
		if asJSON {
			return a.printJSON(tags)
		}
		var rows [][]progress.Span
		for _, name := range slices.Sorted(maps.Keys(tags)) {
			rows = append(rows, []progress.Span{strong(name), plain(tags[name])})
		}
		a.out.lines(table([]string{"NAME", "VALUE"}, rows))
		return nil
	})
	jsonFlag(c.Flags(), &asJSON)
	return c
}

func stackTagGetCommand(a *app) *cobra.Command {
	c := &cobra.Command{Use: "get NAME", Short: "Print one tag's value", Args: takes(1, 1)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		tags, err := auto.Tags(ctx, s)
		if err != nil {
			return err
		}
		value, set := tags[args[0]]
		if !set {
			return fmt.Errorf("%s has no tag %q", s, args[0])
		}
		return a.out.value(value)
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
