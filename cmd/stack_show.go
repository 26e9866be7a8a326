package cmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

func (a *app) stackShowCommand() *cobra.Command {
	var nameOnly, urns, ids bool
	c := &cobra.Command{Use: "stack", Short: "Show the stack's resources, and manage stacks", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		if nameOnly {
			return a.out.value(s.Name)
		}
		summary, err := s.Summary(ctx)
		if err != nil {
			return err
		}
		snapshot, err := s.Snapshot(ctx)
		if err != nil {
			return err
		}
		lines := []progress.Line{{strong(s.String()), plain("  "), lastUpdate(summary), plain("  "), plain(remarks(summary))}, nil}
		lines = append(lines, resourceTable(snapshot.Records, urns, ids)...)
		if summary.Outputs.Len() > 0 {
			lines = append(append(lines, nil, progress.Line{strong("Outputs")}), indented(2, progress.Properties(summary.Outputs))...)
		}
		a.out.lines(lines)
		return nil
	})
	c.Flags().BoolVar(&nameOnly, "show-name", false, "print only the stack's name")
	c.Flags().BoolVarP(&urns, "show-urns", "u", false, "show each resource's URN")
	c.Flags().BoolVarP(&ids, "show-ids", "i", false, "show each resource's id")
	return c
}

func resourceTable(records []*resource.Record, urns, ids bool) []progress.Line {
	var rows [][]progress.Span
	for _, branch := range progress.RecordTree(records) {
		r := branch.Item
		if r.URN.IsDefaultProvider() && !urns {
			continue
		}
		marks := string(r.Status)
		if r.Protect {
			marks = strings.TrimSpace(marks + " protected")
		}
		row := []progress.Span{strong(strings.Repeat("  ", branch.Depth) + r.URN.Name()), plain(r.URN.Type().Short()), muted(r.Source.String()), plain(marks)}
		if ids && !r.ID.IsNull() {
			row = append(row, plain(textOf(r.ID)))
		}
		if urns {
			row = append(row, plain(string(r.URN)))
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return []progress.Line{{plain("No resources; `cairn up` deploys the program.")}}
	}
	return table([]string{"NAME", "TYPE", "SOURCE"}, rows)
}

func lastUpdate(summary *auto.Summary) progress.Span {
	if summary.Last == nil {
		return muted("never deployed")
	}
	u := summary.Last
	return span(resultSpan(u.Result).Tone, "%s %s %s", u.Ended.Local().Format(minutes), u.Kind, u.Result)
}

// remarks lists what an operator should know of a stack before touching it.
func remarks(summary *auto.Summary) string {
	var notes []string
	if summary.Protected {
		notes = append(notes, "protected")
	}
	if summary.Lock != nil {
		notes = append(notes, "locked by "+summary.Lock.String())
	} else if summary.Open > 0 {
		notes = append(notes, count(summary.Open, "step")+" interrupted: run `cairn recover`")
	}
	if summary.Drift.Drifted > 0 {
		notes = append(notes, fmt.Sprintf("%d drifted", summary.Drift.Drifted))
	}
	if stale := staleReads(summary); stale != nil {
		notes = append(notes, "stale: "+strings.Join(stale, " and ")+" changed")
	}
	return strings.Join(notes, ", ")
}

func staleReads(summary *auto.Summary) []string {
	var stale []string
	for _, read := range summary.Reads {
		if read.Stale {
			stale = append(stale, read.Stack)
		}
	}
	return stale
}
