package bridge

import (
	"fmt"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// Attributes shows the objects of one class as Terraform would.
type Attributes struct {
	// Type is Terraform's name for the class, and SchemaVersion that of its schema.
	Type          string
	SchemaVersion int64
	class         *class
}

// AttributesOf joins a resource class to a provider's schema. It starts no provider.
func AttributesOf(entry *names.Entry, schema *plugin.Schema) (*Attributes, error) {
	owner := resource.Type(entry.Token).Short()
	block, err := schema.Resource(entry.Native)
	if err != nil {
		return nil, err
	}
	if block == nil {
		return nil, fmt.Errorf("%s needs the type %s, which the provider does not have", owner, entry.Native)
	}
	return &Attributes{Type: entry.Native, SchemaVersion: block.Version, class: newClass(owner, entry, block)}, nil
}

// Name returns the attribute that an input sets, or "".
func (a *Attributes) Name(input string) string {
	if m := a.class.shape.members().byInput[input]; m != nil {
		return m.attribute.Name
	}
	return ""
}

// Values returns outputs under the schema's names and in its shapes, with secrets and unknowns marked. Where nothing
// could be planned, the inputs stand in for them.
func (a *Attributes) Values(inputs, outputs resource.Value) resource.Value {
	if outputs.IsUnknown() {
		values := a.class.shape.attributes(inputs, inputsOf)
		for _, attribute := range a.class.block.Type.Attributes {
			if attribute.Computed && values.Field(attribute.Name).IsNull() {
				values = values.With(attribute.Name, resource.Unknown())
			}
		}
		return values
	}
	values := a.class.shape.attributes(outputs, outputsOf)
	if a.class.block.Type.Attribute(idAttribute) != nil && values.Field(idAttribute).IsNull() {
		values = values.With(idAttribute, outputs.Field(idAttribute))
	}
	return values
}

// attributes undoes translate.
func (s *shape) attributes(v resource.Value, pick func(*members) []*member) resource.Value {
	switch {
	case v.IsNull() || v.IsUnknown() || v.Kind() == resource.KindSealed || s.wire.Kind == plugin.Dynamic:
		return v
	case v.IsAsset() || v.IsArchive():
		return resource.Null()
	case s.wire.IsSequence() && s.elem != nil && v.Kind() != resource.KindList:
		return resource.List(s.elem.attributes(v, pick))
	case s.elem != nil:
		return v.MapChildren(func(_ resource.Step, item resource.Value) resource.Value {
			return s.elem.attributes(item, pick)
		})
	case s.wire.Kind == plugin.Object:
		fields := map[string]resource.Value{}
		for _, m := range pick(s.members()) {
			field := m.shape.attributes(v.Field(m.field.Name), pick)
			if field.IsNull() && m.attribute.Block && m.attribute.Type.IsSequence() {
				field = resource.List()
			}
			fields[m.attribute.Name] = field.SecretIf(m.secret() && !nothingToHide(field))
		}
		return resource.Map(fields)
	}
	if converted, ok := coerce(s.wire.Kind, v); ok {
		return converted.SecretIf(v.IsSecret())
	}
	return v
}
