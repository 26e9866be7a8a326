package auto_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/testbed"
)

// providerProject opens a project whose providers are all in the testbed.
func providerProject(t *testing.T, files map[string]string) *auto.Project {
	t.Helper()
	files["Cairn.yaml"] = "name: typed\nruntime: nodejs\nproviders:\n  dice: hashicorp/random\n"
	dir := testbed.Folder(t, files)
	env := []string{"CAIRN_HOME=" + t.TempDir(), "CAIRN_PROVIDER_PATH=" + testbed.Providers(t, "random", "tls")}
	w, err := auto.Open(t.Context(), auto.Options{Dir: dir, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	p, err := w.Project()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestProvidersAreListedInstalledAndPinned(t *testing.T) {
	p := providerProject(t, map[string]string{
		"index.ts":                "import './lib/keys';\n// import * as aws from '@pulumi/aws';\nimport '@cairn/local';\n",
		"lib/keys.js":             "require('./other'); const tls = require('@pulumi/tls');\n",
		"node_modules/x/index.js": "require('@pulumi/gcp');\n",
		"other/Cairn.yaml":        "name: other\nruntime: nodejs\n",
		"other/index.ts":          "import '@pulumi/azure';\n",
	})
	pinned := func(providers []auto.Provider, err error) (states []string) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		for _, provider := range providers {
			states = append(states, provider.Name+" "+strconv.FormatBool(provider.Pinned && provider.Path != "")+provider.Problem)
		}
		return states
	}
	if got := pinned(p.Providers(t.Context())); !slices.Equal(got, []string{"dice false", "tls false"}) {
		t.Fatalf("listed %v", got)
	}
	pinned(p.InstallProviders(t.Context(), auto.ProviderOptions{Names: []string{"tls"}}))
	if got := pinned(p.Providers(t.Context())); !slices.Equal(got, []string{"dice false", "tls true"}) {
		t.Errorf("after installing tls, listed %v", got)
	}

	lock := filepath.Join(p.Dir, "Cairn.lock")
	text, _ := os.ReadFile(lock)
	if err := os.WriteFile(lock, []byte(strings.Replace(string(text), "h1:", "h1:other", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	if got := pinned(p.Providers(t.Context())); !strings.Contains(got[1], "not the build") {
		t.Errorf("with another build pinned, listed %v", got)
	}
	pinned(p.LockProviders(t.Context(), auto.ProviderOptions{}))
	if got := pinned(p.Providers(t.Context())); !slices.Equal(got, []string{"dice true", "tls true"}) {
		t.Errorf("after locking, listed %v", got)
	}
}

const typedProgram = `import * as pulumi from "@pulumi/pulumi";
import * as aws from "@pulumi/aws";
import { Bucket } from "@pulumi/aws/s3";
import * as command from "@pulumi/command";
import * as local from "@cairn/local";
import * as dice from "@cairn/provider/dice";
import * as fs from "node:fs";

const web: aws.types.input.ec2.SecurityGroupIngress = { protocol: "tcp", fromPort: 443, toPort: 443 };
const group = new aws.ec2.SecurityGroup("web", { ingress: [web], tags: { Owner: process.env.USER } });
const role = new aws.iam.Role("task", { assumeRolePolicy: { Version: "2012-10-17", Statement: [] } });
new aws.iam.RolePolicyAttachment("read", { role, policyArn: aws.iam.ManagedPolicy.ReadOnlyAccess });
new aws.lambda.Function("api", { role: role.arn, runtime: aws.lambda.Runtime.NodeJS22dX, code: new pulumi.asset.FileArchive("api") });
const image = aws.ec2.getAmiOutput({ filters: [{ name: "name", values: [group.name] }] });
const machine = new aws.ec2.Instance("web", { ami: image.id }, { provider: new aws.Provider("west", { region: aws.Region.USWest2 }) });
const pet = new dice.Pet("name", { length: 3 });
new local.File("note", { path: pet.id, content: fs.readFileSync("note") });
export const size: pulumi.Output<number> = machine.rootBlockDevice.volumeSize;
export const said: pulumi.Output<string> = command.local.runOutput({ command: "true" }).stdout;

new Bucket("a", { buckit: "a" }); // wrong
new aws.ec2.SecurityGroup("b", { ingress: [{ ...web, fromPort: "443" }] }); // wrong
new aws.iam.Role("c", {}); // wrong
new aws.ec2.Vpc("d", { arn: "an output" }); // wrong
new aws.s3.Buckit("e"); // wrong
new dice.Pet("f", { words: 3 }); // wrong
new local.File("g", { path: "g", content: machine.nothing }); // wrong
export const count: pulumi.Output<number> = group.name; // wrong
`

func TestTscRejectsExactlyTheWrongLines(t *testing.T) {
	checkWithTsc(t, map[string]string{"index.ts": typedProgram})
}

func TestTscFindsTheTypesBesideTheProjectsOwnPaths(t *testing.T) {
	checkWithTsc(t, map[string]string{
		"index.ts": typedProgram + `import { n } from "@lib/n"; import { Output } from "@pulumi/pulumi/output"; import "@cairn/test";`,
		"lib/n.ts": "export const n = 1;",
		"tsconfig.json": `{"extends": "./.cairn/types/tsconfig.json",
			"compilerOptions": {"baseUrl": ".", "paths": {"@lib/*": ["lib/*"]}}}`,
	})
}

func checkWithTsc(t *testing.T, files map[string]string) {
	t.Helper()
	tsc := testbed.Program(t, "tsc")
	p := providerProject(t, files)
	written, configured, err := p.WriteTypes(t.Context(), nil, nil)
	if err != nil || !configured || len(written) != 4 {
		t.Fatalf("wrote %v, %v, %v", written, configured, err)
	}
	output, _ := exec.CommandContext(t.Context(), tsc, "--project", p.Dir, "--pretty", "false").CombinedOutput()

	var got, want []string
	for _, match := range regexp.MustCompile(`(?m)(?:index\.ts\((\d+),\d+\): )?error TS`).FindAllStringSubmatch(string(output), -1) {
		got = append(got, match[1])
	}
	for i, line := range strings.Split(typedProgram, "\n") {
		if strings.HasSuffix(line, "// wrong") {
			want = append(want, strconv.Itoa(i+1))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("tsc rejected lines %v, want %v:\n%s", got, want, output)
	}
}

func TestWriteTypesKeepsTheProjectsOwnTsconfig(t *testing.T) {
	const own = "{ /* mine */ }"
	p := providerProject(t, map[string]string{"tsconfig.json": own})
	_, configured, err := p.WriteTypes(t.Context(), []string{"@pulumi/tls"}, nil)
	if text, _ := os.ReadFile(filepath.Join(p.Dir, "tsconfig.json")); err != nil || configured || string(text) != own {
		t.Errorf("got %v, %v and %q", configured, err, text)
	}
	if _, _, err := p.WriteTypes(t.Context(), []string{"@pulumi/tsl"}, nil); err == nil || !strings.Contains(err.Error(), "did you mean @pulumi/tls") {
		t.Errorf("got %v", err)
	}
}
