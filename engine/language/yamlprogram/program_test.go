package yamlprogram_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/yamlprogram"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// header takes two lines, so a program's first line is line 3.
const header = "name: shop\nruntime: yaml\n"

type journal struct{}

func (journal) Append(state.Entry) error { return nil }
func (journal) Queue(state.Entry)        {}
func (journal) Sync() error              { return nil }
func (journal) OpenKey() error           { return nil }

// recorder notes each goal on its way to the engine. Without components, a program registers from one goroutine at a time.
type recorder struct {
	engine.Monitor
	goals map[string]engine.Goal
}

func (r recorder) Register(goal engine.Goal, done func(engine.Result)) {
	r.goals[goal.Name] = goal
	r.Monitor.Register(goal, done)
}

type fixture struct {
	*testing.T
	dir    string
	cloud  fake.Cloud
	config map[string]resource.Value
	goals  map[string]engine.Goal
}

func newFixture(t *testing.T, program string) *fixture {
	f := &fixture{T: t, dir: t.TempDir(), config: map[string]resource.Value{}, goals: map[string]engine.Goal{}}
	f.write("Cairn.yaml", header+program)
	return f
}

func (f *fixture) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) program() (engine.Program, error) {
	program, err := f.unrecorded()
	return engine.Func(func(ctx context.Context, m engine.Monitor) error { return program.Run(ctx, recorder{m, f.goals}) }), err
}

// unrecorded goes through the stored form, as a rollback does.
func (f *fixture) unrecorded() (engine.Program, error) {
	p, err := project.Load(filepath.Join(f.dir, "Cairn.yaml"))
	if err != nil {
		return nil, err
	}
	built, err := yamlprogram.Build(f.Context(), p, nil)
	if err != nil {
		return nil, err
	}
	stored, err := yamlprogram.ParseBundle(built.Bytes())
	if err != nil || !yamlprogram.IsBundle(built.Bytes()) || stored.Digest() != built.Digest() {
		f.Fatalf("the bundle did not survive storage: %v", err)
	}
	return stored.Program(yamlprogram.Options{Dir: f.dir, Components: jsruntime.Components(jsruntime.Options{})}), nil
}

func (f *fixture) stack() engine.Stack {
	return engine.Stack{Organization: "organization", Project: "shop", Name: "dev", Config: f.config, Snapshot: &state.Snapshot{}, Host: &f.cloud}
}

func (f *fixture) up() (resource.Value, error) {
	program, err := f.program()
	if err != nil {
		return resource.Null(), err
	}
	if _, err := engine.Preview(f.Context(), f.stack(), program, engine.Options{}); err != nil {
		return resource.Null(), err
	}
	outcome, err := engine.Up(f.Context(), f.stack(), journal{}, program, engine.Deploy{})
	return outcome.Outputs, err
}

func (f *fixture) mustUp() resource.Value {
	f.Helper()
	outputs, err := f.up()
	if err != nil {
		f.Fatal(err)
	}
	return outputs
}

func TestExpressions(t *testing.T) {
	const asset = `"4dabf18193072939515e22adb298388d":"c44067f5952c0a294b673a41bacd8c17"`
	for expression, want := range map[string]string{
		`${pulumi.project}-${pulumi.stack}`:          `"shop-dev"`,
		`$${a} costs $$5 or $6`:                      `"${a} costs $5 or $6"`,
		`${size}`:                                    `3`,
		`${on}`:                                      `true`,
		`${ports}`:                                   `[80,443]`,
		`${aws:region}`:                              `"eu-west-1"`,
		`${data["a.b}"][1]}`:                         `"y"`,
		`012345678912`:                               `"012345678912"`,
		`2012-10-17`:                                 `"2012-10-17"`,
		`12345678901234567890123`:                    `12345678901234567890123`,
		`x${token}`:                                  `"[secret]"`,
		`{fn::unsecret: "x${token}"}`:                `"xhunter22"`,
		`{fn::toJSON: {a: "${token}"}}`:              `"[secret]"`,
		`{fn::toJSON: {b: [1, true], a: "<"}}`:       `"{\"a\":\"\\u003c\",\"b\":[1,true]}"`,
		`{Fn::Join: ["-", [a, "${size}"]]}`:          `"a-3"`,
		`{fn::split: [",", "a,b"]}`:                  `["a","b"]`,
		`{fn::select: [1, ["${token}", b]]}`:         `"b"`,
		`{fn::fromBase64: {fn::toBase64: é}}`:        `"é"`,
		`{fn::sha1: abc}`:                            `"a9993e364706816aba3e25717850c26c9cd0d89d"`,
		`{fn::length: "${ports}"}`:                   `2`,
		`{fn::singleOrNone: [a]}`:                    `"a"`,
		`{fn::readFile: ./note.txt}`:                 `"hello"`,
		`{fn::filebase64: note.txt}`:                 `"aGVsbG8="`,
		`{fn::filebase64sha256: note.txt}`:           `"LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ="`,
		`{fn::fileAsset: note.txt}`:                  `{` + asset + `,"path":"note.txt"}`,
		`{fn::pulumiResourceType: "${pet}"}`:         `"random:index/randomPet:RandomPet"`,
		`{fn::aws:getAmi: {owners: [a]}}`:            `{"owners":["a"],"region":"eu-west-1"}`,
		`${pet.prefix}`:                              `"p"`,
		`${pet.keepers.missing}`:                     `null`,
		`${data.pet.prefix}`:                         `"p"`,
		`{fn::tls:getPublicKey: {privateKeyPem: k}}`: `{"privateKeyPem":"k","region":""}`,
		`{fn::invoke: {function: "tls:getPublicKey", arguments: {privateKeyPem: k}, return: privateKeyPem}}`: `"k"`,
	} {
		f := newFixture(t, `config:
  size: {type: integer}
  on: {default: false}
  ports: {type: array, items: {type: integer}}
  token: {type: string, secret: true, default: hunter22}
variables:
  data: {"a.b}": [x, y], pet: "${pet}"}
resources:
  pet: {type: "random:RandomPet", properties: {prefix: p}}
outputs:
  it: `+expression)
		f.write("note.txt", "hello")
		for key, text := range map[string]string{"shop:size": "3", "shop:on": "true", "shop:ports": `["80", 443]`, "aws:region": "eu-west-1"} {
			f.config[key] = resource.String(text)
		}
		if outputs, err := f.up(); err != nil || outputs.Field("it").String() != want {
			t.Errorf("%s gave %s, %v; want %s", expression, outputs.Field("it"), err, want)
		}
	}
}

func TestResourcesInAnyOrderWithOptions(t *testing.T) {
	f := newFixture(t, `resources:
  last:
    type: random:RandomPet
    name: last-${pulumi.stack}
    properties:
      prefix: ${both.first}
      keepers: {of: "${second}"}
      separator: null
    options:
      dependsOn: ${everything}
      parent: ${first}
      protect: true
      ignoreChanges: [keepers.of]
      aliases: [{name: old}]
      customTimeouts: {create: 5m}
  first: {type: "random:index/randomPet:RandomPet"}
  second: {type: "random:index:RandomPet"}
  own: {type: "pulumi:providers:random", defaultProvider: true}
variables:
  both: {first: "of ${first.id}", second: "${second.id}"}
  everything: ["${first}", "${second}"]
outputs:
  first: ${first}
  second: ${second.id}
`)
	outputs := f.mustUp()
	last := f.goals["last-dev"]
	names := func(urns []resource.URN) (names []string) {
		for _, urn := range urns {
			names = append(names, urn.Name())
		}
		return names
	}
	got := fmt.Sprintln(last.Inputs, names(last.PropertyDependencies["prefix"]), names(last.PropertyDependencies["keepers"]),
		names(last.DependsOn), last.Parent.Name(), last.Provider.Name(), *last.Protect, last.IgnoreChanges, last.Aliases[0].Name,
		last.Timeouts.Create, last.Source.Line)
	want := fmt.Sprintf(`{"keepers":{"of":%s},"prefix":"of %s"} [first] [second] [first second] first own true [keepers.of] old 5m0s 4`+"\n",
		outputs.Field("second"), outputs.Field("first").Text())
	if got != want || len(f.cloud.Objects()) != 3 {
		t.Errorf("got %swant %swith %d objects", got, want, len(f.cloud.Objects()))
	}
}

func TestANegativeTimeoutRunsWithAWarning(t *testing.T) {
	f := newFixture(t, onePet+"    options: {customTimeouts: {create: -1m, delete: 1m}}\n")
	program, err := f.program()
	if err != nil {
		t.Fatal(err)
	}
	var warnings []string
	stack := f.stack()
	stack.Events = func(e event.Event) {
		if e.Severity == event.Warning {
			warnings = append(warnings, e.Message)
		}
	}
	if _, err := engine.Up(t.Context(), stack, journal{}, program, engine.Deploy{}); err != nil {
		t.Fatal(err)
	}
	want := resource.Timeouts{Create: -time.Minute, Delete: time.Minute}
	if got := f.goals["pet"].Timeouts; got != want || len(f.cloud.Objects()) != 1 {
		t.Errorf("the timeouts are %+v, and the cloud has %v", got, f.cloud.Objects())
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "Cairn.yaml:4: customTimeouts.create is negative") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestFaultsNameTheirLineAndCreateNothing(t *testing.T) {
	const pet = "resources:\n  pet:\n    type: random:RandomPet\n"
	doubling := "variables:\n  v0: [a, a]\n"
	for i := range 40 {
		doubling += fmt.Sprintf("  v%d: [\"${v%d}\", \"${v%[2]d}\"]\n", i+1, i)
	}
	for _, c := range []struct {
		program string
		line    int
		says    string
	}{
		{"resource:\n  pet: {type: random:RandomPet}\n", 3, "did you mean resources"},
		{"resources:\n  pet:\n    type: random:RandomPett\n", 5, "did you mean RandomPet"},
		{"resources:\n  pet:\n    type: aws-native:s3:Bucket\n", 5, `no package "aws-native"`},
		{"resources:\n  pet:\n    type: eks:Clustr\n", 5, "it has eks:index:Addon, eks:index:Cluster"},
		{"resources:\n  pet:\n    type: awsx:ecr:Image\n", 5, "does not build or push"},
		{"resources:\n  pet:\n    type: awsx:classic:Vpc\n", 5, "awsx.classic is not available"},
		{"resources:\n  pet:\n    type: eks:Cluster\n    get: {id: a}\n", 6, "is a component"},
		{"resources:\n  pet:\n    type: eks:Cluster\n    properties: {proxy: a}\n", 4, `eks.Cluster "pet": proxy is not available`},
		{"resources:\n  pet:\n    properties: {}\n", 4, "needs a type"},
		{pet + "    propertys: {}\n", 6, "did you mean properties"},
		{pet + "    options:\n      protec: true\n", 7, "did you mean protect"},
		{pet + "    options:\n      dependsOn: [other]\n", 7, "written ${name}"},
		{pet + "    options:\n      replaceWith: []\n", 7, "not supported"},
		{pet + "outputs:\n  a: ${pett.id}\n", 7, "did you mean pet"},
		{pet + "outputs:\n  a: ${pet.prefx}\n", 7, "did you mean prefix"},
		{pet + "outputs:\n  a: |\n    one\n    two ${nobody}\n", 9, `"nobody"`},
		{pet + "outputs:\n  a: ${pet\n", 7, "no closing }"},
		{pet + "variables:\n  pet: 1\n", 7, "already a resource, on line 4"},
		{"variables:\n  a: ${b}\n  b: ${c}\n  c: ${b}\n", 5, "b → c → b"},
		{"variables:\n  a:\n    fn::joins: []\n", 5, "did you mean join"},
		{"variables:\n  a:\n    fn::select: [2, [x]]\n", 5, "there is no [2]"},
		{"variables:\n  a:\n    fn::readFile: absent.txt\n", 5, "absent.txt"},
		{"variables:\n  a: [1]\n  b: x${a}\n", 5, "fn::toJSON"},
		{"variables:\n  a:\n    fn::secret: hunter22\n  b: ${a.c}\n", 6, "is a string"},
		{"configuration:\n  size: {type: Number}\n", 4, "cairn config set size"},
		{doubling, 23, "past the limit"},
	} {
		f := newFixture(t, c.program)
		_, err := f.up()
		fault, ok := errors.AsType[*event.ProgramError](err)
		if !ok || fault.Source.Line != c.line || !strings.Contains(fault.Message, c.says) || len(fault.Excerpt) == 0 ||
			strings.Contains(err.Error(), "hunter22") || len(f.cloud.Objects()) > 0 {
			t.Errorf("%.200s\ngave: %v\nwant line %d and %q", c.program, err, c.line, c.says)
		}
	}
}

func TestMainJSONAsWindowsSavesIt(t *testing.T) {
	f := newFixture(t, "")
	f.write("Main.json", "\uFEFF{\r\n\t\"Outputs\": {\"a\": {\"Fn::Join\": [\"\", [\"x\", \"y\"]]}}\r\n}\r\n")
	if got := f.mustUp().String(); got != `{"a":"xy"}` {
		t.Error(got)
	}
}

func TestIndependentResourcesAreCreatedTogether(t *testing.T) {
	f := newFixture(t, "resources:\n  a: {type: random:RandomPet}\n  b: {type: random:RandomPet}\n")
	meet := make(chan struct{})
	f.cloud.Before = func(call fake.Call) error {
		if call.Method != fake.Create {
			return nil
		}
		select {
		case meet <- struct{}{}:
		case <-meet:
		case <-time.After(time.Minute):
			return errors.New("the other create never started")
		}
		return nil
	}
	f.mustUp()
}

func TestAnUnknownNameIsLeftOutOfThePreviewOnly(t *testing.T) {
	f := newFixture(t, "resources:\n  a: {type: random:RandomPet}\n  b: {type: random:RandomPet, name: \"of-${a.id}\"}\noutputs:\n  b: ${b.id}\n")
	id := f.mustUp().Field("b").Text()
	if !slices.ContainsFunc(f.cloud.Objects(), func(o fake.Object) bool { return o.ID == id }) || len(f.goals) != 2 {
		t.Errorf("output %q, goals %v", id, f.goals)
	}
}

func TestANewerBundleIsRefusedByName(t *testing.T) {
	_, err := yamlprogram.ParseBundle([]byte(`{"format":"cairn-yaml","version":2}`))
	if err == nil || !strings.Contains(err.Error(), "newer Cairn") {
		t.Error(err)
	}
}
