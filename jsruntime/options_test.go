package jsruntime_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

func names(urns []resource.URN) string {
	var list []string
	for _, urn := range urns {
		list = append(list, urn.Name())
	}
	return strings.Join(list, " ")
}

func TestOptionsReachTheEngine(t *testing.T) {
	s := newStack(t)
	s.cloud.Put(fake.Object{ID: "old-1", Properties: resource.From(map[string]any{"name": "adopted"})})
	s.program(`const p = new Provider("p"), a = new Thing("a"), b = new Thing("b"), c = new Thing("c");
		const group = new Group("group", { providers: { fake: p } });
		new Thing("x", { name: "adopted" }, {
			parent: group, provider: p, version: "1.2.3", dependsOn: Promise.resolve([a, pulumi.output(b), c.name.apply(() => a)]),
			protect: false, retainOnDelete: true, deleteBeforeReplace: true, deletedWith: a, import: "old-1",
			ignoreChanges: ['tags["k8s.io/role"]'], replaceOnChanges: ["*"], additionalSecretOutputs: ["revision"], customTimeouts: { create: "1h30m" },
			aliases: [{ name: a.name.apply(() => "was") }, { parent: pulumi.rootStackResource }, { parent: b, type: "fake:index:Old" }, pulumi.createUrn("y", "fake:index:Thing")],
		});`).up()
	x := s.goals["x"]
	wantEqual(t, names(s.goals["group"].Providers), "p")
	wantEqual(t, names([]resource.URN{x.Parent, x.Provider, x.DeletedWith}), "group p a")
	wantEqual(t, names(x.DependsOn), "a b c")
	wantEqual(t, fmt.Sprint(*x.Protect, *x.RetainOnDelete, *x.DeleteBeforeReplace, x.IgnoreChanges, x.ReplaceOnChanges, x.SecretOutputs),
		`false true true [tags["k8s.io/role"]] [[*]] [revision]`)
	wantEqual(t, x.Version+" "+x.ImportID, "1.2.3 old-1")
	wantEqual(t, x.Timeouts, resource.Timeouts{Create: 90 * time.Minute})
	wantEqual(t, [4]engine.Alias(x.Aliases), [4]engine.Alias{
		{Name: "was"}, {NoParent: true},
		{Parent: "urn:pulumi:dev::site::fake:index:Thing::b", Type: "fake:index:Old"}, {URN: "urn:pulumi:dev::site::fake:index:Thing::y"},
	})
	if s.goals["a"].Protect != nil {
		t.Error("an option that was not given must be left to inheritance")
	}
}

func TestBadOptions(t *testing.T) {
	for options, want := range map[string]string{
		`{ dependsOn: ["a"] }`:                   `dependsOn option: expected a resource, and got "a"`,
		`{ provider: new Thing("t") }`:           "expected a provider",
		`{ ignoreChanges: ["a[" ] }`:             `property path "a["`,
		`{ customTimeouts: { create: "soon" } }`: "expected a duration",
		`{ aliases: [{ title: "a" }] }`:          `an alias has no "title"`,
		`{ hooks: { afterCreate: [1] } }`:        "hooks option: it is not available",
	} {
		wantText(t, newStack(t).program(`new Thing("x", {}, `+options+` as any)`).fault().Error(), "index.ts:1", want)
	}
}

func TestAMisspeltSafeguardIsNamed(t *testing.T) {
	s := newStack(t)
	s.program(`new Thing("x", {}, { protected: true, project: "p", dependsOn: [] } as any)`).up()
	wantEqual(t, len(s.logs), 1)
	wantText(t, s.logs[0], "warning: index.ts:1", `no option "protected"`, "did you mean protect?")
}

func TestDependingOnAComponentWaitsForItsMembers(t *testing.T) {
	s := newStack(t).program(`const outer = new Group("outer"), inner = new Group("inner", { parent: outer });
		const first = new Thing("first", {}, { parent: inner });
		const second = new Thing("second", { after: first.id }, { parent: inner, dependsOn: outer });
		new Thing("third", { after: second.id }, { parent: outer });
		new Thing("user", {}, { dependsOn: [outer] });`)
	var order []string
	s.cloud.Before = func(c fake.Call) error {
		if c.Method == fake.Create {
			order = append(order, c.URN.Name())
		}
		return nil
	}
	s.up()
	wantEqual(t, strings.Join(order, " "), "first second third user")
}

func TestTransformationsAndTransforms(t *testing.T) {
	s := newStack(t).program(`
		const step = (mark: string) => ({ props, opts }: any) => ({ props: { ...props, trail: (props.trail ?? "") + mark }, opts });
		new Thing("early");
		pulumi.runtime.registerStackTransformation(step("c"));
		pulumi.runtime.registerResourceTransform(async (args) => { await null; return { ...step("F")(args), opts: { ...args.opts, retainOnDelete: args.custom } } });
		const group = new Group("group", { transformations: [step("b"), () => undefined], transforms: [step("E")] });
		const base = new Thing("base");
		export const trail = (new Thing("x", { from: base.id }, { parent: group, transformations: [step("a")], transforms: [step("D")] }) as any).trail;`)
	wantJSON(t, s.up(), `{"trail": "abcDEF"}`)
	wantEqual(t, s.goals["base"].Inputs.Field("trail").Text(), "cF")
	wantEqual(t, s.goals["early"].Inputs.Field("trail").Text(), "F")
	wantEqual(t, *s.goals["x"].RetainOnDelete, true)
	wantEqual(t, names(s.goals["x"].PropertyDependencies["from"]), "base")

	fault := s.program(`const g = new Group("g"); new Thing("x", {}, { transformations: [({ props }) => ({ props, opts: { parent: g } })] })`).fault()
	wantText(t, fault.Message, "cannot change the parent")
}

func TestMergeOptions(t *testing.T) {
	s := newStack(t).program(`const a = new Thing("a"), b = new Thing("b"), p = new Provider("p"), q = new Provider("q");
		const first = { protect: true, ignoreChanges: ["x"], dependsOn: a, provider: p, version: "1" };
		new Thing("x", {}, pulumi.mergeOptions(first, { protect: false, ignoreChanges: ["y"], dependsOn: pulumi.output([b]), providers: [q], version: undefined }));
		export const untouched = first.ignoreChanges, inherited = new Thing("y", {}, { parent: new Group("g", { providers: [q] }) }).getProvider("fake:index:Thing") === q;`)
	wantJSON(t, s.up(), `{"untouched": ["x"], "inherited": true}`)
	x := s.goals["x"]
	wantEqual(t, fmt.Sprintln(*x.Protect, x.IgnoreChanges, names(x.DependsOn), x.Provider.Name(), x.Version == ""), "false [x y] a b q true\n")
	wantText(t, fmt.Sprint(s.logs), `index.ts:3: mergeOptions chooses the fake provider "q", where Pulumi would not`)
}

func TestComponents(t *testing.T) {
	s := newStack(t).program(`class Site extends pulumi.ComponentResource<string> {
			readonly page = pulumi.output(this.getData());
			constructor(name: string) { super("test:index:Site", name, { callback() {} }); this.registerOutputs({ page: this.page }) }
			protected async initialize() { await null; return (new Thing("page", { name: "index" }, { parent: this }) as any).name }
		}
		export const site = new Site("site");`)
	wantJSON(t, s.up(), `{"site": {"page": "index", "urn": "urn:pulumi:dev::site::test:index:Site::site"}}`)
	wantEqual(t, s.goals["site"].Source.String(), "index.ts:6")
	for _, record := range s.fold.Snapshot().Records {
		if record.URN.Name() == "site" {
			wantJSON(t, record.Outputs, `{"page": "index"}`)
		}
	}
}

func TestResourceGet(t *testing.T) {
	s := newStack(t)
	s.cloud.Put(fake.Object{ID: "pet-1", Properties: resource.From(map[string]any{"prefix": "old"})})
	s.program(`import { RandomPet } from "@pulumi/random"; export const prefix = RandomPet.get("pet", Promise.resolve("pet-1")).prefix`)
	wantJSON(t, s.up(), `{"prefix": "old"}`)
	s.program(``).up()
	wantEqual(t, len(s.cloud.Objects()), 1)
}

// otherStack answers every import as the stack reference of one stack.
type otherStack struct {
	providers.Host
	providers.Provider
}

func (o otherStack) Open(ctx context.Context, setup providers.Setup) (_ providers.Provider, err error) {
	o.Provider, err = o.Host.Open(ctx, setup)
	return o, err
}

func (otherStack) Import(_ context.Context, req providers.ImportRequest) (*resource.Object, error) {
	outputs := map[string]any{"url": "a.test", "key": resource.String("private-key").AsSecret()}
	return &resource.Object{ID: resource.String(req.ID), Inputs: req.Hints, Outputs: req.Hints.With("outputs", resource.From(outputs))}, nil
}

func TestStackReference(t *testing.T) {
	s := newStack(t)
	s.host = otherStack{Host: s.cloud}
	const reference = `const net = new pulumi.StackReference("net", { name: "org/net/dev" });` + "\n"
	s.program(reference + `export const all = [net.name, net.getOutput("url"), net.requireOutput("url").length, net.requireOutput("key").length, net.getOutput("none"),
		net.getOutputValue("url"), net.getOutputDetails("key").then(Object.keys)]`)
	wantJSON(t, s.up().Field("all"), `["org/net/dev", "a.test", 6, "[secret]", null, "a.test", ["secretValue"]]`)
	wantText(t, s.program(reference+`net.requireOutput("uri")`).fault().Error(), "index.ts:2", `org/net/dev has no output "uri". It has: key, url`)
	wantText(t, s.program(reference+`net.getOutputValue("key")`).fault().Error(), "is a secret")
}
