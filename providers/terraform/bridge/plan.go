package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// draft is one resource on its way from inputs to a plan. It is a Proposal's Handle.
type draft struct {
	class *class
	// inputs are the program's, with names, defaults and hashes filled in, and config is what they translate to.
	inputs, config resource.Value
	// prior is nil for a create.
	prior   *plugin.State
	uploads []upload
	plan    *plugin.Plan
	// changed says whether plan does anything.
	changed bool
	// unsettled are inputs that the program has dropped, and of which only the apply will tell what becomes.
	unsettled []resource.Path
}

func (p *provider) Plan(ctx context.Context, req providers.PlanRequest) (*providers.Proposal, error) {
	c, err := p.resourceClass(req.URN)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, req.URN)
	var prior *plugin.State
	var current bool
	if req.Prior != nil {
		if prior, current, err = p.recall(ctx, c, req.Prior); err != nil {
			return nil, err
		}
	}
	named, err := p.name(c, req, c.withDefaults(req.Inputs, p.Launch.Env))
	if err != nil {
		return nil, err
	}
	inputs := named.inputs
	if p.locations != nil && c.shape.members().byInput[locationField] != nil {
		if inputs, err = p.locations.complete(ctx, c.entry.Native, inputs, req.Prior); err != nil {
			return nil, err
		}
	}
	d, err := p.draft(ctx, c, req.URN, inputs, req.Prior, prior)
	if err != nil {
		return nil, err
	}
	proposal := &providers.Proposal{Inputs: d.inputs, Handle: d}
	// This version of the provider has accepted these very inputs before.
	settled := current && d.inputs.Identical(req.Prior.Inputs)
	warnings, err := p.check(ctx, d, req, settled)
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
	if req.Prior != nil && !req.Imported && !settled && len(proposal.Replace) == 0 {
		proposal.Warnings = append(proposal.Warnings, p.checkRemoved(ctx, d, req.Prior.Inputs)...)
	}
	switch {
	case proposal.Changed:
		return proposal, nil
	case settled:
		proposal.Unchanged = req.Prior
	default:
		proposal.Unchanged = p.object(c, d.prior, d.inputs, req.Prior)
	}
	proposal.Before, proposal.After = proposal.Unchanged.Outputs, proposal.Unchanged.Outputs
	return proposal, nil
}

// draft translates inputs. recorded is the object that prior came from, and both are nil for a create.
func (p *provider) draft(ctx context.Context, c *class, urn resource.URN, inputs resource.Value, recorded *resource.Object, prior *plugin.State) (*draft, error) {
	if inputs.IsNull() {
		inputs = resource.Map(nil)
	}
	d := &draft{class: c, inputs: c.shape.markInputs(inputs)}
	if prior != nil {
		d.prior = new(*prior)
	}
	staged, err := p.stageAssets(ctx, d, urn, recorded)
	if err != nil {
		return nil, err
	}
	d.config, err = c.config(staged, conversion{})
	return d, err
}

// check validates a draft, applies the request's options to it, and plans it.
func (p *provider) check(ctx context.Context, d *draft, req providers.PlanRequest, settled bool) (warnings []string, err error) {
	c := d.class
	d.config, warnings = c.withTimeouts(d.config, req.Timeouts)
	var said plugin.Diagnostics
	if !settled {
		if said, err = p.client.Validate(ctx, c.block, d.config); err != nil {
			return c.warnings(said), c.explain(err)
		}
	}
	warnings = append(warnings, d.ignore(req.IgnoreChanges, req.Declared)...)
	plan := p.plan
	if req.Prior != nil && req.Prior.Native.IsNull() {
		plan = p.adoptDefaults // Pulumi's provider may have been older, and lacked some attributes
	}
	if err := plan(ctx, d); err != nil {
		return c.warnings(said), c.explain(err)
	}
	return append(warnings, c.warnings(append(said, d.plan.Warnings...))...), nil
}

// plan asks the provider for a draft's plan.
func (p *provider) plan(ctx context.Context, d *draft) (err error) {
	b := d.class.block
	// A new time limit is no reason to touch the object.
	if limits := d.config.Field(timeoutsAttribute); d.prior != nil && !limits.HasUnknown() && !limits.Equal(d.prior.Attributes.Field(timeoutsAttribute)) {
		d.prior.Attributes = d.prior.Attributes.With(timeoutsAttribute, limits)
	}
	prior := d.prior
	for {
		if d.plan, err = p.client.Plan(ctx, b, prior, d.config); err != nil {
			return err
		}
		d.changed = prior == nil || !b.Type.Same(prior.Attributes, d.plan.Planned)
		if prior == nil || !d.changed {
			return nil
		}
		if prior == d.prior && p.isGoogle() {
			if relabelled := spareAttribution(prior.Attributes, d.plan.Planned); !relabelled.Equal(prior.Attributes) {
				prior = new(*prior)
				prior.Attributes = relabelled
				continue
			}
		}
		if d.plan.Legacy {
			return nil
		}
		// The newer SDK takes an absent collection that becomes an empty one for a change, and may replace for it.
		respelt := emptyLike(b.Type, d.config, d.prior.Attributes)
		if respelt.Equal(d.config) {
			return nil
		}
		d.config = respelt
	}
}

// describe fills in the proposal for a draft that changes something.
func (d *draft) describe(proposal *providers.Proposal, req providers.PlanRequest) {
	c, planned := d.class, d.plan.Planned
	proposal.Changed = true
	proposal.Sensitive = c.computesSecret || c.sensitive && d.plan.Legacy
	proposal.After = c.outputs(planned, d.inputs, req.Prior)
	if d.prior == nil {
		return
	}
	before := d.prior.Attributes
	if d.plan.Legacy && !c.block.Type.Alike(before, planned) {
		before = blanksLike(c.block.Type, before, planned)
	}
	proposal.Before = c.outputs(before, req.Prior.Inputs, req.Prior).SecretLike(req.Prior.Outputs)
	for _, native := range d.plan.RequiresReplace {
		path := c.shape.programPath(native)
		if d.differsAt(native) && len(path) > 0 && !slices.ContainsFunc(proposal.Replace, func(p resource.Path) bool { return p.Contains(path) }) {
			proposal.Replace = append(proposal.Replace, path)
		}
	}
	if len(proposal.Replace) == 0 && slices.ContainsFunc(d.plan.RequiresReplace, d.differsAt) {
		proposal.Replace = []resource.Path{resource.Keys(idAttribute)}
	}
}

// differsAt reports whether the plan changes what lies at one of the provider's paths. A write-only value is never
// stored, so the provider's word is taken for it.
func (d *draft) differsAt(native resource.Path) bool {
	a := d.class.block.Type.Attribute(native.Root())
	if a != nil && (a.WriteOnly || a.Type.Kind == plugin.Set || a.Type.Kind == plugin.Dynamic) {
		native = native[:1]
	}
	old, _ := d.prior.Attributes.Get(native)
	next, _ := d.plan.Planned.Get(native)
	return a != nil && a.WriteOnly || !typeAt(d.class.block.Type, native).Same(old, next)
}

// replacesForEmptyObject reports whether a proposal would replace an object, with no edit to the program, over nothing
// but an empty object against none. State may hold such a difference from a release that took the two for the same.
func (d *draft) replacesForEmptyObject(proposal *providers.Proposal, recorded *resource.Object) bool {
	if len(proposal.Replace) == 0 || !d.inputs.Equal(recorded.Inputs) {
		return false
	}
	return differOnlyInEmptyObjects(d.class.block.Type, d.prior.Attributes, d.plan.Planned)
}
