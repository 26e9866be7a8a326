package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/codegen"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// ImportObject names an existing object, and the resource that it is to become.
type ImportObject struct {
	// Type is a token, "aws:s3/bucket:Bucket" or "aws:s3:Bucket", or a class as a program spells it, "aws.s3.Bucket".
	Type string
	// Name is the resource's, and ID the object's, as its provider imports it.
	Name, ID string
	// Parent and Provider, if set, name resources in state, or earlier ones of the same import.
	Parent, Provider string
}

// ImportOptions shapes PreviewImport.
type ImportOptions struct {
	// Protect protects the new resources.
	Protect bool
	Events  event.Sink
}

// ImportPreview is objects that have been read, and that Import can record.
type ImportPreview struct {
	Records []*resource.Record
	// Code declares the resources in TypeScript, so that a preview shows no change. It reads secrets from config.
	Code string
	// Secrets lists the config keys that Code needs.
	Secrets []string

	entry state.Entry
	pins  plan.Pins
}

// PreviewImport reads existing objects, one after another. It changes nothing.
func (s *Stack) PreviewImport(ctx context.Context, objects []ImportObject, options ImportOptions) (*ImportPreview, error) {
	if len(objects) == 0 {
		return nil, errors.New("there is nothing to import")
	}
	open, sealed, err := s.openWithState(ctx)
	if err != nil {
		return nil, err
	}
	r, err := open.wireReader(sealed, options.Events)
	if err != nil {
		return nil, err
	}
	found := &ImportPreview{entry: state.Entry{Kind: state.Commit}, pins: plan.Pins{Lineage: sealed.Lineage, Serial: sealed.Serial}}
	var additions []codegen.Addition
	stack, fold := r.stack, state.NewFold(r.stack.Snapshot)
	for _, object := range objects {
		spec, err := object.spec(stack.Snapshot, options.Protect)
		if err == nil {
			spec.Type, err = s.Project.fullToken(ctx, object.Type, options.Events)
		}
		if err != nil {
			return nil, err
		}
		read, err := engine.Import(ctx, stack, spec)
		if err != nil {
			return nil, err
		}
		if err := fold.Apply(read.Entry); err != nil {
			return nil, err
		}
		stack.Snapshot = fold.Snapshot()
		found.Records, found.entry.Put = append(found.Records, read.Record), append(found.entry.Put, read.Entry.Put...)
		additions = append(additions, codegen.Addition{Record: read.Record, Parent: spec.Parent, Provider: spec.Provider})
	}
	code := s.Project.runtime().Declare(additions)
	found.Code, found.Secrets = code.Source, slices.Sorted(maps.Keys(code.Secrets))
	return found, nil
}

func (o ImportObject) spec(snapshot *state.Snapshot, protect bool) (engine.ImportSpec, error) {
	urnOf := func(name string) (resource.URN, error) {
		if name == "" {
			return "", nil
		}
		record, err := edit.Find(snapshot, name)
		if err != nil {
			return "", err
		}
		return record.URN, nil
	}
	spec := engine.ImportSpec{Name: o.Name, ID: o.ID, Protect: protect}
	var parentErr, providerErr error
	spec.Parent, parentErr = urnOf(o.Parent)
	spec.Provider, providerErr = urnOf(o.Provider)
	return spec, errors.Join(parentErr, providerErr)
}

// Import records objects, all or none, exactly as PreviewImport read them. It fails with ErrStale if state has changed since.
func (s *Stack) Import(ctx context.Context, a *ImportPreview, options EditOptions) (*Update, error) {
	what := a.Records[0].URN.Name()
	if more := len(a.Records) - 1; more > 0 {
		what += fmt.Sprintf(" and %d more", more)
	}
	options.Message = cmp.Or(options.Message, "Import "+what)
	c, err := s.begin(ctx, "import", options, nil)
	if err != nil {
		return nil, err
	}
	defer c.release()
	if now := c.lock.Snapshot(); now.Lineage != a.pins.Lineage || now.Serial != a.pins.Serial {
		return nil, describedAs(ErrStale, "the state of %s has changed since the objects were read; import them again", s)
	}
	if err := c.openKeyFor(a.entry.Put); err != nil {
		return nil, err
	}
	c.update.Counts = map[string]int{string(plan.Import): len(a.Records)}
	return c.finish(ctx, c.lock.Append(a.entry))
}
