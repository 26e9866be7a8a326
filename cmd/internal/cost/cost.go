// Package cost holds `cairn cost`, which estimates a stack's monthly bill, and the commands for the price book.
package cost

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Open *workspace.Opener
	Find *workspace.Finder
}

// Cost returns `cairn cost`.
func (cmds Commands) Cost() *cobra.Command {
	var asJSON, deployed, details bool
	c := &cobra.Command{
		Use:   "cost",
		Short: "Estimate the stack's monthly cost, and how an up would change it",
		Args:  cmdline.Takes(0, 0),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		report, err := estimate(ctx, s, deployed, view.Messages(cmds.Proc.Err))
		if err != nil {
			return err
		}
		slices.SortFunc(report.Resources, func(x, y *cost.Change) int { return cmp.Compare(x.URN, y.URN) })
		if asJSON {
			return cmds.Proc.Out.JSON(report)
		}
		title := styled.Line{
			layout.Plain("Monthly cost of "), layout.Strong(s.String()), layout.Muted(" in US dollars, on demand"),
		}
		lines := slices.Concat([]styled.Line{title, nil}, pricedLines(report, details), unpricedLines(report))
		cmds.Proc.Out.Lines(lines)
		return nil
	})
	cmdline.JSONFlag(c.Flags(), &asJSON)
	c.Flags().BoolVar(&deployed, "deployed", false, "price what state holds, without running the program")
	c.Flags().BoolVar(&details, "details", false, "show each item, with the source and date of its price")
	c.AddCommand(cmds.refresh(), cmds.prices())
	return c
}

// estimate also prices a plan that a policy blocks, since that policy may be the budget.
func estimate(ctx context.Context, s *auto.Stack, deployed bool, events event.Sink) (*cost.Report, error) {
	if deployed {
		return s.Cost(ctx)
	}
	p, err := s.Preview(ctx, auto.PreviewOptions{Events: events})
	blocked := p != nil && p.Blocked()
	if err != nil && !blocked {
		return nil, err
	}
	return p.Cost, nil
}

func pricedLines(report *cost.Report, details bool) []styled.Line {
	var priced []*cost.Change
	var rows []layout.Row
	for _, c := range report.Resources {
		if !c.Priced() {
			continue
		}
		priced = append(priced, c)
		rows = append(rows, layout.Row{
			layout.Strong(c.URN.Name()),
			layout.Plain(c.URN.Type().Short()),
			layout.Plain(progress.Amount(c.Before)),
			layout.Plain(progress.Amount(c.After)),
			progress.CostBadge(c),
		})
	}
	if len(priced) == 0 {
		return []styled.Line{{layout.Plain("No resource has a price.")}}
	}
	rows = append(rows, layout.Row{
		layout.Strong("Total"),
		{},
		layout.Plain(cost.Dollars(report.Before)),
		layout.Strong(cost.Dollars(report.After)),
		progress.Monthly(report.Delta),
	})
	table := layout.Table(rows, "NAME", "TYPE", "NOW", "PLANNED", "CHANGE")
	headings, total := table[0], table[len(table)-1]
	lines := []styled.Line{headings}
	for i, c := range priced {
		lines = append(lines, table[i+1])
		if details {
			lines = append(lines, progress.CostLines(c)[1:]...)
		}
	}
	return append(lines, total)
}

// unpricedLines counts the resources that have no price, by the reason.
func unpricedLines(report *cost.Report) []styled.Line {
	counts := map[string]int{}
	for _, c := range report.Resources {
		if !c.Priced() {
			counts[strings.Join(cmp.Or(c.After, c.Before).Unpriced, "; ")]++
		}
	}
	if len(counts) == 0 {
		return nil
	}
	var rows []layout.Row
	for reason, n := range counts {
		rows = append(rows, layout.Row{layout.Plain(layout.Count(n, "resource")), layout.Muted(reason)})
	}
	slices.SortFunc(rows, func(x, y layout.Row) int { return cmp.Compare(x[1].Text, y[1].Text) })
	lines := []styled.Line{nil, {layout.Spanf(styled.Warning, "Unpriced, and not in the total")}}
	return append(lines, layout.Indent(2, layout.Table(rows))...)
}
