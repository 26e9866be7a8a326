package bridge

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

// Derive returns the package "@cairn/provider/<name>" for a provider's schema.
func Derive(name, source, version string, schema *plugin.Schema) *names.Package {
	return names.Derive(name, source, version, NamesSchema(schema))
}

// NamesSchema presents a provider's schema as package names reads it.
func NamesSchema(schema *plugin.Schema) names.Schema { return namesSchema{schema} }

type namesSchema struct{ *plugin.Schema }

func (s namesSchema) Types(kind names.Kind) []string {
	if kind == names.KindFunction {
		return s.DataSources()
	}
	return s.Resources()
}

func (s namesSchema) Attributes(kind names.Kind, native string) ([]names.Attribute, error) {
	block, err := blockOf(s.Schema, kind, native)
	if block == nil {
		return nil, err
	}
	return describe(block.Type), nil
}

func describe(object *plugin.Type) []names.Attribute {
	attributes := make([]names.Attribute, len(object.Attributes))
	for i, a := range object.Attributes {
		d := names.Attribute{
			Name: a.Name, MaxItems: a.MaxItems, Required: a.Required, Optional: a.Optional, Computed: a.Computed,
			Sensitive: a.Sensitive, Deprecated: a.Deprecated,
		}
		switch inner := a.Type.Innermost(); {
		case !inner.Nested:
			d.Type = ctyType(a.Type)
		case a.Type.IsSequence():
			d.Nesting, d.Nested = names.NestList, describe(inner)
		case a.Type.Kind == plugin.Map:
			d.Nesting, d.Nested = names.NestMap, describe(inner)
		default:
			d.Nesting, d.Nested = names.NestSingle, describe(inner)
		}
		attributes[i] = d
	}
	return attributes
}

func ctyType(t *plugin.Type) cty.Type {
	switch t.Kind {
	case plugin.String:
		return cty.String
	case plugin.Number:
		return cty.Number
	case plugin.Bool:
		return cty.Bool
	case plugin.List:
		return cty.List(ctyType(t.Elem))
	case plugin.Set:
		return cty.Set(ctyType(t.Elem))
	case plugin.Map:
		return cty.Map(ctyType(t.Elem))
	case plugin.Object:
		attributes := make(map[string]cty.Type, len(t.Attributes))
		for _, a := range t.Attributes {
			attributes[a.Name] = ctyType(a.Type)
		}
		return cty.Object(attributes)
	default:
		return cty.DynamicPseudoType
	}
}
