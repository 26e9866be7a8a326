package yamlprogram

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

// setOptions evaluates an `options` map whose keys have been checked.
func (r *run) setOptions(goal *engine.Goal, e *expr) error {
	if e.IsBlank() {
		return nil
	}
	for _, item := range e.Items {
		v, err := expression.Evaluate(item, r)
		if err != nil {
			return err
		}
		name, _ := expression.Spelling(item.Key, slices.Collect(maps.Keys(options)))
		switch {
		case v.HasUnknown():
			return errUndecided
		case v.IsNull():
		default:
			if err := options[name](r, goal, v); err != nil {
				return item.Errorf("%s %w", name, err)
			}
		}
	}
	return nil
}

// option puts a value that is known and not null in a goal. Its errors follow the option's name.
type option func(r *run, goal *engine.Goal, v resource.Value) error

var options = map[string]option{
	"additionalSecretOutputs": many(plainly(text), func(g *engine.Goal) *[]string { return &g.SecretOutputs }),
	"aliases":                 many((*run).alias, func(g *engine.Goal) *[]engine.Alias { return &g.Aliases }),
	"customTimeouts":          one(plainly(timeouts), func(g *engine.Goal) *resource.Timeouts { return &g.Timeouts }),
	"deleteBeforeReplace":     one(plainly(flag), func(g *engine.Goal) **bool { return &g.DeleteBeforeReplace }),
	"deletedWith":             one((*run).urn, func(g *engine.Goal) *resource.URN { return &g.DeletedWith }),
	"dependsOn":               many((*run).urn, func(g *engine.Goal) *[]resource.URN { return &g.DependsOn }),
	"ignoreChanges":           many(plainly(path), func(g *engine.Goal) *[]resource.Path { return &g.IgnoreChanges }),
	"import":                  one(plainly(text), func(g *engine.Goal) *string { return &g.ImportID }),
	"parent":                  one((*run).urn, func(g *engine.Goal) *resource.URN { return &g.Parent }),
	"protect":                 one(plainly(flag), func(g *engine.Goal) **bool { return &g.Protect }),
	"provider":                one((*run).urn, func(g *engine.Goal) *resource.URN { return &g.Provider }),
	"providers":               many((*run).urn, func(g *engine.Goal) *[]resource.URN { return &g.Providers }),
	"replaceOnChanges":        many(plainly(path), func(g *engine.Goal) *[]resource.Path { return &g.ReplaceOnChanges }),
	"retainOnDelete":          one(plainly(flag), func(g *engine.Goal) **bool { return &g.RetainOnDelete }),
	"version":                 one(plainly(text), func(g *engine.Goal) *string { return &g.Version }),

	"hideDiffs":          ignored("hideDiffs"),
	"pluginDownloadURL":  ignored("pluginDownloadURL"),
	"envVarMappings":     unsupported("give the provider its settings as properties"),
	"replaceWith":        unsupported("use replaceOnChanges on a property that comes from the other resource"),
	"replacementTrigger": unsupported("use replaceOnChanges"),
}

type reader[T any] func(*run, resource.Value) (T, error)

func plainly[T any](read func(resource.Value) (T, error)) reader[T] {
	return func(_ *run, v resource.Value) (T, error) { return read(v) }
}

func one[T any](read reader[T], field func(*engine.Goal) *T) option {
	return func(r *run, goal *engine.Goal, v resource.Value) (err error) {
		*field(goal), err = read(r, v)
		return err
	}
}

// many takes a list, one item, or for resources a map of them.
func many[T any](read reader[T], field func(*engine.Goal) *[]T) option {
	return func(r *run, goal *engine.Goal, v resource.Value) error {
		var items []resource.Value
		for _, item := range v.Items() {
			items = append(items, item)
		}
		for _, item := range v.Fields() {
			if r.resourceOf(item) != nil {
				items = append(items, item)
			}
		}
		if v.Kind() != resource.KindList && (len(items) != v.Len() || v.Kind() != resource.KindMap) {
			items = []resource.Value{v}
		}
		for _, item := range items {
			read, err := read(r, item)
			if err != nil {
				return err
			}
			*field(goal) = append(*field(goal), read)
		}
		return nil
	}
}

func ignored(name string) option {
	return func(r *run, goal *engine.Goal, _ resource.Value) error {
		r.monitor.Log(event.Warning, "", fmt.Sprintf("%s: the option %s has no effect in Cairn", goal.Source, name))
		return nil
	}
}

func unsupported(instead string) option {
	return func(*run, *engine.Goal, resource.Value) error { return errors.New("is not supported; " + instead) }
}

func text(v resource.Value) (string, error) {
	switch {
	case v.IsUnknown():
		return "", errUndecided
	case v.IsSecret():
		return "", errors.New("is stored in clear, so it cannot be secret")
	case v.Kind() != resource.KindString && v.Kind() != resource.KindNumber:
		return "", fmt.Errorf("takes text, not a %s", v.Kind())
	}
	return v.Text(), nil
}

func flag(v resource.Value) (*bool, error) {
	if v.Text() != "true" && v.Text() != "false" {
		return nil, fmt.Errorf("takes true or false, not %s", v)
	}
	return new(v.Text() == "true"), nil
}

func path(v resource.Value) (resource.Path, error) {
	typed, err := text(v)
	if err != nil {
		return nil, err
	}
	return resource.ParsePath(typed)
}

func (r *run) urn(v resource.Value) (resource.URN, error) {
	declared := r.resourceOf(v)
	if declared == nil {
		return "", fmt.Errorf("takes a resource, written ${name}, not %s", r.Operand(v))
	}
	return declared.URN, nil
}

func timeouts(v resource.Value) (resource.Timeouts, error) {
	var t resource.Timeouts
	fields := map[string]*time.Duration{"create": &t.Create, "update": &t.Update, "delete": &t.Delete}
	fits := v.Kind() == resource.KindMap
	for key, field := range v.Fields() {
		duration, err := time.ParseDuration(field.Text())
		if fits = fits && err == nil && fields[key] != nil; fits {
			*fields[key] = duration
		}
	}
	if !fits {
		return t, errors.New("takes create, update and delete, each a duration such as 5m or 1h30m")
	}
	return t, nil
}

func (r *run) alias(v resource.Value) (alias engine.Alias, err error) {
	if v.Kind() != resource.KindMap {
		v = resource.Map(map[string]resource.Value{"urn": v})
	}
	for key, field := range v.Fields() {
		switch key {
		case "urn":
			alias.URN, err = resource.ParseURN(field.Text())
		case "name":
			alias.Name, err = text(field)
		case "stack":
			alias.Stack, err = text(field)
		case "project":
			alias.Project, err = text(field)
		case "type":
			alias.Type = resource.Type(field.Text())
			if entry, unknown := r.lookUp(field.Text()); unknown == nil && !slices.Contains(entry.Aliases, field.Text()) {
				alias.Type = resource.Type(entry.Token)
			}
		case "noParent":
			alias.NoParent = field.IsTrue()
		case "parent":
			if alias.Parent, err = r.urn(field); field.Kind() == resource.KindString {
				alias.Parent, err = resource.ParseURN(field.Text())
			}
		default:
			err = expression.Unknown("an alias", "key", key, []string{"urn", "name", "type", "parent", "noParent", "stack", "project"})
		}
		if err != nil {
			return alias, fmt.Errorf("has a fault: %w", err)
		}
	}
	return alias, nil
}
