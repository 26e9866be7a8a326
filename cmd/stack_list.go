package cmd

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
)

// stackDigest is one stack in the JSON of `stack ls`, in Pulumi's shape.
type stackDigest struct {
	Name             string    `json:"name"`
	Current          bool      `json:"current"`
	LastUpdate       time.Time `json:"lastUpdate,omitzero"`
	UpdateInProgress bool      `json:"updateInProgress"`
	ResourceCount    int       `json:"resourceCount"`
	Project          string    `json:"project"`
	Protected        bool      `json:"protected,omitempty"`
	Stale            []string  `json:"stale,omitempty"`
	Error            string    `json:"error,omitempty"`
}

func (a *app) stackListCommand() *cobra.Command {
	var all, asJSON bool
	var tag string
	c := &cobra.Command{Use: "ls", Aliases: []string{"list"}, Short: "List the project's stacks", Args: takes(0, 0)}
	c.RunE = func(c *cobra.Command, _ []string) error {
		ctx := c.Context()
		var stacks []*auto.Stack
		p, err := a.project(ctx)
		if all = all || errors.Is(err, auto.ErrNoProject); all && a.opened != nil {
			stacks, err = a.opened.Match(ctx, "*")
		} else if err == nil {
			stacks, err = p.Stacks(ctx)
		}
		if err != nil && len(stacks) == 0 {
			return err
		}
		if tag != "" {
			var tagErr error
			if stacks, tagErr = withTag(ctx, stacks, tag); tagErr != nil {
				return tagErr
			}
		}
		digests, rows, errs := describeStacks(ctx, stacks, all)
		if asJSON {
			return errors.Join(err, errs, a.printJSON(digests))
		}
		a.out.lines(table([]string{"NAME", "LAST UPDATE", "RESOURCE COUNT"}, rows))
		return errors.Join(err, errs)
	}
	c.Flags().BoolVarP(&all, "all", "a", false, "list the stacks of every project in the workspace")
	c.Flags().StringVarP(&tag, "tag", "t", "", "only the stacks with this `tag`: NAME or NAME=VALUE")
	jsonFlag(c.Flags(), &asJSON)
	return c
}

func describeStacks(ctx context.Context, stacks []*auto.Stack, withProject bool) ([]stackDigest, [][]progress.Span, error) {
	digests, rows, errs := make([]stackDigest, len(stacks)), make([][]progress.Span, len(stacks)), make([]error, len(stacks))
	var group errgroup.Group
	group.SetLimit(16)
	for i, s := range stacks {
		group.Go(func() error {
			d := &digests[i]
			*d = stackDigest{Name: s.Name, Project: s.Project.Name, Current: s.Project.Selected() == s.Name}
			if withProject {
				d.Name = s.String()
			}
			name := strong(d.Name)
			if d.Current {
				name.Text += "*"
			}
			summary, err := s.Summary(ctx)
			if err != nil {
				d.Error, errs[i], rows[i] = err.Error(), err, []progress.Span{name, span(progress.Removed, "unreadable")}
				return nil
			}
			d.UpdateInProgress, d.ResourceCount, d.Protected, d.Stale = summary.Lock != nil, summary.Resources, summary.Protected, staleReads(summary)
			if summary.Last != nil {
				d.LastUpdate = summary.Last.Ended.UTC()
			}
			rows[i] = []progress.Span{name, lastUpdate(summary), plain(strconv.Itoa(summary.Resources)), plain(remarks(summary))}
			return nil
		})
	}
	return digests, rows, errors.Join(group.Wait(), errors.Join(errs...))
}
