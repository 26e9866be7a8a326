package auto

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

const (
	linksDocument = "links"
	linksFormat   = 1
)

// Reference is a stack whose outputs another reads.
type Reference struct {
	// Stack is "project/stack".
	Stack string
	// Stale says that its outputs have changed since they were read.
	Stale bool
}

// links is what a stack stores of its place among other stacks.
type links struct {
	Version int `json:"version"`
	// Revision is random, and changes with the stack's outputs. It lets a reader notice a changed secret with no key.
	Revision string `json:"revision,omitempty"`
	// Reads maps each "project/stack" that the last deploy read to the mark of its outputs then.
	Reads map[string]string `json:"reads,omitempty"`
}

func linksOf(ctx context.Context, stack *state.Stack) (links, error) {
	var l links
	err := readDocument(ctx, stack, linksDocument, linksFormat, &l)
	if errors.As(err, new(*json.SyntaxError)) {
		return l, fmt.Errorf("%s: %w; the next `cairn up` of that stack writes it again", stack.Ref(), errDamagedLinks)
	}
	return l, err
}

var errDamagedLinks = errors.New("the list of the stacks that it reads is damaged")

// markOf identifies a stack's present outputs.
func markOf(ctx context.Context, stack *state.Stack) (string, *state.Summary, error) {
	summary, err := stack.Summary(ctx)
	if err != nil {
		return "", nil, err
	}
	l, err := linksOf(ctx, stack)
	if errors.Is(err, errDamagedLinks) { // the mark then differs, so readers count as stale
		err = nil
	}
	return digest(l.Revision, summary.Outputs.String())[:32], summary, err
}

// sibling returns another stack of the same backend, whose project need not be in the workspace.
func (s *Stack) sibling(ref string) (*Stack, error) {
	projectName, name, err := splitRef(ref)
	other := &Stack{Project: &Project{Name: cmp.Or(projectName, s.Project.Name), workspace: s.workspace()}, Name: name, store: s.store}
	return other, cmp.Or(err, other.ref().Check())
}

func (s *Stack) references(ctx context.Context) ([]Reference, error) {
	l, err := linksOf(ctx, s.stored())
	var found []Reference
	for _, name := range slices.Sorted(maps.Keys(l.Reads)) {
		other, err := s.sibling(name)
		if err != nil {
			return nil, err
		}
		mark, _, _ := markOf(ctx, other.stored())
		found = append(found, Reference{Stack: name, Stale: mark != l.Reads[name]})
	}
	if errors.Is(err, errDamagedLinks) { // only a destroy must know, and Readers tells it
		return nil, nil
	}
	return found, err
}

// Readers lists the stacks of the same backend whose last deploy read this one's outputs.
func (s *Stack) Readers(ctx context.Context) ([]string, error) {
	refs, err := s.store.List(ctx, "")
	if err != nil {
		return nil, err
	}
	var readers []string
	for _, ref := range refs {
		if ref == s.ref() {
			continue
		}
		l, err := linksOf(ctx, s.store.Stack(ref))
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether %s reads %s: %w", ref, s, err)
		}
		if _, reads := l.Reads[s.String()]; reads {
			readers = append(readers, ref.String())
		}
	}
	return readers, nil
}

// checkUnread refuses to take away outputs that other stacks read. A destroy of some targets leaves the outputs.
func (s *Stack) checkUnread(ctx context.Context, scope plan.Scope) error {
	if len(scope.Targets) > 0 {
		return nil
	}
	readers, err := s.Readers(ctx)
	if readers = slices.DeleteFunc(readers, s.batch.previewed); len(readers) > 0 {
		return fmt.Errorf("%s is read by %s; first destroy those, or deploy them without their StackReference", s, strings.Join(readers, ", "))
	}
	return err
}

// recordLinks stores what a deploy read. One that did not finish may not have reached every reference, so it only adds.
func (c *change) recordLinks(ctx context.Context, read *references, outputsChanged, finished bool) error {
	old, err := linksOf(ctx, c.stored())
	if errors.Is(err, errDamagedLinks) { // it is written afresh
		outputsChanged = true
	} else if err != nil {
		return err
	}
	read.mu.Lock()
	now := links{Version: linksFormat, Revision: old.Revision, Reads: maps.Clone(read.marks)}
	read.mu.Unlock()
	if !finished {
		maps.Copy(now.Reads, old.Reads)
	}
	if outputsChanged {
		now.Revision = rand.Text()
	} else if maps.Equal(now.Reads, old.Reads) {
		return nil
	}
	data, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return c.stored().Documents().Put(ctx, linksDocument, data)
}

// references reads other stacks for one run, and notes what it has read.
type references struct {
	// Host serves every package but "pulumi".
	Host   providers.Host
	reader *Stack
	// previewing lets planned outputs stand in for those of a stack that has only been previewed.
	previewing bool

	mu    sync.Mutex
	marks map[string]string
	// asked names every stack that was read, even if only its planned outputs were.
	asked []string
}

func (r *references) stacks() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(r.asked)))
}

// outputs returns another stack, and its outputs. Stored secrets are still sealed.
func (r *references) outputs(ctx context.Context, ref string) (*Stack, resource.Value, error) {
	other, err := r.reader.sibling(ref)
	if err != nil {
		return nil, resource.Value{}, err
	}
	r.mu.Lock()
	r.asked = append(r.asked, other.String())
	r.mu.Unlock()
	if foreseen, ok, err := r.reader.batch.await(ctx, r.reader.String(), other.String()); ok && r.previewing || err != nil {
		return other, foreseen, err
	}
	mark, summary, err := markOf(ctx, other.stored())
	if errors.Is(err, state.ErrNotFound) {
		return nil, resource.Value{}, fmt.Errorf("there is no stack %s in %s", other, other.store.URL())
	} else if err != nil {
		return nil, resource.Value{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.marks[other.String()] = mark
	if summary.Outputs.IsNull() {
		return other, resource.Map(nil), nil
	}
	return other, summary.Outputs, nil
}
