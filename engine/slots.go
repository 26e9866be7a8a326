package engine

import "context"

// slots has room for as many provider calls as may run at once.
type slots chan struct{}

// take waits until a task has a slot.
func (s slots) take(t *task) {
	if !t.hasSlot {
		s <- struct{}{}
		t.hasSlot = true
	}
}

// release gives back a task's slot, if it has one. A step that fails keeps its slot until the run has been stopped, or
// the next would start in its place.
func (s slots) release(t *task) {
	if t != nil && t.hasSlot {
		t.hasSlot = false
		<-s
	}
}

// inSlot makes a provider call that changes nothing, once there is room for it.
func inSlot[T any](ctx context.Context, s slots, call func() (T, error)) (T, error) {
	select {
	case s <- struct{}{}:
		defer func() { <-s }()
		return call()
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
