package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

// conversion turns a program's values into a provider's. Its messages never quote a value, which may be secret.
type conversion struct {
	// settings lets text stand for any type, as it does in a stack's config.
	settings bool
	// outputs reads what another tool stored of an object, and passes over whatever does not fit the schema.
	outputs bool

	owner  string
	faults []error
}

// config returns inputs as the provider's configuration.
func (c *class) config(inputs resource.Value, how conversion) (resource.Value, error) {
	how.owner = c.owner
	if inputs.IsNull() {
		inputs = resource.Map(nil)
	}
	config := how.value(c.shape, inputs, nil)
	if how.outputs {
		return config, nil
	}
	return config, errors.Join(how.faults...)
}

func (c *conversion) fail(at resource.Path, format string, args ...any) resource.Value {
	c.faults = append(c.faults, fmt.Errorf("%s "+format, append([]any{at}, args...)...))
	return resource.Null()
}

func (c *conversion) value(s *shape, v resource.Value, at resource.Path) resource.Value {
	switch {
	case v.IsNull():
		return resource.Null()
	case v.IsUnknown():
		return resource.Unknown()
	case v.Kind() == resource.KindSealed:
		return c.fail(at, "is a secret that has not been opened")
	}
	if document, ok := v.Document(); ok && c.settings && s.wire.Kind != plugin.String {
		v = document
	}
	switch s.wire.Kind {
	case plugin.String, plugin.Number, plugin.Bool:
		return c.scalar(s.wire.Kind, v, at)
	case plugin.List, plugin.Set:
		return c.sequence(s, v, at)
	case plugin.Map:
		return c.mapping(s, v, at)
	case plugin.Object:
		return c.object(s, v, at)
	case plugin.Tuple:
		return c.tuple(s, v, at)
	default:
		return plugin.Wrap(v.Reveal())
	}
}

func (c *conversion) scalar(kind plugin.Kind, v resource.Value, at resource.Path) resource.Value {
	if converted, ok := coerce(kind, v); ok {
		return converted
	}
	if v.Kind() == resource.KindString {
		return c.fail(at, "must be a %s, and its text does not spell one", kind)
	}
	return c.mismatch(at, kind.String(), v)
}

func (c *conversion) mismatch(at resource.Path, want string, v resource.Value) resource.Value {
	if v.IsAsset() || v.IsArchive() {
		return c.fail(at, "must be a %s; it does not take an asset or an archive", want)
	}
	return c.fail(at, "must be a %s, not a %s", want, v.Kind())
}

// coerce returns a string, number or boolean as another of the three, without its secret mark.
func coerce(kind plugin.Kind, v resource.Value) (resource.Value, bool) {
	text := v.Text()
	switch have := v.Kind(); {
	case have != resource.KindString && have != resource.KindNumber && have != resource.KindBool:
		return v, false
	case kind == plugin.String:
		return resource.String(text), true
	case kind == plugin.Bool:
		text = strings.ToLower(strings.TrimSpace(text))
		return resource.Bool(text == "true"), text == "true" || text == "false"
	}
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return resource.Int(n), true
	}
	_, err := strconv.ParseFloat(text, 64)
	return resource.Number(text), err == nil && json.Valid([]byte(text))
}

func (c *conversion) sequence(s *shape, v resource.Value, at resource.Path) resource.Value {
	var items []resource.Value
	switch {
	case v.Kind() == resource.KindList && (!s.single || !s.elem.wire.IsSequence()):
		for i, item := range v.Items() {
			if item.IsNull() && s.elem.wire.Kind == plugin.Object {
				continue // a block left out by a condition
			}
			item = c.value(s.elem, item, at.Child(resource.Index(i)))
			// Providers refuse a set that holds an element twice.
			if s.wire.Kind != plugin.Set || item.HasUnknown() || !slices.ContainsFunc(items, item.Equal) {
				items = append(items, item)
			}
		}
	case s.single || s.elem.wire.Kind == plugin.Object && v.Kind() == resource.KindMap:
		items = append(items, c.value(s.elem, v, at))
	default:
		return c.mismatch(at, "list", v)
	}
	if s.wire.Kind == plugin.Set {
		return resource.Set(items...)
	}
	return resource.List(items...)
}

func (c *conversion) tuple(s *shape, v resource.Value, at resource.Path) resource.Value {
	if v.Kind() != resource.KindList || v.Len() != len(s.wire.Items) {
		return c.fail(at, "must be a list of %d items", len(s.wire.Items))
	}
	items := make([]resource.Value, v.Len())
	for i, item := range v.Items() {
		items[i] = c.value(newShape(s.wire.Items[i], names.Type{}), item, at.Child(resource.Index(i)))
	}
	return resource.List(items...)
}

func (c *conversion) mapping(s *shape, v resource.Value, at resource.Path) resource.Value {
	if v.Kind() != resource.KindMap {
		return c.mismatch(at, "map", v)
	}
	fields := make(map[string]resource.Value, v.Len())
	for key, field := range v.Fields() {
		step := resource.Key(key)
		if v.IsSecret() {
			step = resource.Any()
		}
		// The older SDK sends some objects as maps.
		if f := s.program.Object.ByName(key); f != nil {
			key = f.Native
		}
		if !field.IsNull() {
			fields[key] = c.value(s.elem, field, at.Child(step))
		}
	}
	return resource.Map(fields)
}

func (c *conversion) object(s *shape, v resource.Value, at resource.Path) resource.Value {
	if v.Kind() == resource.KindList && v.Len() <= 1 {
		return c.value(s, v.Index(0), at)
	}
	if v.Kind() != resource.KindMap {
		return c.mismatch(at, "map", v)
	}
	known := s.members().byInput
	if c.outputs {
		known = s.members().byOutput
	}
	fields := make(map[string]resource.Value, v.Len())
	for name, field := range v.Fields() {
		switch m := known[name]; {
		case field.IsNull():
		case m != nil:
			fields[m.attribute.Name] = c.member(m, field, at.Child(resource.Key(name)))
		case !c.outputs:
			c.faults = append(c.faults, c.unknownInput(s, name, at))
		}
	}
	for _, m := range s.members().inputs {
		if _, given := fields[m.attribute.Name]; given || !m.attribute.Required {
			continue
		}
		if c.settings && m.attribute.Block {
			fields[m.attribute.Name] = c.value(m.shape, resource.Map(nil), at.Child(resource.Key(m.field.Name)))
		} else {
			c.fail(at.Child(resource.Key(m.field.Name)), "is required by %s", c.owner)
		}
	}
	return resource.Map(fields)
}

func (c *conversion) member(m *member, v resource.Value, at resource.Path) resource.Value {
	structured := v.Kind() == resource.KindMap || v.Kind() == resource.KindList
	if structured && m.field.Is(names.Document) && m.shape.wire.Kind == plugin.String {
		if v.HasUnknown() {
			return resource.Unknown()
		}
		return resource.String(v.Reveal().String())
	}
	v = c.value(m.shape, v, at)
	switch a := m.attribute; {
	case v.Kind() != resource.KindList || c.outputs:
	case a.MaxItems > 0 && v.Len() > a.MaxItems:
		return c.fail(at, "has %d items, and takes at most %d", v.Len(), a.MaxItems)
	case v.Len() < a.MinItems:
		return c.fail(at, "has %d items, and needs at least %d", v.Len(), a.MinItems)
	}
	return v
}

func (c *conversion) unknownInput(s *shape, name string, at resource.Path) error {
	owner, ms := c.owner, s.members()
	if len(at) > 0 {
		owner += "'s " + at.String()
	}
	if ms.byOutput[name] != nil && !ms.byOutput[name].attribute.Settable() {
		return fmt.Errorf("%s computes %q itself, so it cannot be set", owner, name)
	}
	if f := s.program.Inner().ByName(name); f != nil && f.Is(names.Input) {
		return fmt.Errorf("%s cannot take %q with this version of the provider, which has no attribute %s; "+
			"pin another version under providers: in the project file",
			owner, name, f.Native)
	}
	nearest := spelling.Nearest(name, slices.Sorted(maps.Keys(ms.byInput)))
	if m := forAttribute(ms.inputs, names.Snake(name)); m != nil {
		nearest = []string{m.field.Name}
	}
	return &spelling.UnknownError{Owner: owner, What: "input", Name: name, Nearest: nearest}
}
