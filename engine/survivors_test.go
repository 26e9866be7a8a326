package engine_test

import (
	"context"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// topics declares resources whose creates all return one object.
func topics(names ...string) script {
	return func(d declarer) {
		for _, name := range names {
			d.thing(name, inputs{"name": "alerts", "adopts": true})
		}
	}
}

func TestACreateThatReturnsTheOldObjectSparesIt(t *testing.T) {
	w := newWorld(t)
	w.seed(topics("old"))
	w.up(topics("new"), "create new")
	if w.record("old") != nil || len(w.cloud.Objects()) != 1 {
		t.Errorf("the old record is %v, and the cloud has %v", w.record("old"), w.cloud.Objects())
	}
}

func TestAnObjectThatWentWithAnOldHostIsPutBack(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		host := d.thing("host", nil)
		withHost := func(g *engine.Goal) { g.DeletedWith = host.URN }
		// Its provider is deleted in the same run, before the new object is checked.
		d.thing("old", inputs{"name": "alerts", "adopts": true}, withHost, using(d.provider("explicit", nil)))
	}))
	id := w.record("old").ID.Text()
	w.after["delete host"] = func() error {
		w.cloud.Remove(id)
		return nil
	}
	w.up(topics("new"), "create new", "delete host", "create new")
	w.wantWarning("has been applied again")
}

func TestDroppingDeletedWithSavesAnObjectFromItsHostsReplace(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		host := d.thing("host", inputs{"zone": 1})
		d.thing("guest", nil, func(g *engine.Goal) { g.DeletedWith = host.URN })
	}))
	w.up(script(func(d declarer) {
		d.thing("host", inputs{"zone": 2})
		d.thing("guest", nil)
	}), "create host", "delete host")
}

// watchingOpens is a cloud that says which providers are started.
type watchingOpens struct {
	providers.Host
	opening func(providers.Setup)
}

func (c watchingOpens) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	c.opening(setup)
	return c.Host.Open(ctx, setup)
}

func TestADestroyStartsNoProviderForObjectsThatGoWithTheirHost(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		host := d.thing("host", nil)
		withHost := func(g *engine.Goal) { g.DeletedWith = host.URN }
		d.thing("role", nil, withHost, using(d.provider("inside", inputs{"endpoint": "on the host"})))
	}))
	w.host = watchingOpens{w.cloud, func(setup providers.Setup) {
		if !setup.Config.Field("endpoint").IsNull() {
			t.Error("the role's provider was started")
		}
	}}
	if _, err := w.try(t.Context(), nil, engine.Deploy{}); err != nil {
		t.Fatal(err)
	}
	w.wantCalls("delete host")
}

func TestAnObjectGoesWithItsLastRecord(t *testing.T) {
	w := newWorld(t)
	w.seed(topics("a", "b", "c"))
	if p := w.up(topics("b", "c")); !changeOf(t, p.Changes, "a").Retain {
		t.Error("the preview does not say that the object is kept")
	}
	if _, err := w.try(t.Context(), nil, engine.Deploy{}); err != nil {
		t.Fatal(err)
	}
	if len(w.calls) != 1 || len(w.cloud.Objects()) != 0 || len(w.state.Records) != 0 {
		t.Errorf("a destroy made the calls %q, and left %v", w.calls, w.cloud.Objects())
	}
}

func TestAnExcludedRecordKeepsTheObjectThatItShares(t *testing.T) {
	w := newWorld(t)
	w.seed(topics("a", "b"))
	w.upWith(nil, engine.Options{Scope: plan.Scope{Excludes: []string{"b"}}})
	if w.record("a") != nil || len(w.cloud.Objects()) != 1 {
		t.Errorf("a is %v, and the cloud has %v", w.record("a"), w.cloud.Objects())
	}
}

func TestACreateFirstReplaceThatReturnsTheOldObjectSparesIt(t *testing.T) {
	topic := func(zone int) script {
		return func(d declarer) {
			createFirst := func(g *engine.Goal) { g.DeleteBeforeReplace = new(false) }
			d.thing("a", inputs{"name": "alerts", "adopts": true, "zone": zone}, createFirst)
		}
	}
	w := newWorld(t)
	w.seed(topic(1))
	w.up(topic(2), "create a")
}

func TestAnObjectThatTheProgramNowOnlyReadsIsKept(t *testing.T) {
	w := newWorld(t)
	w.seed(topics("owned"))
	id := w.record("owned").ID
	w.up(script(func(d declarer) { d.thing("read", nil, func(g *engine.Goal) { g.ReadID = id }) }))
}

// identifying is a cloud whose providers say of each object what identify does.
type identifying struct {
	providers.Host
	identify func(resource.Object) providers.Identity
}

type identifyingProvider struct {
	providers.Provider
	identify func(resource.Object) providers.Identity
}

func (c identifying) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	p, err := c.Host.Open(ctx, setup)
	return identifyingProvider{p, c.identify}, err
}

func (p identifyingProvider) Identify(_ resource.URN, object resource.Object) providers.Identity {
	return p.identify(object)
}

func TestAnIDThatTwoObjectsOnlyHappenToShareSparesNeither(t *testing.T) {
	w := newWorld(t)
	w.host = identifying{w.cloud, func(resource.Object) providers.Identity {
		return providers.Identity{Kind: "permission", ID: "allow"}
	}}
	w.seed(script(func(d declarer) {
		d.thing("a", inputs{"zone": "first function"})
		d.thing("b", inputs{"zone": "second function"})
	}))
	w.up(script(func(d declarer) { d.thing("b", inputs{"zone": "second function"}) }), "delete a")
}

// memberships returns a world in which the objects of one user overlap, and a program that declares some.
func memberships(t *testing.T) (*world, func(names ...string) script) {
	w := newWorld(t)
	w.host = identifying{w.cloud, func(object resource.Object) providers.Identity {
		return providers.Identity{Kind: "membership", Claims: []string{object.Inputs.Field("user").Text()}}
	}}
	return w, func(names ...string) script {
		return func(d declarer) {
			for _, name := range names {
				d.thing(name, inputs{"user": "alice", "group": "admins", "size": 1})
			}
		}
	}
}

func TestWhatADeleteUndoesOfASurvivorIsPutBack(t *testing.T) {
	w, program := memberships(t)
	w.seed(program("a", "b"))
	id := w.record("b").ID.Text()
	w.after["delete a"] = func() error {
		w.tamper("b", "group", "")
		return nil
	}
	w.up(program("b"), "delete a", "update b")
	if object, _ := w.cloud.Get(id); object.Properties.Field("group").Text() != "admins" {
		t.Errorf("the survivor is %v", object.Properties)
	}
	w.wantWarning("applied again")
}

func TestASurvivorThatADeleteRemovesIsCreatedAgain(t *testing.T) {
	w, program := memberships(t)
	w.seed(program("a", "b"))
	w.after["delete a"] = func() error {
		w.cloud.Remove(w.record("b").ID.Text())
		return nil
	}
	w.up(program("b"), "delete a", "create b")
	if _, exists := w.cloud.Get(w.record("b").ID.Text()); !exists {
		t.Error("the record of b stands for no object")
	}
}

func TestEarlierDriftOfASurvivorIsNotReverted(t *testing.T) {
	w, program := memberships(t)
	w.seed(program("a", "b", "c"))
	w.tamper("c", "size", 9)
	w.up(program("b", "c"), "delete a")

	w.after["delete b"] = func() error {
		w.tamper("c", "group", "")
		return nil
	}
	_, err := w.try(t.Context(), program("c"), engine.Deploy{})
	wantError(t, err, `deleting fake.Thing "b" may have undone a part of it`, "drifted before", "up --refresh")
	w.wantCalls("delete b")
}
