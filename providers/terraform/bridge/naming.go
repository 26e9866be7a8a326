package bridge

import (
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// named is a resource's inputs with the names that its program leaves out.
type named struct {
	inputs resource.Value
	// made says that Cairn has just made up the name, and random that a successor would get another.
	made, random bool
	warnings     []string
}

// name fills in a resource's automatic name. An object that exists keeps the one that it has, whatever the rules say.
func (p *provider) name(c *class, req providers.PlanRequest, inputs resource.Value) (named, error) {
	n := named{inputs: inputs}
	if input, ok := p.packageQuirks.DisplayNames[c.entry.Native]; ok && inputs.Field(input).IsNull() {
		name := existingName(req.Prior, input)
		if name.IsNull() {
			name = resource.String(req.URN.Name())
		}
		n.inputs = inputs.With(input, name)
	}

	auto, rule := c.autoName(), p.Naming.For(req.URN.Type())
	if auto == nil && rule.OfType && req.Prior == nil {
		warning := fmt.Sprintf("pulumi:autonaming has no effect on %s, which is not named automatically", c.owner)
		n.warnings = append(n.warnings, warning)
	}
	if !auto.Wanted(inputs) {
		return n, nil
	}
	name := existingName(req.Prior, auto.Field)
	if name.IsNull() {
		var err error
		name, n.random, err = rule.Name(auto, req.URN, inputs, req.Seed)
		if err != nil {
			return n, err
		}
		n.made = true
	}
	n.inputs = n.inputs.With(auto.Field, name)
	return n, nil
}

// autoName returns how the class is named automatically, or nil.
func (c *class) autoName() *names.AutoName {
	if auto := c.entry.AutoName; auto != nil && c.shape.members().byInput[auto.Field] != nil {
		return auto
	}
	return nil
}

// existingName returns the name that an object has in one of its properties, or null. The object may be nil.
func existingName(object *resource.Object, field string) resource.Value {
	if object == nil {
		return resource.Null()
	}
	for _, properties := range [...]resource.Value{object.Inputs, object.Outputs} {
		if name := properties.Field(field); name.Text() != "" {
			return name
		}
	}
	return resource.Null()
}

// distinct reports whether an object made from these inputs cannot be one that the program made before.
func (n named) distinct(c *class) bool {
	auto := c.autoName()
	switch {
	case n.made && !n.random:
		return false
	case c.entry.Order != names.OrderByName:
		return c.entry.Order == names.CreateFirst
	default:
		// With no name given, either Cairn or the provider makes up a new one.
		return n.made || auto != nil && !auto.Verbatim && n.inputs.Field(auto.Field).IsNull()
	}
}
