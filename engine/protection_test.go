package engine_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
)

func unprotected(g *engine.Goal) { g.Protect = new(false) }

func database(zone int, options ...option) script {
	return func(d declarer) { d.thing("db", inputs{"zone": zone}, options...) }
}

func TestOnlyProtectFalseAllowsAReplace(t *testing.T) {
	w := newWorld(t)
	w.seed(database(1, protected))
	if _, err := w.try(t.Context(), database(2), engine.Deploy{}); !errors.Is(err, engine.ErrProtected) {
		t.Fatalf("got %v", err)
	}
	w.wantCalls()
	w.up(database(2, unprotected), "create db", "delete db")
}

func TestProtectFalseIsInherited(t *testing.T) {
	program := func(zone int, guard option) script {
		return func(d declarer) { d.thing("db", inputs{"zone": zone}, below(d.component("data", guard))) }
	}
	w := newWorld(t)
	w.seed(program(1, protected))
	w.up(program(2, unprotected), "create db", "delete db")
}

func TestAChangeOfProtectionIsPartOfThePlan(t *testing.T) {
	w := newWorld(t)
	w.seed(database(1, protected))
	p := w.preview(database(1, func(g *engine.Goal) { g.RetainOnDelete = new(true) }), engine.Options{})
	want := []plan.OptionDiff{{Option: "protect", To: false}, {Option: "retainOnDelete", To: true}}
	if got := changeOf(t, p.Changes, "db").OptionDiffs; !slices.Equal(got, want) || !p.HasChanges() {
		t.Fatalf("the plan has %v", got)
	}

	_, err := w.try(t.Context(), database(1), engine.Deploy{Plan: p, Mode: plan.Saved})
	wantError(t, err, "retainOnDelete would stay false")

	p = w.preview(database(1, protected), engine.Options{})
	_, err = w.try(t.Context(), database(1), engine.Deploy{Plan: p, Mode: plan.Saved})
	wantError(t, err, "protect would become false")
	if !w.record("db").Protect {
		t.Error("the protection was lifted")
	}
}
