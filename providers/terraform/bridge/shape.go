package bridge

import (
	"sync"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// shape joins a type of the real schema to what a program sees of it. The schema says what exists, and the table
// says what it is called.
type shape struct {
	wire    *plugin.Type
	program names.Type
	// single marks a list or set that a program sees as its one item.
	single bool
	// isResource marks a resource's own object, whose id and timeouts are not properties.
	isResource bool
	elem       *shape
	// members is worked out on first use, because some objects nest to thousands of attributes.
	members func() *members
	keys    resource.Keyset
}

// member is one attribute under one of its names.
type member struct {
	attribute *plugin.Attribute
	field     *names.Field
	shape     *shape
}

type members struct {
	// inputs and outputs are in the schema's order.
	inputs, outputs []*member
	// byInput and byOutput are keyed by the program's names.
	byInput, byOutput map[string]*member
}

const (
	idAttribute       = "id"
	timeoutsAttribute = "timeouts"
)

func newShape(wire *plugin.Type, program names.Type) *shape {
	s := &shape{wire: wire, program: program}
	s.single = wire.IsSequence() && program.Shape != names.ShapeList && program.Shape != names.ShapeAny
	switch {
	case s.single:
		s.elem = newShape(wire.Elem, program)
	case wire.Elem != nil && program.Elem != nil:
		s.elem = newShape(wire.Elem, *program.Elem)
	case wire.Elem != nil:
		s.elem = newShape(wire.Elem, names.Type{})
	case wire.Kind == plugin.Object:
		s.members = sync.OnceValue(s.bind)
	}
	return s
}

func (s *shape) bind() *members {
	ms := &members{byInput: map[string]*member{}, byOutput: map[string]*member{}}
	table := s.program.Inner()
	for _, a := range s.wire.Attributes {
		in, out := table.ByNative(a.Name, names.Input), table.ByNative(a.Name, names.Output)
		switch {
		case in == nil && out == nil:
			if s.isResource && a.Name == idAttribute {
				continue
			}
			in = unlisted(a, table)
			out = in
		case in == nil:
			in = out
		case out == nil:
			out = in
		}
		input := &member{attribute: a, field: in, shape: newShape(a.Type, in.Type)}
		output := input
		if out != in {
			output = &member{attribute: a, field: out, shape: newShape(a.Type, out.Type)}
		}
		if a.Settable() && (in.Is(names.Input) || ms.byInput[in.Name] == nil) {
			ms.inputs, ms.byInput[in.Name] = append(ms.inputs, input), input
		}
		if !s.isResource || a.Name != timeoutsAttribute {
			ms.outputs, ms.byOutput[out.Name] = append(ms.outputs, output), output
		}
	}
	return ms
}

// unlisted names an attribute that is newer than the table, as package names derives it.
func unlisted(a *plugin.Attribute, table *names.Object) *names.Field {
	f := &names.Field{Name: names.Camel(a.Name), Native: a.Name, Flags: names.Input | names.Output}
	if table.ByName(f.Name) != nil {
		f.Name = a.Name + "_"
	}
	if a.MaxItems == 1 {
		f.Type.Shape = names.ShapeObject
	}
	return f
}

// forAttribute returns the member of one of the lists that stands for an attribute, or nil.
func forAttribute(list []*member, name string) *member {
	for _, m := range list {
		if m.attribute.Name == name {
			return m
		}
	}
	return nil
}

func (m *member) secret() bool {
	return m.attribute.Sensitive || m.attribute.WriteOnly || m.field.Is(names.Secret)
}
