package jsruntime

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"
)

// loop is the event loop's state. A task is Go code that may call JavaScript, and may throw by panicking as goja does.
type loop struct {
	// gate runs entering inside goja, which catches what it throws and then runs the promise jobs that it queued.
	gate     goja.Callable
	entering func()

	ready []func()
	// requests counts the answers that other goroutines still owe.
	requests int
	// gathering counts the values that still wait for outputs inside them.
	gathering int
	// waits counts the times that the loop has had to wait.
	waits int
	// timers is sorted by due time, and then by age.
	timers   []*timer
	rejected []*goja.Promise
	failure  error

	// mu guards inbox, which any goroutine may add to.
	mu    sync.Mutex
	inbox []func()
	wake  chan struct{}
}

// later queues a task behind the running one.
func (l *loop) later(task func()) { l.ready = append(l.ready, task) }

// post queues a task from any goroutine, and never blocks.
func (l *loop) post(task func()) {
	l.mu.Lock()
	l.inbox = append(l.inbox, task)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// request keeps the loop alive until answer has been called, once, from any goroutine.
func (l *loop) request() (answer func(task func())) {
	l.requests++
	return func(task func()) {
		l.post(func() {
			l.requests--
			task()
		})
	}
}

// callback returns a task that runs the program's code in a scope, unless the program has ended by then.
func (r *run) callback(s scope, task func()) func() {
	return r.inScope(s, func() {
		if !r.ended || s == inProvider {
			task()
		}
	})
}

// fail ends the run. The first failure is the one reported.
func (l *loop) fail(err error) {
	if l.failure == nil {
		l.failure = err
	}
}

// call runs a task, and returns what it threw.
func (l *loop) call(task func()) (err error) {
	// A fault in the interpreter must not take down a process that has steps in flight.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the JavaScript runtime crashed, which is a fault in Cairn: %v\n%s", p, debug.Stack())
		}
	}()
	l.entering = task
	_, err = l.gate(goja.Undefined())
	return err
}

// drain runs tasks until nothing more can happen, or the run fails.
func (r *run) drain() error {
	for {
		for len(r.ready) > 0 && r.ctx.Err() == nil && r.failure == nil {
			r.runNext()
		}
		if err := cmp.Or(context.Cause(r.ctx), r.failure); err != nil {
			return err
		}
		if len(r.rejected) > 0 {
			reason := r.rejected[0].Result()
			return r.fault(r.call(func() { panic(reason) }))
		}
		if r.requests == 0 && !slices.ContainsFunc(r.timers, func(t *timer) bool { return !t.background }) {
			return nil
		}
		r.endStuckCalls()
		if err := r.wait(); err != nil {
			return err
		}
	}
}

func (r *run) runNext() {
	task := r.ready[0]
	r.ready[0], r.ready = nil, r.ready[1:]
	if err := r.call(task); err != nil && r.failure == nil {
		r.fail(r.fault(err))
	}
}

func (l *loop) hasMail() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.inbox) > 0
}

// wait blocks until there is something to make ready.
func (r *run) wait() error {
	r.waits++
	var due <-chan time.Time
	if len(r.timers) > 0 {
		due = time.After(time.Until(r.timers[0].due))
	}
	select {
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	case <-due:
		r.later(r.timers[0].task)
		r.timers = r.timers[1:]
	case <-r.wake:
		r.mu.Lock()
		r.ready, r.inbox = append(r.ready, r.inbox...), nil
		r.mu.Unlock()
	}
	return nil
}

func (l *loop) trackRejection(p *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		l.rejected = append(l.rejected, p)
	} else if i := slices.Index(l.rejected, p); i >= 0 {
		l.rejected = slices.Delete(l.rejected, i, i+1)
	}
}

type timer struct {
	due  time.Time
	task func()
	// background says that the program need not wait for this timer.
	background bool
	// unreferencedAt is where the program's own code said so.
	unreferencedAt place
}

func (r *run) timerBindings() bindings {
	return bindings{
		"start": func(callback goja.Value, milliseconds float64) *timer {
			t := &timer{due: time.Now().Add(time.Duration(milliseconds * float64(time.Millisecond))), task: r.callback(r.scope, func() { r.invoke(callback) })}
			at := len(r.timers)
			for at > 0 && r.timers[at-1].due.After(t.due) {
				at--
			}
			r.timers = slices.Insert(r.timers, at, t)
			return t
		},
		"cancel": func(t *timer) { r.timers = slices.DeleteFunc(r.timers, func(other *timer) bool { return other == t }) },
		"setBackground": func(t *timer, background bool) {
			t.background = background
			if background {
				t.unreferencedAt = r.ownPlace(r.frames())
			}
		},
	}
}
