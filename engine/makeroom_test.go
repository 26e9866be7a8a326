package engine_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
)

// subnets declares, all at once, a resource for each entry, which takes the range that the entry gives it.
func subnets(ranges map[string]string) script {
	return func(d declarer) {
		var declaring sync.WaitGroup
		for name, cidr := range ranges {
			declaring.Go(func() {
				subnet := d.thing(name, inputs{"name": cidr})
				d.thing(name+"-route", inputs{"zoneOf": subnet}, func(g *engine.Goal) { g.Type = "fake:index:Route" })
			})
		}
		declaring.Wait()
	}
}

func (w *world) upYes(program engine.Program) error {
	w.t.Helper()
	_, err := w.try(w.t.Context(), program, engine.Deploy{Plan: w.preview(program, engine.Options{}), Mode: plan.Yes})
	return err
}

func TestAReplaceGetsWhatALeavingObjectHolds(t *testing.T) {
	for _, slots := range []int{1, 16} {
		w := newWorld(t)
		w.slots = slots
		w.seed(subnets(map[string]string{"a": "first", "b": "second", "c": "third"}))
		after := subnets(map[string]string{"a": "second", "b": "third"})
		if err := w.upYes(after); err != nil {
			t.Fatal(err)
		}
		if slices.Index(w.calls, "delete c-route") > slices.Index(w.calls, "delete c") {
			t.Errorf("a subnet was deleted before its user: %q", w.calls)
		}
		if p := w.up(after); p.HasChanges() || len(w.cloud.Objects()) != 4 {
			t.Errorf("the stack has not converged: %v", w.cloud.Objects())
		}
	}
}

func TestAFailureThatIsNoConflictDeletesNothingMoreUntilTheNextUp(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		d.thing("a", inputs{"name": "first"})
		d.thing("c", inputs{"name": "third"})
	}))
	w.before["create a"] = func() error {
		if len(w.cloud.Objects()) > 0 {
			return fail("over quota")()
		}
		return nil
	}
	after := script(func(d declarer) { d.thing("a", inputs{"name": "second"}) })
	wantError(t, w.upYes(after), "over quota")
	w.wantCalls("delete a")
	w.up(after, "delete c", "create a")
}

func TestANewResourceNeverDeletesWhatHoldsItsName(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) { d.thing("old", inputs{"name": "data"}) }))
	wantError(t, w.upYes(script(func(d declarer) { d.thing("new", inputs{"name": "data"}) })), "is taken")
	w.wantCalls()
}

func TestLeavingUsersGoBeforeADeleteFirstReplace(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		group := d.thing("group", inputs{"name": "web", "zone": 1})
		d.thing("leaving", inputs{"link": group})
		d.thing("replaced", inputs{"name": "db", "zone": 1, "link": group})
	}))
	after := script(func(d declarer) {
		group := d.thing("group", inputs{"name": "web", "zone": 2})
		d.thing("replaced", inputs{"name": "db", "zone": 2, "link": group})
	})
	w.up(after, "delete leaving", "delete replaced", "delete group", "create group", "create replaced")
}

func TestResourcesThatAreOnlyOrderedAreReplacedOneByOne(t *testing.T) {
	cluster := func(zone int) script {
		return func(d declarer) {
			first := d.thing("first", inputs{"name": "n1", "zone": zone})
			d.thing("second", inputs{"name": "n2", "zone": zone}, func(g *engine.Goal) {
				g.DependsOn = append(g.DependsOn, first.URN)
			})
		}
	}
	w := newWorld(t)
	w.seed(cluster(1))
	w.up(cluster(2), "delete first", "create first", "delete second", "create second")
}
