package jsruntime_test

import (
	"fmt"
	"testing"
)

// These are the cases in which Cairn is meant to differ from Pulumi. Package differential has the others.

func TestAFlagPassesThroughRewritesAsItWasGiven(t *testing.T) {
	s := newStack(t).program(`
		const pass = ({ props, opts }: any) => ({ props, opts: pulumi.mergeOptions(opts, { ignoreChanges: ["a"] }) });
		pulumi.runtime.registerStackTransformation(pass);
		pulumi.runtime.registerResourceTransform(pass);
		const lift = ({ props, opts }: any) => ({ props, opts: { ...opts, protect: false } });
		new Thing("silent");
		new Thing("explicit", {}, { protect: false, retainOnDelete: false });
		new Thing("lifted", {}, { transforms: [lift] });`)
	s.up()
	silent := s.goals["silent"]
	if silent.Protect != nil || silent.RetainOnDelete != nil || silent.DeleteBeforeReplace != nil {
		t.Errorf("a flag that was not given came out as false: %+v", silent)
	}
	wantEqual(t, *s.goals["explicit"].Protect || *s.goals["explicit"].RetainOnDelete, false)
	wantEqual(t, *s.goals["lifted"].Protect, false)
}

func TestLookingAtAClassChangesNothing(t *testing.T) {
	const resources = `import * as aws from "@pulumi/aws";
		new aws.ec2.SecurityGroup("group"); new aws.s3.Bucket("bucket");
		new aws.ssm.Parameter("parameter", { type: "String", value: "plain" });`
	plain := newStack(t).program(resources)
	plain.up()
	watched := newStack(t).program(`const pass = ({ props, opts }: any) => ({ props: { ...props }, opts: { ...opts } });
		pulumi.runtime.registerStackTransformation(pass); pulumi.runtime.registerResourceTransform(pass);` + resources)
	watched.up()
	for name, want := range plain.goals {
		got := watched.goals[name]
		got.Source = want.Source
		wantEqual(t, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
	wantEqual(t, fmt.Sprint(watched.logs), "[]")
}

func TestATransformThatReturnsNothingKeepsItsChanges(t *testing.T) {
	s := newStack(t).program(`pulumi.runtime.registerResourceTransform(({ props }) => { props.tags.team = "web"; });
		const tags = {};
		new Thing("a", { tags }); new Thing("b", { tags });
		export const own = pulumi.output(new Thing("c", { tags }).id).apply(() => tags);`)
	wantJSON(t, s.up(), `{"own": {}}`)
	wantJSON(t, s.goals["b"].Inputs, `{"tags": {"team": "web"}}`)
	wantEqual(t, len(s.logs), 1)
	wantText(t, s.logs[0], "returned nothing", "Pulumi drops it")
}

func TestAParentThatMergeOptionsClearsIsAnAlias(t *testing.T) {
	const program = `new Thing("x", {}, pulumi.mergeOptions({ parent: new Group("g") }, { %s }))`
	s := newStack(t).program(fmt.Sprintf(program, ""))
	s.up()
	before := s.cloud.Objects()[0].ID
	s.program(fmt.Sprintf(program, "parent: undefined")).up()
	wantEqual(t, s.goals["x"].Parent, "")
	wantEqual(t, s.cloud.Objects()[0].ID, before)
}

func TestMergeOptionsNeverDropsAProvider(t *testing.T) {
	s := newStack(t).program(`
		new Thing("x", {}, pulumi.mergeOptions({ provider: new Provider("p") }, { provider: undefined }))`)
	s.up()
	wantEqual(t, s.goals["x"].Provider.Name(), "p")
	wantText(t, fmt.Sprint(s.logs), `index.ts:2: mergeOptions chooses the fake provider "p"`)
}

func TestAMemberMayDependOnTheComponentThatInitializesIt(t *testing.T) {
	s := newStack(t).program(`class Site extends pulumi.ComponentResource {
			constructor() { super("test:index:Site", "site") }
			protected async initialize() {
				const page = new Thing("page", {}, { parent: this, dependsOn: this });
				await new Promise((resolve) => page.urn.apply(resolve));
			}
		}
		new Thing("user", {}, { dependsOn: new Site() });`)
	s.up()
	wantEqual(t, len(s.cloud.Objects()), 2)
}

func TestAResultWithoutPropsFailsAndKeepsTheInputs(t *testing.T) {
	for options, want := range map[string]string{
		`transformations: [async (args) => args]`:           `a transformation of fake:index:Thing "a" is async`,
		`transformations: [({ props }) => props.tags = {}]`: `a transformation of fake:index:Thing "a" returned no props`,
		`transforms: [({ props }) => props.tags = {}]`:      `a transform of fake:index:Thing "a" returned no props`,
		`transforms: [async ({ opts }) => ({ opts })]`:      `a transform of fake:index:Thing "a" returned no props`,
	} {
		t.Run(options, func(t *testing.T) {
			s := newStack(t).program(`new Thing("a", { size: 1 })`)
			s.up()
			s.program(`new Thing("a", { size: 1 }, { ` + options + ` })`)
			wantText(t, s.fault().Error(), want)
			wantJSON(t, s.goals["a"].Inputs, `{"size": 1}`)
		})
	}
}
