package language

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// OptionParser reads resource options, such as protect and aliases, into a goal. A value of the wrong kind is an
// error, never a default. The fields say how a language writes its values; the zero value reads plain data.
type OptionParser struct {
	// Resource returns the resource that a value stands for. If it is nil, a resource is written as its URN.
	Resource func(resource.Value) (resource.URN, error)
	// AliasType, if set, turns an alias's type as it was written into the full token.
	AliasType func(written string) resource.Type
	// AliasKeys lists what an alias may have besides name, type, parent, stack and project: "urn" and "noParent".
	AliasKeys []string
	// TextFlags takes the strings "true" and "false" for booleans, which is how config holds them.
	TextFlags bool
	// MapsAsLists takes a map of resources wherever a list of them is wanted, and {} for any empty list.
	MapsAsLists bool
	// SkipBlanks passes over what was left undefined: a null item or field, an empty timeout, and an empty value for an
	// option that Cairn lacks. An alias whose parent is null then had no parent.
	SkipBlanks bool
	// RefuseSecrets fails on a secret where text is wanted. A language that does not must fill Goal.SecretOptions.
	RefuseSecrets bool
	// NegativeTimeouts takes a timeout such as "-1m", and puts it in the goal as it is.
	NegativeTimeouts bool
}

// optionSetter puts a value that is not null in a goal.
type optionSetter func(p OptionParser, goal *engine.Goal, v resource.Value) error

var optionSetters = map[string]optionSetter{
	"additionalSecretOutputs": setList(OptionParser.text, func(g *engine.Goal) *[]string { return &g.SecretOutputs }),

	"aliases":          setList(OptionParser.alias, func(g *engine.Goal) *[]engine.Alias { return &g.Aliases }),
	"ignoreChanges":    setList(OptionParser.path, func(g *engine.Goal) *[]resource.Path { return &g.IgnoreChanges }),
	"replaceOnChanges": setList(OptionParser.path, func(g *engine.Goal) *[]resource.Path { return &g.ReplaceOnChanges }),

	"customTimeouts": setOne(OptionParser.timeouts, func(g *engine.Goal) *resource.Timeouts { return &g.Timeouts }),
	"deletedWith":    setOne(OptionParser.urn, func(g *engine.Goal) *resource.URN { return &g.DeletedWith }),
	"import":         setOne(OptionParser.text, func(g *engine.Goal) *string { return &g.ImportID }),
	"parent":         setOne(OptionParser.urn, func(g *engine.Goal) *resource.URN { return &g.Parent }),
	"provider":       setOne(OptionParser.provider, func(g *engine.Goal) *resource.URN { return &g.Provider }),
	"version":        setOne(OptionParser.text, func(g *engine.Goal) *string { return &g.Version }),

	"deleteBeforeReplace": setOne(OptionParser.flag, func(g *engine.Goal) **bool { return &g.DeleteBeforeReplace }),
	"protect":             setOne(OptionParser.flag, func(g *engine.Goal) **bool { return &g.Protect }),
	"retainOnDelete":      setOne(OptionParser.flag, func(g *engine.Goal) **bool { return &g.RetainOnDelete }),

	"dependsOn": addDependencies,
	"providers": setProviders,

	"envVarMappings":     unsupported("give the provider its settings as properties"),
	"replaceWith":        unsupported("use replaceOnChanges on a property that comes from the other resource"),
	"replacementTrigger": unsupported("use replaceOnChanges"),
}

// OptionNames lists the options that Set knows, in order. Some of them it refuses by name.
func OptionNames() []string { return slices.Sorted(maps.Keys(optionSetters)) }

// Set puts one option in a goal. It passes over a null value, and a name that is not among OptionNames: whether that
// is a mistake depends on the language. Each option replaces what the goal had, but dependsOn adds to it.
func (p OptionParser) Set(goal *engine.Goal, name string, v resource.Value) error {
	set, known := optionSetters[name]
	if !known || v.IsNull() {
		return nil
	}
	return optionError(name, set(p, goal, v))
}

// SetReadID makes a goal the read of an existing object, whose id may still be unknown.
func (p OptionParser) SetReadID(goal *engine.Goal, id resource.Value) error {
	goal.ReadID = id
	if id.IsUnknown() {
		return nil
	}
	_, err := p.text(id)
	return optionError("id", err)
}

func optionError(name string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errSecretOption):
		return fmt.Errorf("%s %w", name, err)
	default:
		return fmt.Errorf("the %s option: %w", name, err)
	}
}

// valueParser reads one value of an option, or one item of its list.
type valueParser[T any] func(OptionParser, resource.Value) (T, error)

func setOne[T any](parse valueParser[T], field func(*engine.Goal) *T) optionSetter {
	return func(p OptionParser, goal *engine.Goal, v resource.Value) (err error) {
		*field(goal), err = parse(p, v)
		return err
	}
}

func setList[T any](parse valueParser[T], field func(*engine.Goal) *[]T) optionSetter {
	return func(p OptionParser, goal *engine.Goal, v resource.Value) (err error) {
		*field(goal), err = parseList(p, v, parse)
		return err
	}
}

// parseList reads a list, or one item in place of it.
func parseList[T any](p OptionParser, v resource.Value, parse valueParser[T]) ([]T, error) {
	if p.MapsAsLists && v.IsEmpty() {
		v = resource.List()
	}
	if v.Kind() != resource.KindList {
		v = resource.List(v)
	}
	var list []T
	for _, item := range v.Items() {
		if p.SkipBlanks && item.IsNull() {
			continue
		}
		parsed, err := parse(p, item)
		if err != nil {
			return nil, err
		}
		list = append(list, parsed)
	}
	return list, nil
}

// addDependencies leaves out an unknown item. The language knows which resources that comes from, and adds those.
func addDependencies(p OptionParser, goal *engine.Goal, v resource.Value) error {
	if p.MapsAsLists {
		v = p.resourcesOfMap(v)
	}
	urns, err := parseList(p, v, func(p OptionParser, item resource.Value) (resource.URN, error) {
		if item.IsUnknown() {
			return "", nil
		}
		return p.urn(item)
	})
	urns = slices.DeleteFunc(urns, func(urn resource.URN) bool { return urn == "" })
	goal.DependsOn = append(goal.DependsOn, urns...)
	return err
}

// setProviders takes a map by package in every language, as Pulumi does.
func setProviders(p OptionParser, goal *engine.Goal, v resource.Value) (err error) {
	goal.Providers, err = parseList(p, p.resourcesOfMap(v), OptionParser.provider)
	return err
}

// resourcesOfMap returns a map's values as a list. It leaves alone a map that itself stands for one resource.
func (p OptionParser) resourcesOfMap(v resource.Value) resource.Value {
	if v.Kind() != resource.KindMap {
		return v
	}
	if _, err := p.urn(v); err == nil {
		return v
	}
	var items []resource.Value
	for _, item := range v.Fields() {
		items = append(items, item)
	}
	return resource.List(items...)
}

func unsupported(advice string) optionSetter {
	return func(p OptionParser, _ *engine.Goal, v resource.Value) error {
		if p.SkipBlanks && v.IsEmpty() {
			return nil
		}
		return errors.New("it is not supported; " + advice)
	}
}
