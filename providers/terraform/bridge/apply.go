package bridge

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func (p *provider) Apply(ctx context.Context, req providers.ApplyRequest) (*resource.Object, error) {
	d, ok := req.Proposal.Handle.(*draft)
	if !ok || d.config.HasUnknown() || len(req.Proposal.Replace) > 0 {
		return nil, errors.New("only a proposal of this provider that has no unknown input " +
			"and needs no replace can be applied")
	}
	for _, u := range d.uploads {
		defer os.Remove(u.path)
		if err := u.write(ctx, p.Launch.Dir); err != nil {
			return nil, fmt.Errorf("preparing an asset: %w", err)
		}
	}
	state, err := p.client.Apply(p.warnings.listen(ctx, d.class, req.URN), d.plan)
	if state == nil {
		return nil, d.class.explain(err)
	}
	if err == nil && len(d.removedUnknown) > 0 {
		p.warnings.say(req.URN, d.checkRemovedAfterApply(state.Attributes, req.Prior.Inputs)...)
	}
	return p.object(d.class, state, d.inputs, req.Prior), d.class.explain(err)
}

func (p *provider) Delete(ctx context.Context, req providers.ObjectRequest) error {
	c, err := p.classes.ofResource(req.URN)
	if err != nil {
		return err
	}
	ctx = p.warnings.listen(ctx, c, req.URN)
	plan, err := p.planDelete(ctx, c, req)
	if err == nil {
		_, err = p.client.Apply(ctx, plan)
	}
	return c.explain(err)
}

// PlanDelete implements providers.DeletePlanner.
func (p *provider) PlanDelete(ctx context.Context, req providers.ObjectRequest) error {
	if !p.client.PlansDeletes() {
		return nil
	}
	c, err := p.classes.ofResource(req.URN)
	if err != nil {
		return err
	}
	_, err = p.planDelete(p.warnings.listen(ctx, c, req.URN), c, req)
	return c.explain(err)
}

func (p *provider) planDelete(ctx context.Context, c *class, req providers.ObjectRequest) (*plugin.Plan, error) {
	state, _, err := p.priorState(ctx, c, &req.Object)
	if err != nil {
		return nil, err
	}
	if req.Timeout > 0 {
		c.limitDelete(state, req.Timeout)
	}
	plan, err := p.client.Plan(ctx, c.block, state, resource.Null())
	if err == nil {
		p.warnings.say(req.URN, c.warnings(plan.Warnings)...)
	}
	return plan, err
}
