package cmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// point reads VERSION, STACK or STACK@VERSION. The empty text is the current stack now.
func (a *app) point(ctx context.Context, text string) (p auto.Point, err error) {
	ref, version, dated := strings.Cut(text, "@")
	if _, err := parseVersion(text); err == nil {
		ref, version, dated = "", text, true
	}
	if dated && version != "" {
		if p.Version, err = parseVersion(version); err != nil {
			return p, err
		}
	}
	if ref == "" {
		ref = a.stackRef
	}
	p.Stack, err = a.stackNamed(ctx, ref)
	return p, err
}

func pointName(p auto.Point) string {
	if p.Version == 0 {
		return p.Stack.String()
	}
	return fmt.Sprintf("%s@%d", p.Stack, p.Version)
}

func (a *app) stackDiffCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{
		Use:     "diff FROM [TO]",
		Short:   "Compare two versions, or two stacks",
		Long:    "Each side is a version of this stack, another stack, or STACK@VERSION. TO is this stack now unless given.",
		Example: "  cairn stack diff 3 5\n  cairn stack diff staging prod\n  cairn stack diff staging@12",
		Args:    takes(1, 2),
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		from, err := a.point(c.Context(), args[0])
		if err != nil {
			return err
		}
		to, err := a.point(c.Context(), strings.Join(args[1:], ""))
		if err != nil {
			return err
		}
		found, err := auto.Compare(c.Context(), from, to)
		if err != nil {
			return err
		}
		if found.Masked {
			a.err.warn("a key is not at hand, so secrets were not compared")
		}
		if asJSON {
			return a.printJSON(map[string]any{
				"from": pointName(from), "to": pointName(to), "steps": stepDigests(found.Changes, false),
				"changeSummary": plan.Count(found.Changes), "config": append([]resource.Difference{}, found.Config...),
			})
		}
		lines := []progress.Line{{plain("From "), strong(pointName(from)), plain(" to "), strong(pointName(to))}, nil}
		if len(found.Config) > 0 {
			lines = append(append(lines, progress.Line{strong("Config")}), indented(2, progress.Differences(found.Config))...)
		}
		if len(found.Changes) > 0 {
			lines = append(append(lines, progress.Line{strong("Resources")}), view{comparing: true}.changes(progress.InSourceOrder(found.Changes), nil)...)
		}
		if len(found.Config)+len(found.Changes) == 0 {
			lines = append(lines, progress.Line{plain("No differences.")})
		}
		a.out.lines(lines)
		return nil
	}
	jsonFlag(c.Flags(), &asJSON)
	return c
}
