package engine

import (
	"errors"
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// invoker calls providers' functions for the program.
type invoker struct {
	preview        bool
	status         *status
	skipped        *skippedCode
	ledger         *ledger
	pool           *pool
	secrecy        *secrecy
	slots          slots
	graph          *graph
	configurations *configurations
}

// invoke returns an unknown if the function cannot be called yet.
func (v *invoker) invoke(call Call) (resource.Value, error) {
	if err := new(valueSize).add(call.Args, 0); err != nil {
		return resource.Null(), err
	}
	configuration, dependencies, err := v.graph.linkCall(call)
	if err != nil {
		return resource.Null(), err
	}
	if slices.ContainsFunc(dependencies, func(n *node) bool { return n.blocks }) {
		v.skipped.noteUnknownGiven()
		return resource.Unknown(), nil
	}
	onlyPlanned := func(n *node) bool { return n.onlyPlanned }
	if call.Args.HasUnknown() || v.preview && slices.ContainsFunc(dependencies, onlyPlanned) {
		return resource.Unknown(), nil
	}

	if configuration == nil {
		configuration, err = v.configurations.defaultFor(resource.Type(call.Token).Package(), call.Version)
		if err != nil {
			return resource.Null(), err
		}
	}
	if configuration.blocks {
		// A program that awaits this result goes on without it, and may leave out any of its resources.
		v.skipped.anyPart.Store(true)
		return resource.Unknown(), nil
	}
	return v.callProvider(v.ledger.get(configuration.instance), call)
}

func (v *invoker) callProvider(config *resource.Record, call Call) (resource.Value, error) {
	ctx := v.status.ctx
	provider, err := v.pool.get(ctx, config)
	if errors.Is(err, errUnconfigured) {
		return resource.Unknown(), nil
	}
	if err != nil {
		return resource.Null(), err
	}
	args := v.secrecy.markDeclared(call.Args, false)
	result, err := inSlot(ctx, v.slots, func() (resource.Value, error) { return provider.Invoke(ctx, call.Token, args) })
	return v.secrecy.markerFor(args, nil, config, nil).outputs(result), err
}
