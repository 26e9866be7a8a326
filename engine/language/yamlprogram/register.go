package yamlprogram

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

func (r *evaluator) register(d *declaration) (answer engine.Result, err error) {
	token := r.types.entries[d.Field("type").Value.Text()].Token
	goal := engine.Goal{
		Type: resource.Type(token), Name: d.Key, Custom: !d.isComponent(), Provider: r.defaultProvider(token),
		Source: resource.Position{File: r.file, Line: d.Line, Column: d.Column},
	}
	name, err := expression.Evaluate(d.Field("name"), r)
	if err != nil {
		return answer, err
	}
	if !name.IsNull() {
		goal.Name, err = text(name)
		if err != nil {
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

func (r *evaluator) await(goal engine.Goal) (engine.Result, error) {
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
	if err := r.scheduler.wait(answered); err != nil {
		return engine.Result{}, err
	}
	return answer, nil
}

func (r *evaluator) defaultProvider(token string) resource.URN {
	if d := r.template.defaultFor(token); d != nil {
		return r.results[d.Key].answer.URN
	}
	return ""
}

func (r *evaluator) setInputs(goal *engine.Goal, d *declaration) error {
	properties := cmp.Or(d.Field("get").Field("state"), d.Field("properties"))
	inputs, err := r.arguments(properties)
	if err != nil {
		return err
	}
	if inputs.IsUnknown() {
		return errSkipped
	}
	goal.Inputs, goal.PropertyDependencies = inputs, map[string][]resource.URN{}
	for key := range inputs.Fields() {
		if from := r.dependencies.sources(cmp.Or(properties.Child(resource.Key(key)), properties)); len(from) > 0 {
			goal.PropertyDependencies[key] = from
		}
	}
	id := d.Field("get").Field("id")
	readID, err := expression.Evaluate(id, r)
	if err != nil {
		return err
	}
	goal.ReadID, goal.DependsOn = r.Operand(readID), r.dependencies.sources(id)
	if goal.ReadID.Kind() == resource.KindNumber {
		goal.ReadID = resource.String(goal.ReadID.Text()).SecretIf(goal.ReadID.IsSecret())
	}
	if goal.Type == resource.StackReferenceType {
		*goal = stackReference(*goal, cmp.Or(inputs.Field("name"), resource.String(goal.Name)))
	}
	return nil
}

// arguments evaluates a resource's properties or a function's arguments as a provider takes them.
func (r *evaluator) arguments(e *expr) (resource.Value, error) {
	v, err := r.properties(e)
	return r.Operand(v), err
}

// properties evaluates e to a map without nulls, or to an unknown.
func (r *evaluator) properties(e *expr) (resource.Value, error) {
	v, err := expression.Evaluate(e, r)
	if err != nil || v.IsUnknown() {
		return v, err
	}
	if !v.IsNull() && (v.Kind() != resource.KindMap || resourceOf(r.monitor, v) != nil) {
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
