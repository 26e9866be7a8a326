package engine_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// pair declares a, and b that takes a's id in the given property.
func pair(a inputs, property string, options ...option) script {
	return func(d declarer) { d.thing("b", inputs{property: d.thing("a", a, options...)}) }
}

func TestCreateUpdateDestroy(t *testing.T) {
	w := newWorld(t)
	p := w.up(pair(inputs{"size": 1}, "link"), "create a", "create b")
	if got, want := plan.Count(p.Changes), (plan.Counts{plan.Create: 3}); !maps.Equal(got, want) {
		t.Errorf("counts are %v, want %v: the root counts, and the default provider does not", got, want)
	}
	if shown := changeOf(t, p.Changes, "a").Inputs.Field("name"); !shown.Equal(w.record("a").Outputs.Field("name")) {
		t.Errorf("the preview showed the name %v, and up chose %v", shown, w.record("a").Outputs.Field("name"))
	}

	if p := w.up(pair(inputs{"size": 1}, "link")); p.HasChanges() || len(w.journal.entries) > 0 {
		t.Errorf("a second up has changes, or wrote %d entries", len(w.journal.entries))
	}
	w.up(pair(inputs{"size": 2}, "link"), "update a")
	w.up(nil, "delete b", "delete a")
	if len(w.state.Records)+len(w.cloud.Objects()) > 0 {
		t.Errorf("destroy left %v and %v", w.state.Records, w.cloud.Objects())
	}
}

func TestReplaceOrder(t *testing.T) {
	first := func(deleteFirst bool) option { return func(g *engine.Goal) { g.DeleteBeforeReplace = &deleteFirst } }
	for name, c := range map[string]struct {
		a        func(zone string) inputs
		property string
		options  []option
		calls    []string
	}{
		"a generated name creates first": {
			a: func(zone string) inputs { return inputs{"zone": zone} }, property: "link",
			calls: []string{"create a", "update b", "delete a"}},
		"a fixed name deletes first": {
			a: func(zone string) inputs { return inputs{"zone": zone, "name": "fixed"} }, property: "link",
			calls: []string{"delete a", "create a", "update b"}},
		"deleting first takes what would be replaced": {
			a: func(zone string) inputs { return inputs{"zone": zone} }, property: "zoneOf", options: []option{first(true)},
			calls: []string{"delete b", "delete a", "create a", "create b"}},
		"the program can insist on creating first": {
			a: func(zone string) inputs { return inputs{"name": zone} }, property: "zoneOf", options: []option{first(false)},
			calls: []string{"create a", "create b", "delete b", "delete a"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.seed(pair(c.a("east"), c.property, c.options...))
			w.up(pair(c.a("west"), c.property, c.options...), c.calls...)
		})
	}
}

func TestReplaceCarriesItsReasons(t *testing.T) {
	w := newWorld(t)
	w.seed(pair(inputs{"name": "x", "zone": 1}, "zoneOf"))
	p := w.preview(pair(inputs{"name": "x", "zone": 2}, "zoneOf"), engine.Options{})
	a, b := changeOf(t, p.Changes, "a"), changeOf(t, p.Changes, "b")
	if len(a.Reasons) != 1 || a.Reasons[0].Path.String() != "zone" || len(a.Takes) != 1 || a.Takes[0] != b.URN {
		t.Errorf("a has the reasons %v, and takes %v", a.Reasons, a.Takes)
	}
	if len(b.Reasons) != 1 || b.Reasons[0].Path.String() != "zoneOf" || b.Reasons[0].Upstream[0] != a.URN || b.TakenBy != a.URN {
		t.Errorf("b has the reasons %v, and is taken by %q", b.Reasons, b.TakenBy)
	}
}

func TestHalfAReplaceIsFinishedAfterARevert(t *testing.T) {
	w := newWorld(t)
	original := pair(inputs{"name": "x", "zone": 1}, "zoneOf")
	w.seed(original)
	w.before["create a"] = fail("no capacity")
	_, err := w.try(t.Context(), pair(inputs{"name": "x", "zone": 2}, "zoneOf"), engine.Deploy{})
	wantError(t, err, "no capacity")
	w.wantCalls("delete b", "delete a")
	clear(w.before)
	w.up(original, "create a", "create b")
}

func TestAnObjectBesideAnErrorIsRecordedAndReplaced(t *testing.T) {
	w := newWorld(t)
	program := pair(nil, "link")
	w.after["create a"] = fail("timed out waiting for it")
	_, err := w.try(t.Context(), program, engine.Deploy{})
	wantError(t, err, "timed out")
	if a := w.record("a"); a == nil || a.Status != resource.Tainted {
		t.Fatalf("a is recorded as %+v", a)
	}
	clear(w.after)
	w.up(program, "create a", "create b", "delete a")
}

func TestAFailingProgramDeletesNothing(t *testing.T) {
	for name, end := range map[string]func(*world, engine.Monitor) error{
		"it throws":        func(*world, engine.Monitor) error { return errors.New("boom") },
		"it never ends":    func(*world, engine.Monitor) error { return engine.ErrUnfinished },
		"it logs an error": func(_ *world, m engine.Monitor) error { m.Log(event.Error, "", "boom"); return nil },
		"it declares twice": func(_ *world, m engine.Monitor) error {
			declarer{m}.thing("a", nil)
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.seed(pair(nil, "link"))
			program := engine.Func(func(_ context.Context, m engine.Monitor) error {
				declarer{m}.thing("a", nil)
				return end(w, m)
			})
			if _, err := w.try(t.Context(), program, engine.Deploy{}); err == nil || w.record("b") == nil {
				t.Errorf("up gave %v, and b's record is %v", err, w.record("b"))
			}
			w.wantCalls()
		})
	}
}

func TestDeclaredInApplyIsUndeterminedAndKept(t *testing.T) {
	program := func(zone int) script {
		return func(d declarer) {
			if pet := d.thing("pet", inputs{"zone": zone}); pet.ID.IsUnknown() {
				d.SkippedCallback()
				return
			}
			d.thing("inner", nil, func(g *engine.Goal) { g.InApply = true })
		}
	}
	w := newWorld(t)
	w.seed(program(1))
	p := w.up(program(2), "create pet", "delete pet")
	if op := changeOf(t, p.Changes, "inner").Op; op != plan.Undetermined || w.record("inner") == nil {
		t.Errorf("inner was previewed as %s, and its record is %v", op, w.record("inner"))
	}
}

func TestAnInterruptRecordsRunningStepsAndStartsNoMore(t *testing.T) {
	w := newWorld(t)
	program := pair(nil, "link")
	p := w.preview(program, engine.Options{})
	ctx, interrupt := context.WithCancel(t.Context())
	w.before["create a"] = func() error { interrupt(); return nil }
	outcome, err := w.try(ctx, program, engine.Deploy{Plan: p, Mode: plan.Yes})
	if !errors.Is(err, engine.ErrStopped) || w.record("a") == nil || len(w.state.Open) > 0 {
		t.Fatalf("up gave %v; a is %v; open: %v", err, w.record("a"), w.state.Open)
	}
	w.wantCalls("create a")
	if held := changeOf(t, outcome.Changes, "b").Held; held != plan.Stopped {
		t.Errorf("b is held as %q", held)
	}
}

func TestAbortAsksProvidersToStop(t *testing.T) {
	w := newWorld(t)
	control, stopped := &engine.Control{}, make(chan struct{})
	w.before["stop"] = func() error { close(stopped); return nil }
	w.after["create a"] = func() error {
		control.Abort()
		<-stopped
		return errors.New("cut short")
	}
	_, err := w.try(t.Context(), pair(nil, "link"), engine.Deploy{Control: control})
	if !errors.Is(err, engine.ErrStopped) || w.record("a") == nil {
		t.Errorf("up gave %v, and a is %v", err, w.record("a"))
	}
}

func TestAPanicInAStepStopsTheRunAndLeavesTheStepOpen(t *testing.T) {
	w := newWorld(t)
	w.after["create b"] = func() error { panic("out of range") }
	_, err := w.try(t.Context(), pair(nil, "link"), engine.Deploy{ContinueOnError: true})
	wantError(t, err, "bug in Cairn", "out of range")
	if w.record("a") == nil || len(w.state.Open) != 1 {
		t.Errorf("a is %v, and the open steps are %v", w.record("a"), w.state.Open)
	}
}

func TestAStoppedRunKeepsTheOldOutputs(t *testing.T) {
	release := func(n int) script {
		return func(d declarer) {
			d.RegisterOutputs(d.Info().Root, resource.From(map[string]any{"release": n}))
			d.thing("app", inputs{"release": n})
		}
	}
	w := newWorld(t)
	w.seed(release(1))
	outcome, err := w.try(t.Context(), release(2), engine.Deploy{Control: stepping(plan.StepAll)})
	if got := outcome.Outputs.String(); !errors.Is(err, engine.ErrStopped) || got != `{"release":1}` {
		t.Errorf("up gave %v, and the outputs are %s", err, got)
	}
}

func TestAFullDiskStartsNothingMore(t *testing.T) {
	w := newWorld(t)
	w.after["create a"] = func() error { w.journal.kill(errors.New("no space left on device")); return nil }
	_, err := w.try(t.Context(), pair(nil, "link"), engine.Deploy{ContinueOnError: true})
	wantError(t, err, "no space left on device", "cairn recover")
	w.wantCalls("create a")
	if len(w.state.Open) != 1 {
		t.Errorf("open steps: %v", w.state.Open)
	}
}

func TestRecovery(t *testing.T) {
	crashed := func(t *testing.T, a inputs) (*world, script, []engine.Finding) {
		w, program := newWorld(t), pair(a, "link")
		w.after["create a"] = func() error { return providers.ErrOutcomeUnknown }
		_, err := w.try(t.Context(), program, engine.Deploy{})
		wantError(t, err, "cairn recover")
		clear(w.after)
		_, err = w.try(t.Context(), program, engine.Deploy{})
		wantError(t, err, `creating fake.Thing "a"`, "cairn recover")
		findings, err := engine.Investigate(t.Context(), w.stack())
		if err != nil || len(findings) != 1 {
			t.Fatalf("found %v, %v", findings, err)
		}
		return w, program, findings
	}
	settle := func(w *world, findings ...engine.Finding) {
		w.writing(func(j *journal) {
			if err := engine.Settle(w.stack(), j, findings); err != nil {
				w.t.Fatal(err)
			}
		})
	}

	t.Run("a named object is looked up", func(t *testing.T) {
		w, program, findings := crashed(t, nil)
		settle(w, findings...)
		w.up(program, "create b")
	})
	t.Run("an anonymous one stays open until it is adopted", func(t *testing.T) {
		w, program, findings := crashed(t, inputs{"anonymous": true})
		settle(w, findings...)
		if findings[0].Verdict != engine.Undecided || len(w.state.Open) != 1 {
			t.Fatalf("the verdict is %s, with %d open", findings[0].Verdict, len(w.state.Open))
		}
		_, err := engine.Adopt(t.Context(), w.stack(), findings[0], "wrong")
		wantError(t, err, `no object with the id "wrong"`)
		adopted, err := engine.Adopt(t.Context(), w.stack(), findings[0], w.cloud.Objects()[0].ID)
		if err != nil {
			t.Fatal(err)
		}
		settle(w, adopted)
		w.up(program, "create b")
	})
	t.Run("or forgotten", func(t *testing.T) {
		w, program, findings := crashed(t, inputs{"anonymous": true})
		settle(w, findings[0].Forget())
		w.up(program, "create a", "create b")
	})
}

func TestDrift(t *testing.T) {
	w := newWorld(t)
	program := script(func(d declarer) {
		for _, name := range []string{"clean", "edited", "annotated", "touched", "gone", "unread"} {
			d.thing(name, inputs{"size": 1, "policy": `{"a": 1}`})
		}
	})
	w.seed(program)
	w.tamper("clean", "policy", `{ "a":1 }`)
	w.tamper("clean", "tags", map[string]any{})
	w.tamper("edited", "size", 2)
	w.tamper("annotated", "note", "by hand")
	w.tamper("touched", "revision", 99)
	w.cloud.Remove(w.record("gone").ID.Text())
	w.before["read unread"] = fail("throttled")

	drifts, err := engine.Drift(t.Context(), w.stack(), plan.Scope{})
	got := map[string]plan.DriftStatus{}
	for _, drift := range drifts {
		got[drift.URN.Name()] = drift.Status
	}
	want := map[string]plan.DriftStatus{"clean": plan.Clean, "edited": plan.Changed, "annotated": plan.Changed, "touched": plan.Clean, "gone": plan.Gone, "unread": plan.Unread}
	if err != nil || !maps.Equal(got, want) {
		t.Fatalf("got %v, %v; want %v", got, err, want)
	}
	if p := drifts[1].Properties[0]; p.Path.String() != "size" || p.Code.Text() != "1" || p.State.Text() != "1" || p.Live.Text() != "2" {
		t.Errorf("edited differs in %+v", p)
	}

	_, err = w.try(t.Context(), program, engine.Deploy{Options: engine.Options{Refresh: true}})
	wantError(t, err, "could not be read: throttled")
	clear(w.before)
	w.tamper("edited", "size", 3)
	w.writing(func(j *journal) { err = engine.Accept(w.stack(), j, drifts[1:2]) })
	if size := w.record("edited").Outputs.Field("size").Text(); err != nil || size != "2" {
		t.Errorf("accept stored the size %s, and not the one that was shown: %v", size, err)
	}
	w.upWith(program, engine.Options{Refresh: true}, "update edited", "update annotated", "create gone")
}

func TestDriftFindsTheProgramsItemOfAList(t *testing.T) {
	rule := func(port int, from string) map[string]any { return map[string]any{"port": port, "from": from} }
	web, mail, shell := rule(443, "all"), rule(25, "office"), rule(22, "all")
	for _, c := range []struct {
		name string
		live []any
		want []string
	}{
		{"added", []any{shell, web, mail}, []string{"rules[0] null"}},
		{"removed", []any{web}, []string{`rules[1] {"from":"office","port":25}`}},
		{"added and edited", []any{shell, web, rule(25, "all")}, []string{"rules[0] null", `rules[2].from "office"`}},
		{"both edited", []any{rule(80, "all"), rule(587, "office")}, []string{"rules[0].port 443", "rules[1].port 25"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			w.seed(script(func(d declarer) { d.thing("firewall", inputs{"rules": []any{web, mail}}) }))
			w.tamper("firewall", "rules", c.live)
			drifts, err := engine.Drift(t.Context(), w.stack(), plan.Scope{})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, p := range drifts[0].Properties {
				got = append(got, p.Path.String()+" "+p.Code.String())
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("the code is given as %q, want %q", got, c.want)
			}
		})
	}
}

// byPath identifies the objects of a cloud of files, in which a create overwrites whatever has its path.
func byPath(object resource.Object) providers.Identity {
	return providers.FileIdentity(object.Inputs.Field("path").Text())
}

func TestADeleteFirstReplaceSparesWhatAnotherHasTakenOver(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) { d.thing("old", inputs{"path": "a.txt"}) }))
	w.writing(func(j *journal) {
		stack := w.stack()
		stack.Host = identifying{w.cloud, byPath}
		program := engine.Func(func(_ context.Context, m engine.Monitor) error {
			first := true
			for _, file := range [][2]string{{"new", "a.txt"}, {"old", "b.txt"}} {
				engine.Await(m, engine.Goal{Type: "fake:index:Thing", Name: file[0], Custom: true, DeleteBeforeReplace: &first,
					Inputs: resource.Map(nil).With("path", resource.String(file[1])), ReplaceOnChanges: []resource.Path{resource.Keys("path")}})
			}
			return nil
		})
		if _, err := engine.Up(t.Context(), stack, j, program, engine.Deploy{}); err != nil {
			t.Fatal(err)
		}
	})
	w.wantCalls("create new", "create old")
}

func TestARenameWithoutAnAliasSparesTheSharedObject(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		d.thing("old", inputs{"path": "a.txt"})
		d.thing("other", inputs{"path": "b.txt"})
	}))
	w.writing(func(j *journal) {
		stack := w.stack()
		stack.Host = identifying{w.cloud, byPath}
		if _, err := engine.Up(t.Context(), stack, j, script(func(d declarer) { d.thing("new", inputs{"path": "a.txt"}) }), engine.Deploy{}); err != nil {
			t.Fatal(err)
		}
	})
	w.wantCalls("create new", "delete other")
	if w.record("old") != nil {
		t.Error("the old record is still there")
	}
}
