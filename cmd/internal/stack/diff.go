package stack

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/jsonout"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

func (cmds Commands) diff() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:   "diff FROM [TO]",
		Short: "Compare two versions, or two stacks",
		Long: "Each side is a version of this stack, another stack, or STACK@VERSION. " +
			"TO is this stack now unless given.",
		Example: "  cairn stack diff 3 5\n  cairn stack diff staging prod\n  cairn stack diff staging@12",
		Args:    cmdline.Takes(1, 2),
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		ctx := c.Context()
		from, err := findPoint(ctx, cmds.Find, args[0])
		if err != nil {
			return err
		}
		to, err := findPoint(ctx, cmds.Find, cmdline.Optional(args, 1))
		if err != nil {
			return err
		}
		found, err := auto.Compare(ctx, from, to)
		if err != nil {
			return err
		}
		if found.Masked {
			cmds.Proc.Err.Warn("a key is not at hand, so secrets were not compared")
		}
		if asJSON {
			return cmds.Proc.Out.JSON(map[string]any{
				"from":          pointName(from),
				"to":            pointName(to),
				"steps":         jsonout.Steps(found.Changes, false),
				"changeSummary": plan.Count(found.Changes),
				"config":        append([]resource.Difference{}, found.Config...),
			})
		}
		cmds.Proc.Out.Lines(comparisonLines(from, to, found))
		return nil
	}
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}

// findPoint reads VERSION, STACK or STACK@VERSION. The empty text is the current stack now.
func findPoint(ctx context.Context, find *workspace.Finder, text string) (p auto.Point, err error) {
	ref, version, _ := strings.Cut(text, "@")
	if _, err := cmdline.ParseVersion(text); err == nil {
		ref, version = "", text
	}
	if version != "" {
		p.Version, err = cmdline.ParseVersion(version)
		if err != nil {
			return p, err
		}
	}
	p.Stack, err = find.StackNamed(ctx, cmp.Or(ref, find.StackFlag()))
	return p, err
}

func pointName(p auto.Point) string {
	if p.Version == 0 {
		return p.Stack.String()
	}
	return fmt.Sprintf("%s@%d", p.Stack, p.Version)
}

func comparisonLines(from, to auto.Point, found *auto.Comparison) []styled.Line {
	title := styled.Line{
		layout.Plain("From "), layout.Strong(pointName(from)), layout.Plain(" to "), layout.Strong(pointName(to)),
	}
	lines := []styled.Line{title, nil}
	if len(found.Config) > 0 {
		lines = append(lines, styled.Line{layout.Strong("Config")})
		lines = append(lines, layout.Indent(2, progress.Differences(found.Config))...)
	}
	if len(found.Changes) > 0 {
		lines = append(lines, styled.Line{layout.Strong("Resources")})
		lines = append(lines, view.Options{Comparing: true}.Changes(progress.InSourceOrder(found.Changes), nil)...)
	}
	if len(found.Config)+len(found.Changes) == 0 {
		lines = append(lines, styled.Line{layout.Plain("No differences.")})
	}
	return lines
}
