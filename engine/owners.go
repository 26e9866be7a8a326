package engine

import (
	"sync"

	"github.com/cairn/cairn/state/resource"
)

// owners gives each record to one task at a time: its own registration, or a cascade that deletes it.
//
// A task that owns a record waits only for records that depend on it, and takes those all at once. Stored edges have
// no cycle, so neither have the waits.
type owners struct {
	mu   sync.Mutex
	held map[resource.Instance]chan struct{}
}

// try takes all of the instances, or none. If one is held, it returns a channel that is closed when that one is free.
func (o *owners) try(instances ...resource.Instance) (release func(), busy <-chan struct{}) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, instance := range instances {
		if freed := o.held[instance]; freed != nil {
			return nil, freed
		}
	}
	if o.held == nil {
		o.held = map[resource.Instance]chan struct{}{}
	}
	freed := make(chan struct{})
	for _, instance := range instances {
		o.held[instance] = freed
	}
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		for _, instance := range instances {
			delete(o.held, instance)
		}
		close(freed)
	}, nil
}

// own waits until t has a record to itself.
func (r *run) own(t *task, instance resource.Instance) (release func()) {
	for {
		release, busy := r.owners.try(instance)
		if release != nil {
			return release
		}
		t.waitFor(busy)
	}
}
