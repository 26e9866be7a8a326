package project

import (
	"slices"

	"github.com/cairn/cairn/secrets"
)

// place is where a setting is written.
type place string

const (
	inProject   place = "a project file"
	inRuntime   place = "`runtime`"
	inOptions   place = "`options`"
	inBackend   place = "`backend`"
	inHistory   place = "`history`"
	inProvider  place = "a provider's entry"
	inWorkspace place = "a workspace file"
	inStack     place = "a stack file"
	// inRuntimeOptions is `runtime.options`, and inPulumiConfig the config keys that start with "pulumi:".
	inRuntimeOptions place = "`runtime.options`"
	inPulumiConfig   place = "the `pulumi:` namespace"
)

// setting is one key of a project, stack or workspace file, and what Cairn does with it.
type setting struct {
	place place
	key   string
	// ignored says why Cairn does not obey the key. It is empty for a key that is obeyed.
	ignored string
	// ignoredValue, if set, is the only value that is not obeyed.
	ignoredValue string
	// runtimes lists the runtimes that read the key. With none, all do.
	runtimes []string
	// strict makes a near miss of the key an error, where any other unknown key gets a warning.
	strict bool
}

var (
	javaScript = []string{"nodejs", "bun"}
	yamlOnly   = []string{"yaml"}
)

// settings has every key that Pulumi or Cairn defines. docs/settings.md is the same list, for users.
var settings = append(keyFieldSettings(), []setting{
	{place: inProject, key: "name", strict: true},
	{place: inProject, key: "runtime", strict: true},
	{place: inProject, key: "description", strict: true},
	{place: inProject, key: "main", strict: true},
	{place: inProject, key: "config", strict: true},
	{place: inProject, key: "stackConfigDir", strict: true},
	{place: inProject, key: "backend", strict: true},
	{place: inProject, key: "options", strict: true},
	{place: inProject, key: "history", strict: true},
	{place: inProject, key: "providers", strict: true},
	{place: inProject, key: "policy"},
	{place: inProject, key: "cost"},
	{place: inProject, key: "requiredPulumiVersion"},
	{place: inProject, key: "template"},
	// These three only describe the project, in Pulumi too.
	{place: inProject, key: "author"},
	{place: inProject, key: "website"},
	{place: inProject, key: "license"},
	{place: inProject, key: "packages", ignored: "list a Terraform provider under `providers:` instead"},
	{place: inProject, key: "plugins", ignored: "Cairn runs no Pulumi plugins; " +
		"CAIRN_PROVIDER_PATH finds local providers"},
	{place: inProject, key: "resources", runtimes: yamlOnly},
	{place: inProject, key: "variables", runtimes: yamlOnly},
	{place: inProject, key: "outputs", runtimes: yamlOnly},
	{place: inProject, key: "configuration", runtimes: yamlOnly},
	{place: inProject, key: "pulumi", runtimes: yamlOnly},

	{place: inBackend, key: "url", strict: true},
	{place: inOptions, key: "refresh", strict: true},
	{place: inHistory, key: "keep", strict: true},
	{place: inProvider, key: "source", strict: true},
	{place: inProvider, key: "version", strict: true},
	{place: inRuntime, key: "name"},
	{place: inRuntime, key: "options"},

	{place: inRuntimeOptions, key: "tsconfig", runtimes: javaScript},
	{
		place: inRuntimeOptions, key: "typescript", runtimes: javaScript,
		ignoredValue: "false", ignored: "Cairn always compiles TypeScript; " +
			"to run JavaScript that you built, name it in `main`",
	},
	{place: inRuntimeOptions, key: "nodeargs", runtimes: javaScript, ignored: "the program runs inside " +
		"Cairn, not on Node"},
	// These two only say how `pulumi install` fetches packages, and change no deploy in Pulumi either.
	{place: inRuntimeOptions, key: "packagemanager", runtimes: javaScript},
	{place: inRuntimeOptions, key: "production", runtimes: javaScript},
	{place: inRuntimeOptions, key: "compiler", runtimes: yamlOnly},
	{place: inRuntimeOptions, key: "binary", runtimes: []string{"go", "dotnet", "java"}},
	{place: inRuntimeOptions, key: "buildTarget", runtimes: []string{"go"}},
	{place: inRuntimeOptions, key: "toolchain", runtimes: []string{"python"}},
	{place: inRuntimeOptions, key: "virtualenv", runtimes: []string{"python"}},
	{place: inRuntimeOptions, key: "typechecker", runtimes: []string{"python"}},
	{place: inRuntimeOptions, key: "address", runtimes: []string{"client"}},

	{place: inStack, key: "config", strict: true},
	{place: inStack, key: "environment", strict: true},
	{place: inStack, key: "protected", strict: true},
	{place: inStack, key: "accent", strict: true},
	{place: inStack, key: "snooze", strict: true},
	{place: inStack, key: "unrestored"},

	{place: inWorkspace, key: "policy"},
	{place: inWorkspace, key: "cost"},
	{place: inWorkspace, key: "templates"},

	{place: inPulumiConfig, key: "pulumi:disable-default-providers"},
	{place: inPulumiConfig, key: "pulumi:autonaming"},
	{place: inPulumiConfig, key: TagsKey},
	{place: inPulumiConfig, key: "pulumi:template", ignored: "only `pulumi new` reads it"},
}...)

// TagsKey is the config key that holds a stack's tags.
const TagsKey = "pulumi:tags"

// keyFieldSettings has the keys that hold a stack's wrapped key. People write only Pulumi's three by hand.
func keyFieldSettings() []setting {
	var fields []setting
	for _, key := range secrets.KeyFields() {
		strict := slices.Contains([]string{"encryptionsalt", "secretsprovider", "encryptedkey"}, key)
		fields = append(fields, setting{place: inStack, key: key, strict: strict})
	}
	return fields
}

func findSetting(where place, key string) (setting, bool) {
	for _, s := range settings {
		if s.place == where && s.key == key {
			return s, true
		}
	}
	return setting{}, false
}

func strictKeys(where place) []string {
	var keys []string
	for _, s := range settings {
		if s.place == where && s.strict {
			keys = append(keys, s.key)
		}
	}
	return keys
}

// IsProjectKey reports whether a project file may have the key at its top level.
func IsProjectKey(key string) bool {
	_, found := findSetting(inProject, key)
	return found
}
