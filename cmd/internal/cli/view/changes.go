package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Changes lays out one row for each change, with its differences and reasons below it. find looks up the other
// changes that a reason names.
func (o Options) Changes(changes []*plan.Change, find func(resource.URN) *plan.Change) []styled.Line {
	var groups [][]*plan.Change
	for _, group := range progress.Fold(changes) {
		if len(group) >= foldFrom && !o.Diff {
			groups = append(groups, group)
		} else {
			groups = slices.AppendSeq(groups, slices.Chunk(group, 1))
		}
	}
	rows := make([]layout.Row, len(groups))
	for i, group := range groups {
		rows[i] = o.row(group)
	}
	var lines []styled.Line
	for i, row := range layout.Table(rows) {
		lines = append(lines, row)
		lines = append(lines, layout.Indent(5, o.details(groups[i], find))...)
	}
	return layout.Indent(2, lines)
}

// row names a change, or a group of identical ones.
func (o Options) row(group []*plan.Change) layout.Row {
	c := group[0]
	glyph := progress.Glyph(c.Op)
	what := styled.Span{Text: progress.Headline(c), Tone: glyph.Tone}
	if c.Held != "" {
		what = styled.Span{Text: string(c.Op) + " (" + progress.HoldText(c) + ")", Tone: styled.Muted}
	}
	if o.Comparing {
		what.Text = map[plan.Op]string{plan.Create: "added", plan.Update: "differs", plan.Delete: "removed"}[c.Op]
	}
	name, source := c.URN.Name(), c.Source.String()
	if len(group) > 1 {
		name, source = layout.Count(len(group), "resource"), ""
	}
	return layout.Row{glyph, layout.Strong(name), layout.Plain(c.URN.Type().Short()), what, layout.Muted(source)}
}

func (o Options) details(group []*plan.Change, find func(resource.URN) *plan.Change) []styled.Line {
	c := group[0]
	if c.Held != "" || c.Op == plan.Create && !o.Diff {
		return nil
	}
	lines := progress.Diff(c)
	if len(group) > 1 {
		var names []string
		for _, member := range group[:foldFrom-1] {
			names = append(names, member.URN.Name())
		}
		members := fmt.Sprintf("in %s and %d more; --diff lists them", strings.Join(names, ", "), len(group)-len(names))
		lines = append(lines, styled.Line{layout.Muted(members)})
	}
	// The differences already mark a property that forces a replace; any other reason has to be explained.
	needsExplaining := func(r plan.Reason) bool { return r.Cause != plan.ByProperty || len(r.Upstream) > 0 }
	if slices.ContainsFunc(c.Reasons, needsExplaining) {
		lines = append(lines, styled.Line{layout.Muted("Why:")})
		lines = append(lines, layout.Indent(2, progress.Why(c, find))...)
	}
	if len(c.Takes) > 0 {
		lines = append(lines, styled.Line{{Text: "Takes with it: " + progress.Names(c.Takes), Tone: styled.Warning}})
	}
	return lines
}

// PlannedCounts spells counts as "2 to create, 1 unchanged".
func PlannedCounts(counts plan.Counts) styled.Line {
	return spellCounts(counts, func(op plan.Op) string { return "to " + string(op) })
}

// spellCounts lists the counts that are not zero, naming each operation with spell.
func spellCounts(counts plan.Counts, spell func(plan.Op) string) styled.Line {
	var line styled.Line
	add := func(op plan.Op, tone styled.Tone, words string) {
		if counts[op] > 0 {
			line = append(line, layout.Plain(", "), layout.Spanf(tone, "%d %s", counts[op], words))
		}
	}
	for _, op := range []plan.Op{plan.Create, plan.Import, plan.Update, plan.Replace, plan.Delete} {
		add(op, progress.Glyph(op).Tone, spell(op))
	}
	add(plan.Undetermined, styled.Warning, "undetermined")
	add(plan.Same, styled.Plain, "unchanged")
	if line == nil {
		return styled.Line{layout.Plain("none")}
	}
	return line[1:]
}
