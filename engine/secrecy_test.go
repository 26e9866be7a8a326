package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

var secret = resource.String(plantedSecret).AsSecret()

func (w *world) wantMasked(extra ...any) {
	w.t.Helper()
	text := fmt.Sprint(extra...)
	for _, record := range w.state.Records {
		text += fmt.Sprintf("%+v", *record)
	}
	for _, e := range w.events {
		text += fmt.Sprintf("%s %+v %+v", e.Message, e.Change, e.Drift)
	}
	if strings.Contains(text, plantedSecret) {
		w.t.Errorf("the secret is in clear in %s", text)
	}
}

func TestBecomingSecretSealsWithoutAStep(t *testing.T) {
	w := newWorld(t)
	w.seed(single(inputs{"zone": plantedSecret}))
	w.up(single(inputs{"zone": secret}))
	if a := w.record("a"); !a.Inputs.Field("zone").IsSecret() || !a.Outputs.Field("zone").IsSecret() || !a.Native.IsSecret() {
		t.Errorf("the record is %+v", a)
	}
}

func TestAPlainValueThatBecomesAnotherSecretIsMaskedOnBothSides(t *testing.T) {
	w := newWorld(t)
	w.seed(single(inputs{"token": "plain"}))
	if d := changeOf(t, w.up(single(inputs{"token": secret}), "update a").Changes, "a").Diffs[1]; !d.Old.IsSecret() || !d.New.IsSecret() {
		t.Errorf("the difference is %+v", d)
	}
}

func TestSecretConfigStaysSecretThroughPlainCode(t *testing.T) {
	w := newWorld(t)
	w.config = map[string]resource.Value{"shop:token": secret}
	w.before["create b"] = fail("rejected " + plantedSecret)
	outcome, err := w.try(t.Context(), script(func(d declarer) {
		url := "https://user:" + d.Info().Config["shop:token"].Text() + "@db"
		d.Log(event.Info, "", url)
		d.thing("a", inputs{"url": url})
		d.RegisterOutputs(d.Info().Root, resource.From(map[string]any{"url": url}))
		d.thing("b", nil)
	}), engine.Deploy{ContinueOnError: true})
	wantError(t, err, "rejected [secret]")
	if !outcome.Outputs.Field("url").IsSecret() {
		t.Errorf("the outputs are %v", outcome.Outputs)
	}
	w.wantMasked(outcome.Outputs)
}

func TestAProgramErrorIsScrubbed(t *testing.T) {
	w := newWorld(t)
	_, err := w.try(t.Context(), engine.Func(func(_ context.Context, m engine.Monitor) error {
		m.MarkSecret(secret)
		return &event.ProgramError{Message: "bad " + plantedSecret, Source: resource.Position{File: "index.ts", Line: 1},
			Excerpt: []event.SourceLine{{Number: 1, Text: `secret("` + plantedSecret + `")`}}}
	}), engine.Deploy{})
	fault, ok := errors.AsType[*event.ProgramError](err)
	if !ok || fault.Source.Line != 1 {
		t.Fatalf("up gave %v", err)
	}
	w.wantMasked(err, fault.Excerpt)
}

func TestDriftKeepsSecrets(t *testing.T) {
	w := newWorld(t)
	w.seed(single(inputs{"token": secret, "size": 1}, func(g *engine.Goal) { g.SecretOutputs = []string{"size"} }))
	w.tamper("a", "note", "copied from "+plantedSecret)
	w.tamper("a", "token", "rotated")
	w.tamper("a", "size", 2)
	drifts, err := engine.Drift(t.Context(), w.stack(), plan.Scope{})
	if err != nil || len(drifts[0].Properties) != 3 {
		t.Fatalf("got %+v, %v", drifts, err)
	}
	for _, property := range drifts[0].Properties {
		if !property.Live.IsSecret() {
			t.Errorf("%s is in clear", property.Path)
		}
	}
	w.wantMasked(*drifts[0].Live)
}

func TestDriftMasksASecretThatAnotherResourceWrote(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) {
		d.thing("bucket", inputs{"note": "plain"})
		d.thing("policy", inputs{"token": secret})
	}))
	w.tamper("bucket", "note", "allow "+plantedSecret)
	w.tamper("bucket", "size", 2)
	drifts, err := engine.Drift(t.Context(), w.stack(), plan.Scope{Targets: []string{"bucket"}})
	if err != nil {
		t.Fatal(err)
	}
	outputs := drifts[0].Live.Outputs
	if !outputs.Field("note").IsSecret() || outputs.Field("size").IsSecret() {
		t.Errorf("the bucket reads as %v", outputs)
	}
}

func TestASecretThatAnotherResourceWroteStaysMasked(t *testing.T) {
	program := func(size int) script {
		return func(d declarer) {
			ignoreNote := func(g *engine.Goal) { g.IgnoreChanges = []resource.Path{resource.Keys("note")} }
			d.thing("bucket", inputs{"size": size}, ignoreNote)
			d.thing("policy", inputs{"token": secret})
		}
	}
	w := newWorld(t)
	w.seed(program(1))
	w.tamper("bucket", "note", "allow "+plantedSecret)
	w.upWith(program(1), engine.Options{Refresh: true})
	if note := w.record("bucket").Outputs.Field("note"); !note.IsSecret() {
		t.Fatalf("after a refresh the note is %v", note)
	}
	w.up(program(1))
	w.wantMasked()
	planned := changeOf(t, w.up(program(2), "update bucket").Changes, "bucket")
	w.wantMasked(planned.After)
}

func TestAPlanMasksAChangedOutputThatHoldsAnotherResourcesSecret(t *testing.T) {
	program := func(rules ...any) script {
		return func(d declarer) {
			d.thing("group", inputs{"rules": rules})
			d.thing("rule", inputs{"token": secret})
		}
	}
	w := newWorld(t)
	w.seed(program("a"))
	planned := changeOf(t, w.up(program("new", "a", "allow "+plantedSecret), "update group").Changes, "group")
	if rules := planned.After.Field("rules"); !rules.Index(2).IsSecret() || rules.Index(0).IsSecret() {
		t.Errorf("the planned rules are %v", rules)
	}
}

func TestAMarkGoesWhenTheProgramStopsAskingForIt(t *testing.T) {
	w := newWorld(t)
	w.seed(single(inputs{"token": secret, "size": 1}, func(g *engine.Goal) { g.SecretOutputs = []string{"size"} }))
	w.up(single(inputs{"token": plantedSecret, "size": 1}))
	if outputs := w.record("a").Outputs; outputs.HasSecret() {
		t.Errorf("the outputs are %v", outputs)
	}
}

func TestTheKeyIsOpenedBeforeACreateThatReturnsASecret(t *testing.T) {
	w := newWorld(t)
	w.noKey = errors.New("the keyring is locked")
	w.up(single(nil), "create a")
	_, err := w.try(t.Context(), script(func(d declarer) { d.thing("db", inputs{"generate": true}) }), engine.Deploy{})
	wantError(t, err, "the keyring is locked")
	w.wantCalls()
}
