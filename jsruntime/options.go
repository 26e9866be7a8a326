package jsruntime

import (
	"fmt"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

// optionParser reads options as a program gives them: undefined is null, and a resource stands as its URN.
func optionParser() language.OptionParser { return language.OptionParser{SkipBlanks: true} }

// setOptions copies a resource's options into its goal. An unknown key is no error, since programs pass wider objects
// as options.
func setOptions(goal *engine.Goal, options resource.Value) error {
	for key, v := range options.Fields() {
		if v.IsNull() {
			continue
		}
		if err := setOption(goal, key, v); err != nil {
			return err
		}
		if v.HasSecret() {
			goal.SecretOptions = append(goal.SecretOptions, key)
		}
	}
	return nil
}

func setOption(goal *engine.Goal, key string, v resource.Value) error {
	switch key {
	case "parent": // the resource's constructor has settled it
		return nil
	case "id":
		return optionParser().SetReadID(goal, v)
	case "hooks", "urn":
		if v.IsEmpty() {
			return nil
		}
		return fmt.Errorf("the %s option: it is not available in Cairn", key)
	default:
		return optionParser().Set(goal, key, v)
	}
}

// safeguards are the options whose silent loss destroys an object or shows a secret.
func safeguards() []string {
	return []string{
		"protect", "retainOnDelete", "aliases", "ignoreChanges", "deleteBeforeReplace", "additionalSecretOutputs",
		"dependsOn",
	}
}

// misspelt returns a warning for each key that is nearly a safeguard. No type check runs that would find it.
func misspelt(options resource.Value) (warnings []string) {
	const mostEdits = 2
	for key := range options.Fields() {
		for _, name := range safeguards() {
			// "project" is near "protect", and usual in an object that is passed as both arguments and options.
			if key != name && key != "project" && spelling.Edits(key, name) <= mostEdits {
				hint := spelling.DidYouMean(name)
				warnings = append(warnings, fmt.Sprintf("there is no option %q, so it has no effect; %s", key, hint))
			}
		}
	}
	return warnings
}
