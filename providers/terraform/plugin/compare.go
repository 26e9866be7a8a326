package plugin

import "github.com/cairn/cairn/state/resource"

// Same reports whether two values of type t are known and hold the same data. An absent list, set or map counts as an
// empty one. An absent object does not: Cloudflare's `everyone = {}` has no attributes, and lets everyone in.
func (t *Type) Same(a, b resource.Value) bool {
	if a.HasUnknown() || b.HasUnknown() {
		return false
	}
	return a.Equal(b) || t.prune(a, false).Equal(t.prune(b, false))
}

// Alike is Same for the older SDK, which also moves freely between null and "", 0 or false.
func (t *Type) Alike(a, b resource.Value) bool {
	if b.HasUnknown() {
		return false
	}
	return a.Equal(b) || t.prune(a, true).Equal(t.prune(b, true))
}

// Blank reports whether v is what the older SDK puts where nothing was set.
func (t *Type) Blank(v resource.Value) bool {
	switch v.Kind() {
	case resource.KindString:
		return v.Text() == ""
	case resource.KindBool:
		return !v.IsTrue()
	case resource.KindNumber:
		return v.Float() == 0
	default:
		return t.Empty(v)
	}
}

// Empty reports whether v is null, or a list, set or map with nothing in it.
func (t *Type) Empty(v resource.Value) bool { return v.IsNull() || t.Elem != nil && v.IsEmpty() }

// prune returns v with null in the place of all that only says "nothing". With zeros, "", 0 and false say so too.
func (t *Type) prune(v resource.Value, zeros bool) resource.Value {
	if t.Empty(v) || zeros && t.Blank(v) {
		return resource.Null()
	}
	return t.pruneInside(v, zeros)
}

func (t *Type) pruneInside(v resource.Value, zeros bool) resource.Value {
	if t.Elem != nil {
		// An item or a key counts even if its value is blank, as with the tag {"spot": ""}.
		return v.MapChildren(func(_ resource.Step, item resource.Value) resource.Value {
			if t.Elem.Empty(item) {
				return resource.Null()
			}
			return t.Elem.pruneInside(item, zeros)
		})
	}
	if t.Kind != Object || v.Kind() != resource.KindMap {
		return v
	}
	fields := make(map[string]resource.Value, v.Len())
	for name, field := range v.Fields() {
		if a := t.Attribute(name); a != nil {
			field = a.Type.prune(field, zeros)
			if a.group && field.IsEmpty() {
				continue // the protocol spells an absent group as an empty one
			}
		}
		if !field.IsNull() {
			fields[name] = field
		}
	}
	return resource.Map(fields)
}
