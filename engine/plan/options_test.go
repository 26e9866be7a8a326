package plan_test

import (
	"testing"

	"github.com/cairn/cairn/engine/plan"
)

func TestWasProtected(t *testing.T) {
	protected := func(c *plan.Change) { c.Protect = true }
	for _, row := range []struct {
		name     string
		settings []setting
		want     bool
	}{
		{"never", nil, false},
		{"before and after", []setting{protected}, true},
		{"from now on", []setting{protected, turning(plan.ProtectOption, true)}, false},
		{"until now", []setting{turning(plan.ProtectOption, false)}, true},
		{"another option changes", []setting{turning(plan.RetainOption, false)}, false},
	} {
		if got := change(plan.Same, "a", row.settings...).WasProtected(); got != row.want {
			t.Errorf("%s: got %t", row.name, got)
		}
	}
}

func TestCheckOptions(t *testing.T) {
	protect := turning(plan.ProtectOption, true)
	unprotect := turning(plan.ProtectOption, false)
	retain := turning(plan.RetainOption, true)
	same := func(settings ...setting) *plan.Change { return change(plan.Same, "a", settings...) }
	const unseen = ", which the preview did not show"
	for _, row := range []struct {
		name             string
		approved, actual *plan.Change
		want             string
	}{
		{"none", same(), same(), ""},
		{"none, and not in the plan", nil, same(), ""},
		{"the same in another order", same(protect, retain), same(retain, protect), ""},
		{"a replace becomes a create", change(plan.Replace, "a", protect), change(plan.Create, "a"), ""},
		{"not in the plan", nil, same(unprotect), "protect would become false" + unseen},
		{"the opposite", same(protect), same(unprotect), "protect would become false" + unseen},
		{"one more", same(protect), same(protect, retain), "retainOnDelete would become true" + unseen},
		{"one fewer", same(protect), same(), "protect would stay false, though the preview changed it"},
	} {
		if got := messageOf(plan.CheckOptions(row.approved, row.actual)); got != row.want {
			t.Errorf("%s: got %q, want %q", row.name, got, row.want)
		}
	}
}

func TestTurnsOff(t *testing.T) {
	unprotect := turning(plan.ProtectOption, false)
	for _, row := range []struct {
		name     string
		settings []setting
		want     bool
	}{
		{"turned off", []setting{unprotect}, true},
		{"turned off with another", []setting{turning(plan.RetainOption, true), unprotect}, true},
		{"no option changes", nil, false},
		{"turned on", []setting{turning(plan.ProtectOption, true)}, false},
		{"another is turned off", []setting{turning(plan.RetainOption, false)}, false},
		{"the change is left out", []setting{unprotect, held(plan.Excluded)}, false},
	} {
		if got := change(plan.Same, "a", row.settings...).TurnsOff(plan.ProtectOption); got != row.want {
			t.Errorf("%s: got %t", row.name, got)
		}
	}
}
