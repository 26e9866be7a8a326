package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// drawRows draws the list, and counts the destructive changes that are not in view.
func (r *review) drawRows(width, height int) []styled.Line {
	r.unseen = r.outline.destructive
	return rowsOf(&r.rows, func(row list.Shown[reviewRow], width int) styled.Line {
		if c := row.Item.change(); c != nil && plan.Destructive(c) {
			r.unseen--
		}
		return r.row(row, width)
	})(width, height)
}

func outOfView(unseen int) styled.Line {
	if unseen == 0 {
		return nil
	}
	return tint(styled.Removed, fmt.Sprintf("▲ %d destructive out of view", unseen)).With(styled.Bold)
}

func (r *review) row(row list.Shown[reviewRow], width int) styled.Line {
	item := row.Item
	switch item.kind {
	case headingRow:
		if item.label == destructiveHeading {
			return tint(styled.Removed, item.label).With(styled.Bold)
		}
		return muted(item.label).With(styled.Bold)
	case unchangedRow:
		return join(foldMark(true, row.Open), muted(fmt.Sprintf("%d unchanged", len(item.changes))))
	case foldedRow:
		lead := join(foldMark(true, row.Open), r.ticks.box(item.changes))
		return join(lead, glyph(plan.Update), space(1), foldedEdit(item.changes))
	}
	c := item.changes[0]
	if !hasOwnRow(c) && item.kind != branchRow {
		return join(space(4), named(c.URN).In(styled.Muted))
	}
	if c.Role == plan.Root && c.Op == plan.Same && !flagged(c) {
		return join(space(6), summaryOf(item.changes))
	}
	name, nesting := plain(c.URN.Name()), space(2*item.nesting)
	if item.under {
		nesting = join(space(2*item.nesting-2), muted("└ "))
	}
	if item.kind == branchRow {
		name = name.With(styled.Bold)
	}
	sign := glyph(c.Op)
	if r.ticks.leftOut(c) || c.Held != "" {
		name, sign = name.In(styled.Muted), sign.In(styled.Muted)
	}
	lead := join(foldMark(row.Parent, row.Open), r.ticks.box(item.changes))
	widths := columns{name: r.outline.columns.name + 2, kind: r.outline.columns.kind}
	note := r.withBadges(c, r.note(c))
	return join(lead, widths.row(join(nesting, sign, space(1), name), c.URN, note, width-lead.Width()))
}

// note says the one thing about a change that most needs saying.
func (r *review) note(c *plan.Change) styled.Line {
	rename, renamed := r.rename(c)
	switch {
	case r.ticks.heldBy[c.Key] != "":
		return tint(styled.Warning, "held back by "+r.ticks.heldBy[c.Key].Name())
	case c.Held != "":
		return muted(progress.HoldText(c))
	case renamed && c.URN == rename.From:
		return tint(styled.Warning, "renamed to "+rename.To.Name()+"?")
	case renamed:
		return tint(styled.Warning, "renamed from "+rename.From.Name()+"?")
	case c.Op == plan.Replace:
		return tint(styled.Replaced, forcedBy(c))
	case c.Op == plan.Update || c.Op == plan.Same && len(c.Diffs) > 0:
		return muted(editedPaths(c))
	case c.Op == plan.Same && c.EditsRecord(), c.Op == plan.Undetermined, c.Retain:
		return muted(progress.Headline(c))
	default:
		return nil
	}
}

func (r *review) rename(c *plan.Change) (plan.Rename, bool) {
	if r.plan != nil {
		for _, rename := range r.plan.Renames {
			if rename.From == c.URN || rename.To == c.URN {
				return rename, true
			}
		}
	}
	return plan.Rename{}, false
}

func forcedBy(c *plan.Change) string {
	if len(c.Reasons) == 0 {
		return ""
	}
	reason := c.Reasons[0]
	text := reason.Path.String()
	if text == "" {
		text = string(reason.Cause)
	}
	if len(reason.Upstream) > 0 {
		text += " ← " + progress.Names(reason.Upstream)
	}
	return text
}

// edits lists a change's differences in what the program sets, or else all of them.
func edits(c *plan.Change) []resource.Difference {
	set := slices.DeleteFunc(slices.Clone(c.Diffs), func(d resource.Difference) bool {
		return c.Inputs.Field(d.Path.Root()).IsNull()
	})
	if len(set) == 0 {
		return c.Diffs
	}
	return set
}

func editedPaths(c *plan.Change) string {
	const most = 4
	var paths []string
	for _, d := range edits(c) {
		paths = append(paths, d.Path.String())
		if len(paths) == most {
			break
		}
	}
	return strings.Join(paths, ", ")
}

// foldedEdit spells identical edits as `297 × tags.team  "web" → "shop"`.
func foldedEdit(group []*plan.Change) styled.Line {
	const short = 64
	line := join(strong(fmt.Sprintf("%d ×", len(group))), plain(" "+editedPaths(group[0])))
	all := edits(group[0])
	if len(all) != 1 {
		return line
	}
	before, after := all[0].Old, all[0].New
	if before.Len()+after.Len() > 0 || len(before.Text())+len(after.Text()) >= short {
		return line
	}
	values := join(progress.Inline(before, styled.Removed), muted(" → "), progress.Inline(after, styled.Added))
	return join(line, space(2), values)
}

func namedAll(changes []*plan.Change) []styled.Line {
	lines := make([]styled.Line, len(changes))
	for i, c := range changes {
		lines[i] = named(c.URN)
	}
	return lines
}

func (r *review) details(row reviewRow) details {
	type key struct {
		first   *plan.Change
		size    int
		planned bool
	}
	c, all, find := row.changes[0], row.changes, r.outline.find
	s := details{key: key{c, len(all), r.plan != nil && !r.rowBuilder.Running()}}
	switch row.kind {
	case unchangedRow:
		s.title, s.key = strong(fmt.Sprintf("%d unchanged", len(all))), key{size: len(all)}
		s.body = func(context.Context, int) []styled.Line { return namedAll(all) }
		return s
	case foldedRow:
		s.title = strong(fmt.Sprintf("%d identical edits", len(all)))
		s.body = func(context.Context, int) []styled.Line {
			edit := progress.Differences(edits(c))
			return slices.Concat([]styled.Line{headline(c), nil}, edit, section("In", namedAll(all)))
		}
		return s
	}
	s.title, s.corner = titleOf(c.URN), muted(c.Source.String())
	if by := r.ticks.heldBy[c.Key]; by != "" {
		s.head = []styled.Line{banner(styled.Warning, "Held back, because "+by.Name()+" is left out.", nil), nil}
	} else if r.ticks.unticked[c.Key] {
		tick := r.ui.keys.Hint(keys.Select, "tick")
		s.head = []styled.Line{banner(styled.Warning, "Unticked: this will not be applied.", tick), nil}
	}
	var renaming []styled.Line
	if rename, ok := r.rename(c); ok {
		renaming = section("This looks like a rename", []styled.Line{
			plain("To keep the object, give " + rename.To.Name() + " the option"), tint(styled.Added, rename.Alias),
		})
	}
	price := r.costLines(c)
	s.body = func(context.Context, int) []styled.Line {
		return slices.Concat(violationLines(c), describeChange(c, find), renaming, price)
	}
	return s
}

func headline(c *plan.Change) styled.Line {
	if c.Op == plan.Same {
		return strong(progress.Headline(c))
	}
	return tint(progress.Glyph(c.Op).Tone, progress.Glyph(c.Op).Text+" "+progress.Headline(c)).With(styled.Bold)
}

// describeChange is the details of a change. find may be nil.
func describeChange(c *plan.Change, find func(resource.URN) *plan.Change) []styled.Line {
	lines := []styled.Line{headline(c)}
	if c.Held != "" && c.Held != plan.Failed {
		lines = append(lines, tint(styled.Warning, "Left out: "+progress.HoldText(c)))
	}
	if len(c.Diffs) > 0 || len(c.OptionDiffs) > 0 {
		lines = slices.Concat(lines, []styled.Line{nil}, progress.Diff(c))
	} else {
		lines = append(lines, properties("Inputs", c.Inputs)...)
	}
	var upstream, taken []styled.Line
	for _, reason := range c.Reasons {
		if len(reason.Upstream) > 0 {
			sources := plain(progress.Names(reason.Upstream))
			upstream = append(upstream, join(plain(reason.Path.String()), muted(" comes from "), sources))
		}
	}
	for _, urn := range c.Takes {
		line := named(urn)
		if find != nil && find(urn) != nil {
			line = join(line, viaInputs(find(urn).PropertyDependencies, c.URN))
		}
		taken = append(taken, line)
	}
	return slices.Concat(lines, section("Because", upstream), section("Takes with it", taken))
}
