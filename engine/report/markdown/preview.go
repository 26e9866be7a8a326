package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Preview is one stack's preview. Plan is nil or partial if Err is set, and Cost may be nil.
type Preview struct {
	Stack    string
	Plan     *plan.Plan
	Cost     *cost.Report
	Warnings []string
	Err      error
	// Blocked says that Err only repeats the plan's mandatory violations.
	Blocked bool
}

// Previews returns a report of at most MaxSize bytes. Failures, policies and destructive changes come first, and are
// the last to be cut.
func Previews(previews ...Preview) string {
	p := &page{}
	total := plan.Counts{}
	failed := 0
	unchangedStacks := &part{}
	unchanged := unchangedStacks.section("Stacks with no changes", ordinary)
	previews = slices.Clone(previews)
	slices.SortStableFunc(previews, func(a, b Preview) int { return cmp.Compare(b.urgency(), a.urgency()) })
	for _, preview := range previews {
		for op, n := range preview.counts() {
			total[op] += n
		}
		if preview.Err != nil {
			failed++
		}
		part := preview.part()
		if len(previews) == 1 {
			p.title = "## Preview of " + preview.headline()
			part.heading = ""
		} else if !slices.ContainsFunc(part.sections, func(s *section) bool { return len(s.entries) > 0 }) {
			unchanged.add(" ", styled.Escape(preview.Stack))
		}
		p.parts = append(p.parts, part)
	}
	if len(previews) != 1 {
		p.title = fmt.Sprintf("## Preview of %d stacks: %s", len(previews), cmp.Or(tally(total), "no resource changes"))
		if failed > 0 {
			p.title += fmt.Sprintf("; **%d failed**", failed)
		}
	}
	p.parts = append(p.parts, unchangedStacks)
	return p.String()
}

func (p Preview) counts() plan.Counts { return plan.Count(p.changes()) }

func (p Preview) changes() []*plan.Change {
	if p.Plan == nil {
		return nil
	}
	return p.Plan.Changes
}

// urgency orders stacks in a report: those that failed first, then those that delete or replace.
func (p Preview) urgency() int {
	counts := p.counts()
	switch {
	case p.Err != nil:
		return 2
	case counts[plan.Delete]+counts[plan.Replace] > 0:
		return 1
	}
	return 0
}

func tally(counts plan.Counts) string {
	var parts []string
	for _, op := range []plan.Op{plan.Delete, plan.Replace, plan.Update, plan.Create, plan.Import, plan.Undetermined} {
		n := counts[op]
		switch {
		case n == 0:
		case op.Destructive():
			parts = append(parts, fmt.Sprintf("**%d to %s**", n, op))
		case op == plan.Undetermined:
			parts = append(parts, fmt.Sprintf("%d %s", n, op))
		default:
			parts = append(parts, fmt.Sprintf("%d to %s", n, op))
		}
	}
	return strings.Join(parts, ", ")
}

func (p Preview) headline() string {
	summary := tally(p.counts())
	switch {
	case p.Blocked:
		summary = strings.TrimSuffix("**blocked by policy**; "+summary, "; ")
	case p.Err != nil:
		summary = strings.TrimSuffix("**failed**; "+summary, "; ")
	case summary == "" && p.Plan != nil && p.Plan.HasChanges():
		summary = "no resource changes"
	case summary == "":
		summary = "no changes"
	}
	text := code(p.Stack) + ": " + summary
	if total := progress.CostTotal(p.Cost).String(); total != "" {
		text += "\n\nEstimated cost: " + code(total)
	}
	return text
}

func (p Preview) part() *part {
	part := &part{heading: "### " + p.headline()}
	failure := part.section("Errors", urgent)
	policy := part.section("Policy", urgent)
	destructive := part.section("Destructive changes", urgent)
	warnings := part.section("Warnings", ordinary)
	other := part.section("Other changes", ordinary)
	outputs := part.section("Outputs", ordinary)
	held := part.section("Left out of this run", ordinary)
	notes := part.section("Other policy results", ordinary)
	held.folded, notes.folded = true, true
	if p.Err != nil && !p.Blocked {
		failure.addMessage("-", p.Err.Error())
	}
	for _, warning := range p.Warnings {
		warnings.addMessage("!", warning)
	}
	byURN := map[resource.URN]*plan.Change{}
	var harmless []*plan.Change
	for _, c := range p.changes() {
		byURN[c.URN] = c
	}
	// A plan's order depends on which provider call ends first, and an edited comment should not reshuffle.
	for _, c := range slices.SortedFunc(slices.Values(p.changes()), bySource) {
		for _, v := range c.Violations {
			in, sign := notes, " "
			switch v.Level {
			case plan.Mandatory:
				in, sign = policy, "-"
			case plan.Advisory:
				in, sign = warnings, "!"
			}
			head := fmt.Sprintf("%s: %s/%s, on %s", v.Level, v.Pack, v.Policy, cmp.Or(v.URN.Name(), "the stack"))
			in.add(sign, styled.Escape(head), plain(styled.EscapeLines(v.Message))...)
		}
		switch {
		case c.Role == plan.Root:
			for _, d := range c.Diffs {
				if lines := progress.Differences([]resource.Difference{d}); len(lines) > 0 {
					outputs.add(" ", lines[0].String(), lines[1:]...)
				}
			}
			fallthrough
		case c.Role == plan.Component:
			// These are in the counts, so they are named. They change nothing real, and are never destructive.
			if c.Pending() || len(c.OptionDiffs) > 0 {
				grouping := *c
				grouping.Diffs = nil
				harmless = append(harmless, &grouping)
			}
		case c.URN.IsDefaultProvider() && c.Op != plan.Update:
		case c.Held != "" && c.Op != plan.Same:
			held.add(" ", name(c.URN)+"  "+string(c.Op)+", "+progress.HoldText(c))
		case plan.Destructive(c):
			destructive.add("-", p.head(c), append(p.causes(c, byURN), progress.Diff(c)...)...)
		case c.Pending() || c.EditsRecord():
			harmless = append(harmless, c)
		}
	}
	p.addHarmless(other, harmless)
	return part
}

func bySource(a, b *plan.Change) int {
	return cmp.Or(
		cmp.Compare(a.Source.File, b.Source.File),
		cmp.Compare(a.Source.Line, b.Source.Line),
		cmp.Compare(a.Key, b.Key),
	)
}

func name(urn resource.URN) string {
	return styled.Escape(urn.Name() + " (" + urn.Type().Short() + ")")
}

// head puts the operation first, where a long name cannot push it off the line.
func (p Preview) head(c *plan.Change) string {
	op, how, _ := strings.Cut(progress.Headline(c), ": ")
	parts := []string{op + " " + name(c.URN), how, progress.CostBadge(p.Cost.Of(c.Key)).Text}
	if c.Source.File != "" {
		parts = append(parts, styled.Escape(c.Source.String()))
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

// causes says what the diff does not: where a forcing value comes from, what goes too, and a likely rename.
func (p Preview) causes(c *plan.Change, byURN map[resource.URN]*plan.Change) []styled.Line {
	var texts []string
	if len(c.Reasons) > 0 {
		why := progress.Chain(c, func(urn resource.URN) *plan.Change { return byURN[urn] })[0].Causes
		for _, line := range why {
			if len(line) > 0 && line[0].Tone == styled.Plain && strings.TrimSpace(line[0].Text) != "" {
				texts = append(texts, "why: "+line.String())
			}
		}
	}
	if len(c.Takes) > 0 {
		texts = append(texts, "takes with it: "+progress.Names(c.Takes))
	}
	for _, rename := range p.Plan.Renames {
		if rename.From == c.URN {
			advice := "looks renamed to " + rename.To.Name() + "; to keep it, give that " + rename.Alias
			texts = append(texts, styled.Escape(advice))
		}
	}
	return plain(texts)
}

// addHarmless gives identical updates one entry, and folds a long list away.
func (p Preview) addHarmless(s *section, changes []*plan.Change) {
	const longList = 10
	for _, group := range progress.Fold(changes) {
		c := group[0]
		sign := "!"
		switch c.Op {
		case plan.Create, plan.Import:
			sign = "+"
		case plan.Delete:
			sign = "-"
		}
		head := p.head(c)
		if len(group) > 1 {
			urns := make([]resource.URN, len(group))
			delta := 0.0
			for i, member := range group {
				urns[i] = member.URN
				if priced := p.Cost.Of(member.Key); priced != nil {
					own, _ := priced.Delta()
					delta += own
				}
			}
			summary := fmt.Sprintf("update %d alike %s", len(group), progress.Monthly(delta).Text)
			head = strings.TrimSpace(summary) + ": " + progress.Names(urns)
		}
		s.add(sign, head, progress.Diff(c)...)
	}
	s.folded = len(s.entries) > longList
}
