package plan_test

import (
	"testing"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

func TestDestructive(t *testing.T) {
	for _, row := range []struct {
		name   string
		change *plan.Change
		want   bool
	}{
		{"a delete", change(plan.Delete, "a"), true},
		{"a replace", change(plan.Replace, "a"), true},
		{"a replace that deletes first", change(plan.Replace, "a", deletedFirst), true},
		{"a delete that only forgets", change(plan.Delete, "a", retained), true},
		{"the delete of an old copy", change(plan.Delete, "a", leftOver), true},
		{"what up may delete", change(plan.Undetermined, "a"), true},

		{"a create", change(plan.Create, "a"), false},
		{"an update", change(plan.Update, "a"), false},
		{"an import", change(plan.Import, "a"), false},
		{"a read", change(plan.Read, "a"), false},
		{"no change", change(plan.Same, "a"), false},
		{"an excluded delete", change(plan.Delete, "a", held(plan.Excluded)), false},
		{"a blocked replace", change(plan.Replace, "a", held(plan.Blocked)), false},
		{"a component", change(plan.Delete, "a", as(plan.Component)), false},
		{"an undetermined component", change(plan.Undetermined, "a", as(plan.Component)), false},
		{"the root", change(plan.Delete, "a", as(plan.Root)), false},
		{"a provider configuration", change(plan.Replace, "a", provider), false},
		{"a stack reference", change(plan.Delete, "a", ofType(resource.StackReferenceType)), false},
	} {
		if got := plan.Destructive(row.change); got != row.want {
			t.Errorf("%s: got %t", row.name, got)
		}
	}
}
