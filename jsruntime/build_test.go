package jsruntime_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/jsruntime"
)

func TestKindsOfProgram(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"CommonJS":        {"index.js": `const pulumi = require("@pulumi/pulumi"); exports.n = pulumi.output(require("./n.json").n)`, "n.json": "\ufeff{\"n\": 1}"},
		"export =":        {"index.ts": `import * as pulumi from "@pulumi/pulumi"; export = async () => ({ n: pulumi.output(1) })`},
		"default export":  {"index.ts": `import pulumi from "@pulumi/pulumi"; export default () => ({ n: pulumi.output(1) })`},
		"compiled by tsc": {"index.js": `"use strict"; Object.defineProperty(exports, "__esModule", { value: true }); exports.n = 1`},
		"top-level await": {"package.json": `{"type": "module", "main": "src/main.js"}`, "src/main.ts": "#!/usr/bin/env node\nimport { n as m } from './n.js'; export const n = await m", "src/n.ts": `export const n = Promise.resolve(1)`},
		"using":           {"index.ts": `export let n = 0; { using _ = { [Symbol.dispose]() { n++ } } }`},
		"main not built":  {"package.json": `{"main": "bin/index.js"}`, "index.ts": `export const n = 1`},
		"tsconfig paths": {
			"tsconfig.json": `{"compilerOptions": {"target": "esnext", "paths": {"@lib/*": ["./lib/*"]}}} // kept`, "lib/n.ts": `export enum N { One = 1 }`,
			"index.ts": `import { N } from "@lib/n"; class A { constructor() { (this as any).n = N.One } }; class B extends A { n!: number }; export const n = new B().n`,
		},
		"a class from its own file": {"index.ts": `import * as aws from "@pulumi/aws"; import { Bucket } from "@pulumi/aws/s3/bucket"; import { Provider } from "@pulumi/aws/provider";
			import { Role } from "@pulumi/aws/iam/index.js"; export const n = +(Bucket === aws.s3.Bucket && Provider === aws.Provider && Role === aws.iam.Role)`},
		"enums under types": {"index.ts": `import * as aws from "@pulumi/aws"; import { InstanceType } from "@pulumi/aws/types/enums/ec2";
			export const n = +(InstanceType.T3_Micro === "t3.micro" && aws.types.enums.ec2.InstanceType === InstanceType)`},
		"require.resolve": {
			"index.ts": `export const n = +require("fs").readFileSync(require("./lib/find"), "utf8")`, "lib/find.js": `module.exports = require.resolve("./handler")`, "lib/handler.js": "1",
		},
		"installed SDK is ignored": {"node_modules/@pulumi/pulumi/index.js": `throw 1`, "index.ts": `export const n = require("@pulumi/pulumi/output").output(1)`},
		"package with unused Node modules": {
			"node_modules/wide/index.js": `const { Agent } = require("https"); class Mine extends Agent {}; exports.n = 1`, "index.ts": `export { n } from "wide"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			for file, text := range files {
				s.write(file, text)
			}
			wantJSON(t, s.build().up(), `{"n": 1}`)
		})
	}
}

func TestBuildFaults(t *testing.T) {
	for source, want := range map[string]string{
		"const = 1":                          "Expected identifier",
		`import "./gone"`:                    `Could not resolve "./gone"`,
		`import "left-pad"`:                  "not in node_modules",
		`import "node:https"`:                `the Node module "https" is not available`,
		`import "@pulumi/docker"`:            "does not build Docker images",
		`import "@pulumi/azure-native/x"`:    "native providers; use @pulumi/azure",
		`import "@pulumi/randon"`:            "did you mean @pulumi/random?",
		`import "@pulumi/datadog"`:           "@cairn/provider/datadog",
		`import "@pulumi/pulumi/automation"`: "@pulumi/pulumi/automation is not available",
	} {
		s := newStack(t)
		s.write("index.ts", "// first\n"+source)
		_, err := jsruntime.Build(s.options.Dir, "")
		if _, ok := errors.AsType[*event.ProgramError](err); !ok {
			t.Fatalf("%s: got %v", source, err)
		}
		wantText(t, err.Error(), "index.ts:2: ", want, "1 | // first")
	}
	wide := newStack(t)
	wide.write("index.ts", "\xff\xfel\x00e\x00t\x00")
	_, err := jsruntime.Build(wide.options.Dir, "")
	wantText(t, fmt.Sprint(err), "index.ts:1: the file is saved as UTF-16")
	_, err = jsruntime.Build(t.TempDir(), "")
	wantText(t, fmt.Sprint(err), "add index.ts or index.js")
	_, err = jsruntime.Build(t.TempDir(), "src/main.ts")
	wantText(t, fmt.Sprint(err), "main.ts does not exist")
}

func TestOnlyCodeAtTheEntryPointIsTheProgram(t *testing.T) {
	s := newStack(t)
	namesake := filepath.Base(s.options.Dir)
	s.write(namesake+".ts", `export const n = 2`)
	s.write("../"+namesake+".ts", `export const n = 3`)
	s.write("index.json", `{"n": 4}`)
	_, err := jsruntime.Build(s.options.Dir, "")
	wantText(t, fmt.Sprint(err), "add index.ts or index.js")

	s.write("index.ts", `export const n = 1`)
	wantJSON(t, s.build().up(), `{"n": 1}`)

	s.write("package.json", `{main`)
	_, err = jsruntime.Build(s.options.Dir, "")
	wantText(t, fmt.Sprint(err), "package.json:1")
}

func TestBundleTravels(t *testing.T) {
	var digests []string
	for range 2 {
		s := newStack(t)
		s.write("shared/where.ts", "export const where = () => __dirname;")
		s.write("node_modules/one/index.js", "module.exports = 1")
		s.write("app/index.ts", "import { where } from '../shared/where'; import one from 'one';\nthrow new Error(where() + one + __filename)")
		built, err := jsruntime.Build(filepath.Join(s.options.Dir, "app"), "")
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, strings.Join(built.Files(), " "), "../shared/where.ts index.ts")

		elsewhere := newStack(t)
		elsewhere.bundle, err = jsruntime.ParseBundle(built.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		dir := elsewhere.options.Dir
		wantText(t, elsewhere.fault().Error(), filepath.Join(dir, "../shared")+"1"+filepath.Join(dir, "index.ts"), ">    2 | throw new Error")
		digests = append(digests, built.Digest(), elsewhere.bundle.Digest())
	}
	wantEqual(t, strings.Join(digests, ""), strings.Repeat(digests[0], 4))

	for data, want := range map[string]string{``: "damaged", `{}`: "damaged", `{"format": 3, "code": []}`: "upgrade Cairn"} {
		_, err := jsruntime.ParseBundle([]byte(data))
		wantText(t, fmt.Sprint(err), want)
	}
}

func TestAWorkspaceLibraryIsTheUsersOwnCode(t *testing.T) {
	s := newStack(t)
	s.write("libs/net/package.json", `{"name": "@acme/net", "exports": "./main.ts"}`)
	s.write("libs/net/main.ts", "import * as random from '@pulumi/random';\nexport const make = () => new random.RandomPet('pet');")
	s.write("node_modules/@acme/.keep", "")
	s.write("apps/web/index.ts", "import { make } from '@acme/net'; make();")
	if err := os.Symlink("../../libs/net", filepath.Join(s.options.Dir, "node_modules/@acme/net")); err != nil {
		t.Skip(err)
	}
	s.options.Dir = filepath.Join(s.options.Dir, "apps/web")
	s.build().up()
	wantEqual(t, s.goals["pet"].Source.String(), "../../libs/net/main.ts:2")
	wantEqual(t, strings.Join(s.bundle.Files(), " "), "../../libs/net/main.ts index.ts")
}

func TestBuildSource(t *testing.T) {
	s := newStack(t)
	var err error
	s.bundle, err = jsruntime.BuildSource(s.options.Dir, header+"\nexport const name: unknown = new Thing('a', { name: 'x' }).name")
	if err != nil {
		t.Fatal(err)
	}
	wantJSON(t, s.up(), `{"name": "x"}`)
	wantEqual(t, s.goals["a"].Source.String(), "program.ts:2")
}

func TestProviderPackages(t *testing.T) {
	s := newStack(t).program(`import * as random from "@pulumi/random"; import { Bucket } from "@pulumi/aws/s3"; import * as aws from "@pulumi/aws";
		class Pet extends random.RandomPet { constructor() { super("pet", { prefix: "big" }) } }
		const pet = new Pet(), bucket = new Bucket("files");
		new aws.s3.BucketObject("page", { bucket, source: new pulumi.asset.StringAsset(pet.prefix) }, { provider: new aws.Provider("west", { region: "us-west-2" }) });
		export const facts = [pet.prefix, (pet as any).prefixx === undefined, Bucket === aws.s3.Bucket, Bucket.isInstance(bucket), Bucket.isInstance(pet), Bucket.name,
			aws.ec2.InstanceType.T3_Micro, aws.ec2.getAmiOutput({ nameRegex: "a" }).nameRegex, aws.getRegion({ name: "b" }).then((r) => r.name)];`)
	wantJSON(t, s.up().Field("facts"), `["big", true, true, true, false, "Bucket", "t3.micro", "a", "b"]`)
	wantEqual(t, s.goals["pet"].Type, "random:index/randomPet:RandomPet")
	wantEqual(t, s.goals["pet"].Source.String(), "index.ts:3")
	page := s.goals["page"]
	wantEqual(t, page.Provider.Type(), "pulumi:providers:aws")
	wantEqual(t, page.PropertyDependencies["bucket"][0].Name(), "files")
	if _, ok := s.cloud.Get(page.Inputs.Field("bucket").Text()); !ok || !page.Inputs.Field("source").IsAsset() || page.Inputs.Field("source").Field("text").Text() != "big" {
		t.Errorf("got the inputs %s", page.Inputs)
	}

	wantText(t, s.program("import * as aws from '@pulumi/aws';\nnew aws.s3.Buckett('b')").fault().Error(), "index.ts:2", "Buckett", "did you mean Bucket")
	wantText(t, s.program("import '@cairn/provider/x'").fault().Error(), "index.ts:1", "`providers:`")
}
