package jsruntime_test

import (
	"fmt"
	"testing"
)

func TestArgumentsThatChangeAfterTheConstructorAreNamed(t *testing.T) {
	for program, want := range map[string]string{
		`new Thing("a", { list }); list.push("b")`:                         "list",
		`new Thing("a", { rules: [{}, { tags }] }); tags.team = "web"`:     "rules[1].tags",
		`new Thing("a", { tags }); delete tags.name`:                       "tags",
		`new Thing("a", {}, { ignoreChanges: list }); list.push("b")`:      "ignoreChanges",
		`for (const n of "abc") { new Thing(n, { list }) } list.push("b")`: "list",
	} {
		t.Run(program, func(t *testing.T) {
			s := newStack(t).program(`const list = ["a"], tags: any = { name: "a" };` + "\n" + program)
			s.up()
			wantEqual(t, len(s.logs), 1)
			wantText(t, fmt.Sprint(s.logs), `index.ts:2: fake.Thing "a": `+want+" gained or lost items")
		})
	}
}

func TestArgumentsThatPulumiCopiesTooAreNotNamed(t *testing.T) {
	s := newStack(t).program(`const list = ["a"], args: any = {}, opts: any = { unrelated: list };
		new Thing("a", { copy: [...list], output: pulumi.output(list) }, opts);
		new pulumi.ComponentResource("test:index:Group", "group", { list });
		new (pulumi.CustomResource as any)("fake:index:Thing", "b", args);
		list.push("b"); args.size = 1; opts.protect = true;`)
	s.up()
	wantEqual(t, fmt.Sprint(s.logs), "[]")
	wantJSON(t, s.goals["a"].Inputs, `{"copy": ["a"], "output": ["a"]}`)
}
