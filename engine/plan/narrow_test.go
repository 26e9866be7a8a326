package plan_test

import (
	"testing"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

func TestCovers(t *testing.T) {
	port := func(value any) setting { return inputs(fields{"port": value}) }
	reviewed := changes(
		change(plan.Update, "web", port(80)),
		change(plan.Create, "dns", port(resource.Unknown())),
		change(plan.Replace, "db"),
		change(plan.Same, "idle"),
		change(plan.Delete, "idle", leftOver),
		change(plan.Delete, "kept", held(plan.Excluded)),
		change(plan.Undetermined, "maybe"),
	)
	for _, row := range []struct {
		name     string
		narrowed []*plan.Change
		want     bool
	}{
		{"the whole plan", reviewed, true},
		{"nothing", nil, true},
		{"one of its steps", changes(change(plan.Update, "web", port(80))), true},
		{"an unknown input is known", changes(change(plan.Create, "dns", port(443))), true},
		{"a replace becomes an update", changes(change(plan.Update, "db")), true},
		{"a harsher step is left out", changes(change(plan.Replace, "web", held(plan.Excluded))), true},
		{"a new component", changes(change(plan.Create, "group", as(plan.Component))), true},

		{"an input differs", changes(change(plan.Update, "web", port(81))), false},
		{"an update becomes a replace", changes(change(plan.Replace, "web", port(80))), false},
		{"a new step", changes(change(plan.Create, "new")), false},
		{"the live object goes instead of its old copy", changes(change(plan.Delete, "idle")), false},
		{"what was left out comes back", changes(change(plan.Delete, "kept")), false},
		{"what was undetermined is deleted", changes(change(plan.Delete, "maybe")), false},
		{"only the last step differs", changes(change(plan.Replace, "db"), change(plan.Update, "idle")), false},
	} {
		if got := plan.Covers(reviewed, row.narrowed); got != row.want {
			t.Errorf("%s: got %t", row.name, got)
		}
	}
}
