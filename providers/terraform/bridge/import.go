package bridge

import (
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func (p *provider) Import(ctx context.Context, req providers.ImportRequest) (*resource.Object, error) {
	c, err := p.resourceClass(req.URN)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, req.URN)
	state, err := p.fetch(ctx, c, req.ID, resource.Null())
	if state == nil || err != nil {
		return nil, c.explain(err)
	}
	return p.adopt(ctx, c, state, &resource.Object{ID: resource.String(req.ID)})
}

// Adopter is a provider that can take an object over from Terraform's state.
type Adopter interface {
	// Adopt is Import for an object whose state is given rather than read.
	Adopt(ctx context.Context, urn resource.URN, state *plugin.State) (*resource.Object, error)
}

func (p *provider) Adopt(ctx context.Context, urn resource.URN, state *plugin.State) (*resource.Object, error) {
	c, err := p.resourceClass(urn)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, urn)
	if state, err = p.client.Upgrade(ctx, c.block, state); err != nil {
		return nil, c.explain(err)
	}
	return p.adopt(ctx, c, state, nil)
}

// fetch imports an object by its id or its identity, and reads it. It returns nil if there is none.
func (p *provider) fetch(ctx context.Context, c *class, id string, identity resource.Value) (*plugin.State, error) {
	stub, err := p.client.Import(ctx, c.block, id, identity)
	if stub == nil || err != nil {
		return nil, err
	}
	return p.client.Read(ctx, c.block, stub)
}

// adopt returns an object with the inputs that a program would write to leave it as it is.
//
// They start as everything that is set and can be set. What the provider refuses is taken out, and what its plan
// would alter is put in, until it is content or nothing more helps. A required input that the provider cannot read
// back, such as a password, is left for the program to supply.
func (p *provider) adopt(ctx context.Context, c *class, state *plugin.State, prior *resource.Object) (*resource.Object, error) {
	ctx = muted(ctx)
	d := &draft{class: c, prior: state, config: c.likelyConfig(state.Attributes)}
	if region := d.config.Field("region"); region.Equal(p.Config.Field("region")) && !region.IsNull() && c.block.Type.Attribute("region").Computed {
		d.config = d.config.Without("region") // the provider's own
	}
	valid, err := p.dropRefused(ctx, d)
	if err == nil && valid {
		err = p.settle(ctx, d)
	}
	var refusal plugin.Diagnostics
	if err != nil && !errors.As(err, &refusal) {
		return nil, err
	}
	object := p.object(c, d.prior, c.shape.input(d.config), prior)
	if !valid {
		// No provider has accepted these inputs, so the next plan must not take them for checked.
		object.Native = object.Native.With("provider", resource.String(""))
	}
	return object, nil
}

// likelyConfig returns what a state holds that a program may have set.
func (c *class) likelyConfig(attributes resource.Value) resource.Value {
	config := meaningful(c.block.Type, attributes)
	listed := map[string]bool{}
	for _, m := range c.shape.members().inputs {
		name := m.attribute.Name
		listed[name] = name != timeoutsAttribute && (!m.attribute.Computed || m.field.Is(names.Input) && name != "arn" && name != "etag")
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

// meaningful returns v without the attributes that are computed only, blank or on their way out.
func meaningful(t *plugin.Type, v resource.Value) resource.Value {
	if t.Kind != plugin.Object || v.IsNull() {
		if t.Elem == nil {
			return v
		}
		return v.MapChildren(func(_ resource.Step, item resource.Value) resource.Value { return meaningful(t.Elem, item) })
	}
	fields := map[string]resource.Value{}
	for _, a := range t.Attributes {
		field := v.Field(a.Name)
		// A plain object's type does not say what is required, and there a zero, such as a rule's port, often is.
		needed := a.Required || !t.Nested && a.Type.Kind == plugin.Number
		retiring := a.Deprecated && (a.Computed || a.Block)
		if needed && !field.IsNull() || a.Optional && !a.Type.Blank(field) && !retiring {
			fields[a.Name] = meaningful(a.Type, field)
		}
	}
	return resource.Map(fields)
}

// dropRefused takes attributes out of a draft's configuration, one at a time, until the provider accepts it.
func (p *provider) dropRefused(ctx context.Context, d *draft) (valid bool, err error) {
	for {
		_, err := p.client.Validate(ctx, d.class.block, d.config)
		var refusal plugin.Diagnostics
		if !errors.As(err, &refusal) {
			return err == nil, err
		}
		var suspects []resource.Path
		for _, said := range refusal {
			if path := d.droppable(said.Path); path != nil {
				suspects = append(suspects, path)
			}
		}
		if len(suspects) == 0 {
			return false, nil
		}
		// Of two that conflict, the one that the provider can work out again goes, and a block before a plain value.
		d.config = d.config.Remove(slices.MaxFunc(suspects, func(a, b resource.Path) int { return d.dispensability(a) - d.dispensability(b) }))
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

func (d *draft) dispensability(path resource.Path) int {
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
		switch a = t.Attribute(name); {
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

// settle deals with each attribute that the provider would alter: by spelling it out, as for a false whose default is
// true, or else by leaving it to the provider.
func (p *provider) settle(ctx context.Context, d *draft) error {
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

// adoptDefaults plans a draft whose object was just imported. Settings that live only in state, such as whether to
// force a delete, come back null from an import; each takes the default that a create would have stored.
func (p *provider) adoptDefaults(ctx context.Context, d *draft) error {
	if err := p.plan(ctx, d); err != nil || !d.changed {
		return err
	}
	for name, planned := range d.plan.Planned.Fields() {
		if d.prior.Attributes.Field(name).IsNull() && d.config.Field(name).IsNull() && !planned.HasUnknown() {
			d.prior.Attributes = d.prior.Attributes.With(name, planned)
		}
	}
	return p.plan(ctx, d)
}
