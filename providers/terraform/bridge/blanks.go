package bridge

import (
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// blanksLike returns v spelt as model is wherever the two differ only in how they say "nothing": the older SDK moves
// freely between null, empty, false and zero.
func blanksLike(t *plugin.Type, v, model resource.Value) resource.Value {
	switch {
	case t.Alike(v, model):
		return model
	case v.Kind() != model.Kind():
		return v
	case t.Kind == plugin.Object:
		for _, a := range t.Attributes {
			field := v.Field(a.Name)
			next := blanksLike(a.Type, field, model.Field(a.Name))
			if next.IsNull() {
				v = v.Without(a.Name)
			} else if !next.Identical(field) {
				v = v.With(a.Name, next)
			}
		}
		return v
	case t.Elem == nil:
		return v
	}
	return v.MapChildren(func(step resource.Step, item resource.Value) resource.Value {
		for _, other := range model.Items() {
			if t.Elem.Alike(item, other) {
				return other
			}
		}
		other, found := model.Get(resource.Path{step})
		if found && (t.Kind == plugin.Map || v.Len() == model.Len()) {
			return blanksLike(t.Elem, item, other)
		}
		return item
	})
}

// emptyLike returns config with each absent or empty collection spelt as prior has it.
func emptyLike(t *plugin.Type, config, prior resource.Value) resource.Value {
	switch {
	case !t.Innermost().Nested || config.Kind() != prior.Kind() || config.IsNull():
		return config
	case t.Elem != nil:
		return config.MapChildren(func(step resource.Step, item resource.Value) resource.Value {
			old, _ := prior.Get(resource.Path{step})
			return emptyLike(t.Elem, item, old)
		})
	}
	for _, a := range t.Attributes {
		v, old := config.Field(a.Name), prior.Field(a.Name)
		next := emptyLike(a.Type, v, old)
		if a.Type.Elem != nil && !a.Block && !a.Computed && v.IsEmpty() && old.IsEmpty() {
			next = old
		}
		if !next.Equal(v) {
			config = config.With(a.Name, next)
		}
	}
	return config
}

// differOnlyInEmptyObjects reports whether a plan adds or drops an empty object, and is known to change nothing else.
// What it does not know is no change of its own: any change makes computed values such as `updated_at` unknown.
func differOnlyInEmptyObjects(t *plugin.Type, prior, planned resource.Value) bool {
	planned = fillUnknowns(planned, prior)
	return !t.Same(prior, planned) && withoutEmptyFields(prior).Equal(withoutEmptyFields(planned))
}

// fillUnknowns returns v with each unknown replaced by what known has in its place.
func fillUnknowns(v, known resource.Value) resource.Value {
	if v.IsUnknown() {
		return known
	}
	return v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		old, _ := known.Get(resource.Path{step})
		return fillUnknowns(child, old)
	})
}

// withoutEmptyFields returns v without the fields, at any depth, that are null or empty, whatever their type.
func withoutEmptyFields(v resource.Value) resource.Value {
	for key, field := range v.Fields() {
		if field.IsEmpty() {
			v = v.Without(key)
		}
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return withoutEmptyFields(child) })
}
