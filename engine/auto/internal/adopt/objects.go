// Package adopt brings what exists already into a stack's state: objects by their ids, a Terraform state, or an export
// of Cairn's or Pulumi's. It changes no real object.
package adopt

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/codegen"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Object names an existing object, and the resource that it is to become.
type Object struct {
	// Type is a token, "aws:s3/bucket:Bucket" or "aws:s3:Bucket", or a class as a program spells it, "aws.s3.Bucket".
	Type string
	// Name is the resource's, and ID the object's, as its provider imports it.
	Name, ID string
	// Parent and Provider, if set, name resources in state, or earlier ones of the same import.
	Parent, Provider string
}

// Objects is objects that have been read, and that can be recorded.
type Objects struct {
	Records []*resource.Record
	// Code declares the resources in TypeScript, so that a preview shows no change. It reads secrets from config.
	Code string
	// Secrets lists the config keys that Code needs.
	Secrets []string

	// entry also has the root and the default providers that Records need.
	entry state.Entry
	// lineage and serial identify the state that the objects were read against.
	lineage string
	serial  uint64
}

// ObjectReader reads existing objects through a stack's providers.
type ObjectReader struct {
	Stack engine.Stack
	Types TypeNames
	// Language writes the code that declares the resources.
	Language language.Runtime
	// Protect protects the new resources.
	Protect bool
}

// Read reads objects one after another, so that each can name an earlier one as its parent or provider.
func (r ObjectReader) Read(ctx context.Context, objects []Object) (*Objects, error) {
	stack := r.Stack
	found := &Objects{
		entry: state.Entry{Kind: state.Commit}, lineage: stack.Snapshot.Lineage, serial: stack.Snapshot.Serial,
	}
	var additions []codegen.Addition
	fold := state.NewFold(stack.Snapshot)
	for _, object := range objects {
		spec, err := r.specOf(ctx, object, stack.Snapshot)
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
		found.Records = append(found.Records, read.Record)
		found.entry.Put = append(found.entry.Put, read.Entry.Put...)
		addition := codegen.Addition{Record: read.Record, Parent: spec.Parent, Provider: spec.Provider}
		additions = append(additions, addition)
	}
	code := r.Language.Declare(additions)
	found.Code = code.Source
	found.Secrets = slices.Sorted(maps.Keys(code.Secrets))
	return found, nil
}

func (r ObjectReader) specOf(ctx context.Context, o Object, snapshot *state.Snapshot) (engine.ImportSpec, error) {
	parent, parentErr := optionalURN(snapshot, o.Parent)
	provider, providerErr := optionalURN(snapshot, o.Provider)
	if err := errors.Join(parentErr, providerErr); err != nil {
		return engine.ImportSpec{}, err
	}
	token, err := r.Types.FullToken(ctx, o.Type)
	return engine.ImportSpec{
		Type: token, Name: o.Name, ID: o.ID, Parent: parent, Provider: provider, Protect: r.Protect,
	}, err
}

func optionalURN(snapshot *state.Snapshot, name string) (resource.URN, error) {
	if name == "" {
		return "", nil
	}
	record, err := edit.Find(snapshot, name)
	if err != nil {
		return "", err
	}
	return record.URN, nil
}

// RecordObjects records objects, all or none. It fails with engine.ErrStale if state has changed since they were read.
func RecordObjects(ctx context.Context, c *change.Change, found *Objects) (*history.Update, error) {
	if now := c.Lock.Snapshot(); now.Lineage != found.lineage || now.Serial != found.serial {
		const stale = "the state of %s has changed since the objects were read; import them again"
		return nil, failure.OfKind(engine.ErrStale, stale, c.Stack())
	}
	return record(ctx, c, found.entry, len(found.Records))
}

func record(ctx context.Context, c *change.Change, entry state.Entry, imported int) (*history.Update, error) {
	if err := c.OpenKeyFor(entry.Put); err != nil {
		return nil, err
	}
	c.SetCounts(plan.Counts{plan.Import: imported})
	return c.FinishWith(ctx, entry)
}
