package yamlprogram

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

// dependencyTracer finds which resources a value comes from, by following the references in its expression.
type dependencyTracer struct {
	monitor  engine.Monitor
	template *template
	results  map[string]*result
}

// markSources marks each scalar in v, the value of e, with the resources that it comes from. Each member of a
// component then depends only on what it is given, so that replacing one resource does not replace the others.
func (t dependencyTracer) markSources(e *expr, v resource.Value) resource.Value {
	if e != nil && e.Kind == expression.Reference {
		if variable := t.template.byName[e.Path.Root()]; variable != nil {
			if part, whole := variable.part(e.Path[1:]); whole {
				return t.markSources(part, v)
			}
		}
	}
	if e != nil && (e.Kind == expression.Map || e.Kind == expression.List) {
		return v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
			return t.markSources(cmp.Or(e.Child(step), e), child)
		})
	}
	return t.markScalars(v, t.sources(e))
}

func (t dependencyTracer) markScalars(v resource.Value, from []resource.URN) resource.Value {
	switch {
	case len(from) == 0 || v.IsNull() || resourceOf(t.monitor, v) != nil:
		return v
	case v.Kind() != resource.KindMap && v.Kind() != resource.KindList:
		return engine.Derived(v, from)
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return t.markScalars(child, from) })
}

// sourcesAt lists the resources that a path into v comes from. Inside a component these are only the members that
// the output is made from.
func (t dependencyTracer) sourcesAt(v resource.Value, path resource.Path) (urns []resource.URN) {
	if declared := resourceOf(t.monitor, v); declared != nil {
		if declared.Custom || len(path) == 0 {
			return []resource.URN{declared.URN}
		}
		key, _ := path[0].Key()
		inside := t.sourcesAt(declared.Outputs.Field(key), path[1:])
		if len(path) > 1 && len(inside) > 0 {
			return inside
		}
		return slices.Concat(inside, declared.OutputDependencies[key])
	}
	if len(path) > 0 {
		child, _ := v.Get(path[:1])
		return t.sourcesAt(child, path[1:])
	}
	for _, item := range v.Items() {
		urns = append(urns, t.sourcesAt(item, nil)...)
	}
	for _, field := range v.Fields() {
		urns = append(urns, t.sourcesAt(field, nil)...)
	}
	return urns
}

// sources lists the resources that an expression comes from.
func (t dependencyTracer) sources(e *expr) []resource.URN {
	var urns []resource.URN
	for _, reference := range t.template.sources(e) {
		urns = append(urns, t.sourcesAt(t.results[reference.Root()].value, reference[1:])...)
	}
	slices.Sort(urns)
	return slices.Compact(urns)
}
