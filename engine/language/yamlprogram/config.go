package yamlprogram

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

// configReader gives a program its config values, and the built-in variable.
type configReader struct {
	monitor      engine.Monitor
	info         engine.Info
	dir, workDir string
}

func (c configReader) fullKey(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return c.info.Project + ":" + name
}

// undeclared returns what a name means when the program does not declare it: the built-in variable, or a key of
// the stack's config.
func (c configReader) undeclared(name string) (resource.Value, bool) {
	if name == builtIn {
		return resource.From(map[string]string{
			"cwd": c.workDir, "rootDirectory": c.dir,
			"organization": c.info.Organization, "project": c.info.Project, "stack": c.info.Stack,
		}), true
	}
	v, set := c.info.Config[c.fullKey(name)]
	return v, set
}

// defaultOf returns the default of a config declaration, which may be nothing but that default.
func defaultOf(d *declaration) *expr {
	if d.Kind != expression.Map {
		return d.expr
	}
	if value := d.Field("value"); value != nil {
		return value
	}
	return d.Field("default")
}

// configured returns the stack's value for a declaration. It is an error if there is neither that nor a default.
func (c configReader) configured(d *declaration) (v resource.Value, set bool, err error) {
	key := d.Key
	if name := d.Field("name"); !name.IsBlank() {
		key = name.Value.Text()
	}
	v, set = c.info.Config[c.fullKey(key)]
	if !set && defaultOf(d).IsBlank() {
		return v, false, d.Errorf("%s has no value; run `cairn config set %[1]s VALUE`", key)
	}
	return v, set, nil
}

// value gives config, which is stored as text, the type that the program declares or that its default has.
func (c configReader) value(d *declaration, scope expression.Scope) (resource.Value, error) {
	v, set, err := c.configured(d)
	if err != nil {
		return v, err
	}
	byDefault, err := expression.Evaluate(defaultOf(d), scope)
	if err != nil {
		return v, err
	}
	if !set {
		v = byDefault
	}
	kind := typeName(d.expr)
	if kind == "" && (byDefault.Kind() == resource.KindNumber || byDefault.Kind() == resource.KindBool) {
		kind = byDefault.Kind().String()
	}
	if v, err = convert(v, kind); err != nil {
		return v, d.Errorf("%s %w", d.Key, err)
	}
	if secret := d.Field("secret"); secret != nil && secret.Value.IsTrue() {
		v = v.AsSecret()
		c.monitor.MarkSecret(v)
	}
	return v, nil
}

// typeName spells a declared type in lower case, and an array with `items` as "list<item>".
func typeName(e *expr) string {
	declared := e.Field("type")
	if declared.IsBlank() {
		return ""
	}
	name := strings.ToLower(declared.Value.Text())
	if name == "array" {
		return "list<" + typeName(e.Field("items")) + ">"
	}
	return name
}

// convert gives v a type that typeName has spelt. Its errors follow the name of the config value.
func convert(v resource.Value, kind string) (resource.Value, error) {
	if kind == "" || v.IsUnknown() {
		return v, nil
	}
	parsed := v
	if v.Kind() == resource.KindString {
		parsed, _ = resource.ParseJSON(v.Text()) // null fits no type
		if n, err := strconv.ParseInt(v.Text(), 10, 64); err == nil {
			parsed = resource.Int(n)
		}
		parsed = parsed.SecretIf(v.IsSecret())
	}
	var fits bool
	item, isList := strings.CutPrefix(kind, "list<")
	switch {
	case isList && parsed.Kind() == resource.KindList:
		var failure error
		list := parsed.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
			converted, err := convert(child.SecretIf(parsed.IsSecret()), strings.TrimSpace(strings.TrimSuffix(item, ">")))
			if err != nil {
				failure = fmt.Errorf("at %s %w", resource.Path{step}, err)
			}
			return converted
		})
		return list, failure
	case isList:
	case kind == "string":
		fits = v.Kind() != resource.KindList && v.Kind() != resource.KindMap
		parsed = resource.String(v.Text()).SecretIf(v.IsSecret())
	case kind == "integer" || kind == "int":
		fits = parsed.Kind() == resource.KindNumber && !strings.ContainsAny(parsed.Text(), ".eE")
	case kind == "number":
		fits = parsed.Kind() == resource.KindNumber
	case kind == "boolean" || kind == "bool":
		word := strings.ToLower(strings.TrimSpace(v.Text()))
		fits = word == "true" || word == "false"
		parsed = resource.Bool(word == "true").SecretIf(v.IsSecret())
	case kind == "object":
		fits = parsed.Kind() == resource.KindMap
	default:
		const types = "string, integer, number, boolean, object, array or List<type>"
		return v, fmt.Errorf("has the unknown type %q; use %s", kind, types)
	}
	if !fits {
		return v, fmt.Errorf("must be of type %s, not %s", kind, v)
	}
	return parsed, nil
}
