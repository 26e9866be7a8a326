package yamlprogram

import (
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// construct starts a component, and returns once it has its outputs. Its last members may be answered later.
func (r *evaluator) construct(goal engine.Goal, d *declaration) (engine.Result, error) {
	properties, err := r.properties(d.Field("properties"))
	if err != nil {
		return engine.Result{}, err
	}
	if properties.IsUnknown() {
		return engine.Result{}, errSkipped
	}
	goal.Inputs = r.dependencies.markSources(d.Field("properties"), properties)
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
	ready, outcome := make(chan struct{}), make(chan error, 1)
	onReady := func(component engine.Resource) {
		made = component
		close(ready)
	}
	r.monitor.Construct(goal, onReady, func(err error) {
		if err != nil {
			err = d.Errorf("%w", err)
		}
		outcome <- err
	})
	finished := r.scheduler.watch(outcome)
	if err := r.scheduler.wait(ready); err != nil {
		return engine.Result{}, err
	}
	r.membersAnswered[made.URN] = finished
	return made.Result, nil
}

// awaitMembers waits for the members of the components among urns, since the engine takes a dependency on a
// component for one on the members that it has answered.
func (r *evaluator) awaitMembers(urns []resource.URN) error {
	for _, urn := range urns {
		if answered := r.membersAnswered[urn]; answered != nil {
			if err := r.scheduler.wait(answered); err != nil {
				return err
			}
		}
	}
	return r.scheduler.failure
}
