package language_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/state/resource"
)

const (
	bucket = "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::logs"
	europe = "urn:pulumi:dev::shop::pulumi:providers:aws::europe"
)

var (
	plain  = language.OptionParser{}
	sparse = language.OptionParser{SkipBlanks: true}
	// wrapped writes a resource as {"is": URN}.
	wrapped = language.OptionParser{MapsAsLists: true, Resource: func(v resource.Value) (resource.URN, error) {
		if v.Field("is").IsNull() {
			return "", errors.New("no resource")
		}
		return resource.URN(v.Field("is").Text()), nil
	}}
)

func parseOption(t *testing.T, p language.OptionParser, name, json string) (goal engine.Goal, err error) {
	t.Helper()
	v, err := resource.ParseJSON(strings.NewReplacer("BUCKET", `"`+bucket+`"`, "EUROPE", `"`+europe+`"`).Replace(json))
	if err != nil {
		t.Fatal(err)
	}
	err = p.Set(&goal, name, v)
	return goal, err
}

func TestOptionsReachTheGoal(t *testing.T) {
	aliases := func(list ...engine.Alias) engine.Goal { return engine.Goal{Aliases: list} }
	longTypes := language.OptionParser{AliasType: func(s string) resource.Type { return resource.Type("aws:" + s) }}
	for _, c := range []struct {
		parser     language.OptionParser
		name, json string
		want       engine.Goal
	}{
		{plain, "protect", `false`, engine.Goal{Protect: new(false)}},
		{plain, "protect", `null`, engine.Goal{}},
		{plain, "colour", `"red"`, engine.Goal{}},
		{language.OptionParser{TextFlags: true}, "retainOnDelete", `"true"`, engine.Goal{RetainOnDelete: new(true)}},
		{plain, "deleteBeforeReplace", `true`, engine.Goal{DeleteBeforeReplace: new(true)}},
		{plain, "import", `12`, engine.Goal{ImportID: "12"}},
		{plain, "version", `"6.0.0"`, engine.Goal{Version: "6.0.0"}},
		{plain, "parent", `BUCKET`, engine.Goal{Parent: bucket}},
		{plain, "deletedWith", `BUCKET`, engine.Goal{DeletedWith: bucket}},
		{plain, "provider", `EUROPE`, engine.Goal{Provider: europe}},
		{plain, "providers", `{"aws": EUROPE}`, engine.Goal{Providers: []resource.URN{europe}}},
		{wrapped, "providers", `{"is": EUROPE}`, engine.Goal{Providers: []resource.URN{europe}}},
		{wrapped, "dependsOn", `{"a": {"is": BUCKET}}`, engine.Goal{DependsOn: []resource.URN{bucket}}},
		{sparse, "dependsOn", `[null, BUCKET]`, engine.Goal{DependsOn: []resource.URN{bucket}}},
		{plain, "ignoreChanges", `"tags"`, engine.Goal{IgnoreChanges: []resource.Path{resource.Keys("tags")}}},
		{wrapped, "ignoreChanges", `{}`, engine.Goal{}},
		{plain, "replaceOnChanges", `["a.b"]`, engine.Goal{ReplaceOnChanges: []resource.Path{resource.Keys("a", "b")}}},
		{plain, "additionalSecretOutputs", `["a", "b"]`, engine.Goal{SecretOutputs: []string{"a", "b"}}},
		{sparse, "customTimeouts", `{"create": "", "delete": "1m"}`,
			engine.Goal{Timeouts: resource.Timeouts{Delete: time.Minute}}},
		{language.OptionParser{NegativeTimeouts: true}, "customTimeouts", `{"create": "-1m"}`,
			engine.Goal{Timeouts: resource.Timeouts{Create: -time.Minute}}},
		{sparse, "replaceWith", `[]`, engine.Goal{}},
		{plain, "aliases", `[BUCKET, {"name": "a"}]`, aliases(engine.Alias{URN: bucket}, engine.Alias{Name: "a"})},
		{sparse, "aliases", `{"parent": null, "stack": null}`, aliases(engine.Alias{NoParent: true})},
		{wrapped, "aliases", `{"parent": BUCKET}`, aliases(engine.Alias{Parent: bucket})},
		{wrapped, "aliases", `{"parent": {"is": BUCKET}}`, aliases(engine.Alias{Parent: bucket})},
		{longTypes, "aliases", `{"type": "s3:Bucket"}`, aliases(engine.Alias{Type: "aws:s3:Bucket"})},
		{language.OptionParser{AliasKeys: []string{"noParent"}}, "aliases", `{"noParent": true}`,
			aliases(engine.Alias{NoParent: true})},
	} {
		if got, err := parseOption(t, c.parser, c.name, c.json); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: %s gave %+v, %v", c.name, c.json, got, err)
		}
	}
}

func TestAnOptionOfTheWrongKindIsAnError(t *testing.T) {
	for _, c := range []struct{ name, json, want string }{
		{"protect", `"true"`, `the protect option: expected true or false, and got "true"`},
		{"import", `true`, "expected a string"},
		{"dependsOn", `["logs"]`, "expected a resource"},
		{"dependsOn", `[null]`, "expected a resource"},
		{"dependsOn", `{"a": BUCKET}`, "expected a resource"},
		{"provider", `BUCKET`, "expected a provider"},
		{"ignoreChanges", `{}`, "expected a string"},
		{"customTimeouts", `"1m"`, "expected an object"},
		{"customTimeouts", `{"read": "1m"}`, `no timeout for "read"`},
		{"customTimeouts", `{"create": "-1m"}`, "expected a duration"},
		{"aliases", `[1]`, "expected a URN or an object"},
		{"aliases", `{"noParent": true}`, `has no "noParent": it takes name, type, parent, stack and project`},
		{"replaceWith", `[]`, "not supported; use replaceOnChanges"},
	} {
		if _, err := parseOption(t, plain, c.name, c.json); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %s gave %v", c.name, c.json, err)
		}
	}
}

func TestSecretAndUnknownOptions(t *testing.T) {
	var goal engine.Goal
	secret := resource.String("hunter22").AsSecret()
	err := language.OptionParser{RefuseSecrets: true}.Set(&goal, "import", secret)
	if err == nil || err.Error() != "import is stored in clear, so it cannot be secret" {
		t.Errorf("a secret id gave %v", err)
	}
	if err := plain.Set(&goal, "protect", resource.Unknown()); err == nil || !strings.Contains(err.Error(), "be known") {
		t.Errorf("an unknown flag gave %v", err)
	}
	goal.DependsOn = []resource.URN{europe}
	err = plain.Set(&goal, "dependsOn", resource.List(resource.Unknown(), resource.String(bucket)))
	if err != nil || !reflect.DeepEqual(goal.DependsOn, []resource.URN{europe, bucket}) {
		t.Errorf("an unknown dependency gave %v, %v", goal.DependsOn, err)
	}
}
