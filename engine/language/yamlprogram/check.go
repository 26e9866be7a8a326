package yamlprogram

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/providers/names"
)

// check finds every unknown type, unknown name, missing config value and cycle before anything is registered.
func (r *evaluator) check() error {
	for _, d := range r.template.declarations {
		var err error
		switch d.section {
		case resourceSection:
			err = r.types.add(d.Field("type"), names.KindResource)
		case configSection:
			_, _, err = r.config.configured(d)
		}
		if err != nil {
			return err
		}
	}
	err := r.template.walk(func(e *expr) error {
		if call, ok := invocationOf(e); ok {
			return r.types.add(call.token, names.KindFunction)
		}
		if e.Kind != expression.Reference {
			return nil
		}
		name := e.Path.Root()
		if _, set := r.config.undeclared(name); set || r.template.byName[name] != nil {
			return nil
		}
		known := slices.Sorted(maps.Keys(r.template.byName))
		if len(e.Path) > 1 && r.template.byName[name+"."+e.Path[1:].Root()] != nil {
			return e.Errorf("a name with a dot must be quoted: ${[%q]}", name+"."+e.Path[1:].Root())
		}
		return e.Errorf("%w", expression.Unknown("the program", "resource, variable or config value", name, known))
	})
	if err != nil {
		return err
	}
	return r.template.checkCycles()
}
