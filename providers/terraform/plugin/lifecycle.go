package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin/wire"
	"github.com/cairn/cairn/state/resource"
)

// State is one object in the provider's own terms, as a Terraform state file would hold it.
type State struct {
	Attributes resource.Value
	Private    []byte
	// Identity is null for a type that has none.
	Identity resource.Value
	// Version and IdentityVersion are those of the schemas that the two were written under.
	Version, IdentityVersion int64
}

// Plan is a change that a provider has proposed.
type Plan struct {
	// Planned is null for a delete.
	Planned resource.Value
	// RequiresReplace may name attributes that do not change.
	RequiresReplace []resource.Path
	// Legacy marks a provider on the older SDK, which does not tell null from an empty or zero value.
	Legacy   bool
	Warnings Diagnostics

	block *Block
	apply *wire.ApplyResourceChange_Request
}

// Validate checks a resource's configuration, and returns the provider's warnings.
func (c *Client) Validate(ctx context.Context, b *Block, config resource.Value) (Diagnostics, error) {
	encoded, err := encode(b.Type, config)
	if err != nil {
		return nil, err
	}
	request := &wire.ValidateResourceConfig_Request{TypeName: b.Name, Config: encoded, ClientCapabilities: capabilities()}
	return c.ask(ctx, validateResource, request, &wire.ValidateResourceConfig_Response{})
}

// Upgrade brings a state that any release of the provider wrote up to the present schema.
func (c *Client) Upgrade(ctx context.Context, b *Block, old *State) (*State, error) {
	if old.Version > b.Version {
		return nil, fmt.Errorf("this %s was stored by a newer %s provider "+
			"(schema version %d, where this one has %d); use that version",
			b.Name, c.launch.Name, old.Version, b.Version)
	}
	var response wire.UpgradeResourceState_Response
	request := &wire.UpgradeResourceState_Request{
		TypeName: b.Name, Version: old.Version, RawState: rawState(old.Attributes),
	}
	if err := c.call(ctx, upgradeState, request, &response); err != nil {
		return nil, err
	}
	identity, err := c.upgradeIdentity(ctx, b, old)
	if err != nil {
		return nil, err
	}
	state, err := b.state(response.GetUpgradedState(), old.Private, identity)
	if err == nil && state == nil {
		err = fmt.Errorf("the %s provider lost this %s while upgrading its state", c.launch.Name, b.Name)
	}
	return state, err
}

func (c *Client) upgradeIdentity(ctx context.Context, b *Block, old *State) (*wire.ResourceIdentityData, error) {
	if old.Identity.IsNull() || b.identity == nil {
		return nil, nil
	}
	var response wire.UpgradeResourceIdentity_Response
	request := &wire.UpgradeResourceIdentity_Request{
		TypeName: b.Name, Version: old.IdentityVersion, RawIdentity: rawState(old.Identity),
	}
	err := c.call(ctx, upgradeIdentity, request, &response)
	return response.GetUpgradedIdentity(), err
}

func rawState(v resource.Value) *wire.RawState {
	return &wire.RawState{Json: []byte(v.Reveal().String())}
}

// Read returns how an object stands, or nil if it is gone.
func (c *Client) Read(ctx context.Context, b *Block, state *State) (*State, error) {
	attributes, identity, err := b.encode(state)
	if err != nil {
		return nil, err
	}
	var response wire.ReadResource_Response
	request := &wire.ReadResource_Request{
		TypeName: b.Name, CurrentState: attributes, Private: state.Private, CurrentIdentity: identity,
		ProviderMeta: c.schema.meta, ClientCapabilities: capabilities(),
	}
	if err := c.call(ctx, readResource, request, &response); err != nil {
		return nil, err
	}
	return b.state(response.GetNewState(), response.GetPrivate(), response.GetNewIdentity())
}

// PlansDeletes reports whether the provider asks to be told of a delete before it is applied.
func (c *Client) PlansDeletes() bool { return c.schema.raw.GetServerCapabilities().GetPlanDestroy() }

// Plan asks what it takes to make an object match a configuration. prior is nil for a create. If the provider refuses,
// its warnings go to the context's listener.
func (c *Client) Plan(ctx context.Context, b *Block, prior *State, config resource.Value) (*Plan, error) {
	request, err := c.planRequest(b, prior, config)
	if err != nil {
		return nil, err
	}
	response := &wire.PlanResourceChange_Response{PlannedState: null(), PlannedPrivate: request.GetPriorPrivate()}
	plan := &Plan{block: b}
	if !config.IsNull() || c.PlansDeletes() {
		plan.Warnings, err = c.ask(ctx, planChange, request, response)
		if err != nil {
			plan.Warnings.report(ctx)
			return nil, err
		}
	}
	if prior != nil && bytes.Equal(response.GetPlannedState().GetMsgpack(), request.GetPriorState().GetMsgpack()) {
		plan.Planned = prior.Attributes
	} else {
		plan.Planned, err = decode(b.Type, response.GetPlannedState())
		if err != nil {
			return nil, err
		}
	}
	if plan.Planned.IsNull() != config.IsNull() {
		return nil, fmt.Errorf("the %s provider planned the wrong operation for a %s, which is a fault in the provider",
			c.launch.Name, b.Name)
	}
	for _, raw := range response.GetRequiresReplace() {
		plan.RequiresReplace = append(plan.RequiresReplace, path(raw))
	}
	plan.Legacy = response.GetLegacyTypeSystem()
	plan.apply = &wire.ApplyResourceChange_Request{
		TypeName: b.Name, PriorState: request.GetPriorState(), Config: request.GetConfig(), ProviderMeta: c.schema.meta,
		PlannedState: response.GetPlannedState(), PlannedPrivate: response.GetPlannedPrivate(),
		PlannedIdentity: response.GetPlannedIdentity(),
	}
	return plan, nil
}

func (c *Client) planRequest(b *Block, prior *State, config resource.Value) (*wire.PlanResourceChange_Request, error) {
	if prior == nil {
		prior = &State{}
	}
	request := &wire.PlanResourceChange_Request{
		TypeName: b.Name, PriorPrivate: prior.Private, ProviderMeta: c.schema.meta, ClientCapabilities: capabilities(),
	}
	var errs [3]error
	request.PriorState, request.PriorIdentity, errs[0] = b.encode(prior)
	request.Config, errs[1] = encode(b.Type, config)
	request.ProposedNewState, errs[2] = encode(b.Type, propose(b.Type, prior.Attributes, config))
	return request, errors.Join(errs[:]...)
}

// Apply carries out a plan. A state that is returned beside an error exists.
func (c *Client) Apply(ctx context.Context, plan *Plan) (*State, error) {
	p, err := c.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer c.inUse.Release(1)
	var response wire.ApplyResourceChange_Response
	if err := p.call(ctx, applyChange, plan.apply, &response); err != nil {
		return nil, fmt.Errorf("%w: %w", providers.ErrOutcomeUnknown, err)
	}
	said := diagnostics(response.GetDiagnostics())
	said.report(ctx)
	failure := said.Err()
	state, err := plan.block.state(response.GetNewState(), response.GetPrivate(), response.GetNewIdentity())
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", providers.ErrOutcomeUnknown, errors.Join(failure, err))
	case failure == nil && state == nil && !plan.Planned.IsNull():
		return nil, fmt.Errorf("%w: the %s provider reported success but returned no %s",
			providers.ErrOutcomeUnknown, c.launch.Name, plan.block.Name)
	case failure == nil && state != nil && plan.Planned.IsNull():
		return state, fmt.Errorf("the %s provider reported a delete, but says that the %s still exists",
			c.launch.Name, plan.block.Name)
	}
	return state, failure
}

// Import returns just enough state for Read to find an object, given its id or else its identity.
func (c *Client) Import(ctx context.Context, b *Block, id string, identity resource.Value) (*State, error) {
	_, encoded, err := b.encode(&State{Identity: identity})
	if err != nil {
		return nil, err
	}
	var response wire.ImportResourceState_Response
	request := &wire.ImportResourceState_Request{
		TypeName: b.Name, Id: id, Identity: encoded, ClientCapabilities: capabilities(),
	}
	if err := c.call(ctx, importState, request, &response); err != nil {
		return nil, err
	}
	for _, found := range response.GetImportedResources() {
		if found.GetTypeName() == b.Name || found.GetTypeName() == "" {
			return b.state(found.GetState(), found.GetPrivate(), found.GetIdentity())
		}
	}
	return nil, nil
}

// ReadData validates a data source's arguments and reads it.
func (c *Client) ReadData(ctx context.Context, b *Block, config resource.Value) (resource.Value, error) {
	encoded, err := encode(b.Type, config)
	if err != nil {
		return resource.Null(), err
	}
	// A data source's request is a resource's without the capabilities.
	check := &wire.ValidateResourceConfig_Request{TypeName: b.Name, Config: encoded}
	if err := c.call(ctx, validateDataSource, check, &wire.ValidateResourceConfig_Response{}); err != nil {
		return resource.Null(), err
	}
	var response wire.ReadDataSource_Response
	request := &wire.ReadDataSource_Request{
		TypeName: b.Name, Config: encoded, ProviderMeta: c.schema.meta, ClientCapabilities: capabilities(),
	}
	if err := c.call(ctx, readDataSource, request, &response); err != nil {
		return resource.Null(), err
	}
	v, err := decode(b.Type, response.GetState())
	return WithoutUnknowns(v), err
}

func (b *Block) encode(state *State) (*wire.DynamicValue, *wire.ResourceIdentityData, error) {
	attributes, err := encode(b.Type, state.Attributes)
	if err != nil || b.identity == nil || state.Identity.IsNull() {
		return attributes, nil, err
	}
	identity, err := encode(b.identity, state.Identity)
	return attributes, &wire.ResourceIdentityData{IdentityData: identity}, err
}

// state decodes what a provider returned, which is nil for no object.
func (b *Block) state(attributes *wire.DynamicValue, private []byte, identity *wire.ResourceIdentityData) (*State, error) {
	v, err := decode(b.Type, attributes)
	if v = WithoutUnknowns(v); err != nil || v.IsNull() {
		return nil, err
	}
	state := &State{Attributes: v, Private: private, Version: b.Version, IdentityVersion: b.identityVersion}
	if b.identity != nil {
		v, err = decode(b.identity, identity.GetIdentityData())
		state.Identity = WithoutUnknowns(v)
	}
	return state, err
}

// WithoutUnknowns returns v with null for each unknown. A failed apply can leave some, and state cannot hold them.
func WithoutUnknowns(v resource.Value) resource.Value {
	switch {
	case !v.HasUnknown():
		return v
	case v.IsUnknown():
		return resource.Null()
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return WithoutUnknowns(child) })
}
