package fake

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

type provider struct {
	cloud  *Cloud
	config resource.Value
	region string
}

var computed = []string{"id", "revision", "password"}

func (p *provider) hook(hook func(Call) error, call Call) error {
	if hook == nil {
		return nil
	}
	call.Config = p.config
	return hook(call)
}

func (p *provider) Plan(_ context.Context, req providers.PlanRequest) (*providers.Proposal, error) {
	if err := p.hook(p.cloud.Before, Call{Method: Plan, URN: req.URN, Inputs: req.Inputs}); err != nil {
		return nil, err
	}
	proposal := &providers.Proposal{Inputs: req.Inputs, Changed: true, Sensitive: req.Inputs.Field("generate").IsTrue()}
	proposal.Distinct = req.Inputs.Field("name").IsNull()
	if proposal.Distinct && !req.Inputs.Field("anonymous").IsTrue() {
		name := resource.String(fmt.Sprintf("%s-%x", req.URN.Name(), req.Seed[:4]))
		if req.Prior != nil && !req.Prior.Inputs.Field("name").IsNull() {
			name = req.Prior.Inputs.Field("name")
		}
		proposal.Inputs = req.Inputs.With("name", name)
	}
	if req.Prior == nil {
		proposal.After = proposal.Inputs.With("id", resource.Unknown()).With("revision", resource.Unknown())
		if proposal.Sensitive {
			proposal.After = proposal.After.With("password", resource.Unknown().AsSecret())
		}
		return proposal, nil
	}

	proposal.Before = req.Prior.Outputs
	proposal.After = proposal.Inputs.Keep(proposal.Before, req.IgnoreChanges)
	for _, key := range computed {
		if value, ok := proposal.Before.Lookup(key); ok {
			proposal.After = proposal.After.With(key, value)
		}
	}
	diffs := resource.Diff(proposal.Before, proposal.After)
	for _, d := range diffs {
		if key := d.Path.Root(); key == "name" || key == "anonymous" || strings.HasPrefix(key, "zone") {
			proposal.Replace = append(proposal.Replace, d.Path)
		}
	}
	proposal.Changed = len(diffs) > 0
	if proposal.Changed {
		proposal.After = proposal.After.With("revision", resource.Unknown())
	} else {
		proposal.Unchanged = object(Object{ID: req.Prior.ID.Text(), Properties: proposal.Before.Reveal()}, proposal.Inputs)
	}
	return proposal, nil
}

func (p *provider) Apply(_ context.Context, req providers.ApplyRequest) (*resource.Object, error) {
	call := Call{Method: Create, URN: req.URN, Inputs: req.Proposal.Inputs}
	if req.Prior != nil {
		call.Method, call.ID = Update, req.Prior.ID.Text()
	}
	if call.Inputs.HasUnknown() || len(req.Proposal.Replace) > 0 {
		panic(fmt.Sprintf("fake: asked to apply %s with unknown inputs or in place of a replace", req.URN))
	}
	if err := p.hook(p.cloud.Before, call); err != nil {
		return nil, err
	}
	stored, err := p.store(call.ID, req.Proposal)
	if err != nil {
		return nil, err
	}
	call.ID = stored.ID
	if err = p.hook(p.cloud.After, call); errors.Is(err, providers.ErrOutcomeUnknown) || errors.Is(err, ErrGaveUp) {
		return nil, err
	}
	return object(stored, call.Inputs), err
}

func (p *provider) store(id string, proposal *providers.Proposal) (Object, error) {
	c := p.cloud
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	properties := proposal.After.With("revision", resource.Int(int64(c.serial)))
	if id == "" {
		id = fmt.Sprintf("id-%04d", c.serial)
		if other, taken := p.named(proposal.Inputs); taken {
			if !proposal.Inputs.Field("adopts").IsTrue() {
				return Object{}, fmt.Errorf("the name %s is taken by %s", proposal.Inputs.Field("name").Reveal(), other.ID)
			}
			id = other.ID
		}
		if proposal.Sensitive {
			properties = properties.With("password", resource.String(fmt.Sprintf("generated-%04d", c.serial)))
		}
	} else if _, exists := c.objects[id]; !exists {
		return Object{}, fmt.Errorf("%s does not exist", id)
	}
	c.put(Object{ID: id, Region: p.regionOf(properties), Properties: properties})
	return c.objects[id], nil
}

func (p *provider) regionOf(properties resource.Value) string {
	if properties.Field("global").IsTrue() {
		return ""
	}
	return p.region
}

// Moves implements providers.Mover.
func (*provider) Moves(req providers.MoveRequest) bool {
	return !req.Object.Inputs.Field("global").IsTrue()
}

// Identify implements providers.Identifier. Ids are unique in the whole cloud, and names only within a region.
func (*provider) Identify(_ resource.URN, object resource.Object) providers.Identity {
	identity := providers.Identity{Kind: "thing", ID: object.ID.Text(), Address: object.ID.Text(), Global: true}
	if object.Inputs.Field("adopts").IsTrue() && !object.ID.IsUnknown() {
		identity.Name = object.Inputs.Field("name").Text()
	}
	return identity
}

// named needs the cloud's lock.
func (p *provider) named(inputs resource.Value) (Object, bool) {
	if name := inputs.Field("name"); !name.IsNull() {
		for _, other := range p.cloud.objects {
			if other.Region == p.regionOf(inputs) && other.Properties.Field("name").Equal(name) {
				return other, true
			}
		}
	}
	return Object{}, false
}

func object(stored Object, inputs resource.Value) *resource.Object {
	outputs := stored.Properties
	if password, ok := outputs.Lookup("password"); ok {
		outputs = outputs.With("password", password.AsSecret())
	}
	native := resource.String(stored.Properties.String())
	return &resource.Object{ID: resource.String(stored.ID), Inputs: inputs, Outputs: outputs, Native: native}
}

// visible returns an object only to a provider of its own region, as a real cloud does.
func (p *provider) visible(id string) (Object, bool) {
	stored, ok := p.cloud.Get(id)
	return stored, ok && stored.Region == p.regionOf(stored.Properties)
}

func (p *provider) Delete(_ context.Context, req providers.ObjectRequest) error {
	call := Call{Method: Delete, URN: req.URN, ID: req.Object.ID.Text(), Inputs: req.Object.Inputs}
	if err := p.hook(p.cloud.Before, call); err != nil {
		return err
	}
	if _, ok := p.visible(call.ID); ok {
		p.cloud.Remove(call.ID)
	}
	return p.hook(p.cloud.After, call)
}

func (p *provider) Read(_ context.Context, req providers.ObjectRequest) (*providers.Reading, error) {
	if err := p.hook(p.cloud.Before, Call{Method: Read, URN: req.URN, ID: req.Object.ID.Text()}); err != nil {
		return nil, err
	}
	isNote := func(p resource.Path) bool { return p.Root() == "note" }
	reading := &providers.Reading{Recorded: req.Object.Outputs, Settable: isNote}
	if stored, ok := p.visible(req.Object.ID.Text()); ok {
		reading.Live = object(stored, req.Object.Inputs)
	}
	return reading, nil
}

func (p *provider) Import(_ context.Context, req providers.ImportRequest) (*resource.Object, error) {
	if err := p.hook(p.cloud.Before, Call{Method: Import, URN: req.URN, ID: req.ID}); err != nil {
		return nil, err
	}
	stored, ok := p.visible(req.ID)
	if !ok {
		return nil, nil
	}
	inputs := stored.Properties
	for _, key := range computed {
		inputs = inputs.Without(key)
	}
	return object(stored, inputs), nil
}

func (p *provider) Find(_ context.Context, _ resource.URN, inputs resource.Value) (*resource.Object, error) {
	if inputs.Field("name").IsNull() {
		return nil, providers.ErrNoIdentity
	}
	p.cloud.mu.Lock()
	defer p.cloud.mu.Unlock()
	if stored, ok := p.named(inputs); ok {
		return object(stored, inputs), nil
	}
	return nil, nil
}

// Invoke returns its arguments, and the provider's region.
func (p *provider) Invoke(_ context.Context, _ string, args resource.Value) (resource.Value, error) {
	if err := p.hook(p.cloud.Before, Call{Method: Invoke, Inputs: args}); err != nil {
		return resource.Null(), err
	}
	return args.Reveal().With("region", resource.String(p.region)), nil
}

func (p *provider) Stop(context.Context) error { return p.hook(p.cloud.Before, Call{Method: Stop}) }

func (p *provider) Close() error {
	p.cloud.mu.Lock()
	defer p.cloud.mu.Unlock()
	p.cloud.open--
	return nil
}
