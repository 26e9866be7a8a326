package project

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/resource"
)

// Declaration is what a project file says of one config key.
type Declaration struct {
	// Type is string, integer, number, boolean, array or object, or empty for any.
	Type, Description string
	// Items describes the items of an array.
	Items *Declaration
	// Default is null if each stack must set the key.
	Default resource.Value
	Secret  bool
	Allowed []string
}

// FullKey returns a config key with its namespace, which is the project's name unless the key has one.
func (p *Project) FullKey(key string) (string, error) {
	parts := strings.Split(key, ":")
	switch {
	case len(parts) == 1:
		parts = []string{p.Name, key}
	case len(parts) == 3 && parts[1] == "config":
		parts = []string{parts[0], parts[2]}
	}
	if len(parts) != 2 || parts[0] == "" || parts[1] == "" {
		return "", fmt.Errorf("%q is not a config key: write name or namespace:name", key)
	}
	return parts[0] + ":" + parts[1], nil
}

// ParseKey returns a full key, and with nested set the path that follows it, as in "aws:defaultTags.tags.team".
func (p *Project) ParseKey(key string, nested bool) (string, resource.Path, error) {
	var path resource.Path
	if nested {
		namespace := ""
		if at := strings.IndexAny(key, `:[."`); at >= 0 && key[at] == ':' {
			namespace, key = key[:at+1], key[at+1:]
		} else if rest, own := strings.CutPrefix(key, p.Name+":"); own {
			key = rest
		}
		steps, err := resource.ParsePath(key)
		if err != nil {
			return "", nil, err
		}
		if len(steps) == 0 || slices.Contains(steps, resource.Any()) {
			return "", nil, fmt.Errorf("%q does not lead to one value", key)
		}
		name, _ := steps[0].Key()
		key, path = namespace+name, steps[1:]
	}
	full, err := p.FullKey(key)
	return full, path, err
}

func (p *Project) readDeclarations() error {
	declared, err := p.mapping("config")
	p.Declarations = map[string]Declaration{}
	for key, value := range Entries(declared) {
		full, err := p.FullKey(key.Value)
		if err != nil {
			return p.errorf(key, "%v", err)
		}
		p.Declarations[full], err = p.declaration(value)
		if err != nil {
			return err
		}
	}
	return err
}

func (p *Project) declaration(n *yaml.Node) (Declaration, error) {
	var d Declaration
	if n.Kind != yaml.MappingNode {
		if !isBlank(n) {
			d.Default = configValue(n)
		}
		return d, nil
	}
	for key, value := range Entries(n) {
		var err error
		switch key.Value {
		case "type":
			d.Type = strings.ToLower(value.Value)
			if !slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object"}, d.Type) {
				return d, p.errorf(value, "%q is not a type: use string, integer, number, boolean, array or object",
					value.Value)
			}
		case "description":
			d.Description = value.Value
		case "default", "value":
			d.Default = configValue(value)
		case "secret":
			err = value.Decode(&d.Secret)
		case "allowedValues", "enum":
			err = value.Decode(&d.Allowed)
		case "items":
			items, err := p.declaration(value)
			if err != nil {
				return d, err
			}
			d.Items = &items
		default:
			return d, p.errorf(key, "unknown key %q: a declaration has type, description, default, secret, items and "+
				"allowedValues, and a value that is a map goes under `value:`", key.Value)
		}
		if err != nil {
			return d, p.located(err)
		}
	}
	if d.Default.HasSealed() {
		return d, p.errorf(n, "a secret belongs to one stack: set it with `cairn config set --secret`")
	}
	if !d.Default.IsNull() {
		if err := d.Check(d.Default); err != nil {
			return d, p.errorf(n, "the default %v", err)
		}
	}
	return d, nil
}

var wholeNumber = regexp.MustCompile(`^[-+]?[0-9]+$`)

// Check says how v departs from the declared type and allowed values, in words that follow the key's name. It
// passes what is still sealed, and shows no secret.
func (d Declaration) Check(v resource.Value) error {
	if v.Kind() == resource.KindSealed {
		return nil
	}
	if parsed, ok := v.Document(); ok && (d.Type == "array" || d.Type == "object") {
		v = parsed.SecretIf(v.IsSecret())
	}
	scalar := v.Kind() != resource.KindList && v.Kind() != resource.KindMap
	fits := map[string]bool{
		"":        true,
		"string":  scalar,
		"integer": wholeNumber.MatchString(v.Text()),
		"number":  wholeNumber.MatchString(v.Text()) || jsonNumber.MatchString(v.Text()),
		"boolean": strings.EqualFold(v.Text(), "true") || strings.EqualFold(v.Text(), "false"),
		"array":   v.Kind() == resource.KindList,
		"object":  v.Kind() == resource.KindMap,
	}
	if !fits[d.Type] {
		return fmt.Errorf("must be of type %s, not %s", d.Type, v)
	}
	if v.Kind() != resource.KindList {
		if len(d.Allowed) > 0 && !slices.Contains(d.Allowed, v.Text()) {
			return fmt.Errorf("must be one of %s, not %s", strings.Join(d.Allowed, ", "), v)
		}
		return nil
	}
	each := Declaration{Allowed: d.Allowed}
	if d.Items != nil {
		each = *d.Items
		each.Allowed = slices.Concat(each.Allowed, d.Allowed)
	}
	for i, item := range v.Items() {
		if err := each.Check(item); err != nil {
			return fmt.Errorf("at [%d] %w", i, err)
		}
	}
	return nil
}

// Resolve returns a stack's config with the project's defaults added, and reports every value that is missing or
// breaks its declaration. Secrets in config are open.
func (p *Project) Resolve(f *StackFile, config map[string]resource.Value) (map[string]resource.Value, error) {
	resolved := map[string]resource.Value{}
	maps.Copy(resolved, config)
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(p.Declarations)) {
		d := p.Declarations[key]
		v, set := config[key]
		switch {
		case !set && d.Default.IsNull():
			faults = append(faults, f.errorf(nil, "%s is required by %s; run `cairn config set %[1]s VALUE`",
				key, p.path))
		case !set:
			resolved[key] = d.Default.SecretIf(d.Secret)
		case d.Secret && !v.HasSecret():
			faults = append(faults, f.errorf(f.keys[key], "%s is declared secret; "+
				"run `cairn config set --secret %[1]s`", key))
		default:
			if err := d.Check(v); err != nil {
				faults = append(faults, f.errorf(f.keys[key], "%s %v", key, err))
			}
		}
	}
	return resolved, errors.Join(faults...)
}
