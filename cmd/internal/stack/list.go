package stack

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

// summariesAtOnce is how many stacks `stack ls` reads from the backend at a time.
const summariesAtOnce = 16

func (cmds Commands) list() *cobra.Command {
	var all, asJSON bool
	var tag string
	c := &cobra.Command{
		Use:     "ls",
		Aliases: []string{"list"},
		Short:   "List the project's stacks",
		Args:    cmdline.Takes(0, 0),
	}
	c.RunE = cmds.Open.OnWorkspace(func(ctx context.Context, w *auto.Workspace, _ []string) error {
		var stacks []*auto.Stack
		p, listErr := w.Project()
		wholeWorkspace := all || errors.Is(listErr, auto.ErrNoProject)
		if wholeWorkspace {
			stacks, listErr = w.Match(ctx, "*")
		} else if listErr == nil {
			stacks, listErr = p.Stacks(ctx)
		}
		// One project that cannot be listed does not hide the stacks of the others.
		if listErr != nil && len(stacks) == 0 {
			return listErr
		}
		if tag != "" {
			tagged, err := withTag(ctx, stacks, tag)
			if err != nil {
				return err
			}
			stacks = tagged
		}
		return errors.Join(listErr, printListings(cmds.Proc.Out, readListings(ctx, stacks, wholeWorkspace), asJSON))
	})
	c.Flags().BoolVarP(&all, "all", "a", false, "list the stacks of every project in the workspace")
	c.Flags().StringVarP(&tag, "tag", "t", "", "only the stacks with this `tag`: NAME or NAME=VALUE")
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}

// listing is one stack of `stack ls`. It has either a summary or an error.
type listing struct {
	name     string
	project  string
	selected bool
	summary  *auto.Summary
	err      error
}

// readListings names each stack PROJECT/STACK if fullNames is set.
func readListings(ctx context.Context, stacks []*auto.Stack, fullNames bool) []listing {
	listings := make([]listing, len(stacks))
	var group errgroup.Group
	group.SetLimit(summariesAtOnce)
	for i, s := range stacks {
		group.Go(func() error {
			l := listing{name: s.Name, project: s.Project.Name, selected: s.Project.Selected() == s.Name}
			if fullNames {
				l.name = s.String()
			}
			l.summary, l.err = s.Summary(ctx)
			listings[i] = l
			return nil
		})
	}
	_ = group.Wait() // each error is in its listing
	return listings
}

// printListings prints every stack, and returns the errors of those that could not be read.
func printListings(stdout *output.Printer, listings []listing, asJSON bool) error {
	entries := []stackJSON{}
	var rows []layout.Row
	var errs []error
	for _, l := range listings {
		entries = append(entries, l.asJSON())
		rows = append(rows, l.asRow())
		errs = append(errs, l.err)
	}
	if asJSON {
		errs = append(errs, stdout.JSON(entries))
	} else {
		stdout.Table(rows, "NAME", "LAST UPDATE", "RESOURCE COUNT")
	}
	return errors.Join(errs...)
}

func (l listing) asRow() layout.Row {
	name := layout.Strong(l.name)
	if l.selected {
		name.Text += "*"
	}
	if l.err != nil {
		return layout.Row{name, layout.Spanf(styled.Removed, "unreadable")}
	}
	return layout.Row{
		name,
		lastUpdate(l.summary),
		layout.Plain(strconv.Itoa(l.summary.Resources)),
		layout.Plain(remarks(l.summary)),
	}
}

// stackJSON is one stack in the JSON of `stack ls`, in Pulumi's shape.
type stackJSON struct {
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

func (l listing) asJSON() stackJSON {
	entry := stackJSON{Name: l.name, Project: l.project, Current: l.selected}
	if l.err != nil {
		entry.Error = l.err.Error()
		return entry
	}
	entry.UpdateInProgress = l.summary.Lock != nil
	entry.ResourceCount = l.summary.Resources
	entry.Protected = l.summary.Protected
	entry.Stale = staleReads(l.summary)
	if l.summary.Last != nil {
		entry.LastUpdate = l.summary.Last.Ended.UTC()
	}
	return entry
}
