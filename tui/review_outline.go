package tui

import (
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/list"
)

const destructiveHeading = "Destructive"

type rowKind uint8

const (
	changeRow rowKind = iota
	headingRow
	// foldedRow stands for several identical edits.
	foldedRow
	// branchRow is a component in the tree, and stands for the changes below it as well as its own.
	branchRow
	unchangedRow
)

type reviewRow struct {
	kind    rowKind
	changes []*plan.Change
	label   string
	// nesting is how far the row is indented, and under is true for a replace that the one above it causes.
	nesting int
	under   bool
}

// change returns the one resource that a row is about, or nil.
func (r reviewRow) change() *plan.Change {
	if r.kind != changeRow && r.kind != branchRow || len(r.changes) == 0 {
		return nil
	}
	return r.changes[0]
}

// outline is changes arranged into rows. A job builds it, and it is never changed.
type outline struct {
	rows    []list.Row[reviewRow]
	columns columns
	counts  plan.Counts
	byURN   map[resource.URN]*plan.Change
	// destructive counts deletes and replaces, and notable everything that has a row of its own.
	destructive, notable int
}

func (o *outline) find(urn resource.URN) *plan.Change { return o.byURN[urn] }

// hasOwnRow reports whether a change is worth a row of its own.
func hasOwnRow(c *plan.Change) bool {
	if c.URN.IsDefaultProvider() {
		return false
	}
	changesObject := c.Op != plan.Same && c.Op != plan.Read
	changesOutputs := c.Role == plan.Root && len(c.Diffs) > 0
	return changesObject || changesOutputs || c.EditsRecord() || c.Held == plan.Failed || flagged(c)
}

func urnsOf(changes []*plan.Change) []resource.URN {
	urns := make([]resource.URN, len(changes))
	for i, c := range changes {
		urns[i] = c.URN
	}
	return urns
}

// withAncestors arranges the wanted changes as a tree, below the components that hold them. The root is left out,
// unless it is wanted itself.
func withAncestors(changes []*plan.Change, wanted func(*plan.Change) bool) []progress.Branch[*plan.Change] {
	parents, needed := map[resource.URN]resource.URN{}, map[resource.URN]bool{}
	for _, c := range changes {
		parents[c.URN] = c.Parent
	}
	parentOf := func(c *plan.Change) resource.URN {
		if c.Parent.Type() == resource.StackType {
			return ""
		}
		return c.Parent
	}
	for _, c := range changes {
		if !wanted(c) {
			continue
		}
		for urn := parentOf(c); urn != "" && !needed[urn] && urn.Type() != resource.StackType; urn = parents[urn] {
			needed[urn] = true
		}
	}
	kept := slices.DeleteFunc(slices.Clone(changes), func(c *plan.Change) bool {
		return !wanted(c) && !needed[resource.URN(c.Key)]
	})
	return progress.Tree(progress.InSourceOrder(kept), func(c *plan.Change) (id, parent plan.Key) {
		return c.Key, plan.Key(parentOf(c))
	})
}

func newOutline(changes []*plan.Change, asTree bool) *outline {
	o := &outline{counts: plan.Count(changes), byURN: make(map[resource.URN]*plan.Change, len(changes))}
	o.rows = make([]list.Row[reviewRow], 0, len(changes))
	var destructive, blocked, other, held, same []*plan.Change
	for _, c := range progress.InSourceOrder(changes) {
		o.byURN[resource.URN(c.Key)] = c
		switch {
		case !hasOwnRow(c):
			if c.Role == plan.Object {
				same = append(same, c)
			}
		case c.Held != "":
			held = append(held, c)
		case plan.Destructive(c):
			destructive = append(destructive, c)
		case c.HasViolation(plan.Mandatory):
			blocked = append(blocked, c)
		default:
			other = append(other, c)
		}
	}
	o.destructive = len(destructive)
	o.notable = len(destructive) + len(blocked) + len(other) + len(held)
	if asTree {
		o.addTree(changes)
	} else {
		o.addDestructive(destructive)
		o.addFolded("Blocked by policy", blocked, true)
		o.addFolded("Other", other, len(destructive)+len(blocked) > 0)
		o.addFolded("Left out", held, true)
	}
	if len(same) > 0 {
		unchanged := reviewRow{kind: unchangedRow, changes: same}
		o.rows = append(o.rows, list.Row[reviewRow]{ID: "unchanged", Folded: true, Item: unchanged})
		for _, c := range same {
			o.add(reviewRow{changes: []*plan.Change{c}}, 1)
		}
	}
	return o
}

func (o *outline) add(row reviewRow, depth int) {
	c := row.changes[0]
	if hasOwnRow(c) || row.kind == branchRow {
		o.columns.include(2*row.nesting, c.URN)
	}
	o.rows = append(o.rows, list.Row[reviewRow]{
		ID: string(c.Key), Depth: depth, Search: changeSearchText(c), Item: row,
	})
}

func changeSearchText(c *plan.Change) string {
	words := []string{c.URN.Name(), c.URN.Type().Short(), string(c.Op)}
	for _, d := range c.Diffs {
		words = append(words, d.Path.String())
	}
	return searchText(words...)
}

func (o *outline) addHeading(label string) {
	row := reviewRow{kind: headingRow, label: label}
	o.rows = append(o.rows, list.Row[reviewRow]{ID: label, Heading: true, Item: row})
}

// addDestructive indents each replace below the one that causes it. It is not that one's child in the list, so that it
// cannot be folded away.
func (o *outline) addDestructive(changes []*plan.Change) {
	if len(changes) > 0 {
		o.addHeading(destructiveHeading)
	}
	byCause := func(c *plan.Change) (id, parent plan.Key) { return c.Key, plan.Key(o.cause(c)) }
	for _, branch := range progress.Tree(changes, byCause) {
		const deepest = 4
		row := reviewRow{changes: []*plan.Change{branch.Item}, nesting: min(branch.Depth, deepest)}
		row.under = branch.Depth > 0
		o.add(row, 1)
	}
}

// cause returns the replace upstream that leads to c's, if one does.
func (o *outline) cause(c *plan.Change) resource.URN {
	for _, reason := range c.Reasons {
		for _, urn := range reason.Upstream {
			if upstream := o.find(urn); upstream != nil && upstream.Op == plan.Replace {
				return urn
			}
		}
	}
	return c.TakenBy
}

func (o *outline) addFolded(label string, changes []*plan.Change, headed bool) {
	depth := 0
	if len(changes) > 0 && headed {
		o.addHeading(label)
		depth = 1
	}
	for _, group := range progress.Fold(changes) {
		if len(group) == 1 {
			o.add(reviewRow{changes: group}, depth)
			continue
		}
		row := reviewRow{kind: foldedRow, changes: group}
		id := "×" + string(group[0].Key)
		o.rows = append(o.rows, list.Row[reviewRow]{ID: id, Depth: depth, Folded: true, Item: row})
		for i := range group {
			o.add(reviewRow{changes: group[i : i+1], nesting: 1}, depth+1)
		}
	}
}

func (o *outline) addTree(changes []*plan.Change) {
	tree := withAncestors(changes, hasOwnRow)
	flat := make([]*plan.Change, len(tree))
	for i, branch := range tree {
		flat[i] = branch.Item
	}
	for i, branch := range tree {
		row := reviewRow{changes: flat[i : i+1], nesting: branch.Depth}
		if branch.Size > 0 && branch.Item.Role != plan.Object {
			row.kind, row.changes = branchRow, flat[i:i+1+branch.Size]
		}
		o.add(row, branch.Depth)
	}
}
