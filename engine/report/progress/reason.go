package progress

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Headline says in a few words what a change does.
func Headline(c *plan.Change) string {
	switch {
	case c.Op == plan.Replace && c.Retain:
		return "replace: the old object is kept, and forgotten"
	case c.Op == plan.Replace && c.TakenBy != "":
		return "replace: deleted with " + styled.Escape(c.TakenBy.Name()) + ", then created again"
	case c.Op == plan.Replace && c.DeleteFirst:
		return "replace: deleted first, then created"
	case c.Op == plan.Replace:
		return "replace: created first, then the old one is deleted"
	case c.Op == plan.Delete && c.Retain && c.ID.IsNull() && c.Before.IsNull():
		return "forget: an earlier run deleted the object"
	case c.Op == plan.Delete && c.Retain:
		return "forget: the object is kept"
	case c.Op == plan.Update:
		return "update in place"
	case c.Op == plan.Import:
		return "import an existing object"
	case c.Op == plan.Undetermined:
		return "undetermined: it may be declared in a callback that could not run"
	case c.Op == plan.Same && c.RenamedFrom != "" && c.RenamedFrom.Name() == c.URN.Name():
		return "move: the same object under a new parent or type"
	case c.Op == plan.Same && c.RenamedFrom != "":
		return "rename from " + styled.Escape(c.RenamedFrom.Name())
	case c.Op == plan.Same && c.EditsRecord():
		return optionsHeadline(c.OptionDiffs)
	case c.Op == plan.Same && len(c.Diffs) > 0:
		return "outputs change"
	case c.Op == plan.Same:
		return "no change"
	default:
		return string(c.Op)
	}
}

// HoldText says why a held change is left out.
func HoldText(c *plan.Change) string {
	by := styled.Escape(c.HeldBy.Name())
	switch {
	case c.Held == plan.Blocked && by != "":
		return "blocked: needs " + by
	case c.Held == plan.Pinned && by != "":
		return "kept: " + by + " still uses it"
	case c.Held == plan.Stopped:
		return "not started"
	default:
		return string(c.Held)
	}
}

// Link is one step in the chain of causes behind a replace.
type Link struct {
	// Depth is 0 for the replace itself, and grows with each step upstream.
	Depth  int
	Change *plan.Change
	// Causes says what in this resource's change leads to the link before it.
	Causes []styled.Line
}

// Chain walks from a replace to the properties that force it, and on through the upstream changes that they come
// from. Each resource appears once. find returns nil for a resource that it does not know.
func Chain(c *plan.Change, find func(resource.URN) *plan.Change) []Link {
	var links []Link
	seen := map[resource.URN]bool{}
	var walk func(c *plan.Change, depth int)
	walk = func(c *plan.Change, depth int) {
		if c == nil || seen[c.URN] {
			return
		}
		seen[c.URN] = true
		links = append(links, Link{Depth: depth, Change: c, Causes: causes(c)})
		for _, reason := range c.Reasons {
			for _, urn := range reason.Upstream {
				walk(find(urn), depth+1)
			}
		}
		walk(find(c.TakenBy), depth+1)
	}
	walk(c, 0)
	return links
}

// Why lays out a Chain.
func Why(c *plan.Change, find func(resource.URN) *plan.Change) []styled.Line {
	var lines []styled.Line
	for _, link := range Chain(c, find) {
		c := link.Change
		head := styled.Line{
			Glyph(c.Op),
			span(styled.Strong, " "+styled.Escape(c.URN.Name())),
			span(styled.Muted, "  "+styled.Escape(c.URN.Type().Short())),
		}
		if c.Source.File != "" {
			head = append(head, span(styled.Muted, "  "+styled.Escape(c.Source.String())))
		}
		block := append([]styled.Line{head}, indented(link.Causes, "  ")...)
		lines = append(lines, indented(block, strings.Repeat("  ", link.Depth))...)
	}
	return lines
}

func causes(c *plan.Change) []styled.Line {
	if len(c.Reasons) == 0 {
		return append([]styled.Line{{span(styled.Plain, Headline(c))}}, Diff(c)...)
	}
	var lines []styled.Line
	for _, reason := range c.Reasons {
		line := styled.Line{span(styled.Plain, causeText(reason))}
		if len(reason.Upstream) > 0 {
			line = append(line, span(styled.Plain, ", and comes from "), span(styled.Strong, Names(reason.Upstream)))
		}
		forcing := slices.DeleteFunc(
			slices.Clone(c.Diffs),
			func(d resource.Difference) bool { return !forces(reason, d.Path) },
		)
		lines = append(append(lines, line), Differences(forcing)...)
	}
	return lines
}

func causeText(r plan.Reason) string {
	path := styled.Escape(r.Path.String())
	switch r.Cause {
	case plan.ByOption:
		return path + " is listed in replaceOnChanges"
	case plan.ByRequest:
		return "the replace was requested"
	case plan.ByTaint:
		return "an earlier create failed halfway"
	case plan.ByProvider:
		return strings.TrimSpace("its provider "+path) + " changes"
	default:
		return path + " cannot be changed in place"
	}
}

// Names lists resources by name.
func Names(urns []resource.URN) string {
	names := make([]string, len(urns))
	for i, urn := range urns {
		names[i] = styled.Escape(urn.Name())
	}
	return strings.Join(names, ", ")
}
