package engine

import (
	"sync"

	"github.com/cairn/cairn/state/resource"
)

// Lock order. A task takes these from the top down, and may skip any.
//
// Held while waiting for a provider, the operator or another task:
//
//  1. recordLocks: first the task's own record, then all of its cascade at once.
//  2. roomMaker.deleting. Below it, record locks are only tried and never waited for.
//  3. The turn to ask the operator (task.takeTurn). A task gives up its slot before it waits for the turn.
//  4. A slot.
//  5. The lock on an object's name (survivors.lockName).
//  6. identities.mu, under which a provider may be started.
//  7. monitor.mu, under which the stack's key may be opened, for a component's first secret output.
//
// Held only for work in memory:
//
//  8. graph.mu, replacements.mu or ledger.removing.
//  9. Any other mutex. None of them is held while another of the engine's is taken. emitter.mu is held while the
//     watcher runs, so a watcher must not call the monitor.

// recordLocks gives each record to one task at a time: its own registration, or a cascade that deletes it.
//
// A task that holds a record waits only for records that depend on it, and takes those all at once. Stored edges have
// no cycle, so neither have the waits.
type recordLocks struct {
	mu   sync.Mutex
	held map[resource.Instance]chan struct{}
}

// try takes all of the instances and returns unlock, or takes none and returns a channel that is closed once the one in
// the way is free.
func (l *recordLocks) try(instances ...resource.Instance) (unlock func(), busy <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, instance := range instances {
		if freed := l.held[instance]; freed != nil {
			return nil, freed
		}
	}
	if l.held == nil {
		l.held = map[resource.Instance]chan struct{}{}
	}
	freed := make(chan struct{})
	for _, instance := range instances {
		l.held[instance] = freed
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, instance := range instances {
			delete(l.held, instance)
		}
		close(freed)
	}, nil
}

// lock waits until t has a record to itself.
func (l *recordLocks) lock(t *task, instance resource.Instance) (unlock func()) {
	for {
		unlock, busy := l.try(instance)
		if busy == nil {
			return unlock
		}
		t.waitFor(busy)
	}
}
