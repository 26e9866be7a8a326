package bridge

import (
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/resource"
)

// likelyConfig returns what a state holds that a program may have set.
func (c *class) likelyConfig(attributes resource.Value) resource.Value {
	config := meaningful(c.block.Type, attributes)
	listed := map[string]bool{}
	for _, m := range c.shape.members().inputs {
		name := m.attribute.Name
		mayBeWritten := m.field.Is(names.Input) && !slices.Contains(quirks.NeverWritten, name)
		listed[name] = name != timeoutsAttribute && (!m.attribute.Computed || mayBeWritten)
		if m.field.Default != nil && config.Field(name).IsNull() && !attributes.Field(name).IsNull() {
			config = config.With(name, attributes.Field(name)) // or Pulumi's default would take its place
		}
	}
	for name := range config.Fields() {
		if !listed[name] {
			config = config.Without(name)
		}
	}
	return config
}

// meaningful returns v without the attributes that are computed only, blank or deprecated.
func meaningful(t *plugin.Type, v resource.Value) resource.Value {
	if t.Kind != plugin.Object || v.IsNull() {
		if t.Elem == nil {
			return v
		}
		return v.MapChildren(func(_ resource.Step, item resource.Value) resource.Value {
			return meaningful(t.Elem, item)
		})
	}
	fields := map[string]resource.Value{}
	for _, a := range t.Attributes {
		field := v.Field(a.Name)
		// A plain object's type does not say what is required, and there a zero, such as a rule's port, often is.
		needed := a.Required || !t.Nested && a.Type.Kind == plugin.Number
		obsolete := a.Deprecated && (a.Computed || a.Block)
		if needed && !field.IsNull() || a.Optional && !a.Type.Blank(field) && !obsolete {
			fields[a.Name] = meaningful(a.Type, field)
		}
	}
	return resource.Map(fields)
}

// dropRefused takes attributes out of a draft's configuration, one at a time, until the provider accepts it.
func (p *planner) dropRefused(ctx context.Context, d *draft) (valid bool, err error) {
	for {
		_, err := p.client.Validate(ctx, d.class.block, d.config)
		var refusal plugin.Diagnostics
		if !errors.As(err, &refusal) {
			return err == nil, err
		}
		var refused []resource.Path
		for _, said := range refusal {
			if path := d.droppable(said.Path); path != nil {
				refused = append(refused, path)
			}
		}
		if len(refused) == 0 {
			return false, nil
		}
		// Of two that conflict, the one that the provider can work out again goes, and a block before a plain value.
		byScore := func(a, b resource.Path) int { return d.dropScore(a) - d.dropScore(b) }
		d.config = d.config.Remove(slices.MaxFunc(refused, byScore))
	}
}

// droppable returns the innermost optional attribute on a path that is configured, or nil.
func (d *draft) droppable(path resource.Path) resource.Path {
	for n := len(path); n > 0; n-- {
		v, _ := d.config.Get(path[:n])
		if a := attributeAt(d.class.block.Type, path[:n]); a != nil && !a.Required && !v.IsNull() {
			return path[:n]
		}
	}
	return nil
}

// dropScore is higher for an attribute that a program is less likely to have set.
func (d *draft) dropScore(path resource.Path) int {
	a, score := attributeAt(d.class.block.Type, path), len(path.String())
	for _, weighs := range [...]bool{a.Computed, a.Block, a.Block, a.Deprecated} {
		if weighs {
			score += 1000
		}
	}
	return score
}

// attributeAt returns the attribute that a path ends at, or nil.
func attributeAt(t *plugin.Type, path resource.Path) (a *plugin.Attribute) {
	for _, step := range path {
		name, _ := step.Key()
		a = t.Attribute(name)
		switch {
		case a != nil:
			t = a.Type
		case t.Elem != nil:
			t = t.Elem
		default:
			return nil
		}
	}
	return a
}

// removePlannedChanges deals with each attribute that the provider would alter: by spelling it out, as for a false
// whose default is true, or else by leaving it to the provider.
func (p *planner) removePlannedChanges(ctx context.Context, d *draft) error {
	if err := p.adoptDefaults(ctx, d); err != nil {
		return err
	}
	have := configurable(d.class.block.Type, d.prior.Attributes)
	for _, m := range d.class.shape.members().inputs {
		name := m.attribute.Name
		if !d.differsAt(resource.Keys(name)) || m.attribute.WriteOnly || d.plan.Planned.Field(name).IsUnknown() {
			continue
		}
		spelt := spellOut(m.attribute.Type, d.config.Field(name), have.Field(name), d.plan.Planned.Field(name))
		for _, config := range [...]resource.Value{d.config.With(name, spelt), d.config.Without(name)} {
			attempt := &draft{class: d.class, prior: d.prior, config: config}
			_, err := p.client.Validate(ctx, d.class.block, config)
			if err == nil && p.plan(ctx, attempt) == nil && !attempt.differsAt(resource.Keys(name)) {
				*d = *attempt
				break
			}
		}
	}
	return nil
}

// spellOut adds to config those parts of have that planned gets wrong.
func spellOut(t *plugin.Type, config, have, planned resource.Value) resource.Value {
	switch {
	case config.Kind() != have.Kind() || have.Kind() != planned.Kind() || have.Len() == 0:
		return have
	case have.Kind() == resource.KindMap:
		for key, field := range have.Fields() {
			inner := typeAt(t, resource.Keys(key))
			if !field.IsNull() && !inner.Alike(field, planned.Field(key)) {
				config = config.With(key, spellOut(inner, config.Field(key), field, planned.Field(key)))
			}
		}
		return config
	case have.Len() > 1 && planned.IsSet():
		return have
	}
	return config.MapChildren(func(step resource.Step, item resource.Value) resource.Value {
		i, _ := step.Index()
		return spellOut(typeAt(t, resource.Path{step}), item, have.Index(i), planned.Index(i))
	})
}
