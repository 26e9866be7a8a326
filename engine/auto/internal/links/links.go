// Package links remembers which stacks read which others' outputs, so that a stale reader can be shown, and a stack
// that is still read is not destroyed.
package links

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/digest"
	"github.com/cairn/cairn/engine/auto/internal/document"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

const (
	documentName   = "links"
	documentFormat = 1
)

// Reference is a stack whose outputs another reads.
type Reference struct {
	// Stack is "project/stack".
	Stack string
	// Stale says that its outputs have changed since they were read.
	Stale bool
}

// Digests maps each "project/stack" that a run has read to the digest of its outputs then.
type Digests map[string]string

type storedLinks struct {
	Version int `json:"version"`
	// Revision is random, and changes with the stack's outputs. It lets a reader notice a changed secret with no key.
	Revision string `json:"revision,omitempty"`
	// Reads is what the last deploy read.
	Reads Digests `json:"reads,omitempty"`
}

var errDamaged = errors.New("the list of the stacks that it reads is damaged")

// Graph is the links among the stacks of one backend. It needs no key.
type Graph struct{ Store *state.Store }

func (g Graph) read(ctx context.Context, stack state.Ref) (storedLinks, error) {
	var stored storedLinks
	err := document.Read(ctx, g.Store.Stack(stack), documentName, documentFormat, &stored)
	if errors.As(err, new(*json.SyntaxError)) {
		return stored, fmt.Errorf("%s: %w; the next `cairn up` of that stack writes it again", stack, errDamaged)
	}
	return stored, err
}

// Outputs returns a stack's outputs, with their secrets sealed, and a digest that changes whenever they do.
func (g Graph) Outputs(ctx context.Context, stack state.Ref) (outputs resource.Value, outputsDigest string, err error) {
	summary, err := g.Store.Stack(stack).Summary(ctx)
	if err != nil {
		return resource.Value{}, "", err
	}
	stored, err := g.read(ctx, stack)
	if errors.Is(err, errDamaged) { // the digest then differs, so readers count as stale
		err = nil
	}
	return summary.Outputs, digest.Short(stored.Revision, summary.Outputs.String()), err
}

// ReadBy lists the stacks whose outputs the last deploy of reader read.
func (g Graph) ReadBy(ctx context.Context, reader state.Ref) ([]Reference, error) {
	stored, err := g.read(ctx, reader)
	if errors.Is(err, errDamaged) { // only a destroy must know, and Readers tells it
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var found []Reference
	for _, name := range slices.Sorted(maps.Keys(stored.Reads)) {
		var other state.Ref
		other.Project, other.Name, _ = strings.Cut(name, "/")
		if err := other.Check(); err != nil {
			return nil, err
		}
		_, now, _ := g.Outputs(ctx, other) // a stack that cannot be read counts as changed
		found = append(found, Reference{Stack: name, Stale: now != stored.Reads[name]})
	}
	return found, nil
}

// Readers lists the stacks whose last deploy read the outputs of stack.
func (g Graph) Readers(ctx context.Context, stack state.Ref) ([]string, error) {
	all, err := g.Store.List(ctx, "")
	if err != nil {
		return nil, err
	}
	var readers []string
	for _, other := range all {
		if other == stack {
			continue
		}
		stored, err := g.read(ctx, other)
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether %s reads %s: %w", other, stack, err)
		}
		if _, reads := stored.Reads[stack.String()]; reads {
			readers = append(readers, other.String())
		}
	}
	return readers, nil
}

// CheckUnread refuses to destroy a stack that others read. A reader for which goesFirst is true does not count.
func (g Graph) CheckUnread(ctx context.Context, stack state.Ref, goesFirst func(reader string) bool) error {
	readers, err := g.Readers(ctx, stack)
	readers = slices.DeleteFunc(readers, goesFirst)
	if len(readers) > 0 {
		return fmt.Errorf("%s is read by %s; first destroy those, or deploy them without their StackReference",
			stack, strings.Join(readers, ", "))
	}
	return err
}

// Deploy is what a deploy did to a stack's links.
type Deploy struct {
	Read           Digests
	OutputsChanged bool
	// Finished says that it reached every resource. One that did not may have missed a reference, so it only adds.
	Finished bool
}

// Record stores the links of a stack that has been deployed.
func (g Graph) Record(ctx context.Context, stack state.Ref, deploy Deploy) error {
	old, err := g.read(ctx, stack)
	damaged := errors.Is(err, errDamaged) // it is written afresh
	if err != nil && !damaged {
		return err
	}
	now := storedLinks{Version: documentFormat, Revision: old.Revision, Reads: Digests{}}
	maps.Copy(now.Reads, deploy.Read)
	if !deploy.Finished {
		maps.Copy(now.Reads, old.Reads)
	}
	if deploy.OutputsChanged || damaged {
		now.Revision = rand.Text()
	} else if maps.Equal(now.Reads, old.Reads) {
		return nil
	}
	data, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return g.Store.Stack(stack).Documents().Put(ctx, documentName, data)
}
