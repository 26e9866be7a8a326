package links

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/auto/internal/batch"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/auto/internal/stackname"
	"github.com/cairn/cairn/providers/builtin/pulumi"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Reader reads other stacks' outputs for one run, and notes what it has read. It is safe for concurrent use.
type Reader struct {
	Graph Graph
	// Stack is the one that runs.
	Stack state.Ref
	// Batch is nil if the stack runs alone.
	Batch *batch.Batch
	// AccessTo returns the operator's access to another stack's key.
	AccessTo func(state.Ref) *secrets.Access
	// Previewing lets planned outputs stand in for those of a stack that the batch has only previewed.
	Previewing bool

	mu      sync.Mutex
	digests Digests
	// asked names every stack that was read, even if only its planned outputs were.
	asked []string
}

// ReadStack returns the stack that a StackReference names. Its project need not be in the workspace.
func (r *Reader) ReadStack(ctx context.Context, name string) (pulumi.Stack, error) {
	projectName, stackName, err := stackname.Split(name)
	other := state.Ref{Project: cmp.Or(projectName, r.Stack.Project), Name: stackName}
	if err := cmp.Or(err, other.Check()); err != nil {
		return pulumi.Stack{}, err
	}
	sealed, err := r.outputs(ctx, other)
	if err != nil {
		return pulumi.Stack{}, err
	}
	open := func(ctx context.Context, mayPrompt bool) (resource.Value, error) {
		if !mayPrompt {
			ctx = stackkey.WithoutPrompt(ctx)
		}
		return r.open(ctx, other, sealed)
	}
	return pulumi.Stack{Outputs: sealed, Open: open}, nil
}

// outputs first waits for the other stack, if it runs in the same batch.
func (r *Reader) outputs(ctx context.Context, other state.Ref) (resource.Value, error) {
	r.mu.Lock()
	r.asked = append(r.asked, other.String())
	r.mu.Unlock()
	planned, previewed, err := r.Batch.Await(ctx, r.Stack.String(), other.String())
	if err != nil || previewed && r.Previewing {
		return planned, err
	}
	return r.storedOutputs(ctx, other)
}

func (r *Reader) storedOutputs(ctx context.Context, other state.Ref) (resource.Value, error) {
	outputs, outputsDigest, err := r.Graph.Outputs(ctx, other)
	if errors.Is(err, state.ErrNotFound) {
		return resource.Value{}, fmt.Errorf("there is no stack %s in %s", other, r.Graph.Store.URL())
	}
	if err != nil {
		return resource.Value{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.digests == nil {
		r.digests = Digests{}
	}
	r.digests[other.String()] = outputsDigest
	if outputs.IsNull() {
		return resource.Map(nil), nil
	}
	return outputs, nil
}

// open opens the secrets of another stack's outputs, with that stack's key.
func (r *Reader) open(ctx context.Context, other state.Ref, sealed resource.Value) (resource.Value, error) {
	key := r.Graph.Store.WithSecrets(r.AccessTo(other)).Stack(other).Key(ctx, state.KeyFile{})
	outputs, err := state.OpenValue(sealed, key)
	if err != nil {
		return resource.Value{}, fmt.Errorf("cannot open the secret outputs of %s: %w", other, err)
	}
	return outputs, nil
}

// Asked names, in order, every stack whose outputs were asked for.
func (r *Reader) Asked() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(r.asked)))
}

// Digests identifies the stored outputs that were read.
func (r *Reader) Digests() Digests {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.digests)
}
