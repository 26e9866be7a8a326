package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// operator gives the answers in order, and keeps the questions.
func operator(t *testing.T, asked *[]plan.Question, answers ...plan.Answer) plan.Operator {
	return func(_ context.Context, q plan.Question) plan.Answer {
		if *asked = append(*asked, q); len(*asked) > len(answers) {
			t.Errorf("an extra question about %s", q.Change.URN)
			return plan.Stop
		}
		return answers[len(*asked)-1]
	}
}

func stepping(s plan.Stepping) *engine.Control {
	control := &engine.Control{}
	control.SetStepping(s)
	return control
}

func TestSurprises(t *testing.T) {
	for name, c := range map[string]struct {
		actual  inputs
		mode    plan.Mode
		answers []plan.Answer
		calls   []string
		message string
	}{
		"yes runs an update":         {actual: inputs{"size": 3, "zone": 1}, mode: plan.Yes, calls: []string{"update a"}},
		"yes stops at a replace":     {actual: inputs{"size": 2, "zone": 2}, mode: plan.Yes, message: "showed an update, not a replace: zone differs"},
		"a saved plan stops at once": {actual: inputs{"size": 3, "zone": 1}, mode: plan.Saved, message: "size differs from the preview"},
		"review asks, and applies":   {actual: inputs{"size": 3, "zone": 1}, mode: plan.Review, answers: []plan.Answer{plan.Apply}, calls: []string{"update a"}},
		"review asks, and skips":     {actual: inputs{"size": 2, "zone": 2}, mode: plan.Review, answers: []plan.Answer{plan.Skip}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.seed(single(inputs{"size": 1, "zone": 1}))
			p := w.preview(single(inputs{"size": 2, "zone": 1}), engine.Options{})
			var asked []plan.Question
			_, err := w.try(t.Context(), single(c.actual), engine.Deploy{Plan: p, Mode: c.mode, Operator: operator(t, &asked, c.answers...)})
			w.wantCalls(c.calls...)
			if c.message != "" {
				wantError(t, err, c.message)
			} else if err != nil || len(asked) != len(c.answers) || len(asked) > 0 && asked[0].Surprise == nil {
				t.Errorf("up gave %v after the questions %+v", err, asked)
			}
		})
	}
}

func TestAnUnplannedDeleteStopsYes(t *testing.T) {
	w := newWorld(t)
	w.seed(single(nil))
	_, err := w.try(t.Context(), nothing, engine.Deploy{Plan: w.preview(single(nil), engine.Options{}), Mode: plan.Yes})
	if _, ok := errors.AsType[*engine.SurpriseError](err); !ok {
		t.Errorf("up gave %v", err)
	}
	w.wantCalls()
}

func TestAPlanIsRefusedOnceItsPinsMove(t *testing.T) {
	w := newWorld(t)
	p := w.preview(single(nil), engine.Options{})
	w.cloud.Version = "2.0.0"
	for _, want := range []string{"provider at 1.0.0, which is now at 2.0.0", "state has changed"} {
		_, err := w.try(t.Context(), single(nil), engine.Deploy{Plan: p, Mode: plan.Saved})
		wantError(t, err, want)
		if !errors.Is(err, engine.ErrStale) {
			t.Errorf("%v is not ErrStale", err)
		}
		w.wantCalls()
	}
}

func TestSteppingAsksInTheProgramsOrder(t *testing.T) {
	program := script(func(d declarer) {
		var answered sync.WaitGroup
		for i := range 20 {
			answered.Add(1)
			d.Register(inputs{}.goal(fmt.Sprintf("r%02d", i)), func(engine.Result) { answered.Done() })
		}
		answered.Wait()
	})
	w := newWorld(t)
	var asked []plan.Question
	answers := append(slices.Repeat([]plan.Answer{plan.Apply}, 9), plan.ApplyRest)
	deploy := engine.Deploy{Plan: w.preview(program, engine.Options{}), Mode: plan.Review, Control: stepping(plan.StepAll), Operator: operator(t, &asked, answers...)}
	if _, err := w.try(t.Context(), program, deploy); err != nil || len(w.calls) != 20 {
		t.Fatalf("up gave %v after %v", err, w.calls)
	}
	for i, q := range asked {
		if q.Change.URN.Name() != fmt.Sprintf("r%02d", i) || q.Number != i+1 || q.Total != 20 {
			t.Errorf("question %d is step %d of %d, about %s", i+1, q.Number, q.Total, q.Change.URN)
		}
	}
}

func TestASkippedCreateBlocksWhatNeedsIt(t *testing.T) {
	program := script(func(d declarer) {
		b := d.thing("b", inputs{"link": d.thing("a", nil)})
		d.thing("c", nil)
		d.RegisterOutputs(d.Info().Root, resource.From(map[string]any{"b": b.ID, "fixed": 1}))
	})
	w := newWorld(t)
	var asked []plan.Question
	deploy := engine.Deploy{Plan: w.preview(program, engine.Options{}), Mode: plan.Review, Control: stepping(plan.StepAll),
		Operator: operator(t, &asked, plan.Skip, plan.Apply)}
	outcome, err := w.try(t.Context(), program, deploy)
	w.wantCalls("create c")
	if b := changeOf(t, outcome.Changes, "b"); err != nil || b.Held != plan.Blocked || b.HeldBy.Name() != "a" || asked[0].Drags != 1 {
		t.Errorf("up gave %v; b is %q by %q; skipping was said to drag %d", err, b.Held, b.HeldBy, asked[0].Drags)
	}
	if got := outcome.Outputs.String(); got != `{"fixed":1}` {
		t.Errorf("the outputs are %s", got)
	}
}

func TestACascadeIsOneQuestion(t *testing.T) {
	w := newWorld(t)
	w.seed(pair(inputs{"name": "x", "zone": 1}, "zoneOf"))
	program := pair(inputs{"name": "x", "zone": 2}, "zoneOf")
	var asked []plan.Question
	deploy := engine.Deploy{Plan: w.preview(program, engine.Options{}), Mode: plan.Review, Control: stepping(plan.StepAll), Operator: operator(t, &asked, plan.Apply)}
	if _, err := w.try(t.Context(), program, deploy); err != nil || len(asked[0].Change.Takes) != 1 {
		t.Errorf("up gave %v after %+v", err, asked)
	}
	w.wantCalls("delete b", "delete a", "create a", "create b")
}

func TestAFailedStepCanBeRetried(t *testing.T) {
	w := newWorld(t)
	tries := 0
	w.before["create a"] = func() error {
		tries++
		if tries < 3 {
			return errors.New("throttled")
		}
		return nil
	}
	var asked []plan.Question
	_, err := w.try(t.Context(), pair(nil, "link"), engine.Deploy{Operator: operator(t, &asked, plan.Retry, plan.Retry)})
	w.wantCalls("create a", "create b")
	if err != nil || asked[0].Failure != "throttled" {
		t.Errorf("up gave %v after %+v", err, asked)
	}
}

func TestAPauseHoldsTheNextStep(t *testing.T) {
	w := newWorld(t)
	control := &engine.Control{}
	w.after["create a"] = func() error { control.Pause(); return nil }
	w.before["plan b"] = func() error {
		go func() {
			control.SetStepping(plan.StepAll)
			control.Resume()
		}()
		return nil
	}
	var asked []plan.Question
	_, err := w.try(t.Context(), pair(nil, "link"), engine.Deploy{Control: control, Operator: operator(t, &asked, plan.Stop)})
	w.wantCalls("create a")
	if !errors.Is(err, engine.ErrStopped) || len(asked) != 1 {
		t.Errorf("up gave %v after %+v", err, asked)
	}
}

func TestNoStepTakesTheSlotOfAFailedOne(t *testing.T) {
	for range 50 {
		w := newWorld(t)
		w.slots = 1
		var tried atomic.Int64
		for i := range 10 {
			w.before[fmt.Sprint("create r", i)] = func() error { tried.Add(1); return errors.New("denied") }
		}
		_, err := w.try(t.Context(), script(func(d declarer) {
			var answers sync.WaitGroup
			for i := range 10 {
				answers.Go(func() { d.thing(fmt.Sprint("r", i), nil) })
			}
			answers.Wait()
		}), engine.Deploy{})
		wantError(t, err, "denied")
		if tried.Load() != 1 {
			t.Fatalf("%d steps were tried", tried.Load())
		}
	}
}

func TestContinueOnError(t *testing.T) {
	w := newWorld(t)
	w.before["create a"] = fail("denied")
	_, err := w.try(t.Context(), script(func(d declarer) {
		pair(nil, "link")(d)
		d.thing("c", nil)
	}), engine.Deploy{ContinueOnError: true})
	wantError(t, err, `fake.Thing "a": denied`)
	w.wantCalls("create c")
}

func TestTargets(t *testing.T) {
	program := func(a string, size int) script {
		return func(d declarer) {
			d.thing("c", inputs{"link": d.thing(a, inputs{"size": size}), "size": size})
			d.thing("b", inputs{"size": size}, below(d.component("group")))
		}
	}
	within := func(scope plan.Scope) engine.Options { return engine.Options{Scope: scope} }
	w := newWorld(t)
	w.upWith(program("a", 1), within(plan.Scope{Targets: []string{"b"}}), "create b")
	_, err := engine.Preview(t.Context(), w.stack(), program("a", 1), within(plan.Scope{Targets: []string{"c"}}))
	wantError(t, err, `it needs fake.Thing "a"`)
	_, err = engine.Preview(t.Context(), w.stack(), program("a", 1), within(plan.Scope{Targets: []string{"typo"}}))
	wantError(t, err, `--target "typo" matches no resource`)
	w.upWith(program("a", 1), within(plan.Scope{Targets: []string{"a"}, TargetDependents: true}), "create a", "create c")

	w.upWith(program("renamed", 2), within(plan.Scope{Targets: []string{"group"}}), "update b")
	w.upWith(program("renamed", 2), within(plan.Scope{Excludes: []string{"urn:pulumi:dev::shop::*:*:Thing::c"}}), "create renamed")
	w.upWith(program("renamed", 2), within(plan.Scope{Replaces: []string{"b"}, Targets: []string{"b"}}), "create b", "delete b")
	w.up(program("renamed", 2), "update c", "delete a")

	_, err = engine.Preview(t.Context(), w.stack(), nil, within(plan.Scope{Targets: []string{"renamed"}}))
	wantError(t, err, `fake.Thing "c" still needs it`)
	w.upWith(nil, within(plan.Scope{Targets: []string{"renamed"}, TargetDependents: true}), "delete c", "delete renamed")
}

func TestAnAmbiguousNameIsRefusedBeforeAnyChange(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		d.thing("a", nil)
		d.thing("a", nil, below(d.component("group")))
	}))
	_, err := w.try(t.Context(), nil, engine.Deploy{Options: engine.Options{Scope: plan.Scope{Targets: []string{"a"}}}})
	wantError(t, err, "names 2 resources")
	w.wantCalls()
}
