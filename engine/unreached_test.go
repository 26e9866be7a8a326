package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/fake"
)

// movedIntoApply declares db in a callback on the id of a new resource.
var movedIntoApply = script(func(d declarer) {
	if d.thing("network", nil).ID.IsUnknown() {
		d.SkippedCallback()
		return
	}
	d.thing("db", inputs{"zone": 1}, func(g *engine.Goal) { g.InApply = true })
})

func TestAResourceMovedIntoTheApplyOfAFailedOneIsKept(t *testing.T) {
	w := newWorld(t)
	w.seed(database(1))
	w.before["create network"] = fail("denied")
	_, err := w.try(t.Context(), movedIntoApply, engine.Deploy{ContinueOnError: true})
	wantError(t, err, "denied")
	w.wantCalls()
}

func TestAResourceMovedIntoTheApplyOfAnExcludedOneIsKept(t *testing.T) {
	w := newWorld(t)
	w.seed(database(1))
	p := w.upWith(movedIntoApply, engine.Options{Scope: plan.Scope{Excludes: []string{"network"}}})
	if op := changeOf(t, p.Changes, "db").Op; op != plan.Undetermined {
		t.Errorf("the preview has %s", op)
	}
	w.upWith(movedIntoApply, engine.Options{Scope: plan.Scope{Targets: []string{"db"}}}, "delete db")
}

func TestAProgramThatDeclaresNothingIsWarnedOf(t *testing.T) {
	w := newWorld(t)
	w.seed(database(1))
	w.preview(nothing, engine.Options{})
	w.wantWarning("declares no resources")
}

func TestACallCutShortByAnAbortStaysOpen(t *testing.T) {
	w := newWorld(t)
	control := &engine.Control{}
	w.after["create db"] = func() error {
		control.Abort()
		return fake.ErrGaveUp
	}
	_, err := w.try(t.Context(), database(1), engine.Deploy{Control: control})
	wantError(t, err, "cut short", "cairn recover")
	if len(w.state.Open) != 1 {
		t.Errorf("the open steps are %v", w.state.Open)
	}
}

func TestACreateThatRunsOutOfTimeStaysOpen(t *testing.T) {
	w := newWorld(t)
	w.after["create db"] = func() error {
		time.Sleep(time.Millisecond)
		return fake.ErrGaveUp
	}
	_, err := w.try(t.Context(), database(1, func(g *engine.Goal) { g.Timeouts.Create = time.Millisecond }), engine.Deploy{})
	if !errors.Is(err, providers.ErrOutcomeUnknown) || len(w.state.Open) != 1 {
		t.Errorf("got %v, and the open steps %v", err, w.state.Open)
	}
}
