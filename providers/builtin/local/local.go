// Package local is the built-in provider behind @cairn/local: files, folders and generated passwords.
//
// It overwrites no file that it did not make unless the program says so, and never deletes a file by deleting its
// folder.
package local

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// kind is one resource type.
type kind interface {
	// plan checks inputs, whose names and shapes are right, and returns them with defaults, and the outputs to
	// come. The outputs include "id".
	plan(inputs resource.Value, prior *resource.Object) (complete, after resource.Value, err error)
	// replaces lists the inputs that cannot change in place.
	replaces(inputs resource.Value, prior *resource.Object) []resource.Path
	apply(req providers.ApplyRequest) (*resource.Object, error)
	remove(req providers.ObjectRequest) error
	// read returns a recorded object as it stands, or nil.
	read(recorded resource.Object) (*resource.Object, error)
	// adopt returns the object with an id, or nil. The hints are inputs.
	adopt(id, hints resource.Value) (*resource.Object, error)
	find(inputs resource.Value) (*resource.Object, error)
}

type provider struct {
	disk  *disk
	kinds map[resource.Type]kind
}

// New returns the provider for a project. Relative paths start in its folder.
func New(dir string) providers.Provider {
	d := &disk{root: dir}
	return &provider{disk: d, kinds: map[resource.Type]kind{
		names.LocalFile: file{d}, names.LocalFolder: folder{d}, names.LocalPassword: password{},
	}}
}

func (p *provider) kind(urn resource.URN) (kind, *names.Entry, error) {
	entry, err := names.ByName(names.LocalPackage).Entry(string(urn.Type()))
	if err != nil {
		return nil, nil, err
	}
	k, ok := p.kinds[resource.Type(entry.Token)]
	if !ok {
		return nil, nil, fmt.Errorf("%s is not a resource of @cairn/local", urn.Type().Short())
	}
	return k, entry, nil
}

func (p *provider) Plan(_ context.Context, req providers.PlanRequest) (*providers.Proposal, error) {
	k, entry, err := p.kind(req.URN)
	if err != nil {
		return nil, err
	}
	if err := entry.CheckInputs(req.Inputs); err != nil {
		return nil, err
	}
	inputs, after, err := k.plan(req.Inputs, req.Prior)
	if err != nil {
		return nil, err
	}
	_, generated := k.(password)
	proposal := &providers.Proposal{Inputs: inputs, After: after, Changed: true, Distinct: generated, Sensitive: generated}
	if req.Prior == nil {
		return proposal, nil
	}

	if len(req.IgnoreChanges) > 0 {
		_, proposal.After, err = k.plan(keepIgnored(inputs, req), req.Prior)
		if err != nil {
			return nil, err
		}
	}
	proposal.Before = req.Prior.Outputs.With("id", req.Prior.ID)
	proposal.Replace = k.replaces(inputs, req.Prior)
	// Equal rather than Equivalent: in a file, differently formatted JSON is different content.
	proposal.Changed = len(proposal.Replace) > 0 || !proposal.Before.Equal(proposal.After)
	if !proposal.Changed {
		proposal.Unchanged = object(inputs, proposal.After, req.Prior.Native)
	}
	return proposal, nil
}

// keepIgnored returns inputs with the object's present value wherever changes are ignored.
func keepIgnored(inputs resource.Value, req providers.PlanRequest) resource.Value {
	for _, group := range [][]string{{"content", "contentBase64"}, {"mode"}} {
		ignored := slices.ContainsFunc(req.IgnoreChanges, func(p resource.Path) bool {
			return slices.ContainsFunc(group, func(name string) bool { return p.Contains(resource.Keys(name)) })
		})
		for _, name := range group {
			if ignored {
				inputs = inputs.With(name, req.Prior.Outputs.Field(name))
			}
		}
	}
	return inputs
}

func object(inputs, outputs, native resource.Value) *resource.Object {
	return &resource.Object{ID: outputs.Field("id"), Inputs: inputs, Outputs: outputs.Without("id"), Native: native}
}

func (p *provider) Apply(_ context.Context, req providers.ApplyRequest) (*resource.Object, error) {
	k, _, err := p.kind(req.URN)
	if err != nil {
		return nil, err
	}
	return k.apply(req)
}

func (p *provider) Delete(_ context.Context, req providers.ObjectRequest) error {
	k, _, err := p.kind(req.URN)
	if err != nil {
		return err
	}
	return k.remove(req)
}

func (p *provider) Read(_ context.Context, req providers.ObjectRequest) (*providers.Reading, error) {
	k, _, err := p.kind(req.URN)
	if err != nil {
		return nil, err
	}
	live, err := k.read(req.Object)
	if err != nil {
		return nil, err
	}
	reading := &providers.Reading{Live: live, Recorded: req.Object.Outputs}
	if live != nil {
		// A diff does not show JSON that was only reformatted, so then the hash stands for the content.
		hidden := resource.Equivalent(contentOf(reading.Recorded), contentOf(live.Outputs))
		reading.Settable = func(path resource.Path) bool { return path.Root() == "sha256" && hidden }
	}
	return reading, nil
}

func (p *provider) Import(_ context.Context, req providers.ImportRequest) (*resource.Object, error) {
	k, _, err := p.kind(req.URN)
	if err != nil {
		return nil, err
	}
	return k.adopt(resource.String(req.ID), req.Hints)
}

func (p *provider) Find(_ context.Context, urn resource.URN, inputs resource.Value) (*resource.Object, error) {
	k, _, err := p.kind(urn)
	if err != nil {
		return nil, err
	}
	return k.find(inputs)
}

// Identify implements providers.Identifier.
func (p *provider) Identify(_ resource.URN, object resource.Object) providers.Identity {
	if path := object.Inputs.Field("path"); path.Text() != "" {
		return providers.FileIdentity(p.disk.full(path))
	}
	return providers.Identity{}
}

func (*provider) Invoke(_ context.Context, token string, _ resource.Value) (resource.Value, error) {
	return resource.Null(), fmt.Errorf("@cairn/local has no function %s", token)
}

func (*provider) Stop(context.Context) error { return nil }

func (*provider) Close() error { return nil }
