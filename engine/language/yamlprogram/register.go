package yamlprogram

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

func (r *run) register(d *declaration) (answer engine.Result, err error) {
	token := r.entries[d.Field("type").Value.Text()].Token
	goal := engine.Goal{
		Type: resource.Type(token), Name: d.Key, Custom: !d.isComponent(), Provider: r.defaultProvider(token),
		Source: resource.Position{File: r.file, Line: d.Line, Column: d.Column},
	}
	name, err := expression.Evaluate(d.Field("name"), r)
	if err != nil {
		return answer, err
	}
	if !name.IsNull() {
		if goal.Name, err = text(name); err != nil {
			return answer, d.Field("name").Errorf("name %w", err)
		}
	}
	if !goal.Custom {
		return r.construct(goal, d)
	}
	if err := r.setInputs(&goal, d); err != nil {
		return answer, err
	}
	if err := r.setOptions(&goal, d.Field("options")); err != nil {
		return answer, err
	}
	return r.await(goal)
}

func (r *run) await(goal engine.Goal) (engine.Result, error) {
	used := slices.Concat(slices.Collect(maps.Values(goal.PropertyDependencies))...)
	if err := r.awaitMembers(append(used, goal.DependsOn...)); err != nil {
		return engine.Result{}, err
	}
	var answer engine.Result
	answered := make(chan struct{})
	r.monitor.Register(goal, func(result engine.Result) {
		answer = result
		close(answered)
	})
	if err := r.wait(answered); err != nil {
		return engine.Result{}, err
	}
	return answer, nil
}

func (r *run) defaultProvider(token string) resource.URN {
	if d := r.template.defaultFor(token); d != nil {
		return r.results[d.Key].answer.URN
	}
	return ""
}

func (r *run) setInputs(goal *engine.Goal, d *declaration) error {
	properties := cmp.Or(d.Field("get").Field("state"), d.Field("properties"))
	inputs, err := r.arguments(properties)
	if err != nil {
		return err
	}
	if inputs.IsUnknown() {
		return errUndecided
	}
	goal.Inputs, goal.PropertyDependencies = inputs, map[string][]resource.URN{}
	for key := range inputs.Fields() {
		if from := r.sources(cmp.Or(properties.Child(resource.Key(key)), properties)); len(from) > 0 {
			goal.PropertyDependencies[key] = from
		}
	}
	id := d.Field("get").Field("id")
	if goal.ReadID, err = expression.Evaluate(id, r); err != nil {
		return err
	}
	goal.ReadID, goal.DependsOn = r.Operand(goal.ReadID), r.sources(id)
	if goal.ReadID.Kind() == resource.KindNumber {
		goal.ReadID = resource.String(goal.ReadID.Text()).SecretIf(goal.ReadID.IsSecret())
	}
	if goal.Type == resource.StackReferenceType {
		*goal = stackReference(*goal, cmp.Or(inputs.Field("name"), resource.String(goal.Name)))
	}
	return nil
}

func stackReference(goal engine.Goal, stack resource.Value) engine.Goal {
	goal.Type, goal.Custom, goal.ReadID = resource.StackReferenceType, true, stack
	goal.Inputs = resource.Map(map[string]resource.Value{"name": stack})
	return goal
}

// arguments evaluates a resource's properties or a function's arguments as a provider takes them.
func (r *run) arguments(e *expr) (resource.Value, error) {
	v, err := r.properties(e)
	return r.Operand(v), err
}

// properties evaluates e to a map without nulls, or to an unknown.
func (r *run) properties(e *expr) (resource.Value, error) {
	v, err := expression.Evaluate(e, r)
	if err != nil || v.IsUnknown() {
		return v, err
	}
	if !v.IsNull() && (v.Kind() != resource.KindMap || r.resourceOf(v) != nil) {
		return v, e.Errorf("%s must be a map, with an indented `key: value` on each line", e.Key)
	}
	fields := map[string]resource.Value{}
	for key, field := range v.Fields() {
		if !field.IsNull() {
			fields[key] = field
		}
	}
	return resource.Map(fields), nil
}

func (r *run) sources(e *expr) []resource.URN {
	var urns []resource.URN
	for _, reference := range r.template.sources(e) {
		urns = append(urns, r.origins(r.results[reference.Root()].value, reference[1:])...)
	}
	slices.Sort(urns)
	return slices.Compact(urns)
}
