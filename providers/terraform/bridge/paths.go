package bridge

import (
	"errors"
	"slices"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// programPath spells a provider's path as a program does, as far as it can be followed.
func (s *shape) programPath(native resource.Path) resource.Path { return s.spellPath(native, false) }

// inputPath is programPath for a path into a configuration, whose sets are in the program's order.
func (s *shape) inputPath(native resource.Path) resource.Path { return s.spellPath(native, true) }

func (s *shape) spellPath(native resource.Path, intoSets bool) resource.Path {
	var path resource.Path
	for _, step := range native {
		name, isKey := step.Key()
		switch {
		case s.wire.Kind == plugin.Object:
			m := forAttribute(s.members().inputs, name)
			if m == nil {
				m = forAttribute(s.members().outputs, name)
			}
			if m == nil {
				return path
			}
			path, s = append(path, resource.Key(m.field.Name)), m.shape
		case s.single:
			s = s.elem
		case s.wire.Kind == plugin.List && !isKey, s.wire.Kind == plugin.Map,
			s.wire.Kind == plugin.Set && intoSets:
			path, s = append(path, step), s.elem
		default:
			return path
		}
	}
	return path
}

// nativePaths returns the provider's paths for a program's, which may hold wildcards. There are none for a path
// to what the provider does not keep. An index into a set counts the program's items.
func (s *shape) nativePaths(at, path resource.Path) []resource.Path {
	if len(path) == 0 {
		return []resource.Path{at}
	}
	name, isKey := path[0].Key()
	switch {
	case s.wire.Kind == plugin.Object:
		var found []resource.Path
		for _, m := range s.members().inputs {
			if !m.attribute.WriteOnly && m.field.Asset == nil && (m.field.Name == name || path[0] == resource.Any()) {
				found = append(found, m.shape.nativePaths(at.Child(resource.Key(m.attribute.Name)), path[1:])...)
			}
		}
		return found
	case s.single && isKey:
		return s.elem.nativePaths(at.Child(resource.Index(0)), path)
	case s.elem != nil:
		return s.elem.nativePaths(at.Child(path[0]), path[1:])
	default:
		return nil
	}
}

// typeAt returns the type of what a provider's path leads to. Where the schema does not say, it is dynamic.
func typeAt(t *plugin.Type, native resource.Path) *plugin.Type {
	for _, step := range native {
		name, _ := step.Key()
		switch a := t.Attribute(name); {
		case a != nil:
			t = a.Type
		case t.Elem != nil:
			t = t.Elem
		default:
			return &plugin.Type{Kind: plugin.Dynamic}
		}
	}
	return t
}

// settable reports whether an output, and everything above it, is one that only a configuration sets.
func (s *shape) settable(path resource.Path) bool {
	if len(path) == 0 {
		return true
	}
	switch name, isKey := path[0].Key(); {
	case s.wire.Kind == plugin.Object:
		m := s.members().byOutput[name]
		return m != nil && !m.attribute.Computed && m.shape.settable(path[1:])
	case s.single && isKey:
		return s.elem.settable(path)
	default:
		return s.elem == nil || s.elem.settable(path[1:])
	}
}

// explain returns err with the paths of a provider's diagnostics in the program's names.
func (c *class) explain(err error) error {
	var said plugin.Diagnostics
	if errors.As(err, &said) && said.Error() == err.Error() {
		return c.rename(said)
	}
	return err
}

func (c *class) rename(said plugin.Diagnostics) plugin.Diagnostics {
	said = slices.Clone(said)
	for i := range said {
		said[i].Path = c.shape.programPath(said[i].Path)
	}
	return said
}
