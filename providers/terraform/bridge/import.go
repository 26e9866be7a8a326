package bridge

import (
	"context"
	"errors"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func (p *provider) Import(ctx context.Context, req providers.ImportRequest) (*resource.Object, error) {
	c, err := p.classes.ofResource(req.URN)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, req.URN)
	state, err := p.fetch(ctx, c, req.ID, resource.Null())
	if state == nil || err != nil {
		return nil, c.explain(err)
	}
	return p.adopt(ctx, c, state, &resource.Object{ID: resource.String(req.ID)})
}

// Adopter is a provider that can take an object over from Terraform's state.
type Adopter interface {
	// Adopt is Import for an object whose state is given rather than read.
	Adopt(ctx context.Context, urn resource.URN, state *plugin.State) (*resource.Object, error)
}

func (p *provider) Adopt(ctx context.Context, urn resource.URN, state *plugin.State) (*resource.Object, error) {
	c, err := p.classes.ofResource(urn)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, urn)
	if state, err = p.client.Upgrade(ctx, c.block, state); err != nil {
		return nil, c.explain(err)
	}
	return p.adopt(ctx, c, state, nil)
}

// fetch imports an object by its id or its identity, and reads it. It returns nil if there is none.
func (p *provider) fetch(ctx context.Context, c *class, id string, identity resource.Value) (*plugin.State, error) {
	stub, err := p.client.Import(ctx, c.block, id, identity)
	if stub == nil || err != nil {
		return nil, err
	}
	return p.client.Read(ctx, c.block, stub)
}

// adopt returns an object with the inputs that a program would write to leave it as it is.
//
// They start as everything that is set and can be set. What the provider refuses is taken out, and what its plan
// would alter is put in, until it plans no change or nothing more helps. A required input that the provider cannot read
// back, such as a password, is left for the program to supply.
func (p *provider) adopt(
	ctx context.Context, c *class, state *plugin.State, prior *resource.Object,
) (*resource.Object, error) {
	ctx = muted(ctx)
	d := &draft{class: c, prior: state, config: c.likelyConfig(state.Attributes)}
	region := d.config.Field("region")
	if !region.IsNull() && region.Equal(p.Config.Field("region")) && c.block.Type.Attribute("region").Computed {
		d.config = d.config.Without("region") // it only repeats the provider's setting
	}
	valid, err := p.planner.dropRefused(ctx, d)
	if err == nil && valid {
		err = p.planner.removePlannedChanges(ctx, d)
	}
	var refusal plugin.Diagnostics
	if err != nil && !errors.As(err, &refusal) {
		return nil, err
	}
	object := p.object(c, d.prior, c.shape.input(d.config), prior)
	if !valid {
		// No provider has accepted these inputs, so the next plan must not take them for checked.
		object.Native = object.Native.With("provider", resource.String(""))
	}
	return object, nil
}
