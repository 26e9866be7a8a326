package plan_test

import (
	"slices"
	"testing"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

func TestFindRenames(t *testing.T) {
	size := func(value any) setting { return inputs(fields{"size": value}) }
	old := change(plan.Delete, "old", size(1))
	create := func(settings ...setting) *plan.Change { return change(plan.Create, "new", settings...) }
	found := []string{`old → new: aliases: [{ name: "old" }]`}
	for _, row := range []struct {
		name    string
		changes []*plan.Change
		want    []string
	}{
		{"the same inputs", changes(create(size(1)), old), found},
		{"an unknown input", changes(create(size(resource.Unknown())), old), found},
		{"a create that could not be planned", changes(create(size(1), held(plan.Failed)), old), found},
		{
			"the record has an automatic name too",
			changes(create(size(1)), change(plan.Delete, "old", inputs(fields{"size": 1, "name": "old-1f2e"}))),
			found,
		},
		{
			"two pairs",
			changes(create(size(1)), change(plan.Create, "b", size(2)), old, change(plan.Delete, "a", size(2))),
			append(found, `a → b: aliases: [{ name: "a" }]`),
		},
		{
			"of two that fit, the one with the same name under a new parent",
			changes(create(size(1)), change(plan.Create, "old", size(1), childOf("group")), old),
			[]string{`old → old: aliases: ["` + string(old.URN) + `"]`},
		},

		{"other inputs", changes(create(size(2)), old), nil},
		{"another type", changes(create(size(1), ofType("fake:index:Other")), old), nil},
		{"two creates fit", changes(create(size(1)), change(plan.Create, "twin", size(1)), old), nil},
		{"two deletes fit", changes(create(size(1)), change(plan.Delete, "twin", size(1)), old), nil},
		{"an excluded create", changes(create(size(1), held(plan.Excluded)), old), nil},
		{"the old copy of a replace", changes(create(size(1)), change(plan.Delete, "old", size(1), leftOver)), nil},
		{"components", changes(create(as(plan.Component)), change(plan.Delete, "old", as(plan.Component))), nil},
	} {
		var got []string
		for _, rename := range plan.FindRenames(row.changes) {
			got = append(got, rename.From.Name()+" → "+rename.To.Name()+": "+rename.Alias)
		}
		if !slices.Equal(got, row.want) {
			t.Errorf("%s: got %q, want %q", row.name, got, row.want)
		}
	}
}
