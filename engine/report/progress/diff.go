package progress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Diff lays out what a change does to its options and to each property: first what forces a replace, then the other
// inputs, then what the provider works out. Outputs that only a deploy will tell share one line, if there are many.
func Diff(c *plan.Change) []styled.Line {
	return append(optionLines(c), propertyLines(c)...)
}

func propertyLines(c *plan.Change) []styled.Line {
	var forcing, inputs, computed, unknown []entry
	for _, d := range shown(c.Diffs) {
		e := compare(d)
		switch {
		case Forces(c, d.Path):
			e.beside = append(e.beside, span(styled.Replaced, "  forces replace"))
			forcing = append(forcing, e)
		case c.Role != plan.Object || !c.Inputs.Field(d.Path.Root()).IsNull():
			inputs = append(inputs, e)
		case d.New.IsUnknown():
			unknown = append(unknown, e)
		default:
			computed = append(computed, e)
		}
	}
	const mostWithOwnLine, mostNamed = 2, 5
	if len(unknown) <= mostWithOwnLine {
		return layOut(slices.Concat(forcing, inputs, computed, unknown))
	}
	var names []string
	for _, e := range unknown[:min(len(unknown), mostNamed)] {
		names = append(names, e.label)
	}
	if more := len(unknown) - mostNamed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	lines := layOut(slices.Concat(forcing, inputs, computed))
	return append(lines, styled.Text(styled.Muted, "  known after apply: "+strings.Join(names, ", ")))
}

// Forces reports whether the difference at a path is a reason for its change to be a replace.
func Forces(c *plan.Change, at resource.Path) bool {
	return slices.ContainsFunc(c.Reasons, func(r plan.Reason) bool { return forces(r, at) })
}

func forces(r plan.Reason, at resource.Path) bool {
	return (r.Cause == plan.ByProperty || r.Cause == plan.ByOption) && len(r.Path) > 0 && r.Path.Overlaps(at)
}

// Differences lays out differences: JSON and YAML inside strings as trees, long text by line with the changed
// words marked, and secrets masked.
func Differences(diffs []resource.Difference) []styled.Line {
	var entries []entry
	for _, d := range shown(diffs) {
		entries = append(entries, compare(d))
	}
	return layOut(entries)
}

// shown leaves out the field that marks a map as an asset or an archive.
func shown(diffs []resource.Difference) []resource.Difference {
	return slices.DeleteFunc(slices.Clone(diffs), func(d resource.Difference) bool {
		return len(d.Path) > 0 && d.Path[len(d.Path)-1] == resource.Key(resource.SignatureKey)
	})
}

var checksum = regexp.MustCompile(`^[0-9a-f]{40,}$`)

// shortChecksum returns the first digits of a checksum, which tell it from another. For other text it returns "".
func shortChecksum(text string) string {
	const digits = 12
	if !checksum.MatchString(text) {
		return ""
	}
	return text[:digits]
}

// compare lays out one difference, in the form that suits its values.
func compare(d resource.Difference) entry {
	label := styled.Escape(d.Path.String())
	switch {
	case d.Old.IsNull():
		e := valueEntry(label, d.New, styled.Added)
		e.glyph = Glyph(plan.Create)
		return e
	case d.New.IsNull():
		e := valueEntry(label, d.Old, styled.Removed)
		e.glyph = Glyph(plan.Delete)
		return e
	}

	e := entry{glyph: Glyph(plan.Update), label: label}
	secret := d.Old.IsSecret() || d.New.IsSecret()
	if !secret && d.Old.Kind() == resource.KindString && d.New.Kind() == resource.KindString {
		a := shortChecksum(d.Old.Text())
		b := shortChecksum(d.New.Text())
		if a != "" && b != "" && a != b {
			e.beside = styled.Line{span(styled.Removed, a+"…"), span(styled.Muted, " → "), span(styled.Added, b+"…")}
			return e
		}
		if format, inner := Documents(d.Old, d.New); len(inner) > 0 {
			e.beside = styled.Line{span(styled.Muted, "("+format+")")}
			e.below = Differences(inner)
			return e
		}
		if isLong(d.Old.Text()) || isLong(d.New.Text()) {
			e.below = compareText(d.Old.Text(), d.New.Text())
			return e
		}
	}
	before := Inline(d.Old.SecretIf(secret), styled.Removed)
	after := Inline(d.New.SecretIf(secret), styled.Added)
	if d.New.IsUnknown() {
		before = abridged(before)
		after = styled.Line{span(styled.Muted, AfterApply)}
	}
	e.beside = slices.Concat(before, styled.Line{span(styled.Muted, " → ")}, after)
	if secret && !d.New.IsUnknown() {
		e.beside = append(e.beside, span(styled.Muted, " (changed)"))
	}
	return e
}

// abridged shortens an old value whose successor is unknown: there is nothing to compare it with.
func abridged(line styled.Line) styled.Line {
	const keep = 20
	if text := []rune(line.String()); len(text) > keep+4 {
		return styled.Line{span(styled.Removed, string(text[:keep])+"…")}
	}
	return line
}

func isLong(text string) bool {
	return len(text) > inlineWidth || strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
}

// Documents compares two strings as trees, if both are JSON or both YAML and the trees tell the whole story.
// Otherwise, and for secrets, it finds no differences.
func Documents(before, after resource.Value) (format string, diffs []resource.Difference) {
	if before.IsSecret() || after.IsSecret() {
		return "", nil
	}
	if a, ok := before.Document(); ok {
		if b, ok := after.Document(); ok {
			return "JSON", resource.Diff(a, b)
		}
	}
	a, okA := parseYAML(before.Text())
	b, okB := parseYAML(after.Text())
	if !okA || !okB || !slices.Equal(a.annotations, b.annotations) {
		return "", nil
	}
	return "YAML", resource.Diff(a.tree, b.tree)
}
