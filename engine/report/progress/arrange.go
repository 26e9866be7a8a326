package progress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// Branch is an item's place in a tree.
type Branch[T any] struct {
	Item  T
	Depth int
	// Size is the number of items below this one, which follow it directly.
	Size int
}

// Tree orders items depth first, keeping siblings in the order given. An item whose parent is not among them is at
// the top.
func Tree[T any, K comparable](items []T, edge func(T) (id, parent K)) []Branch[T] {
	ids := make([]K, len(items))
	parents := make([]K, len(items))
	at := make(map[K]int, len(items))
	for i, item := range items {
		ids[i], parents[i] = edge(item)
		at[ids[i]] = i
	}
	const top = -1
	children := map[int][]int{}
	for i := range items {
		parent, known := at[parents[i]]
		if !known || parent == i {
			parent = top
		}
		children[parent] = append(children[parent], i)
	}
	tree := make([]Branch[T], 0, len(items))
	var walk func(parent, depth int)
	walk = func(parent, depth int) {
		for _, i := range children[parent] {
			place := len(tree)
			tree = append(tree, Branch[T]{Item: items[i], Depth: depth})
			walk(i, depth+1)
			tree[place].Size = len(tree) - place - 1
		}
	}
	walk(top, 0)
	return tree
}

// RecordTree arranges records below their parents, in the order of the program's text.
func RecordTree(records []*resource.Record) []Branch[*resource.Record] {
	sorted := slices.SortedStableFunc(
		slices.Values(records),
		func(a, b *resource.Record) int { return BySource(a.Source, b.Source, a.URN, b.URN) },
	)
	return Tree(sorted, func(r *resource.Record) (id, parent resource.Instance) { return r.Instance, r.Parent })
}

// Fold groups updates that make the very same edits, in order of first appearance. Every other change is a group
// of its own: a delete or replace never folds, nor does a policy violation, nor an edit to a secret, since masks
// look alike.
func Fold(changes []*plan.Change) [][]*plan.Change {
	groups := make([][]*plan.Change, 0, len(changes))
	at := make(map[string]int, len(changes))
	for _, c := range changes {
		edits := editsOf(c)
		if i, seen := at[edits]; seen {
			groups[i] = append(groups[i], c)
			continue
		}
		if edits != "" {
			at[edits] = len(groups)
		}
		groups = append(groups, []*plan.Change{c})
	}
	return groups
}

// editsOf returns text that is equal for two updates that make the same edits, or "" for a change that never folds.
func editsOf(c *plan.Change) string {
	if c.Op != plan.Update || !c.IsStep() || c.EditsRecord() || len(c.Violations) > 0 {
		return ""
	}
	var b strings.Builder
	for _, d := range c.Diffs {
		if d.Old.HasSecret() || d.New.HasSecret() {
			return ""
		}
		// An attribute that the provider recomputes, such as a checksum, was different in each resource.
		old := "?"
		if !d.New.IsUnknown() || !c.Inputs.Field(d.Path.Root()).IsNull() {
			old = d.Old.String()
		}
		b.WriteString(d.Path.String() + "\x00" + old + "\x00" + d.New.String() + "\x00")
	}
	return b.String()
}

// BySource orders resources as the program declares them, since the engine's order depends on timing.
func BySource(a, b resource.Position, x, y resource.URN) int {
	if order := cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line); order != 0 {
		return order
	}
	// Names that differ in a final number sort by it.
	const digits = "0123456789"
	p := x.Name()
	q := y.Name()
	return cmp.Or(
		strings.Compare(strings.TrimRight(p, digits), strings.TrimRight(q, digits)),
		len(p)-len(q),
		cmp.Compare(x, y),
	)
}

// InSourceOrder returns changes sorted as the program's text has them.
func InSourceOrder(changes []*plan.Change) []*plan.Change {
	sorted := slices.Clone(changes)
	slices.SortStableFunc(sorted, func(a, b *plan.Change) int {
		if order := stage(a) - stage(b); order != 0 {
			return order
		}
		return BySource(a.Source, b.Source, a.URN, b.URN)
	})
	return sorted
}

// stage puts deletes after the rest, and the root, with the stack's outputs, last.
func stage(c *plan.Change) int {
	switch {
	case c.Role == plan.Root:
		return 2
	case c.Op == plan.Delete:
		return 1
	default:
		return 0
	}
}
