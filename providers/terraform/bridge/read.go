package bridge

import (
	"bytes"
	"context"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/resource"
)

func (p *provider) Read(ctx context.Context, req providers.ObjectRequest) (*providers.Reading, error) {
	c, err := p.classes.ofResource(req.URN)
	if err != nil {
		return nil, err
	}
	ctx = p.warnings.listen(ctx, c, req.URN)
	recorded := &req.Object
	state, current, err := p.priorState(ctx, c, recorded)
	if err != nil {
		return nil, err
	}
	live, err := p.client.Read(ctx, c.block, state)
	if err == nil && live == nil && c.isFile {
		live, err = quirks.ReadFile(p.Launch.Dir, c.block, state)
	}
	switch {
	case err != nil:
		return nil, c.explain(err)
	case live == nil:
		return &providers.Reading{Recorded: recorded.Outputs}, nil
	case current && sameState(live, state):
		return &providers.Reading{Live: recorded, Recorded: recorded.Outputs}, nil
	}

	reading := &providers.Reading{Live: p.object(c, live, recorded.Inputs, recorded)}
	reading.Live.Outputs = reading.Live.Outputs.SecretLike(recorded.Outputs)
	reading.Live.ID = reading.Live.ID.SecretIf(recorded.ID.IsSecret())
	reading.Live.Native = reading.Live.Native.SecretIf(recorded.HasSecret())
	before := blanksLike(c.block.Type, state.Attributes, live.Attributes)
	reading.Recorded = c.outputs(before, recorded.Inputs, recorded).SecretLike(recorded.Outputs)
	if !before.Equal(live.Attributes) {
		reading.Settable = p.settable(ctx, c, req, before, live)
	}
	return reading, nil
}

func sameState(a, b *plugin.State) bool {
	return a.Attributes.Equal(b.Attributes) && a.Identity.Equal(b.Identity) && bytes.Equal(a.Private, b.Private)
}

// settable returns the test for properties that are drift though the program does not set them.
//
// The protocol does not say which blocks are computed, such as the rules that other resources add to a bucket. So
// where a block differs, a plan is asked for, and only what it would put back counts.
func (p *provider) settable(
	ctx context.Context, c *class, req providers.ObjectRequest, before resource.Value, live *plugin.State,
) func(resource.Path) bool {
	var differingBlocks []*member
	for _, m := range c.shape.members().outputs {
		name := m.attribute.Name
		if m.attribute.Block && !before.Field(name).Equal(live.Attributes.Field(name)) {
			differingBlocks = append(differingBlocks, m)
		}
	}
	if len(differingBlocks) == 0 {
		return c.shape.settable
	}
	d, err := p.planner.draft(ctx, c, req.URN, req.Object.Inputs, &req.Object, live)
	if err != nil || p.planner.plan(ctx, d) != nil {
		return c.shape.settable // without a plan, only the schema can say
	}
	computed := map[string]bool{}
	for _, m := range differingBlocks {
		computed[m.field.Name] = !d.differsAt(resource.Keys(m.attribute.Name))
	}
	return func(path resource.Path) bool { return !computed[path.Root()] && c.shape.settable(path) }
}
