package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/report/progress"
)

func (a *app) costCommand() *cobra.Command {
	var asJSON, deployed, details bool
	c := &cobra.Command{
		Use: "cost", Short: "Estimate the stack's monthly cost, and how an up would change it", Args: takes(0, 0),
		RunE: a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
			report, err := a.estimate(ctx, s, deployed)
			if err != nil {
				return err
			}
			slices.SortFunc(report.Resources, func(x, y *cost.Change) int { return cmp.Compare(x.URN, y.URN) })
			if asJSON {
				return a.printJSON(report)
			}
			a.out.lines(append([]progress.Line{{plain("Monthly cost of "), strong(s.String()), muted(" in US dollars, on demand")}, nil}, costTable(report, details)...))
			return nil
		}),
	}
	jsonFlag(c.Flags(), &asJSON)
	c.Flags().BoolVar(&deployed, "deployed", false, "price what state holds, without running the program")
	c.Flags().BoolVar(&details, "details", false, "show each item, with the source and date of its price")
	c.AddCommand(a.costRefreshCommand(), a.costPricesCommand())
	return c
}

// estimate prices a plan that policies block too, since a budget is one of them.
func (a *app) estimate(ctx context.Context, s *auto.Stack, deployed bool) (*cost.Report, error) {
	if deployed {
		return s.Cost(ctx)
	}
	p, err := s.Preview(ctx, auto.PreviewOptions{Events: a.messages()})
	if p == nil || err != nil && !p.Blocked() {
		return nil, err
	}
	return p.Cost, nil
}

func costTable(report *cost.Report, details bool) []progress.Line {
	var priced []*cost.Change
	var rows [][]progress.Span
	unpriced := map[string]int{}
	for _, c := range report.Resources {
		if !c.Priced() {
			unpriced[strings.Join(cmp.Or(c.After, c.Before).Unpriced, "; ")]++
			continue
		}
		priced = append(priced, c)
		rows = append(rows, []progress.Span{
			strong(c.URN.Name()), plain(c.URN.Type().Short()), plain(progress.Amount(c.Before)), plain(progress.Amount(c.After)), progress.CostBadge(c),
		})
	}
	var lines []progress.Line
	if len(priced) > 0 {
		rows = append(rows, []progress.Span{strong("Total"), {}, plain(cost.Dollars(report.Before)), strong(cost.Dollars(report.After)), progress.Monthly(report.Delta)})
		for i, row := range table([]string{"NAME", "TYPE", "NOW", "PLANNED", "CHANGE"}, rows) {
			if lines = append(lines, row); details && i > 0 && i <= len(priced) {
				lines = append(lines, progress.CostLines(priced[i-1])[1:]...)
			}
		}
	} else {
		lines = append(lines, progress.Line{plain("No resource has a price.")})
	}
	if len(unpriced) > 0 {
		lines = append(lines, nil, progress.Line{span(progress.Warning, "Unpriced, and not in the total")})
	}
	rows = nil
	for reason, n := range unpriced {
		rows = append(rows, []progress.Span{plain(count(n, "resource")), muted(reason)})
	}
	slices.SortFunc(rows, func(x, y []progress.Span) int { return cmp.Compare(x[1].Text, y[1].Text) })
	return append(lines, indented(2, table(nil, rows))...)
}

// costChanges is the part of a preview that says what it does to the bill.
func costChanges(report *cost.Report) []progress.Line {
	if !report.Priced() {
		return nil
	}
	var rows [][]progress.Span
	for _, c := range slices.SortedFunc(slices.Values(report.Resources), func(x, y *cost.Change) int { return cmp.Compare(x.URN, y.URN) }) {
		if badge := progress.CostBadge(c); badge.Text != "" {
			rows = append(rows, []progress.Span{strong(c.URN.Name()), plain(c.URN.Type().Short()), badge})
		}
	}
	return indented(2, append(table(nil, rows), append(progress.Line{plain("In all: ")}, progress.CostTotal(report)...)))
}

func (a *app) costRefreshCommand() *cobra.Command {
	var regions []string
	var host string
	c := &cobra.Command{
		Use: "refresh [FILE...]", Short: "Update prices from AWS's price lists: download a region's, or read files in CSV or JSON",
	}
	c.RunE = a.onWorkspace(func(ctx context.Context, w *auto.Workspace, files []string) error {
		if len(files) == 0 && len(regions) == 0 || len(files) > 0 && len(regions) > 1 {
			return errors.New("name the regions to download with --region, or price list files of one region")
		}
		type list struct{ source, region string }
		var lists []list
		for _, file := range files {
			lists = append(lists, list{a.path(file), strings.Join(regions, "")})
		}
		if len(files) == 0 {
			for _, region := range regions {
				for _, path := range cost.PriceListPaths(region) {
					lists = append(lists, list{strings.TrimSuffix(host, "/") + path, region})
				}
			}
		}
		for _, l := range lists {
			n, err := w.RefreshPrices(ctx, l.source, l.region)
			if err != nil {
				return err
			}
			a.out.sayf("%s from %s", count(n, "price"), l.source)
		}
		return nil
	})
	c.Flags().StringSliceVar(&regions, "region", nil, "a `region` to download; with files, the region of those that name none")
	c.Flags().StringVar(&host, "from", cost.PriceListHost, "the `URL` of the price list service, or of a mirror")
	return c
}

func (a *app) costPricesCommand() *cobra.Command {
	var region string
	var asJSON bool
	c := &cobra.Command{
		Use: "prices [PREFIX]", Short: "List the price book, or the items that start with a prefix", Args: takes(0, 1),
		RunE: a.onWorkspace(func(_ context.Context, w *auto.Workspace, args []string) error {
			prices, err := w.Prices()
			prices = slices.DeleteFunc(prices, func(p cost.Price) bool {
				return !strings.HasPrefix(p.Item, strings.Join(args, "")) || region != "" && p.Region != region
			})
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(prices)
			case len(prices) == 0:
				return fmt.Errorf("the book has no such price; `cairn cost refresh --region %s` downloads AWS's", cmp.Or(region, "REGION"))
			}
			rows := make([][]progress.Span, len(prices))
			for i, p := range prices {
				rows[i] = []progress.Span{strong(p.Item), plain(p.Region), plain("$" + strconv.FormatFloat(p.Monthly, 'f', -1, 64)), plain(p.Date), muted(p.Source)}
			}
			a.out.lines(table([]string{"ITEM", "REGION", "A MONTH", "DATE", "SOURCE"}, rows))
			return nil
		}),
	}
	c.Flags().StringVar(&region, "region", "", "only this `region`")
	jsonFlag(c.Flags(), &asJSON)
	return c
}
