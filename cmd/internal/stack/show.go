package stack

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

func (cmds Commands) show() *cobra.Command {
	var nameOnly, showURNs, showIDs bool
	c := &cobra.Command{Use: "stack", Short: "Show the stack's resources, and manage stacks", Args: cmdline.Takes(0, 0)}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		if nameOnly {
			return cmds.Proc.Out.Value(s.Name)
		}
		summary, err := s.Summary(ctx)
		if err != nil {
			return err
		}
		snapshot, err := s.Snapshot(ctx)
		if err != nil {
			return err
		}
		gap := layout.Plain("  ")
		title := styled.Line{layout.Strong(s.String()), gap, lastUpdate(summary), gap, layout.Plain(remarks(summary))}
		lines := append([]styled.Line{title, nil}, resourceTable(snapshot.Records, showURNs, showIDs)...)
		if summary.Outputs.Len() > 0 {
			lines = append(lines, nil, styled.Line{layout.Strong("Outputs")})
			lines = append(lines, layout.Indent(2, progress.Properties(summary.Outputs))...)
		}
		cmds.Proc.Out.Lines(lines)
		return nil
	})
	c.Flags().BoolVar(&nameOnly, "show-name", false, "print only the stack's name")
	c.Flags().BoolVarP(&showURNs, "show-urns", "u", false, "show each resource's URN")
	c.Flags().BoolVarP(&showIDs, "show-ids", "i", false, "show each resource's id")
	return c
}

func resourceTable(records []*resource.Record, showURNs, showIDs bool) []styled.Line {
	var rows []layout.Row
	for _, branch := range progress.RecordTree(records) {
		r := branch.Item
		if r.URN.IsDefaultProvider() && !showURNs {
			continue
		}
		marks := string(r.Status)
		if r.Protect {
			marks = strings.TrimSpace(marks + " protected")
		}
		row := layout.Row{
			layout.Strong(strings.Repeat("  ", branch.Depth) + r.URN.Name()),
			layout.Plain(r.URN.Type().Short()),
			layout.Muted(r.Source.String()),
			layout.Plain(marks),
		}
		if showIDs && !r.ID.IsNull() {
			row = append(row, layout.Plain(layout.ValueText(r.ID)))
		}
		if showURNs {
			row = append(row, layout.Plain(string(r.URN)))
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return []styled.Line{{layout.Plain("No resources; `cairn up` deploys the program.")}}
	}
	return layout.Table(rows, "NAME", "TYPE", "SOURCE")
}

func lastUpdate(summary *auto.Summary) styled.Span {
	u := summary.Last
	if u == nil {
		return layout.Muted("never deployed")
	}
	return layout.Spanf(view.ResultSpan(u.Result).Tone, "%s %s %s", layout.Time(u.Ended), u.Kind, u.Result)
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
		notes = append(notes, layout.Count(summary.Open, "step")+" interrupted: run `cairn recover`")
	}
	if summary.Drift.Drifted > 0 {
		notes = append(notes, fmt.Sprintf("%d drifted", summary.Drift.Drifted))
	}
	if stale := staleReads(summary); len(stale) > 0 {
		notes = append(notes, "stale: "+strings.Join(stale, " and ")+" changed")
	}
	return strings.Join(notes, ", ")
}

// staleReads names the stacks whose outputs have changed since this stack read them.
func staleReads(summary *auto.Summary) []string {
	var stale []string
	for _, read := range summary.Reads {
		if read.Stale {
			stale = append(stale, read.Stack)
		}
	}
	return stale
}
