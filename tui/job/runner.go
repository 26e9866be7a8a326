// Package job runs the console's slow work in the background, and brings each result back to the one goroutine that
// owns the console's state. That goroutine is called the UI goroutine here.
package job

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// frameTime is the least time between two batches, since Bubble Tea draws after every message.
	frameTime = time.Second / 60
	// batchSize bounds the work between two key presses. The rest of the queue waits for the next batch.
	batchSize = 2048
)

// Batch is the one message through which jobs reach the console: functions to run on the UI goroutine, in order.
type Batch []func()

// Runner runs work off the UI goroutine. Its queue has no bound, so that nothing is dropped and the engine never
// waits for the screen.
type Runner struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	wake    chan struct{}
	// delivered belongs to the one goroutine that calls Next.
	delivered time.Time
	// awaited counts the results that are still to come. It belongs to the UI goroutine.
	awaited int

	mu       sync.Mutex
	queue    []func()
	panicked error
}

// NewRunner returns a Runner whose jobs are asked to stop when ctx ends.
func NewRunner(ctx context.Context) *Runner {
	r := &Runner{wake: make(chan struct{}, 1)}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r
}

// Context ends when the console closes.
func (r *Runner) Context() context.Context { return r.ctx }

// Posted signals that there may be something to Take.
func (r *Runner) Posted() <-chan struct{} { return r.wake }

// Busy reports whether the result of any Fetch or Rebuilder is still to come.
func (r *Runner) Busy() bool { return r.awaited > 0 }

// After runs f on the UI goroutine once d has passed.
func (r *Runner) After(d time.Duration, f func()) { time.AfterFunc(d, func() { r.Post(f) }) }

// Post queues f for the UI goroutine. Any goroutine may call it.
func (r *Runner) Post(f func()) {
	r.mu.Lock()
	r.queue = append(r.queue, f)
	r.mu.Unlock()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Take returns the next batch without waiting. It is empty if nothing has been posted.
func (r *Runner) Take() Batch {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := min(len(r.queue), batchSize)
	taken := r.queue[:n:n]
	r.queue = r.queue[n:]
	if len(r.queue) == 0 {
		r.queue = nil
	}
	return taken
}

// Next waits for a batch. It returns nil once the console is closing.
func (r *Runner) Next() Batch {
	for r.ctx.Err() == nil {
		time.Sleep(frameTime - time.Since(r.delivered))
		if taken := r.Take(); len(taken) > 0 {
			r.delivered = time.Now()
			return taken
		}
		select {
		case <-r.Posted():
		case <-r.ctx.Done():
		}
	}
	return nil
}

// Start runs work on a goroutine of its own. A panic there closes the console in good order.
func (r *Runner) Start(work func(context.Context)) {
	r.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				r.mu.Lock()
				r.panicked = fmt.Errorf("the console panicked: %v\n%s", cause, debug.Stack())
				r.mu.Unlock()
				r.cancel()
			}
		}()
		work(r.ctx)
	})
}

// Close asks every job to stop, waits for them, and returns the panic of any.
func (r *Runner) Close() error {
	r.cancel()
	r.running.Wait()
	return r.panicked
}
