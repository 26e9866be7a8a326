package engine_test

import (
	"slices"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
)

// silentCallback declares db once the network's id is known. Like a program in another process, it never says that it
// has skipped a callback.
var silentCallback = script(func(d declarer) {
	if !d.thing("network", nil).ID.IsUnknown() {
		d.thing("db", inputs{"zone": 1})
	}
})

func newBlindWorld(t *testing.T) *world {
	w := newWorld(t)
	w.blind = true
	return w
}

func TestABlindProgramLosesNothingToAFailedStep(t *testing.T) {
	w := newBlindWorld(t)
	w.seed(database(1))
	w.before["create network"] = fail("denied")
	_, err := w.try(t.Context(), silentCallback, engine.Deploy{ContinueOnError: true})
	wantError(t, err, "denied")
	w.wantCalls()
	w.wantWarning("nothing that the program left undeclared is deleted")
}

func TestABlindProgramLosesNothingToAnExcludedStep(t *testing.T) {
	w := newBlindWorld(t)
	w.seed(database(1))
	w.upWith(silentCallback, engine.Options{Scope: plan.Scope{Excludes: []string{"network"}}})
	w.wantWarning("nothing that the program left undeclared is deleted")
}

func TestABlindProgramKeepsWhatItDeclaresOnlyInUp(t *testing.T) {
	w := newBlindWorld(t)
	w.seed(database(1))
	if err := w.upYes(silentCallback); err != nil {
		t.Fatal(err)
	}
	w.wantCalls("create network")
}

func TestABlindProgramThatEndsWellDeletesWhatItLeftOut(t *testing.T) {
	w := newBlindWorld(t)
	w.seed(database(1))
	w.up(script(func(d declarer) { d.thing("network", nil) }), "create network", "delete db")
}

// The preview cannot see the user, which is declared in a callback on the new group's id, and so plans to delete it.
func TestABlindProgramHasNothingDeletedAheadOfAReplace(t *testing.T) {
	program := func(zone int) script {
		return func(d declarer) {
			group := d.thing("group", inputs{"name": "web", "zone": zone})
			if !group.ID.IsUnknown() {
				d.thing("user", inputs{"link": group})
			}
		}
	}
	w := newBlindWorld(t)
	w.seed(program(1))
	if err := w.upYes(program(2)); err != nil {
		t.Fatal(err)
	}
	if slices.Contains(w.calls, "delete user") {
		t.Errorf("the cloud saw %q", w.calls)
	}
}
