package plugin

import (
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// propose returns the proposed new state that a plan starts from: the configuration, with the prior value of every
// computed attribute that it leaves unset, and no write-only values.
func propose(t *Type, prior, config resource.Value) resource.Value {
	if config.IsNull() || config.IsUnknown() || !t.Innermost().Nested {
		return config
	}
	switch t.Kind {
	case Object:
		return proposeObject(t, prior, config)
	case Set:
		return proposeSet(t.Elem, prior, config)
	default:
		return config.MapChildren(func(s resource.Step, item resource.Value) resource.Value {
			old, _ := prior.Get(resource.Path{s})
			return propose(t.Elem, old, item)
		})
	}
}

func proposeObject(t *Type, prior, config resource.Value) resource.Value {
	fields := make(map[string]resource.Value, max(prior.Len(), config.Len()))
	for _, a := range t.Attributes {
		old, v := prior.Field(a.Name), config.Field(a.Name)
		switch {
		case a.WriteOnly:
			continue
		case a.Computed && v.IsNull():
			// The provider cannot have computed this value, so the program set it before and has now removed it.
			if !a.Optional || !configured(a.Type, old) {
				v = old
			}
		default:
			v = propose(a.Type, old, v)
		}
		if !v.IsNull() {
			fields[a.Name] = v
		}
	}
	return resource.Map(fields)
}

// proposeSet pairs each configured element with a prior one that it could have led to. Elements have no other key.
func proposeSet(elem *Type, prior, config resource.Value) resource.Value {
	var unpaired []resource.Value
	for _, old := range prior.Items() {
		unpaired = append(unpaired, old)
	}
	return config.MapChildren(func(_ resource.Step, item resource.Value) resource.Value {
		for i, old := range unpaired {
			if merged := propose(elem, old, item); elem.Same(merged, old) {
				unpaired = slices.Delete(unpaired, i, i+1)
				return merged
			}
		}
		return propose(elem, resource.Null(), item)
	})
}

// configured reports whether v holds a nested attribute that the provider cannot have computed.
func configured(t *Type, v resource.Value) (found bool) {
	if !t.Innermost().Nested {
		return false
	}
	v.MapChildren(func(s resource.Step, child resource.Value) resource.Value {
		key, _ := s.Key()
		if t.Kind != Object {
			found = found || configured(t.Elem, child)
		} else if a := t.Attribute(key); a != nil && !child.IsNull() {
			found = found || !a.Computed || configured(a.Type, child)
		}
		return child
	})
	return found
}
