package plan_test

import (
	"maps"
	"testing"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

func TestDrags(t *testing.T) {
	takenBy := func(name string) setting { return func(c *plan.Change) { c.TakenBy = urnOf(name) } }
	inside := func(name string) setting { return func(c *plan.Change) { c.Parent = urnOf(name) } }
	// heldBy maps each resource that is held to the one that holds it. Every row leaves out "a".
	type heldBy = map[string]string
	for _, row := range []struct {
		name    string
		changes []*plan.Change
		want    heldBy
	}{
		{
			"what needs a create, and what needs that",
			changes(
				change(plan.Create, "a"), change(plan.Create, "b", needing("a")),
				change(plan.Update, "c", needing("b")), change(plan.Create, "unrelated"),
			),
			heldBy{"b": "a", "c": "b"},
		},
		{
			"what needs an import",
			changes(change(plan.Import, "a"), change(plan.Update, "b", needing("a"))),
			heldBy{"b": "a"},
		},
		{
			"an update still has its old outputs",
			changes(change(plan.Update, "a"), change(plan.Create, "b", needing("a"))),
			nil,
		},
		{
			"a replace with no other cause",
			changes(change(plan.Replace, "a"), change(plan.Replace, "b", forcedBy("a"))),
			heldBy{"b": "a"},
		},
		{
			"a replace with a cause of its own",
			changes(change(plan.Replace, "a"), change(plan.Replace, "b", forcedBy("a"), forcedBy())),
			nil,
		},
		{
			"a replace with two resources upstream",
			changes(change(plan.Replace, "a"), change(plan.Replace, "b", forcedBy("a", "c"))),
			nil,
		},
		{
			"the replace that would delete it first",
			changes(change(plan.Replace, "b", deletedFirst), change(plan.Replace, "a", takenBy("b"))),
			heldBy{"b": "a"},
		},
		{
			"a kept record keeps what it uses, and its parent",
			changes(
				change(plan.Delete, "a", needing("b"), inside("c")), change(plan.Delete, "b"), change(plan.Delete, "c"),
			),
			heldBy{"b": "a", "c": "a"},
		},
		{
			"the users of a kept record may go",
			changes(change(plan.Delete, "b", needing("a")), change(plan.Delete, "a")),
			nil,
		},
		{
			"only pending changes are held",
			changes(
				change(plan.Create, "a"), change(plan.Same, "b", needing("a")),
				change(plan.Create, "c", needing("a"), held(plan.Excluded)),
			),
			nil,
		},
		{
			"a cycle ends",
			changes(change(plan.Create, "a", needing("b")), change(plan.Create, "b", needing("a"))),
			heldBy{"b": "a"},
		},
		{"a key that is not in the plan", changes(change(plan.Create, "b", needing("a"))), nil},
	} {
		got := heldBy{}
		for key, by := range (&plan.Plan{Changes: row.changes}).Drags(keyOf("a")) {
			got[resource.URN(key).Name()] = by.Name()
		}
		if !maps.Equal(got, row.want) {
			t.Errorf("%s: got %v, want %v", row.name, got, row.want)
		}
	}
}
