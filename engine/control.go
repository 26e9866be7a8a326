package engine

import (
	"context"
	"sync"

	"github.com/cairn/cairn/engine/plan"
)

// Control steers a running deploy from any goroutine. Its zero value is ready, and serves one run.
type Control struct {
	mu       sync.Mutex
	stepping plan.Stepping
	skips    map[plan.Key]bool
	// resumed is not nil during a pause, and is closed at its end.
	resumed chan struct{}
	aborted chan struct{}
}

// SetStepping says which steps the operator is asked about from now on.
func (c *Control) SetStepping(s plan.Stepping) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stepping = s
}

// Stepping returns which steps the operator is asked about.
func (c *Control) Stepping() plan.Stepping {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stepping
}

// Pause lets running steps finish, and starts no more until Resume.
func (c *Control) Pause() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.resumed == nil {
		c.resumed = make(chan struct{})
	}
}

// Resume ends a pause.
func (c *Control) Resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.resumed != nil {
		close(c.resumed)
		c.resumed = nil
	}
}

// Paused reports whether the deploy is paused.
func (c *Control) Paused() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.resumed != nil
}

// Skip leaves out a step, unless it has already started.
func (c *Control) Skip(key plan.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.skips == nil {
		c.skips = map[plan.Key]bool{}
	}
	c.skips[key] = true
}

// Abort stops the run and asks providers to cut running steps short. What they return is still recorded.
func (c *Control) Abort() {
	aborted := c.abortSignal()
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-aborted:
	default:
		close(aborted)
	}
}

func (c *Control) hasAborted() bool {
	select {
	case <-c.abortSignal():
		return true
	default:
		return false
	}
}

func (c *Control) abortSignal() chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.aborted == nil {
		c.aborted = make(chan struct{})
	}
	return c.aborted
}

func (c *Control) skipped(key plan.Key) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.skips[key]
}

// waitOutPause returns when the deploy is not paused, or ctx has ended.
func (c *Control) waitOutPause(ctx context.Context, t *task) {
	c.mu.Lock()
	resumed := c.resumed
	c.mu.Unlock()
	if resumed != nil {
		t.ready()
		select {
		case <-resumed:
		case <-ctx.Done():
		}
	}
}
