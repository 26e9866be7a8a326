package bridge

import (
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
	// removedUnknown lists the inputs that the program has dropped, and whose values the plan leaves unknown.
	removedUnknown []resource.Path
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
		covers := func(listed resource.Path) bool { return listed.Contains(path) }
		if d.differsAt(native) && len(path) > 0 && !slices.ContainsFunc(proposal.Replace, covers) {
			proposal.Replace = append(proposal.Replace, path)
		}
	}
	if len(proposal.Replace) == 0 && slices.ContainsFunc(d.plan.RequiresReplace, d.differsAt) {
		proposal.Replace = []resource.Path{resource.Keys(idAttribute)}
	}
}

// differsAt reports whether the plan changes what lies at one of the provider's paths. A write-only value is never
// stored, so it counts as changed whenever the provider lists it.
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
