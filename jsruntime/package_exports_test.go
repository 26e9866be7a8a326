package jsruntime_test

import (
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func TestAPackagesConfigModule(t *testing.T) {
	s := newStack(t)
	s.config["gcp:project"] = resource.String("123")
	s.config["gcp:userProjectOverride"] = resource.String("true")
	s.config["gcp:defaultLabels"] = resource.From(map[string]any{"team": "web"})
	s.options.Environ = []string{"GOOGLE_PROJECT=from-shell", "GOOGLE_REGION=europe-west1"}
	s.program(`import * as gcp from "@pulumi/gcp"; import { region } from "@pulumi/gcp/config";
		const { project, zone, userProjectOverride, defaultLabels } = gcp.config;
		export const found = [project, region, zone, userProjectOverride, defaultLabels];`)
	wantJSON(t, s.up(), `{"found": ["123", "europe-west1", null, true, {"team": "web"}]}`)

	fault := s.program(`import * as gcp from "@pulumi/gcp"; export const typo = gcp.config.projct`).fault()
	wantText(t, fault.Message, "gcp.config", "projct", "project")
}

func TestAnExportIsFoundAsNpmAndAsItsTokenSpellIt(t *testing.T) {
	s := newStack(t).program(`import * as vault from "@pulumi/vault"; import * as gcp from "@pulumi/gcp";
		import { SecretBackendRole } from "@pulumi/vault/pkisecret";
		import { AuthBackendRole } from "@pulumi/vault/appRole/authBackendRole";
		export const found = [vault.approle.AuthBackendRole === vault.appRole.AuthBackendRole,
			vault.approle.AuthBackendRole === AuthBackendRole, SecretBackendRole.__pulumiType,
			typeof gcp.compute.routerStatusOutput, typeof gcp.compute.RouterStatus];`)
	wantJSON(t, s.up().Field("found"),
		`[true, true, "vault:pkiSecret/secretBackendRole:SecretBackendRole", "function", "function"]`)
}

func TestALackingExportFailsByName(t *testing.T) {
	for program, want := range map[string]string{
		`import * as awsx from "@pulumi/awsx"; new awsx.Provider("p")`:      "awsx.Provider is not available",
		`import { getMonitor } from "@pulumi/pulumi/runtime"; getMonitor()`: "pulumi.runtime.getMonitor is not available",
		`try { pulumi.recover() } catch {}`:                                 "pulumi.recover is not available",
	} {
		wantText(t, newStack(t).program(program).fault().Error(), "index.ts:1", want)
	}
	s := newStack(t).program(`const runtime = require("@pulumi/pulumi/runtime"); runtime.call = () => "own";
		export const found = [runtime.call(), typeof runtime.neverThere, String(runtime)];`)
	wantJSON(t, s.up().Field("found"), `["own", "undefined", "[object Object]"]`)
}
