package bridge

import (
	"context"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// planner turns inputs into drafts, and asks the provider for their plans. It changes no object.
type planner struct {
	client *plugin.Client
	// dir is where the paths of assets start, and assetDir where the provider is to read them.
	dir, assetDir string
	// adjustPrior is quirks.Package.AdjustPrior, and nil for most providers.
	adjustPrior func(prior, planned resource.Value) resource.Value
}

// draft translates inputs. recorded is the object that prior came from, and both are nil for a create.
func (p *planner) draft(
	ctx context.Context, c *class, urn resource.URN, inputs resource.Value,
	recorded *resource.Object, prior *plugin.State,
) (*draft, error) {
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

// check validates a draft unless that has been done before, applies the request's options to it, and plans it.
func (p *planner) check(
	ctx context.Context, d *draft, req providers.PlanRequest, validated bool,
) (warnings []string, err error) {
	c := d.class
	d.config, warnings = c.withTimeouts(d.config, req.Timeouts)
	var said plugin.Diagnostics
	if !validated {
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
func (p *planner) plan(ctx context.Context, d *draft) (err error) {
	b := d.class.block
	// A new time limit is no reason to touch the object.
	limits := d.config.Field(timeoutsAttribute)
	if d.prior != nil && !limits.HasUnknown() && !limits.Equal(d.prior.Attributes.Field(timeoutsAttribute)) {
		d.prior.Attributes = d.prior.Attributes.With(timeoutsAttribute, limits)
	}
	prior := d.prior
	for {
		d.plan, err = p.client.Plan(ctx, b, prior, d.config)
		if err != nil {
			return err
		}
		d.changed = prior == nil || !b.Type.Same(prior.Attributes, d.plan.Planned)
		if prior == nil || !d.changed {
			return nil
		}
		if prior == d.prior && p.adjustPrior != nil {
			if adjusted := p.adjustPrior(prior.Attributes, d.plan.Planned); !adjusted.Equal(prior.Attributes) {
				prior = new(*prior)
				prior.Attributes = adjusted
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

// adoptDefaults plans a draft whose object was just imported. Settings that live only in state, such as whether to
// force a delete, come back null from an import; each takes the default that a create would have stored.
func (p *planner) adoptDefaults(ctx context.Context, d *draft) error {
	if err := p.plan(ctx, d); err != nil || !d.changed {
		return err
	}
	for name, planned := range d.plan.Planned.Fields() {
		if d.prior.Attributes.Field(name).IsNull() && d.config.Field(name).IsNull() && !planned.HasUnknown() {
			d.prior.Attributes = d.prior.Attributes.With(name, planned)
		}
	}
	return p.plan(ctx, d)
}
