package names

import (
	"errors"
	"fmt"

	"github.com/cairn/cairn/state/resource"
)

// CheckInputs reports inputs that are misnamed, missing or of the wrong shape, for a provider that has no schema
// of its own. Numbers and booleans pass for strings. Messages hold no values, which may be secret.
func (e *Entry) CheckInputs(inputs resource.Value) error {
	owner := resource.Type(e.Token).Short()
	var faults []error
	for name, value := range inputs.Fields() {
		f, err := e.Fields.Input(owner, name)
		if err == nil {
			err = f.Type.check(resource.Keys(name), value)
		}
		faults = append(faults, err)
	}
	for _, f := range e.Fields.Fields {
		if f.Is(Required) && inputs.Field(f.Name).IsNull() {
			faults = append(faults, fmt.Errorf("%s needs the input %q", owner, f.Name))
		}
	}
	return errors.Join(faults...)
}

func (t Type) check(at resource.Path, v resource.Value) error {
	want := [...]resource.Kind{
		ShapeAny:    v.Kind(),
		ShapeString: resource.KindString, ShapeNumber: resource.KindNumber, ShapeBool: resource.KindBool,
		ShapeList: resource.KindList, ShapeMap: resource.KindMap, ShapeObject: resource.KindMap,
	}[t.Shape]
	scalar := v.Kind() == resource.KindNumber || v.Kind() == resource.KindBool
	switch {
	case v.IsNull() || v.IsUnknown() || t.Shape == ShapeString && scalar:
		return nil
	case v.Kind() != want:
		return fmt.Errorf("%s must be a %s, not a %s", at, want, v.Kind())
	case t.Elem == nil:
		return nil
	}
	var faults []error
	v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		if v.IsSecret() {
			step = resource.Any()
		}
		faults = append(faults, t.Elem.check(at.Child(step), child))
		return child
	})
	return errors.Join(faults...)
}
