package yamlprogram

import (
	"errors"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/builtin/pulumi"
	"github.com/cairn/cairn/state/resource"
)

// referencedOutputs returns the outputs of the stack that a reference has read. The path says which of them is
// wanted, and is empty for all. That stack's key is asked for only if this takes in a secret that is not yet open.
func referencedOutputs(r *run, reference engine.Result, wanted resource.Path) (resource.Value, error) {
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
	if err := r.wait(answered); err != nil {
		return resource.Null(), err
	}
	if why := answer.Field("failure"); !why.IsNull() {
		failure = errors.New(why.Text())
	}
	return answer.Field("outputs"), failure
}
