package bridge

import (
	"context"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/resource"
)

func (p *provider) Find(ctx context.Context, urn resource.URN, inputs resource.Value) (*resource.Object, error) {
	if p.binaryQuirks.InStateOnly {
		return nil, nil
	}
	c, err := p.classes.ofResource(urn)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, urn)
	d, err := p.planner.draft(ctx, c, urn, inputs, nil, nil)
	if err != nil {
		return nil, err
	}
	find := p.findByIdentity
	if c.isFile {
		find = p.findFile
	}
	state, err := find(ctx, d)
	if state == nil || err != nil {
		return nil, c.explain(err)
	}
	return p.object(c, state, d.inputs, nil), nil
}

// findFile returns a file as it stands. One that was half written differs from its inputs, and is replaced.
func (p *provider) findFile(ctx context.Context, d *draft) (*plugin.State, error) {
	if err := p.planner.plan(ctx, d); err != nil {
		return nil, err
	}
	planned := &plugin.State{Attributes: plugin.WithoutUnknowns(d.plan.Planned)}
	return quirks.ReadFile(p.Launch.Dir, d.class.block, planned)
}

// findByIdentity looks an object up if its configuration holds all that the provider says identifies it.
func (p *provider) findByIdentity(ctx context.Context, d *draft) (*plugin.State, error) {
	identity, ok := d.class.block.IdentityIn(d.config)
	if !ok {
		return nil, providers.ErrNoIdentity
	}
	state, err := p.fetch(ctx, d.class, "", identity)
	if state == nil || err != nil {
		return nil, err
	}
	d.prior = state
	return state, p.planner.adoptDefaults(ctx, d)
}
