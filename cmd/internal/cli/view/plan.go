// Package view shows the engine's plans, events, results and drift as lines of text, for when the console is not used.
package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Options says how much of a plan or a result to show.
type Options struct {
	// Diff shows every property of what is created, and folds nothing.
	Diff bool
	// Sames lists unchanged resources too.
	Sames       bool
	HideOutputs bool
	ShowSecrets bool
	// Comparing says that the changes are differences between two versions or stacks, which nothing will apply.
	Comparing bool
}

// foldFrom is how many identical updates it takes for them to share one entry.
const foldFrom = 6

// Plan lays out a preview; complete is false for one that failed halfway. Destructive changes come last, next to the
// question, so that they never scroll away.
func (o Options) Plan(s *auto.Stack, p *auto.Plan, complete bool) []styled.Line {
	title := "Preview of "
	if p.Destroy {
		title = "Preview of destroying "
	} else if p.Rollback > 0 {
		title = fmt.Sprintf("Preview of a rollback to version %d of ", p.Rollback)
	}
	lines := []styled.Line{{layout.Plain(title), layout.Strong(s.String())}}
	section := func(heading string, body []styled.Line) {
		if len(body) == 0 {
			return
		}
		lines = append(lines, nil)
		if heading != "" {
			lines = append(lines, styled.Line{layout.Strong(heading)})
		}
		lines = append(lines, body...)
	}

	byURN := map[resource.URN]*plan.Change{}
	var ordinary, destructive, held []*plan.Change
	var outputs []resource.Difference
	for _, c := range slices.Backward(p.Changes) {
		byURN[c.URN] = c
	}
	for _, c := range progress.InSourceOrder(p.Changes) {
		switch {
		case c.Role == plan.Root:
			outputs = c.Diffs
		case c.URN.IsDefaultProvider():
		case c.Held != "" && c.Op != plan.Same:
			held = append(held, c)
		case plan.Destructive(c):
			destructive = append(destructive, c)
		case c.Pending() || c.EditsRecord() || o.Sames:
			ordinary = append(ordinary, c)
		}
	}
	find := func(urn resource.URN) *plan.Change { return byURN[urn] }
	section("", o.Changes(ordinary, find))
	if !o.HideOutputs {
		section("Outputs", layout.Indent(2, progress.Differences(o.revealed(outputs))))
	}
	section("Cost", costChanges(p.Cost))
	section("Policies", policyLines(p.Changes))
	section("Left out", o.Changes(held, find))
	section("Destructive", o.Changes(destructive, find))
	section("Renamed in the code?", renameHints(p.Renames))
	section("What a rollback does not restore", layout.Indent(2, paragraphs(p.Caveats)))
	section("", []styled.Line{planSummary(p, complete)})
	return append(lines, nil)
}

func (o Options) revealed(diffs []resource.Difference) []resource.Difference {
	if !o.ShowSecrets {
		return diffs
	}
	diffs = slices.Clone(diffs)
	for i, d := range diffs {
		diffs[i].Old, diffs[i].New = d.Old.Reveal(), d.New.Reveal()
	}
	return diffs
}

func paragraphs(texts []string) []styled.Line {
	var lines []styled.Line
	for _, text := range texts {
		lines = append(lines, styled.Line{layout.Plain(text)})
	}
	return lines
}

func renameHints(renames []plan.Rename) []styled.Line {
	var lines []styled.Line
	for _, r := range renames {
		lines = append(lines, styled.Line{
			layout.Plain("  "), layout.Strong(r.To.Name()), layout.Plain(" looks like "), layout.Strong(r.From.Name()),
			layout.Plain(" under a new name. To keep the object, add the option  "),
			layout.Spanf(styled.Added, "%s", r.Alias),
		})
	}
	return lines
}

func planSummary(p *auto.Plan, complete bool) styled.Line {
	line := styled.Line{layout.Strong("Resources: ")}
	if !complete {
		line = styled.Line{layout.Spanf(styled.Warning, "The preview failed. So far: ")}
	} else if !p.HasChanges() {
		line = append(styled.Line{layout.Strong("No changes. ")}, line...)
	}
	line = append(line, PlannedCounts(plan.Count(p.Changes))...)
	return append(line, progress.OptionsTally(p.Changes)...)
}

// policyLines lists what policies say, below the resource that each concerns, changed or not.
func policyLines(changes []*plan.Change) []styled.Line {
	var lines []styled.Line
	for _, c := range progress.InSourceOrder(changes) {
		if len(c.Violations) == 0 {
			continue
		}
		lines = append(lines, styled.Line{
			layout.Strong(c.URN.Name()),
			layout.Plain("  " + c.URN.Type().Short()),
			layout.Muted("  " + c.Source.String()),
		})
		lines = append(lines, layout.Indent(2, progress.Violations(c.Violations...))...)
	}
	return layout.Indent(2, lines)
}

func costChanges(report *cost.Report) []styled.Line {
	if !report.Priced() {
		return nil
	}
	var rows []layout.Row
	byURN := func(x, y *cost.Change) int { return cmp.Compare(x.URN, y.URN) }
	for _, c := range slices.SortedFunc(slices.Values(report.Resources), byURN) {
		if badge := progress.CostBadge(c); badge.Text != "" {
			rows = append(rows, layout.Row{layout.Strong(c.URN.Name()), layout.Plain(c.URN.Type().Short()), badge})
		}
	}
	total := append(styled.Line{layout.Plain("In all: ")}, progress.CostTotal(report)...)
	return layout.Indent(2, append(layout.Table(rows), total))
}
