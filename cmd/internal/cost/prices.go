package cost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/cost"
)

// priceList is a file or URL to take prices from.
type priceList struct{ source, region string }

func (cmds Commands) refresh() *cobra.Command {
	var regions []string
	var host string
	c := &cobra.Command{
		Use:   "refresh [FILE...]",
		Short: "Update prices from AWS's price lists: download a region's, or read files in CSV or JSON",
	}
	c.RunE = cmds.Open.OnWorkspace(func(ctx context.Context, w *auto.Workspace, files []string) error {
		var lists []priceList
		switch {
		case len(files) == 0 && len(regions) > 0:
			lists = listsToDownload(host, regions)
		case len(files) > 0 && len(regions) <= 1:
			for _, file := range files {
				lists = append(lists, priceList{source: cmds.Proc.Path(file), region: strings.Join(regions, "")})
			}
		default:
			return errors.New("name the regions to download with --region, or price list files of one region")
		}
		for _, list := range lists {
			n, err := w.RefreshPrices(ctx, list.source, list.region)
			if err != nil {
				return err
			}
			cmds.Proc.Out.Sayf("%s from %s", layout.Count(n, "price"), list.source)
		}
		return nil
	})
	c.Flags().StringSliceVar(&regions, "region", nil,
		"a `region` to download; with files, the region of those that name none")
	c.Flags().StringVar(&host, "from", cost.PriceListHost, "the `URL` of the price list service, or of a mirror")
	return c
}

func listsToDownload(host string, regions []string) []priceList {
	var lists []priceList
	for _, region := range regions {
		for _, path := range cost.PriceListPaths(region) {
			lists = append(lists, priceList{source: strings.TrimSuffix(host, "/") + path, region: region})
		}
	}
	return lists
}

func (cmds Commands) prices() *cobra.Command {
	var region string
	var asJSON bool
	c := &cobra.Command{
		Use:   "prices [PREFIX]",
		Short: "List the price book, or the items that start with a prefix",
		Args:  cmdline.Takes(0, 1),
	}
	c.RunE = cmds.Open.OnWorkspace(func(_ context.Context, w *auto.Workspace, args []string) error {
		prices, err := w.Prices()
		if err != nil {
			return err
		}
		prefix := cmdline.Optional(args, 0)
		prices = slices.DeleteFunc(prices, func(p cost.Price) bool {
			return !strings.HasPrefix(p.Item, prefix) || region != "" && p.Region != region
		})
		if asJSON {
			return cmds.Proc.Out.JSON(prices)
		}
		if len(prices) == 0 {
			return fmt.Errorf("the book has no such price; `cairn cost refresh --region %s` downloads AWS's",
				cmp.Or(region, "REGION"))
		}
		var rows []layout.Row
		for _, p := range prices {
			rows = append(rows, layout.Row{
				layout.Strong(p.Item),
				layout.Plain(p.Region),
				layout.Plain("$" + strconv.FormatFloat(p.Monthly, 'f', -1, 64)),
				layout.Plain(p.Date),
				layout.Muted(p.Source),
			})
		}
		cmds.Proc.Out.Table(rows, "ITEM", "REGION", "A MONTH", "DATE", "SOURCE")
		return nil
	})
	c.Flags().StringVar(&region, "region", "", "only this `region`")
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}
