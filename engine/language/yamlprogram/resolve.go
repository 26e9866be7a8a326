package yamlprogram

import (
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

// resourceOf returns the resource that v stands for, or nil. The value of `${name}` for a resource is a reference,
// which options and components read as the resource, and anything else as its id.
func resourceOf(m engine.Monitor, v resource.Value) *engine.Resource {
	if known, isReference := engine.Dereference(m, v); isReference {
		return &known
	}
	return nil
}

// Operand implements expression.Scope.
func (r *evaluator) Operand(v resource.Value) resource.Value { return engine.PlainValue(r.monitor, v) }

// Resolve implements expression.Scope.
func (r *evaluator) Resolve(e *expr) (resource.Value, error) {
	v, _ := r.config.undeclared(e.Path.Root())
	if declared := r.results[e.Path.Root()]; declared != nil {
		v = declared.value
	}
	fromProvider := false
	for i := 1; i < len(e.Path); i++ {
		var err error
		key, byKey := e.Path[i].Key()
		declared := resourceOf(r.monitor, v)
		switch {
		case declared != nil && byKey:
			secret := v.IsSecret()
			v, err = r.output(declared, key)
			if key == "outputs" && declared.URN.Type() == resource.StackReferenceType && v.Kind() == resource.KindMap {
				v, err = referencedOutputs(r, declared.Result, e.Path[i+1:])
			}
			v, fromProvider = v.SecretIf(secret), true
		case fromProvider && (v.IsNull() || byKey && v.Kind() == resource.KindMap):
			// A provider leaves out what is not set.
			v = v.Field(key).SecretIf(v.IsSecret())
		default:
			v, err = expression.Step(v, e.Path[:i], e.Path[i])
		}
		if err != nil {
			return v, err
		}
	}
	return v, nil
}

func (r *evaluator) output(declared *engine.Resource, name string) (resource.Value, error) {
	outputs, kind := declared.Outputs, declared.URN.Type()
	v, found := outputs.Lookup(name)
	switch {
	case name == "id" && declared.Custom:
		return declared.ID, nil
	case name == "urn":
		return resource.String(string(declared.URN)), nil
	case found:
		return v, nil
	}
	known := r.types.outputNames(declared)
	if !slices.Contains(known, name) && (len(known) > 0 || !outputs.IsUnknown()) {
		return outputs, expression.Unknown(kind.Short(), "output", name, known)
	}
	if outputs.IsUnknown() {
		return outputs, nil
	}
	return resource.Null(), nil
}
