package jsruntime

import (
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

// setOptions copies a resource's options, in which resources stand as their URNs, into its goal. A value of the
// wrong kind is an error, never a default. Unknown keys are not, since programs pass wider objects as options.
func setOptions(goal *engine.Goal, options resource.Value) error {
	for key, v := range options.Fields() {
		if v.IsNull() {
			continue
		}
		if err := setOption(goal, key, v); err != nil {
			return fmt.Errorf("the %s option: %w", key, err)
		}
		if v.HasSecret() {
			goal.SecretOptions = append(goal.SecretOptions, key)
		}
	}
	return nil
}

// safeguards are the options whose silent loss destroys an object or shows a secret.
func safeguards() []string {
	return []string{"protect", "retainOnDelete", "aliases", "ignoreChanges", "deleteBeforeReplace", "additionalSecretOutputs", "dependsOn"}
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

func setOption(goal *engine.Goal, key string, v resource.Value) (err error) {
	switch key {
	case "id":
		if goal.ReadID = v; !v.IsUnknown() {
			_, err = textOption(v)
		}
	case "dependsOn":
		_, err = listOption(v, func(item resource.Value) (resource.URN, error) {
			if item.IsUnknown() {
				return "", nil
			}
			return urnOption(item)
		})
	case "provider":
		goal.Provider, err = providerOption(v)
	case "providers":
		if v.Kind() == resource.KindMap {
			var items []resource.Value
			for _, item := range v.Fields() {
				items = append(items, item)
			}
			v = resource.List(items...)
		}
		goal.Providers, err = listOption(v, providerOption)
	case "version":
		goal.Version, err = textOption(v)
	case "import":
		goal.ImportID, err = textOption(v)
	case "protect":
		goal.Protect, err = flagOption(v)
	case "retainOnDelete":
		goal.RetainOnDelete, err = flagOption(v)
	case "deleteBeforeReplace":
		goal.DeleteBeforeReplace, err = flagOption(v)
	case "deletedWith":
		goal.DeletedWith, err = urnOption(v)
	case "aliases":
		goal.Aliases, err = listOption(v, aliasOption)
	case "ignoreChanges":
		goal.IgnoreChanges, err = listOption(v, pathOption)
	case "replaceOnChanges":
		goal.ReplaceOnChanges, err = listOption(v, pathOption)
	case "additionalSecretOutputs":
		goal.SecretOutputs, err = listOption(v, textOption)
	case "customTimeouts":
		goal.Timeouts, err = timeoutsOption(v)
	case "hooks", "replacementTrigger", "replaceWith", "urn", "envVarMappings":
		if !v.IsEmpty() {
			err = errors.New("it is not available in Cairn")
		}
	}
	return err
}

func expected(what string, v resource.Value) error {
	if v.IsUnknown() {
		return errors.New("its value must be known in a preview, and it comes from a resource that has yet to be deployed")
	}
	return fmt.Errorf("expected %s, and got %s", what, v)
}

func textOption(v resource.Value) (string, error) {
	if v.Kind() != resource.KindString && v.Kind() != resource.KindNumber {
		return "", expected("a string", v)
	}
	return v.Text(), nil
}

func flagOption(v resource.Value) (*bool, error) {
	if v.Kind() != resource.KindBool {
		return nil, expected("true or false", v)
	}
	return new(v.IsTrue()), nil
}

func urnOption(v resource.Value) (resource.URN, error) {
	urn, err := resource.ParseURN(v.Text())
	if err != nil {
		return "", expected("a resource", v)
	}
	return urn, nil
}

func providerOption(v resource.Value) (resource.URN, error) {
	urn, err := urnOption(v)
	if err != nil || !urn.Type().IsProvider() {
		return "", expected("a provider, such as new aws.Provider(…)", v)
	}
	return urn, nil
}

func pathOption(v resource.Value) (resource.Path, error) {
	text, err := textOption(v)
	if err != nil {
		return nil, err
	}
	return resource.ParsePath(text)
}

// listOption reads a list, or one item in place of it, and leaves out the items that are undefined.
func listOption[T any](v resource.Value, read func(resource.Value) (T, error)) ([]T, error) {
	if v.Kind() != resource.KindList {
		v = resource.List(v)
	}
	var list []T
	for _, item := range v.Items() {
		if item.IsNull() {
			continue
		}
		parsed, err := read(item)
		if err != nil {
			return nil, err
		}
		list = append(list, parsed)
	}
	return list, nil
}

func aliasOption(v resource.Value) (alias engine.Alias, err error) {
	if v.Kind() == resource.KindString {
		alias.URN, err = resource.ParseURN(v.Text())
		return alias, err
	}
	if v.Kind() != resource.KindMap {
		return alias, expected("a URN or an object", v)
	}
	for key, field := range v.Fields() {
		switch {
		case key == "parent" && field.IsNull():
			alias.NoParent = true // as `parent: pulumi.rootStackResource` says
		case field.IsNull():
		case key == "parent":
			alias.Parent, err = urnOption(field)
		case key == "name":
			alias.Name, err = textOption(field)
		case key == "stack":
			alias.Stack, err = textOption(field)
		case key == "project":
			alias.Project, err = textOption(field)
		case key == "type":
			_, err = textOption(field)
			alias.Type = resource.Type(field.Text())
		default:
			err = fmt.Errorf("an alias has no %q: it takes name, type, parent, stack and project", key)
		}
		if err != nil {
			return alias, err
		}
	}
	return alias, nil
}

func timeoutsOption(v resource.Value) (t resource.Timeouts, err error) {
	if v.Kind() != resource.KindMap {
		return t, expected(`an object such as {create: "10m"}`, v)
	}
	for key, field := range v.Fields() {
		target, ok := map[string]*time.Duration{"create": &t.Create, "update": &t.Update, "delete": &t.Delete}[key]
		switch {
		case field.IsNull() || field.Text() == "" && field.Kind() == resource.KindString:
		case !ok:
			return t, fmt.Errorf("there is no timeout for %q: it takes create, update and delete", key)
		default:
			if *target, err = time.ParseDuration(field.Text()); err != nil || *target < 0 {
				return t, expected(`a duration such as "90s", "10m" or "1h30m"`, field)
			}
		}
	}
	return t, nil
}
