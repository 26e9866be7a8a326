package host_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/bridge"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

const (
	note       = "sample:index/sample_note:Note"
	getProcess = "sample:index/sample_process:getProcess"
)

func openSample(t *testing.T) *rig {
	return open(t, "sample", fields{"folder": ".", "maxNotes": "012"})
}

func TestProtocol6Lifecycle(t *testing.T) {
	r := openSample(t)
	inputs := fields{
		"name": "a", "bodyText": "hello", "pinWo": "4711", "weight": resource.Number("12345678901234567890.125"),
		"readers": []any{fields{"userName": "kim"}, fields{"userName": "ali"}, fields{"userName": "kim"}},
		"extra":   fields{"Keep_Me": []any{1, "two", nil}},
	}
	proposal := r.plan(note, nil, inputs)
	r.is(proposal.After.Field("id"), `"[unknown]"`)
	r.is(proposal.Inputs.Field("pinWo"), `"[secret]"`)
	r.is(proposal.Warnings, "[weight: Attribute Deprecated: Notes weigh nothing.]")
	if !proposal.Sensitive || proposal.Distinct {
		t.Errorf("Sensitive is %v and Distinct is %v", proposal.Sensitive, proposal.Distinct)
	}

	object := r.create(note, inputs)
	r.is(object.Outputs, `{"bodyText":"hello","extra":{"Keep_Me":[1,"two",null]},"id":"a","name":"a","pinned":true,`+
		`"readers":[{"badge":"KIM","userName":"kim"},{"badge":"ALI","userName":"ali"}],"token":"[secret]","weight":12345678901234567890.125}`)
	r.is(object.Native, `"[secret]"`)
	r.is(object.Native.Reveal().Field("identity"), `{"name":"a"}`)
	r.is(r.file("a"), `{"Text":"hello","Pin":"4711","Limit":null,"Pinned":true}`)

	inputs["readers"], inputs["labels"] = []any{fields{"userName": "ali"}, fields{"userName": "kim"}}, fields{}
	r.unchanged(note, object, inputs)

	inputs["bodyText"] = "goodbye"
	proposal = r.plan(note, object, inputs)
	r.is(proposal.Replace, "[]")
	object = r.apply(note, object, proposal)
	r.is(object.Outputs.Field("bodyText"), `"goodbye"`)

	inputs["name"] = resource.Unknown()
	r.is(r.plan(note, object, inputs).Replace, "[name]")
	r.destroy(note, object)
	r.destroy(note, object)
}

func TestBadInputsAreNamedAsTheProgramNamesThem(t *testing.T) {
	r := openSample(t)
	for want, inputs := range map[string]fields{
		`sample.Note has no input "bodyTxt"; did you mean bodyText?`:   {"name": "a", "bodyTxt": "x"},
		`sample.Note has no input "body_text"; did you mean bodyText?`: {"name": "a", "body_text": "x"},
		`sample.Note's readers[0] has no input "user"`:                 {"name": "a", "readers": []any{fields{"user": "x"}}},
		`sample.Note computes "token" itself`:                          {"name": "a", "token": "x"},
		`name is required by sample.Note`:                              {},
		`labels must be a map, not a list`:                             {"name": "a", "labels": []any{"x"}},
		`weight must be a number, and its text does not spell one`:     {"name": "a", "weight": "NaN"},
		`bodyText: Bad text: It cannot hold a tab.`:                    {"name": "a", "bodyText": "\t"},
	} {
		_, err := r.Plan(t.Context(), providers.PlanRequest{URN: urn(note), Inputs: resource.From(inputs)})
		r.fails(err, want)
	}
	_, err := r.Plan(t.Context(), providers.PlanRequest{URN: urn("sample:index/sample_nota:Nota")})
	r.fails(err, "did you mean Note?")
	_, err = r.host.Open(t.Context(), providers.Setup{Package: "sample", Config: resource.From(fields{"folder": ".", "maxNotes": -1})})
	r.fails(err, "configuring the sample provider: maxNotes: Out of range")
	_, err = r.host.Resolve(t.Context(), providers.Setup{Package: "unheard"})
	r.fails(err, `"unheard"`, "providers:")
}

func TestDriftAndIgnoreChanges(t *testing.T) {
	r := openSample(t)
	inputs := fields{"name": "a", "bodyText": "mine"}
	object := r.create(note, inputs)
	r.writeFile("a", `{"Text":"theirs","Pinned":true}`)
	reading := r.read(note, object)
	r.is(drift(reading), "[bodyText]")
	r.is(changes(r.plan(note, reading.Live, inputs)), "[bodyText]")

	request := providers.PlanRequest{
		URN: urn(note), Inputs: resource.From(inputs), Prior: reading.Live,
		IgnoreChanges: []resource.Path{resource.Keys("bodyText"), resource.Keys("label")},
	}
	proposal := must(r.Plan(t.Context(), request))(t)
	r.is(proposal.Changed, "false")
	r.is(proposal.Warnings, `[ignoreChanges has no effect: sample.Note has no input "label"; did you mean labels?]`)
}

func TestImportAndFind(t *testing.T) {
	r := openSample(t)
	r.writeFile("old", `{"Text":"found","Pinned":false}`)
	r.is(r.adopt(note, "old").Inputs, `{"bodyText":"found","name":"old","pinned":false}`)
	r.is(must(r.Import(t.Context(), providers.ImportRequest{URN: urn(note), ID: "none"}))(t), "<nil>")

	r.is(must(r.Find(t.Context(), urn(note), resource.From(fields{"name": "none"})))(t), "<nil>")
	inputs := fields{"name": "old", "bodyText": "wanted", "pinned": false}
	found := must(r.Find(t.Context(), urn(note), resource.From(inputs)))(t)
	r.is(changes(r.plan(note, found, inputs)), "[bodyText]")
}

func TestTimeouts(t *testing.T) {
	r := openSample(t)
	request := providers.PlanRequest{
		URN: urn(note), Inputs: resource.From(fields{"name": "a"}), Timeouts: resource.Timeouts{Create: 90 * time.Second, Update: time.Hour},
	}
	proposal := must(r.Plan(t.Context(), request))(t)
	r.is(proposal.Warnings, "[customTimeouts.update has no effect: the provider takes no such limit for sample.Note]")
	object := r.apply(note, nil, proposal)
	r.is(r.file("a"), `{"Text":null,"Pin":null,"Limit":"1m30s","Pinned":true}`)
	r.unchanged(note, object, request.Inputs)
	r.ok(r.Delete(t.Context(), providers.ObjectRequest{URN: urn(note), Object: *object, Timeout: time.Minute}))
	r.is(r.file("deleted"), "1m0s")
}

func TestOlderStatesAreUpgraded(t *testing.T) {
	r := openSample(t)
	old := resource.From(fields{"id": "a", "name": "a", "text": "kept"})
	for name, object := range map[string]*resource.Object{
		"Terraform": {Native: bridge.Native(&plugin.State{Attributes: old}, "")},
		"Pulumi":    {ID: resource.String("a"), Outputs: old.With("__meta", resource.String(`{"schema_version":"0"}`))},
	} {
		t.Run(name, func(t *testing.T) {
			r := r.in(t)
			kept := r.unchanged(note, object, fields{"name": "a", "bodyText": "kept"}).Unchanged
			r.is(kept.Native.Field("schemaVersion"), "1")
		})
	}
	newer := &resource.Object{Native: bridge.Native(&plugin.State{Attributes: old, Version: 2}, "2.0.0")}
	_, err := r.Read(t.Context(), providers.ObjectRequest{URN: urn(note), Object: *newer})
	r.fails(err, "stored by a newer sample provider")
}

func TestAFailedCreateReturnsItsObject(t *testing.T) {
	r := openSample(t)
	object, err := r.Apply(t.Context(), providers.ApplyRequest{URN: urn(note), Proposal: r.plan(note, nil, fields{"name": "a", "bodyText": "fail"})})
	r.fails(err, "the ink ran out")
	if object == nil || errors.Is(err, providers.ErrOutcomeUnknown) {
		t.Fatalf("got %v and %v", object, err)
	}
	r.destroy(note, object)
}

func TestACrashLeavesTheOutcomeUnknown(t *testing.T) {
	r := openSample(t)
	inputs := fields{"name": "a", "bodyText": "crash"}
	_, err := r.Apply(t.Context(), providers.ApplyRequest{URN: urn(note), Proposal: r.plan(note, nil, inputs)})
	r.fails(err, "the sample provider crashed", "panic: the note caught fire")
	if !errors.Is(err, providers.ErrOutcomeUnknown) {
		t.Errorf("%v is not ErrOutcomeUnknown", err)
	}
	// A fresh process, configured alike, takes over.
	r.is(must(r.Find(t.Context(), urn(note), resource.From(inputs)))(t).ID, `"a"`)
	r.is(must(r.Invoke(t.Context(), getProcess, resource.Null()))(t).Field("maxNotes"), "12")
}

func TestStopEndsAnApplyAndKeepsItsObject(t *testing.T) {
	r := openSample(t)
	proposal := r.plan(note, nil, fields{"name": "a", "bodyText": "hang"})
	var object *resource.Object
	ended := make(chan error)
	go func() {
		var err error
		object, err = r.Apply(t.Context(), providers.ApplyRequest{URN: urn(note), Proposal: proposal})
		ended <- err
	}()
	eventually(t, "the create has begun", func() bool {
		_, err := os.Stat(filepath.Join(r.dir, "a"))
		return err == nil
	})
	r.ok(r.Stop(t.Context()))
	r.fails(<-ended, "stopped")
	r.is(object.ID, `"a"`)
}
