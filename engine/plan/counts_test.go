package plan_test

import (
	"maps"
	"testing"

	"github.com/cairn/cairn/engine/plan"
)

func TestWhatEachChangeCountsAs(t *testing.T) {
	renamed := func(c *plan.Change) { c.RenamedFrom = urnOf("old") }
	protect := turning(plan.ProtectOption, true)
	const nothing plan.Op = ""
	for _, row := range []struct {
		name             string
		change           *plan.Change
		countsAs         plan.Op
		step, hasChanges bool
	}{
		{"a create", change(plan.Create, "a"), plan.Create, true, true},
		{"an import", change(plan.Import, "a"), plan.Import, true, true},
		{"a replace", change(plan.Replace, "a"), plan.Replace, true, true},
		{"undetermined", change(plan.Undetermined, "a"), plan.Undetermined, false, true},
		{"no change", change(plan.Same, "a"), plan.Same, false, false},
		{"a read", change(plan.Read, "a"), plan.Read, false, false},
		{"a rename", change(plan.Same, "a", renamed), plan.Same, false, true},
		{"an option", change(plan.Same, "a", protect), plan.Same, false, true},
		{"a held option", change(plan.Same, "a", protect, held(plan.Excluded)), plan.Same, false, false},
		{"a held delete", change(plan.Delete, "a", held(plan.Pinned)), plan.Same, false, false},
		{"a held create", change(plan.Create, "a", held(plan.Blocked)), nothing, false, false},
		{"a held import", change(plan.Import, "a", held(plan.Skipped)), nothing, false, false},
		{"a component", change(plan.Create, "a", as(plan.Component)), plan.Create, false, true},
		{"a component's outputs", change(plan.Same, "a", as(plan.Component), changing("url")), plan.Same, false, false},
		{"the stack's outputs", change(plan.Same, "a", as(plan.Root), changing("url")), plan.Same, false, true},
		{"an explicit provider", change(plan.Update, "west", provider), plan.Update, false, true},
		{"a default provider", change(plan.Create, "default", provider), nothing, false, false},
	} {
		want := plan.Counts{row.countsAs: 1}
		delete(want, nothing)
		if got := plan.Count(changes(row.change)); !maps.Equal(got, want) {
			t.Errorf("%s: Count gave %v, want %v", row.name, got, want)
		}
		if got := row.change.IsStep(); got != row.step {
			t.Errorf("%s: IsStep gave %t", row.name, got)
		}
		if got := (&plan.Plan{Changes: changes(row.change)}).HasChanges(); got != row.hasChanges {
			t.Errorf("%s: HasChanges gave %t", row.name, got)
		}
	}
}

func TestCountsAddUp(t *testing.T) {
	got := plan.Count(changes(
		change(plan.Create, "a"), change(plan.Create, "b"),
		change(plan.Same, "c"), change(plan.Update, "d", held(plan.Excluded)),
	))
	if want := (plan.Counts{plan.Create: 2, plan.Same: 2}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
