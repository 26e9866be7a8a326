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

// RuntimeSettings is what one language adds to a project file.
type RuntimeSettings struct {
	// Names lists what `runtime` may say for the language. Messages show the first.
	Names []string
	// Sections lists the top-level keys that it reads, in any case.
	Sections []string
	Options  []RuntimeOption
}

// RuntimeOption is a key below `runtime.options`.
type RuntimeOption struct {
	Key string
	// Ignored says why the key is not obeyed, for a warning. It is empty for a key that is obeyed.
	Ignored string
	// IgnoredValue, if set, is the only value that is not obeyed.
	IgnoredValue string
}

// settings has every key that Pulumi or Cairn defines, but for those of one language. docs/settings.md lists them all,
// for users.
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

	{place: inBackend, key: "url", strict: true},
	{place: inOptions, key: "refresh", strict: true},
	{place: inHistory, key: "keep", strict: true},
	{place: inProvider, key: "source", strict: true},
	{place: inProvider, key: "version", strict: true},
	{place: inRuntime, key: "name"},
	{place: inRuntime, key: "options"},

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

// settingsWith returns settings, followed by the keys of some languages. Languages may share a key, which is then there
// once for each.
func settingsWith(runtimes []RuntimeSettings) []setting {
	all := slices.Clone(settings)
	for _, runtime := range runtimes {
		for _, key := range runtime.Sections {
			all = append(all, setting{place: inProject, key: key, runtimes: runtime.Names})
		}
		for _, option := range runtime.Options {
			all = append(all, setting{
				place: inRuntimeOptions, key: option.Key, runtimes: runtime.Names,
				ignored: option.Ignored, ignoredValue: option.IgnoredValue,
			})
		}
	}
	return all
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

// IsProjectKey reports whether the key belongs at the top level of a project file, whatever its language.
func IsProjectKey(key string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return s.place == inProject && s.key == key })
}
