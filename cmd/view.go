package cmd

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// view lays out plans and results as plain lines.
type view struct {
	diff, sames, noOutputs, secrets bool
	// comparing says that the changes are differences between two points, which nothing is about to apply.
	comparing bool
}

// foldFrom is how many identical updates it takes for them to share one entry.
const foldFrom = 6

// plan lays out a preview. Destructive changes come last, next to the question, so that they never scroll away.
func (v view) plan(s *auto.Stack, p *auto.Plan, complete bool) []progress.Line {
	title := "Preview of "
	if p.Destroy {
		title = "Preview of destroying "
	} else if p.Rollback > 0 {
		title = fmt.Sprintf("Preview of a rollback to version %d of ", p.Rollback)
	}
	lines := []progress.Line{{plain(title), strong(s.String())}}
	section := func(heading string, body []progress.Line) {
		if len(body) > 0 && heading != "" {
			lines = append(lines, nil, progress.Line{strong(heading)})
		} else if len(body) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, body...)
	}

	byURN := map[resource.URN]*plan.Change{}
	var mild, destructive, held []*plan.Change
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
		case c.Pending() || c.EditsRecord() || v.sames:
			mild = append(mild, c)
		}
	}
	find := func(urn resource.URN) *plan.Change { return byURN[urn] }
	section("", v.changes(mild, find))
	if !v.noOutputs {
		section("Outputs", indented(2, progress.Differences(v.revealed(outputs))))
	}
	section("Cost", costChanges(p.Cost))
	section("Policies", policyLines(p.Changes))
	section("Left out", v.changes(held, find))
	section("Destructive", v.changes(destructive, find))
	section("Renamed in the code?", renameHints(p.Renames))
	section("What a rollback does not restore", indented(2, paragraphs(p.Caveats)))
	section("", []progress.Line{planSummary(p, complete)})
	return append(lines, nil)
}

func (v view) revealed(diffs []resource.Difference) []resource.Difference {
	diffs = slices.Clone(diffs)
	for i, d := range diffs {
		if v.secrets {
			diffs[i].Old, diffs[i].New = d.Old.Reveal(), d.New.Reveal()
		}
	}
	return diffs
}

func paragraphs(texts []string) []progress.Line {
	var lines []progress.Line
	for _, text := range texts {
		lines = append(lines, progress.Line{plain(text)})
	}
	return lines
}

func renameHints(renames []plan.Rename) []progress.Line {
	var lines []progress.Line
	for _, r := range renames {
		lines = append(lines, progress.Line{
			plain("  "), strong(r.To.Name()), plain(" looks like "), strong(r.From.Name()),
			plain(" under a new name. To keep the object, add the option  "), span(progress.Added, "%s", r.Alias),
		})
	}
	return lines
}

// changes lays out one row for each change, with its differences and reasons below it.
func (v view) changes(changes []*plan.Change, find func(resource.URN) *plan.Change) []progress.Line {
	var groups [][]*plan.Change
	for _, group := range progress.Fold(changes) {
		if len(group) >= foldFrom && !v.diff {
			groups = append(groups, group)
		} else {
			groups = slices.AppendSeq(groups, slices.Chunk(group, 1))
		}
	}
	rows := make([][]progress.Span, len(groups))
	for i, group := range groups {
		c, glyph := group[0], progress.Glyph(group[0].Op)
		what, name, source := progress.Span{Text: progress.Headline(c), Tone: glyph.Tone}, c.URN.Name(), c.Source.String()
		if c.Held != "" {
			what = progress.Span{Text: string(c.Op) + " (" + progress.HoldText(c) + ")", Tone: progress.Muted}
		}
		if v.comparing {
			what.Text = map[plan.Op]string{plan.Create: "added", plan.Update: "differs", plan.Delete: "removed"}[c.Op]
		}
		if len(group) > 1 {
			name, source = count(len(group), "resource"), ""
		}
		rows[i] = []progress.Span{glyph, strong(name), plain(c.URN.Type().Short()), what, muted(source)}
	}
	var lines []progress.Line
	for i, row := range table(nil, rows) {
		lines = append(append(lines, row), indented(5, v.details(groups[i], find))...)
	}
	return indented(2, lines)
}

func (v view) details(group []*plan.Change, find func(resource.URN) *plan.Change) []progress.Line {
	c := group[0]
	if c.Held != "" || c.Op == plan.Create && !v.diff {
		return nil
	}
	lines := progress.Diff(c)
	if len(group) > 1 {
		var names []string
		for _, member := range group[:foldFrom-1] {
			names = append(names, member.URN.Name())
		}
		lines = append(lines, progress.Line{muted(fmt.Sprintf("in %s and %d more; --diff lists them", strings.Join(names, ", "), len(group)-len(names)))})
	}
	// The differences already mark a property that forces a replace; any other reason has to be told.
	if slices.ContainsFunc(c.Reasons, func(r plan.Reason) bool { return r.Cause != plan.ByProperty || len(r.Upstream) > 0 }) {
		lines = append(append(lines, progress.Line{muted("Why:")}), indented(2, progress.Why(c, find))...)
	}
	if len(c.Takes) > 0 {
		lines = append(lines, progress.Line{{Text: "Takes with it: " + progress.Names(c.Takes), Tone: progress.Warning}})
	}
	return lines
}

// tally spells counts in words, each operation as spell has it.
func tally(counts plan.Counts, spell func(plan.Op) string) progress.Line {
	var line progress.Line
	add := func(op plan.Op, tone progress.Tone, words string) {
		if counts[op] > 0 {
			line = append(line, plain(", "), span(tone, "%d %s", counts[op], words))
		}
	}
	for _, op := range []plan.Op{plan.Create, plan.Import, plan.Update, plan.Replace, plan.Delete} {
		add(op, progress.Glyph(op).Tone, spell(op))
	}
	add(plan.Undetermined, progress.Warning, "undetermined")
	add(plan.Same, progress.Plain, "unchanged")
	if line == nil {
		return progress.Line{plain("none")}
	}
	return line[1:]
}

func planSummary(p *auto.Plan, complete bool) progress.Line {
	line := progress.Line{strong("Resources: ")}
	if !complete {
		line = progress.Line{span(progress.Warning, "The preview failed. So far: ")}
	} else if !p.HasChanges() {
		line = append(progress.Line{strong("No changes. ")}, line...)
	}
	line = append(line, tally(plan.Count(p.Changes), func(op plan.Op) string { return "to " + string(op) })...)
	return append(line, progress.OptionsTally(p.Changes)...)
}

// result lays out what a deploy did. One that failed has not reached every resource, so only its changes count.
func (v view) result(s *auto.Stack, result *auto.Result) []progress.Line {
	u, lines := result.Update, []progress.Line{nil}
	made, ended := maps.Clone(u.Counts), u.Result == "succeeded"
	if ended && result.Outputs.Len() > 0 && !v.noOutputs {
		lines = append(lines, progress.Line{strong("Outputs")})
		lines = append(append(lines, indented(2, progress.Properties(result.Outputs))...), nil)
	}
	counts := progress.Line{strong("Resources: ")}
	if !ended {
		counts = progress.Line{strong("Changes made: ")}
		delete(made, plan.Same)
	}
	if len(result.Missing) > 0 {
		made = maps.Collect(maps.All(made))
		made[plan.Delete] += len(result.Missing)
	}
	counts = append(counts, tally(made, func(op plan.Op) string {
		_, done := verb(op)
		return done
	})...)
	if !ended && !slices.ContainsFunc(result.Changes, func(c *plan.Change) bool {
		return c.Op.Destructive() && (c.Held == "" || c.Held == plan.Failed || c.Op == plan.Replace)
	}) {
		counts = append(counts, plain("; nothing was deleted"))
	}
	left := 0
	for _, c := range result.Changes {
		if c.Role == plan.Object && c.Held != "" && (c.Op != plan.Same || c.Held == plan.Failed) {
			left++
		}
	}
	if left > 0 {
		counts = append(counts, span(progress.Warning, "; %s not made", count(left, "change")))
	}
	ending := progress.Line{plain("The " + u.Kind + " of "), strong(s.String()), plain(" "), resultSpan(u.Result)}
	if u.Version > 0 {
		ending = append(ending, span(progress.Muted, " (version %d, %s)", u.Version, progress.Elapsed(u.Ended.Sub(u.Started))))
	}
	return append(lines, counts, ending)
}

func resultSpan(result string) progress.Span {
	if result == "succeeded" {
		return span(progress.Added, "%s", result)
	}
	return span(progress.Removed, "%s", result)
}

// policyLines lists what policies say, below the resource that each concerns, changed or not.
func policyLines(changes []*plan.Change) []progress.Line {
	var lines []progress.Line
	for _, c := range slices.DeleteFunc(progress.InSourceOrder(changes), func(c *plan.Change) bool { return len(c.Violations) == 0 }) {
		lines = append(lines, progress.Line{strong(c.URN.Name()), plain("  " + c.URN.Type().Short()), muted("  " + c.Source.String())})
		lines = append(lines, indented(2, progress.Violations(c.Violations...))...)
	}
	return indented(2, lines)
}
