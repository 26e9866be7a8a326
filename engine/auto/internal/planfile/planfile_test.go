package planfile

import (
	"bytes"
	"encoding/base64"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// transparentKey seals in a way that a fuzzer can see through, so that it reaches what lies inside secrets.
type transparentKey struct{}

func (transparentKey) Seal(plain []byte) (string, error) {
	return base64.StdEncoding.EncodeToString(plain), nil
}

func (transparentKey) Open(sealed string) ([]byte, error) {
	return base64.StdEncoding.DecodeString(sealed)
}

func fullPlan() *plan.Plan {
	urn := resource.NewURN("dev", "app", "", "fake:index:Thing", "a")
	v := resource.From(map[string]any{
		"token": resource.String("hidden").AsSecret(), "later": resource.Unknown().AsSecret(), "list": []any{resource.Number("1.50"), true},
	})
	path, urns := resource.Keys("tags", "k8s.io/role"), []resource.URN{urn}
	return &plan.Plan{
		Project: "app", Stack: "dev", Created: time.Unix(1, 0).UTC(), Destroy: true, Refresh: true,
		Pins:    plan.Pins{Lineage: "l", Serial: 3, Bundle: "b", Config: "c", Providers: map[resource.URN]string{urn: "1"}, Seed: []byte{1}},
		Scope:   plan.Scope{Targets: []string{"a"}},
		Renames: []plan.Rename{{From: urn, To: urn, Alias: "x"}},
		Changes: []*plan.Change{{
			Key: plan.Key(urn), URN: urn, Op: plan.Replace, Role: plan.Object, Parent: urn, ID: resource.String("id"),
			Source: resource.Position{File: "index.ts", Line: 1}, RenamedFrom: urn, Declared: v, Inputs: v, Before: v, After: v,
			Diffs: []resource.Difference{{Path: path, Old: v}}, Dependencies: urns, PropertyDependencies: map[string][]resource.URN{"a": urns},
			Reasons: []plan.Reason{{Cause: plan.ByProperty, Path: path, Upstream: urns}}, DeleteFirst: true, Takes: urns, TakenBy: urn,
			Retain: true, Protect: true, OptionDiffs: []plan.OptionDiff{{Option: plan.ProtectOption, To: true}}, Held: plan.Excluded, HeldBy: urn, Violations: []plan.Violation{{Pack: "p"}},
		}},
	}
}

func readPlan(data []byte) (*plan.Plan, error) {
	file, err := Read(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return file.Decode(transparentKey{})
}

func TestAPlanFileKeepsEveryField(t *testing.T) {
	want := fullPlan()
	for _, part := range []any{*want, *want.Changes[0]} {
		for field, value := range reflect.ValueOf(part).Fields() {
			if value.IsZero() {
				t.Errorf("fullPlan does not set %s, so nothing shows that a plan file keeps it", field.Name)
			}
		}
	}
	data, err := Encode(want, transparentKey{})
	if err != nil || bytes.Contains(data, []byte("hidden")) {
		t.Fatalf("wrote %s, %v", data, err)
	}
	got, err := readPlan(data)
	if err != nil {
		t.Fatal(err)
	}
	same := cmp.Options{cmp.Comparer(resource.Value.Identical), cmp.Comparer(func(a, b resource.Step) bool { return a == b })}
	if diff := cmp.Diff(want, got, same); diff != "" {
		t.Error(diff)
	}
}

// FuzzPlanFile checks that whatever reads as a plan can be shown, checked and written, and then reads back the same.
func FuzzPlanFile(f *testing.F) {
	seed, err := Encode(fullPlan(), transparentKey{})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add(bytes.Join(bytes.Fields(seed), nil))
	f.Add(bytes.Replace(bytes.Join(bytes.Fields(seed), nil), []byte(`"targets":["a"]`), []byte(`"targets":[]`), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := readPlan(data)
		if err != nil {
			return
		}
		tracker := progress.NewTracker(p.Changes)
		for _, c := range p.Changes {
			progress.Diff(c)
			progress.Why(c, tracker.Change)
			plan.Check(c, c)
			p.Drags(c.Key)
		}
		first, err := Encode(p, transparentKey{})
		if err != nil {
			return
		}
		again, err := readPlan(first)
		if err != nil {
			t.Fatalf("what was written does not read: %v\n%s", err, first)
		}
		if second, err := Encode(again, transparentKey{}); err != nil || !bytes.Equal(first, second) {
			t.Fatalf("the plan changed from\n%s\nto\n%s\n%v", first, second, err)
		}
	})
}
