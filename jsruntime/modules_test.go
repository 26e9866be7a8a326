package jsruntime_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/jsruntime"
)

type files = map[string]string

func stackOf(t *testing.T, project files) *stack {
	s := newStack(t)
	for name, text := range project {
		s.write(name, text)
	}
	return s
}

func TestModulesRunAsTheOutputOfTscDoes(t *testing.T) {
	const log = `((globalThis as any).log ??= [])`
	for name, test := range map[string]struct {
		project files
		want    string
	}{
		"a statement above an import": {files{
			"index.ts": log + `.push(1); import "./a"; (() => ` + log + ".push(`3\nimport`.length))()\nimport * as b from './b'\n" +
				`class C { static { ` + log + `.push(5) } }; export * from "./c"; export const n = [...` + log + `, b.b]; import "./d"`,
			"a.ts": log + `.push(2)`, "b.ts": `export const b = ` + log + `.push(4)`, "c.ts": log + `.push(6); export {}`, "d.ts": log + `.push(7)`,
		}, `[1, 2, 8, 4, 5, 6, 4]`},
		"imports first in an ES module": {files{
			"package.json": `{"type": "module"}`, "index.ts": log + `.push(1); import "./a.js"; export const n = ` + log, "a.ts": log + `.push(2)`,
		}, `[2, 1]`},
		"a cycle": {files{
			"index.ts": `import { early } from "./a"; export const late = 1; export function f() {}; export const n = early`,
			"a.ts":     `import { late, f } from "./index"; export const early = [typeof late, typeof f]`,
		}, `["undefined", "function"]`},
		"a type exported again": {files{
			"index.ts": `import { m } from "./a"; export const n = m`, "a.ts": `export { T, m } from "./b"`, "b.ts": `export type T = 1; export const m = 1`,
		}, `1`},
		"an unused import is dropped": {files{"index.ts": `import { x } from "./a"; export const n = 1`, "a.ts": `throw 1`}, `1`},
		"but not under verbatimModuleSyntax": {files{
			"tsconfig.json": `{"extends": "./base"}`, "base.json": "\ufeff{\"compilerOptions\": {\"verbatimModuleSyntax\": true,},}",
			"index.ts": `import { x } from "./a"; export const n = ` + log, "a.ts": `export const x = ` + log + `.push(1)`,
		}, `[1]`},
		"without esModuleInterop": {files{
			"tsconfig.json": `{"compilerOptions": {"module": "CommonJS"}}`,
			"index.ts":      `import * as f from "./f"; import d from "./d"; import j from "./j.json"; export const n = [f(), d, j.default]`,
			"f.js":          `module.exports = () => 1`, "d.js": `exports.default = 2`, "j.json": `{"default": 3}`,
		}, `[1, 2, 3]`},
		"with esModuleInterop": {files{
			"index.ts": `import * as f from "./f"; import d from "./d"; export const n = [typeof f, f.default(), d]`,
			"f.js":     `module.exports = () => 1`, "d.js": `exports.default = 2`,
		}, `["object", 1, {"default": 2}]`},
		"defined fields": {files{
			"tsconfig.json": `{"compilerOptions": {"target": "ES2022"}}`,
			"index.ts":      `class A { set x(v) { throw 1 } }; class B extends A { x = 1; y?: 2 }; export const n = [...Object.keys(new B()), B.name]`,
		}, `["x", "y", "B"]`},
		"a field with no value erases all but a resource's output": {files{
			"tsconfig.json": `{"compilerOptions": {"useDefineForClassFields": true}}`,
			"index.ts": `import * as pulumi from "@pulumi/pulumi"; class A { x = 1 }; class B extends A { x!: number }
				class Site extends pulumi.CustomResource { size!: pulumi.Output<number> }
				export const n = [typeof new B().x, new Site("fake:index:Thing", "a", { size: 2 }).size]`,
		}, `["undefined", 2]`},
		"packages are run once, when first required, and keep their names": {files{
			"node_modules/p/package.json": `{"type": "module", "sideEffects": false}`,
			"node_modules/p/index.js":     `import "./effect.js"; export { default as A } from "./a.js"; export class Db {}`,
			"node_modules/p/effect.js":    `globalThis.log.push(2)`, "node_modules/p/a.js": `export default class Db {}`,
			"node_modules/q/index.js": `"use strict"; exports.strict = (function () { return !this })()`,
			"own.mjs":                 `export { default as A } from "p/a.js"; export * from "p"`,
			"index.ts": log + `.push(1); import { A } from "p"; import { A as B, Db } from "./own.mjs"; import { strict } from "q"
				export const n = [` + log + `, A === B, A.name, Db.name, strict]`,
		}, `[[1, 2], true, "Db", "Db", true]`},
		"a package that shares a file with the program": {files{
			"node_modules/p/index.js": `require("../../shared").n++`, "shared.js": `exports.n = 1`,
			"index.ts": `import "p"; export const n = require("./shared").n`,
		}, `2`},
		"a package in TypeScript": {files{
			"node_modules/p/index.ts": log + `.push(1); import "./a"`, "node_modules/p/a.ts": log + `.push(2)`,
			"index.ts": `import "p"; export const n = ` + log,
		}, `[1, 2]`},
		"standard decorators": {files{
			"tsconfig.json": `{}`, "index.ts": `export let n; const d = (_, c) => { n = c.kind }; class A { @d m() {} }`,
		}, `"method"`},
		"experimental decorators": {files{
			"tsconfig.json": `{"compilerOptions": {"experimentalDecorators": true}}`,
			"index.ts":      `export let n; const d = (_, key) => { n = key }; class A { @d m() {} }`,
		}, `"m"`},
		"a computed path": {files{
			"index.ts": "const name = 'dev'; export const n = require(`./stacks/${name}`).m", "stacks/dev.ts": `export const m = 1`,
		}, `1`},
		"an optional import": {files{
			"index.ts": `export const n = Promise.all([import("./gone").catch(() => 1), import("gone").catch((e) => e.code)])`,
		}, `[1, "MODULE_NOT_FOUND"]`},
		"packages with two builds, or only one": {files{
			"node_modules/two/package.json": `{"exports": {"import": "./m.mjs", "require": "./c.js"}}`,
			"node_modules/two/m.mjs":        `export const kind = "import"`, "node_modules/two/c.js": `exports.kind = "require"`,
			"node_modules/one/package.json": `{"type": "module", "exports": {"import": "./m.js"}}`,
			"node_modules/one/m.js":         `import inner from "./inner.js"; export default inner`,
			"node_modules/one/inner.js":     `import { kind } from "two"; export default kind`,
			"index.ts":                      `import { kind } from "two"; import one from "one"; export const n = [kind, one]`,
		}, `["require", "import"]`},
		"names that CommonJS uses": {files{
			"index.ts": `import { m } from "./a b"; const module = 1, exports = 2; export const n = module + exports + m`, "a b.ts": `export const m = 3`,
		}, `6`},
	} {
		t.Run(name, func(t *testing.T) { wantJSON(t, stackOf(t, test.project).build().up().Field("n"), test.want) })
	}
}

func TestNamesAndSideEffectsSurviveInBothKindsOfProject(t *testing.T) {
	for _, kind := range []string{"commonjs", "module"} {
		s := stackOf(t, files{
			"package.json": `{"sideEffects": false, "type": "` + kind + `"}`,
			"a.ts":         `export class Db { static self() { return Db } }; export function make() {}`,
			"b.ts":         `export class Db {}; export function make() {}; export const inner = () => { class Db {}; return Db }`,
			"db.ts":        `import { Thing } from "./fake"; new Thing("db"); const pure = /* @__PURE__ */ new Thing("pure")`,
		})
		s.program(`import "./db"; import * as a from "./a"; import * as b from "./b";
			const handler = () => { const twice = (x) => x * 2; return twice(2) };
			export const n = [a.Db.name, b.Db.name, b.inner().name, a.make.name, b.make.name, (0, eval)(handler.toString())()]`)
		wantEqual(t, steps(s.preview()), "create db, create pure")
		wantJSON(t, s.up().Field("n"), `["Db", "Db", "Db", "make", "make", 4]`)
	}
}

func TestAnErrorBelowAMovedImportHasItsPlaces(t *testing.T) {
	s := stackOf(t, files{"index.ts": "console.log(1);\nimport './a';", "a.ts": "\n\nthrow new Error('no')"})
	fault := s.build().fault()
	wantEqual(t, fault.Source.String(), "a.ts:3")
	wantEqual(t, len(fault.Stack), 2)
	wantText(t, fault.Stack[1], "index.ts:2")
}

func TestAnErrorInAPackageHasItsPlaces(t *testing.T) {
	s := stackOf(t, files{"index.ts": "\nimport 'p';", "node_modules/p/index.js": "\n\nthrow new Error('no')"})
	stack := s.build().fault().Stack
	wantEqual(t, len(stack), 2)
	wantText(t, stack[0], "node_modules/p/index.js:3")
	wantText(t, stack[1], "index.ts:2")
}

func TestAnImportOfANameThatIsNotExportedIsRefused(t *testing.T) {
	for _, statement := range []string{`import { enabled } from "./flags"`, `import enabled from "./flags"`} {
		s := stackOf(t, files{
			"index.ts": "import { any } from 'p';\n" + statement + ";\nif (enabled) any()",
			"flags.ts": `export const isEnabled = true`, "node_modules/p/index.js": `exports.any = () => {}`,
		})
		_, err := jsruntime.Build(s.options.Dir, "")
		wantText(t, fmt.Sprint(err), "index.ts:2", `No matching export in "flags.ts"`)
	}
}

func TestWhatIsMistakenForAProgram(t *testing.T) {
	for _, text := range []string{"", " \r\n\t", "\ufeff\n"} {
		_, err := jsruntime.Build(stackOf(t, files{"index.ts": text}).options.Dir, "")
		wantText(t, fmt.Sprint(err), "index.ts is empty")
	}
	for _, kind := range []string{"commonjs", "module"} {
		for _, named := range []string{"region", "name"} {
			s := stackOf(t, files{"package.json": `{"type": "` + kind + `"}`})
			s.program(`export const ` + named + ` = "a"; export default async () => { new Thing("a") }`)
			wantText(t, s.fault().Error(), "both a default function and "+named)
		}
	}
	s := newStack(t).program(`export default class Site {}; export const n = 1`)
	wantJSON(t, s.up().Field("n"), `1`)
	s = stackOf(t, files{"index.js": `module.exports = () => ({ n: 1 }); module.exports.helper = () => {}`, "other.ts": ""})
	wantJSON(t, s.build().up(), `{"n": 1}`)

	s = stackOf(t, files{"index.js": `exports.n = 2`}).program(`new Thing("a")`)
	s.up()
	wantText(t, strings.Join(s.logs, "\n"), "starts at index.ts, where Pulumi would start at index.js")
}

func TestSourcesThatAreNotUTF8(t *testing.T) {
	for want, project := range map[string]files{
		"index.ts:2":      {"index.ts": "let a;\n// caf\xe9"},
		"lib/a.js:1":      {"index.ts": `import "./lib/a"`, "lib/a.js": "exports.a = 'caf\xe9';\n"},
		"data.json:1":     {"index.ts": `import "./data.json"`, "data.json": "\ufeff[\"caf\xe9\"]"},
		"a.ts:1":          {"index.ts": `import "./a"`, "a.ts": "// \xe9", "package.json": `{"type": "module"}`},
		"package.json:1":  {"index.ts": `1`, "package.json": "{} \xe9"},
		"tsconfig.json:1": {"index.ts": `1`, "tsconfig.json": "{} // \xe9"},
	} {
		_, err := jsruntime.Build(stackOf(t, project).options.Dir, "")
		wantText(t, fmt.Sprint(err), want+": the text is not UTF-8")
	}
	s := stackOf(t, files{"node_modules/old/index.js": "exports.n = 1 // Andr\xe9"}).program(`export { n } from "old"`)
	wantJSON(t, s.up(), `{"n": 1}`)
	wantText(t, strings.Join(s.logs, "\n"), "node_modules/old/index.js is not UTF-8")

	s = stackOf(t, files{"package.json": "{\"author\": \"Andr\xe9\"}"}).program(`export const n = 1`)
	wantJSON(t, s.up(), `{"n": 1}`)
	wantText(t, strings.Join(s.logs, "\n"), "package.json is not UTF-8")
}

func TestImportsOf(t *testing.T) {
	for text, want := range map[string]string{
		"/*\nimport '@pulumi/aws'\n*/ const s = `import '@pulumi/gcp'`":            "",
		"// A page's script, by Andr\xe9":                                          "",
		`const u = "https://a"; import * as unused from "@pulumi/aws"`:             "@pulumi/aws",
		`import type { A } from "@pulumi/tls"; require("@pulumi/random")`:          "@pulumi/random @pulumi/tls",
		"import * as aws from '@pulumi/aws'\nimport './gone'\nfunction f() {\n  =": "@pulumi/aws",
	} {
		dir := stackOf(t, files{"a.ts": text}).options.Dir
		paths, err := jsruntime.ImportsOf(dir, filepath.Join(dir, "a.ts"))
		wantEqual(t, err, nil)
		wantEqual(t, strings.Join(paths, " "), want)
	}
}

func TestWhichProgramsTheFirstFormatMayRunOtherwise(t *testing.T) {
	for program, want := range map[string]bool{
		`import * as own from "./own"; console.log(own)`:               false,
		`console.log(require("fs"))`:                                   false,
		`import * as zones from "./zones.json"; console.log(zones)`:    true,
		`import * as plain from "./plain"; console.log(plain)`:         true,
		`import { n } from "p"; console.log(n)`:                        true,
		`import { n } from "./own"; console.log((() => n).toString())`: true,
		`console.log({ transformations: [] })`:                         true,
		`require("@pulumi/pulumi").runtime.registerStackTransform(f)`:  true,
	} {
		s := stackOf(t, files{
			"index.ts": program, "own.ts": `export const n = 1`, "zones.json": `{"b": 1, "a": 2}`,
			"plain.js": `exports.n = 1`, "node_modules/p/index.js": `export const n = 1`,
		}).build()
		former := jsruntime.Source{Dir: s.options.Dir}.BuildFirstFormat(s.bundle)
		if (former != nil) != want {
			t.Errorf("%s: may differ is %v, want %v", program, former != nil, want)
		}
	}
}
