package differential

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random program")
	seeds     = flag.Uint64("seeds", 60, "how many random programs to run")
)

func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	host, source := newPulumiHost(t), t.TempDir()
	fixtures, err := os.ReadFile("testdata/programs/fixtures.js")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(source, "fixtures.js"), fixtures, 0o600))
	var programs []string
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		name := fmt.Sprint("seed-", seed)
		must(t, os.Mkdir(filepath.Join(source, name), 0o700))
		must(t, os.WriteFile(filepath.Join(source, name, "index.js"), []byte(randomProgram(seed)), 0o600))
		programs = append(programs, name)
	}
	compare(t, host, source, programs)
}

// randomProgram returns a program of resources, components, providers, Outputs, options and rewrites of them.
func randomProgram(seed uint64) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), outputs: []string{`pulumi.output("start")`}}
	g.line(`const pulumi = require("@pulumi/pulumi");`)
	g.line(`const { Thing, Provider, Group } = require("../fixtures");`)
	g.declareThing()
	for range 6 + g.random.IntN(14) {
		g.statement()
	}
	g.line("exports.last = %s;", g.value(2))
	return g.text.String()
}

type generator struct {
	random *rand.Rand
	text   strings.Builder
	names  int
	// These have the variables so far, by what they hold. Every one in outputs is an Output of a string.
	things, groups, providers, outputs []string
	// closed has the components that get no more members, so that depending on one cannot make a cycle.
	closed []string
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) statement() {
	switch g.random.IntN(14) {
	case 0:
		name := g.name("oldProvider")
		g.line("const %s = new Provider(%[1]q);", name)
		g.providers = append(g.providers, name)
	case 1, 2:
		name := g.name("group")
		g.line("const %s = new Group(%[1]q, %s);", name, g.options(false))
		g.groups = append(g.groups, name)
	case 3:
		name := g.name("closed")
		g.line("const %s = new Group(%[1]q);", name)
		g.line("new Thing(%q, { value: %s }, { parent: %s });", g.name("member"), g.value(1), name)
		g.closed = append(g.closed, name)
	case 4, 5:
		name := g.name("output")
		g.line("const %s = %s;", name, g.output(2))
		g.outputs = append(g.outputs, name)
	case 6:
		g.line("exports.%s = %s;", g.name("export"), g.value(2))
	case 7:
		g.line("%s.apply((text) => { new Thing(%q, { text }, %s); });", g.output(1), g.name("late"), g.options(true))
	case 8:
		g.line("pulumi.runtime.%s(%s);", g.pick("registerStackTransformation", "registerResourceTransform"), g.rewrite())
	default:
		g.declareThing()
	}
}

func (g *generator) declareThing() {
	name := g.name(g.pick("old", "fresh"))
	g.line("const %s = new Thing(%[1]q, { text: %s, value: %s }, %s);", name, g.input(2), g.value(2), g.options(true))
	g.things = append(g.things, name)
}

// output returns an Output of a string.
func (g *generator) output(depth int) string {
	if depth == 0 {
		if len(g.things) == 0 || g.chance(30) {
			return g.pick(g.outputs...)
		}
		return g.pick(g.things...) + g.pick(".id", ".urn", ".arn", ".password", ".text", ".detail.zones[1]")
	}
	first, second := g.output(depth-1), g.input(depth-1)
	return g.pick(
		first,
		first+".apply((text) => text.toUpperCase())",
		first+".apply(async (text) => text + '!')",
		first+".apply(() => "+second+")",
		first+".length.apply(String)",
		"pulumi.secret("+second+")",
		"pulumi.unsecret("+first+")",
		"pulumi.output("+second+")",
		"pulumi.interpolate`${"+first+"}/${"+second+"}`",
		"pulumi.concat("+first+", 1, "+second+")",
		"pulumi.all(["+first+", "+second+"]).apply((parts) => parts.join())",
		"pulumi.all({ a: "+first+", b: "+second+" }).apply(({ b }) => b)",
		"pulumi.jsonStringify(["+g.value(depth-1)+"])",
		"pulumi.jsonParse(pulumi.jsonStringify({ a: "+second+" })).a",
		`pulumi.runtime.invokeOutput("test:index:echo", { text: `+g.known()+" }).text",
	)
}

// known returns a string that a preview knows too. Pulumi forgets what a function's call depends on if it is skipped.
func (g *generator) known() string {
	choices := []string{`"plain"`, `pulumi.secret("hidden")`}
	for _, thing := range g.things {
		if strings.HasPrefix(thing, "old") {
			choices = append(choices, thing+".arn", thing+".password")
		}
	}
	return g.pick(choices...)
}

// input returns a string, or a promise or an Output of one.
func (g *generator) input(depth int) string {
	switch g.random.IntN(6) {
	case 0:
		return g.pick(`"plain"`, `""`, `"é \"quoted\""`)
	case 1:
		return "Promise.resolve(" + g.input(max(depth-1, 0)) + ")"
	default:
		return g.output(depth)
	}
}

// value returns any input but null or undefined.
func (g *generator) value(depth int) string {
	if depth == 0 {
		return g.pick(g.input(0), g.input(0), "0", "1.5", "false", "[]", "{}")
	}
	item := g.pick(g.value(depth-1), g.value(depth-1), "undefined", "null")
	return g.pick(
		g.input(depth),
		"["+g.value(depth-1)+", "+item+"]",
		"{ a: "+g.value(depth-1)+", b: "+item+" }",
		"pulumi.output(["+item+"])",
		"pulumi.secret({ a: "+item+" })",
		"Promise.resolve("+g.value(depth-1)+")",
	)
}

func (g *generator) options(custom bool) string {
	shared := g.sharedOptions()
	var own []string
	if len(g.groups) > 0 && g.chance(60) {
		own = append(own, "parent: "+g.pick(g.groups...))
	} else if len(g.things) > 0 && g.chance(20) {
		own = append(own, "parent: "+g.pick(g.things...))
	}
	if len(g.providers) > 0 && g.chance(30) {
		provider := g.pick(g.providers...)
		if custom {
			own = append(own, "provider: "+provider)
		} else {
			own = append(own, g.pick("provider: "+provider, "providers: ["+provider+"]", "providers: { test: "+provider+" }"))
		}
	}
	if custom && g.chance(20) {
		own = append(own, g.pick("deleteBeforeReplace: true", "deleteBeforeReplace: false", `import: "there"`,
			`additionalSecretOutputs: ["other"]`, `customTimeouts: { create: "90s", delete: "1h" }`))
	}
	if g.chance(30) {
		return fmt.Sprintf("pulumi.mergeOptions({ %s }, { %s })", strings.Join(append(own, g.sharedOptions()...), ", "),
			strings.Join(append(shared, g.pick("", "retainOnDelete: undefined", "aliases: undefined")), ", "))
	}
	return "{ " + strings.Join(append(own, shared...), ", ") + " }"
}

// sharedOptions returns some of the options that resources and components both take, and that move neither.
func (g *generator) sharedOptions() []string {
	choices := []string{
		"protect: " + g.pick("true", "false"),
		"retainOnDelete: " + g.pick("true", "false"),
		"ignoreChanges: " + g.pick(`["text"]`, `["value.a", "text"]`),
		`replaceOnChanges: ["value"]`,
		"aliases: [" + g.alias() + ", " + g.alias() + "]",
		"transformations: [" + g.rewrite() + "]",
		"transforms: [" + g.rewrite() + "]",
	}
	if len(g.things) > 0 {
		thing, other := g.pick(g.things...), g.pick(append(g.closed, g.things...)...)
		choices = append(choices, "deletedWith: "+thing, "dependsOn: "+g.pick(
			other, "["+thing+", "+other+"]", "Promise.resolve(["+other+"])", "[pulumi.output("+other+")]",
			thing+".urn.apply(() => ["+other+"])"))
	}
	var chosen []string
	for _, choice := range choices {
		if g.chance(15) {
			chosen = append(chosen, choice)
		}
	}
	return chosen
}

func (g *generator) alias() string {
	name := fmt.Sprintf("%q", g.name("was"))
	return g.pick(
		"{ name: "+name+" }",
		"{ name: pulumi.output("+name+"), type: 'test:index:Earlier' }",
		"{ name: "+name+", parent: "+g.pick(append(g.groups, "pulumi.rootStackResource")...)+" }",
		"{ stack: 'earlier', project: "+name+" }",
		"pulumi.createUrn("+name+", 'test:index:Thing', "+g.pick(append(g.groups, "undefined")...)+")",
	)
}

// rewrite returns a function that serves as a transformation and as a transform.
func (g *generator) rewrite() string {
	mark := g.name("-")
	return g.pick(
		"() => undefined",
		"({ props, opts }) => ({ props: { ...props, trail: (props.trail ?? '') + '"+mark+"' }, opts })",
		"({ props, opts }) => ({ props: { ...props, keys: Object.keys(props).sort().join() }, opts })",
		"({ props, opts }) => ({ props: { ...props, waits: pulumi.Output.isInstance(props.text) }, opts })",
		"({ props, opts, type, name }) => ({ props: { ...props, label: type + name }, opts })",
		"({ props, opts }) => ({ props, opts: pulumi.mergeOptions(opts, { ignoreChanges: ['trail'] }) })",
		"({ props, opts }) => ({ props, opts: { ...opts, retainOnDelete: true } })",
	)
}
