package plan_test

import (
	"testing"

	"github.com/cairn/cairn/engine/plan"
)

func TestHasViolation(t *testing.T) {
	for _, row := range []struct {
		name  string
		found []plan.Violation
		want  bool
	}{
		{"none", nil, false},
		{"of that level", []plan.Violation{{Level: plan.Mandatory}}, true},
		{"after another", []plan.Violation{{Level: plan.Advisory}, {Level: plan.Mandatory}}, true},
		{"only of other levels", []plan.Violation{{Level: plan.Exempt}, {Level: plan.Deferred}}, false},
	} {
		c := &plan.Change{Violations: row.found}
		if got := c.HasViolation(plan.Mandatory); got != row.want {
			t.Errorf("%s: got %t", row.name, got)
		}
	}
}
