package yamlprogram

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/engine"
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

	var made engine.Resource
	ready, finished := make(chan struct{}), make(chan struct{})
	failure := make(chan error, 1)
	onReady := func(component engine.Resource) {
		made = component
		close(ready)
	}
	r.monitor.Construct(goal, onReady, func(err error) { failure <- err })
	r.running.Go(func() {
		defer close(finished)
		if err := <-failure; err != nil {
			r.turn.Lock()
			defer r.turn.Unlock()
			r.fail(d.Errorf("%w", err))
		}
	})
	if err := r.wait(ready); err != nil {
		return engine.Result{}, err
	}
	r.membersAnswered[made.URN] = finished
	return made.Result, nil
}

// awaitMembers waits for the members of the components among urns, since the engine takes a dependency on a
// component for one on the members that it has answered.
func (r *run) awaitMembers(urns []resource.URN) error {
	for _, urn := range urns {
		if answered := r.membersAnswered[urn]; answered != nil {
			if err := r.wait(answered); err != nil {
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
		return engine.Derived(v, from)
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
		return slices.Concat(inside, declared.OutputDependencies[key])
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
