package yamlprogram

import (
	"errors"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/builtin/pulumi"
	"github.com/cairn/cairn/state/resource"
)

// stackReference turns a goal into the read of another stack.
func stackReference(goal engine.Goal, stack resource.Value) engine.Goal {
	goal.Type, goal.Custom, goal.ReadID = resource.StackReferenceType, true, stack
	goal.Inputs = resource.Map(map[string]resource.Value{"name": stack})
	return goal
}

// stackOutput reads [stack, output]. Each stack is registered once, under its own name.
func (r *evaluator) stackOutput(v resource.Value) (resource.Value, error) {
	stack, err := text(v.Index(0))
	if err != nil || v.Len() != 2 {
		return v, errors.New("takes two items: the stack, and the name of its output")
	}
	reference := r.stackReferences[stack]
	if reference == nil {
		reference = &result{done: make(chan struct{})}
		r.stackReferences[stack] = reference
		reference.answer, err = r.await(stackReference(engine.Goal{Name: stack}, v.Index(0)))
		close(reference.done)
	}
	if err := errors.Join(err, r.scheduler.wait(reference.done)); err != nil {
		return v, err
	}
	outputs := reference.answer.Outputs
	if outputs.IsUnknown() || v.HasUnknown() {
		return resource.Unknown(), nil
	}
	name := v.Index(1).Text()
	outputs, err = referencedOutputs(r, reference.answer, resource.Keys(name))
	return outputs.Field(name), err
}

// referencedOutputs returns the outputs of the stack that a reference has read. The path says which of them is
// wanted, and is empty for all. That stack's key is asked for only if this takes in a secret that is not yet open.
func referencedOutputs(r *evaluator, reference engine.Result, wanted resource.Path) (resource.Value, error) {
	needsKey := false
	for _, name := range reference.Outputs.Field(pulumi.UnopenedOutputs).Items() {
		needsKey = needsKey || len(wanted) == 0 || wanted.Root() == name.Text()
	}
	if !needsKey {
		return reference.Outputs.Field("outputs"), nil
	}
	var answer resource.Value
	var failure error
	answered := make(chan struct{})
	call := engine.Call{Token: pulumi.OpenStackOutputs, Args: resource.Map(nil).With("stack", reference.ID)}
	r.monitor.Invoke(call, func(v resource.Value, err error) {
		answer, failure = v, err
		close(answered)
	})
	if err := r.scheduler.wait(answered); err != nil {
		return resource.Null(), err
	}
	if why := answer.Field("failure"); !why.IsNull() {
		failure = errors.New(why.Text())
	}
	return answer.Field("outputs"), failure
}
