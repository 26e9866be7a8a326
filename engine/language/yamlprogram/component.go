package yamlprogram

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/component"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

// construct starts a component, and returns once it has its outputs. Its last members may be answered later.
func (r *run) construct(goal engine.Goal, d *declaration) (engine.Result, error) {
	properties, err := r.properties(d.Field("properties"))
	if err != nil {
		return engine.Result{}, err
	}
	if properties.IsUnknown() {
		return engine.Result{}, errUndecided
	}
	goal.Inputs = r.traced(d.Field("properties"), properties)
	if err := r.setOptions(&goal, d.Field("options")); err != nil {
		return engine.Result{}, err
	}
	if len(goal.Providers) > 0 && d.Field("options").Field("provider").IsBlank() {
		// The program's default provider yields to one that this component lists.
		goal.Providers, goal.Provider = slices.Insert(goal.Providers, 0, goal.Provider), ""
	}
	if err := r.awaitMembers(goal.DependsOn); err != nil {
		return engine.Result{}, err
	}

	var made component.Resource
	var referred []component.Resource
	ready, assembled := make(chan struct{}), make(chan struct{})
	request := component.Request{Goal: goal, Known: maps.Clone(r.resources), Ready: func(self component.Resource, others []component.Resource) {
		made, referred = self, others
		close(ready)
	}}
	r.running.Go(func() {
		defer close(assembled)
		if err := r.options.Components.Construct(r.ctx, r.monitor, request); err != nil {
			r.turn.Lock()
			defer r.turn.Unlock()
			r.fail(d.Errorf("%w", err))
		}
	})
	if err := r.wait(ready); err != nil {
		return engine.Result{}, err
	}
	for _, member := range referred {
		if _, known := r.resources[member.URN]; !known {
			r.resources[member.URN] = member
		}
	}
	r.resources[made.URN], r.assembled[made.URN] = made, assembled
	return made.Result, nil
}

// awaitMembers waits for the members of the components among urns, since the engine takes a dependency on a
// component for one on the members that it has answered.
func (r *run) awaitMembers(urns []resource.URN) error {
	for _, urn := range urns {
		if assembled := r.assembled[urn]; assembled != nil {
			if err := r.wait(assembled); err != nil {
				return err
			}
		}
	}
	return r.failure
}

// traced marks each scalar in v, the value of e, with the resources that it comes from. Each member of a component
// then depends only on what it is given, so that replacing one resource does not drag along the others.
func (r *run) traced(e *expr, v resource.Value) resource.Value {
	if e != nil && e.Kind == expression.Reference {
		if variable := r.template.byName[e.Path.Root()]; variable != nil {
			if part, whole := variable.part(e.Path[1:]); whole {
				return r.traced(part, v)
			}
		}
	}
	if e != nil && (e.Kind == expression.Map || e.Kind == expression.List) {
		return v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
			return r.traced(cmp.Or(e.Child(step), e), child)
		})
	}
	return r.derived(v, r.sources(e))
}

func (r *run) derived(v resource.Value, from []resource.URN) resource.Value {
	switch {
	case len(from) == 0 || v.IsNull() || r.resourceOf(v) != nil:
		return v
	case v.Kind() != resource.KindMap && v.Kind() != resource.KindList:
		return component.Derived(v, from)
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return r.derived(child, from) })
}

// origins lists the resources that a path into v comes from. Inside a component these are only the members that
// the output is made from.
func (r *run) origins(v resource.Value, path resource.Path) (urns []resource.URN) {
	if declared := r.resourceOf(v); declared != nil {
		if declared.Custom || len(path) == 0 {
			return []resource.URN{declared.URN}
		}
		key, _ := path[0].Key()
		inside := r.origins(declared.Outputs.Field(key), path[1:])
		if len(path) > 1 && len(inside) > 0 {
			return inside
		}
		return slices.Concat(inside, declared.From[key])
	}
	if len(path) > 0 {
		child, _ := v.Get(path[:1])
		return r.origins(child, path[1:])
	}
	for _, item := range v.Items() {
		urns = append(urns, r.origins(item, nil)...)
	}
	for _, field := range v.Fields() {
		urns = append(urns, r.origins(field, nil)...)
	}
	return urns
}
