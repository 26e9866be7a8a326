package bridge

import (
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// output returns a provider's value as a program sees it, with sets and sensitive attributes marked.
func (s *shape) output(v resource.Value) resource.Value { return s.translate(v, outputsOf) }

// input returns what a program would write for a provider's value.
func (s *shape) input(v resource.Value) resource.Value { return s.translate(v, inputsOf) }

func inputsOf(ms *members) []*member  { return ms.inputs }
func outputsOf(ms *members) []*member { return ms.outputs }

func (s *shape) translate(v resource.Value, pick func(*members) []*member) resource.Value {
	switch {
	case v.IsNull() || v.IsUnknown():
		return v
	case s.single && v.Len() <= 1:
		return s.elem.translate(v.Index(0), pick)
	case s.wire.IsSequence():
		items := make([]resource.Value, v.Len())
		for i, item := range v.Items() {
			items[i] = s.elem.translate(item, pick)
		}
		if s.wire.Kind == plugin.Set {
			return resource.Set(items...)
		}
		return resource.List(items...)
	case s.wire.Kind == plugin.Map:
		fields := make(map[string]resource.Value, v.Len())
		for key, field := range v.Fields() {
			if f := s.program.Object.ByNative(key, names.Output); f != nil {
				key = f.Name
			}
			fields[key] = s.elem.translate(field, pick)
		}
		return resource.Map(fields)
	case s.wire.Kind == plugin.Object:
		return s.keys.Map(s.translateFields(v, pick)).AsBlock()
	case s.wire.Kind == plugin.Dynamic:
		return plugin.Unwrap(v)
	default:
		return s.scalar(v)
	}
}

func (s *shape) translateFields(v resource.Value, pick func(*members) []*member) map[string]resource.Value {
	fields := make(map[string]resource.Value, v.Len())
	for _, m := range pick(s.members()) {
		if field := m.shape.translate(v.Field(m.attribute.Name), pick); !field.IsNull() {
			fields[m.field.Name] = field.SecretIf(m.secret() && !nothingToHide(field))
		}
	}
	return fields
}

// nothingToHide keeps an unset sensitive attribute from making a stack need a key.
func nothingToHide(v resource.Value) bool {
	return v.IsEmpty() || v.Kind() == resource.KindString && v.Text() == ""
}

func (s *shape) scalar(v resource.Value) resource.Value {
	kind := s.wire.Kind
	switch s.program.Shape {
	case names.ShapeString:
		kind = plugin.String
	case names.ShapeNumber:
		kind = plugin.Number
	case names.ShapeBool:
		kind = plugin.Bool
	}
	if kind == s.wire.Kind {
		return v
	}
	if converted, ok := coerce(kind, v); ok {
		return converted
	}
	return v
}

// markInputs returns a program's inputs with those that are sensitive marked as secret.
func (s *shape) markInputs(v resource.Value) resource.Value {
	switch {
	case v.IsSecret() || s.wire.Innermost().Kind != plugin.Object:
		return v
	case s.wire.IsSequence() && v.Kind() != resource.KindList:
		return s.elem.markInputs(v)
	case s.wire.Kind == plugin.Object && !s.isResource && v.IsEmpty():
		return v.AsBlock() // so that the preview of a create shows it
	}
	return v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		name, isKey := step.Key()
		switch {
		case s.elem != nil:
			return s.elem.markInputs(child)
		case !isKey:
			return s.markInputs(child)
		}
		m := s.members().byInput[name]
		if m == nil {
			return child
		}
		return m.shape.markInputs(child).SecretIf(m.secret() && !nothingToHide(child))
	})
}
