package engine_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

// sites is a package with one component, a site, which has one member. Its method returns that member's id.
type sites struct {
	pkg string
	// instead, if set, runs in place of the component's code.
	instead func(context.Context) error
}

func (s sites) Serves(pkg string) bool                   { return pkg == s.pkg }
func (sites) Check(context.Context, resource.Type) error { return nil }

func (s sites) Construct(ctx context.Context, m engine.Monitor, goal engine.Goal, ready func(engine.Resource)) error {
	if s.instead != nil {
		return s.instead(ctx)
	}
	site := engine.Resource{Result: engine.Await(m, goal)}
	server := engine.Await(m, engine.Goal{
		Type: fake.Type, Name: goal.Name + "-server", Custom: true, Parent: site.URN,
		Inputs: engine.PlainValue(m, goal.Inputs),
	})
	m.RegisterOutputs(site.URN, resource.From(map[string]any{"kind": "static"}))
	site.Outputs = resource.Map(nil).With("server", engine.Reference(server.URN))
	ready(site)
	return nil
}

func (sites) CallMethod(_ context.Context, m engine.Monitor, call engine.MethodCall) (resource.Value, error) {
	site, _ := m.Lookup(call.Self)
	server, _ := engine.Dereference(m, site.Outputs.Field("server"))
	return engine.Derived(server.ID, []resource.URN{server.URN}), nil
}

func constructSite(m engine.Monitor, arguments resource.Value) (site engine.Resource, err error) {
	finished := make(chan error, 1)
	goal := engine.Goal{Type: "sites:index:Site", Name: "docs", Inputs: arguments}
	m.Construct(goal, func(made engine.Resource) { site = made }, func(err error) { finished <- err })
	err = <-finished
	return site, err
}

func callAddress(m engine.Monitor, self resource.URN) (result resource.Value, err error) {
	finished := make(chan struct{})
	call := engine.MethodCall{Call: engine.Call{Token: "sites:index:Site/address"}, Self: self}
	m.CallMethod(call, func(v resource.Value, failure error) {
		result, err = v, failure
		close(finished)
	})
	<-finished
	return result, err
}

func TestARemoteComponentExchangesReferencesAndAnswersAMethod(t *testing.T) {
	var site engine.Resource
	var address resource.Value
	program := engine.Func(func(_ context.Context, m engine.Monitor) error {
		disk := engine.Await(m, engine.Goal{Type: fake.Type, Name: "disk", Custom: true})
		made, err := constructSite(m, resource.Map(nil).With("note", engine.Reference(disk.URN)))
		if err != nil {
			return err
		}
		site, _ = m.Lookup(made.URN)
		address, err = callAddress(m, made.URN)
		return err
	})
	w := newWorld(t)
	w.seed(engine.WithComponents(engine.WithComponents(program, sites{pkg: "other"}), sites{pkg: "sites"}))

	server := w.record("docs-server")
	if note := server.Inputs.Field("note"); !note.Equal(w.record("disk").ID) {
		t.Errorf("the reference reached the member as %s", note)
	}
	if engine.ReferencedURN(site.Outputs.Field("server")) != server.URN || site.Registered.Field("kind").Text() != "static" {
		t.Errorf("the component is %+v", site)
	}
	if id, from := engine.SplitDerived(address); !id.Equal(server.ID) || !slices.Equal(from, []resource.URN{server.URN}) {
		t.Errorf("the method gave %s", address)
	}
}

func TestFaultsOfRemoteComponents(t *testing.T) {
	construct := engine.Func(func(_ context.Context, m engine.Monitor) error {
		_, err := constructSite(m, resource.Null())
		return err
	})
	callOnNothing := engine.Func(func(_ context.Context, m engine.Monitor) error {
		_, err := callAddress(m, resource.NewURN("dev", "shop", "", "sites:index:Site", "docs"))
		return err
	})
	leaveEarly := engine.Func(func(_ context.Context, m engine.Monitor) error {
		m.Construct(engine.Goal{Type: "sites:index:Site", Name: "docs"}, func(engine.Resource) {}, func(error) {})
		return nil
	})
	with := func(program engine.Program, instead func(context.Context) error) engine.Program {
		return engine.WithComponents(program, sites{pkg: "sites", instead: instead})
	}
	waitForStop := func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}
	for want, program := range map[string]engine.Program{
		`no components in the package "sites"`: construct,
		`no methods in the package "sites"`:    callOnNothing,
		"has not been registered":              with(callOnNothing, nil),
		"no room":                              with(construct, func(context.Context) error { return errors.New("no room") }),
		"without giving its outputs":           with(construct, func(context.Context) error { return nil }),
		"the program never finished":           with(leaveEarly, waitForStop),
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			w.seed(script(func(d declarer) { d.thing("old", nil) }))
			_, err := w.try(t.Context(), program, engine.Deploy{})
			wantError(t, err, want)
			w.wantCalls()
		})
	}
}
