package pulumi

import (
	"context"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// stashType is pulumi.Stash. Its output is always the input that it was created with, whatever its input is now.
const stashType resource.Type = "pulumi:index:Stash"

// Plan plans a Stash. A StackReference is only ever read.
func (*provider) Plan(_ context.Context, req providers.PlanRequest) (*providers.Proposal, error) {
	if req.URN.Type() != stashType {
		return nil, errNoSuchMember
	}
	input := req.Inputs.Field("input")
	object := &resource.Object{
		ID:      resource.String(req.URN.Name()),
		Inputs:  req.Inputs,
		Outputs: req.Inputs.With("output", input),
	}
	proposal := &providers.Proposal{Inputs: req.Inputs, Changed: true, Distinct: true, Handle: object}
	if prior := req.Prior; prior != nil {
		object.ID = prior.ID
		object.Outputs = req.Inputs.With("output", prior.Outputs.Field("output"))
		proposal.Before = prior.Outputs.With("id", prior.ID)
		proposal.Changed = !input.Equal(prior.Inputs.Field("input"))
	}
	if !proposal.Changed {
		proposal.Unchanged = object
	}
	proposal.After = object.Outputs.With("id", object.ID)
	return proposal, nil
}

func (*provider) Apply(_ context.Context, req providers.ApplyRequest) (*resource.Object, error) {
	return req.Proposal.Handle.(*resource.Object), nil
}
