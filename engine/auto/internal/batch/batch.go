// Package batch runs many stacks together, and makes each wait for those whose outputs it reads. It knows a stack only
// by its name, "project/stack".
package batch

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// Order says which of the stacks that run together wait for which.
type Order int

// The orders, which engine/auto describes.
const (
	ReadersLast Order = iota
	ReadersFirst
	Unordered
)

// WaitError says that a stack was held back by another that failed.
type WaitError struct {
	// Stack is the one that failed.
	Stack string
}

func (e *WaitError) Error() string { return "it waits for " + e.Stack + ", which failed" }

// Batch is the stacks that run together. A stack that runs alone has a nil Batch, on which Await, SetPlannedOutputs and
// PlansToDestroy do nothing.
type Batch struct {
	order Order
	// slots has an item for each member that is running.
	slots   chan struct{}
	members map[string]*member
	mu      sync.Mutex
}

type member struct {
	done chan struct{}
	// failed may be read once done is closed.
	failed bool

	// waits counts this member's waits for each other one. The batch's mu guards it.
	waits map[string]int
	// plannedOutputs is from a preview that has not been applied, or else null. The batch's mu guards it.
	plannedOutputs resource.Value

	slotMu  sync.Mutex
	hasSlot bool
}

// New returns an empty batch that runs atOnce stacks at a time.
func New(order Order, atOnce int) *Batch {
	return &Batch{order: order, slots: make(chan struct{}, atOnce), members: map[string]*member{}}
}

// Add makes a stack a member, unless its name is taken. Every Add comes before the first Run.
func (b *Batch) Add(stack string) (added bool) {
	if b.members[stack] != nil {
		return false
	}
	b.members[stack] = &member{done: make(chan struct{}), waits: map[string]int{}}
	return true
}

// Job is one member's work.
type Job struct {
	Stack string
	// Readers lists the stacks that read this one. It is called only under ReadersFirst.
	Readers func(context.Context) ([]string, error)
	Do      func(context.Context) error
}

// Run does a job when its turn comes. It must be called once for each member, each call on a goroutine of its own.
func (b *Batch) Run(ctx context.Context, job Job) (err error) {
	m := b.members[job.Stack]
	defer func() {
		m.failed = err != nil
		close(m.done)
	}()
	if b.order == ReadersFirst {
		if err := b.waitForReaders(ctx, job); err != nil {
			return err
		}
	}
	b.takeSlot(m)
	defer b.freeSlot(m)
	if ctx.Err() != nil {
		return engine.ErrStopped
	}
	return job.Do(ctx)
}

func (b *Batch) waitForReaders(ctx context.Context, job Job) error {
	readers, err := job.Readers(ctx)
	for _, reader := range readers {
		err = cmp.Or(err, b.wait(ctx, job.Stack, reader))
	}
	return err
}

func (b *Batch) takeSlot(m *member) {
	m.slotMu.Lock()
	defer m.slotMu.Unlock()
	if !m.hasSlot {
		b.slots <- struct{}{}
		m.hasSlot = true
	}
}

func (b *Batch) freeSlot(m *member) {
	m.slotMu.Lock()
	defer m.slotMu.Unlock()
	if m.hasSlot {
		<-b.slots
		m.hasSlot = false
	}
}

// wait returns when the stack named other has ended, at once if it is not in the batch.
func (b *Batch) wait(ctx context.Context, waiter, other string) error {
	m, awaited := b.members[waiter], b.members[other]
	if awaited == nil || waiter == other {
		return nil
	}
	if err := b.startWait(waiter, other); err != nil {
		return err
	}
	defer b.endWait(m, other)
	select {
	case <-awaited.done:
	default:
		b.freeSlot(m) // or the stack that it waits for might never start
	}
	select {
	case <-awaited.done:
		if awaited.failed {
			return &WaitError{Stack: other}
		}
		return nil
	case <-ctx.Done():
		return engine.ErrStopped
	}
}

// startWait notes a wait, or refuses one that could never end.
func (b *Batch) startWait(waiter, other string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if chain := b.chainOfWaits(other, waiter); chain != nil {
		cycle := waiter + " → " + strings.Join(chain, " → ")
		return fmt.Errorf("the stacks read one another in a cycle (%s); run them one at a time", cycle)
	}
	b.members[waiter].waits[other]++
	return nil
}

func (b *Batch) endWait(m *member, other string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m.waits[other]--
	if m.waits[other] == 0 {
		delete(m.waits, other)
	}
}

// chainOfWaits returns the stacks that lead from one to another, each waiting for the next, or nil.
func (b *Batch) chainOfWaits(from, to string) []string {
	if from == to {
		return []string{to}
	}
	for next := range b.members[from].waits {
		if rest := b.chainOfWaits(next, to); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}

// Await waits for a stack that reader's program reads. If that stack was only previewed, it returns the outputs that
// the preview planned.
func (b *Batch) Await(ctx context.Context, reader, other string) (planned resource.Value, previewed bool, err error) {
	if b == nil || b.order != ReadersLast || b.members[other] == nil || reader == other {
		return resource.Value{}, false, nil
	}
	err = b.wait(ctx, reader, other)
	b.mu.Lock()
	planned = b.members[other].plannedOutputs
	stillWaiting := len(b.members[reader].waits) > 0
	b.mu.Unlock()
	if !stillWaiting {
		b.takeSlot(b.members[reader])
	}
	return planned, !planned.IsNull(), err
}

// SetPlannedOutputs notes the outputs of a stack's preview. After a deploy they are set to null.
func (b *Batch) SetPlannedOutputs(stack string, outputs resource.Value) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.members[stack].plannedOutputs = outputs
}

// PlansToDestroy reports whether the batch has previewed the destroy of a stack, and not yet applied it.
func (b *Batch) PlansToDestroy(stack string) bool {
	if b == nil || b.order != ReadersFirst || b.members[stack] == nil {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.members[stack].plannedOutputs.IsNull()
}
