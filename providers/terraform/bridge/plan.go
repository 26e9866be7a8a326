package bridge

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

func (p *provider) Plan(ctx context.Context, req providers.PlanRequest) (*providers.Proposal, error) {
	c, err := p.classes.ofResource(req.URN)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, req.URN)
	var prior *plugin.State
	var current bool
	if req.Prior != nil {
		if prior, current, err = p.priorState(ctx, c, req.Prior); err != nil {
			return nil, err
		}
	}
	named, err := p.name(c, req, c.withDefaults(req.Inputs, p.Launch.Env))
	if err != nil {
		return nil, err
	}
	inputs := named.inputs
	if p.inputDefault != nil && c.shape.members().byInput[p.inputDefault.Input()] != nil {
		if inputs, err = p.inputDefault.Complete(ctx, c.entry.Native, inputs, req.Prior); err != nil {
			return nil, err
		}
	}
	d, err := p.planner.draft(ctx, c, req.URN, inputs, req.Prior, prior)
	if err != nil {
		return nil, err
	}
	proposal := &providers.Proposal{Inputs: d.inputs, Handle: d}
	// This version of the provider has accepted these very inputs before.
	validated := current && d.inputs.Identical(req.Prior.Inputs)
	warnings, err := p.planner.check(ctx, d, req, validated)
	if err != nil {
		p.warnings.say(req.URN, warnings...)
		return nil, err
	}
	proposal.Warnings = append(named.warnings, warnings...)
	if d.changed {
		d.describe(proposal, req)
		proposal.Distinct = d.prior == nil && named.distinct(c)
	}
	if d.replacesForEmptyObject(proposal, req.Prior) {
		warning := fmt.Sprintf("%s differs from the program only in an empty block, and to change that would replace "+
			"the object. It is left as it is; pass --replace to replace it", proposal.Replace[0])
		proposal = &providers.Proposal{Inputs: d.inputs, Handle: d, Warnings: append(proposal.Warnings, warning)}
	}
	if req.Prior != nil && !req.Imported && !validated && len(proposal.Replace) == 0 {
		proposal.Warnings = append(proposal.Warnings, p.planner.checkRemoved(ctx, d, req.Prior.Inputs)...)
	}
	switch {
	case proposal.Changed:
		return proposal, nil
	case validated:
		proposal.Unchanged = req.Prior
	default:
		proposal.Unchanged = p.object(c, d.prior, d.inputs, req.Prior)
	}
	proposal.Before, proposal.After = proposal.Unchanged.Outputs, proposal.Unchanged.Outputs
	return proposal, nil
}
