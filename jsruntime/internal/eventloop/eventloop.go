// Package eventloop runs a JavaScript runtime's tasks, timers and promise jobs, one at a time.
//
// A task is Go code that may call JavaScript, and may throw by panicking as goja does. A loop has no goroutine of its
// own. It belongs to whichever goroutine is running it, through Drain or through RunReady and Wait, and only that one
// may call its methods. There are two exceptions, which any goroutine may call: Post, and the function that Request
// returns.
package eventloop

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// Hooks are what a Loop asks of its owner. They are called on the loop's goroutine.
type Hooks struct {
	// Explain turns what a task threw into the error that the loop fails with.
	Explain func(thrown error) error
	// BeforeWait is called when Drain has nothing ready and is about to block.
	BeforeWait func()
}

// Loop is the event loop of one runtime.
type Loop struct {
	vm      *jsvm.VM
	hooks   Hooks
	ctx     context.Context
	tracker scopeTracker

	ready []func()
	// requests counts the answers that other goroutines still owe.
	requests int
	// waits counts the times that the loop has had to wait.
	waits int
	// timers is sorted by due time, and then by age.
	timers []*Timer
	// rejected has the rejected promises that nothing has handled so far.
	rejected []*goja.Promise
	failure  error
	ended    bool

	// mu guards inbox, which any goroutine may add to.
	mu    sync.Mutex
	inbox []func()
	wake  chan struct{}
}

// New returns the loop of a runtime. programName is the name under which the user's own code is compiled.
func New(ctx context.Context, vm *jsvm.VM, programName string, hooks Hooks) *Loop {
	l := &Loop{vm: vm, hooks: hooks, ctx: ctx, wake: make(chan struct{}, 1)}
	l.tracker = scopeTracker{vm: vm, programName: programName, subscriptions: map[*Subscription]struct{}{}}
	vm.SetAsyncContextTracker(&l.tracker)
	vm.SetPromiseRejectionTracker(l.trackRejection)
	return l
}

// Context returns the context whose end stops the loop.
func (l *Loop) Context() context.Context { return l.ctx }

// SetContext replaces that context, for a loop that is run more than once.
func (l *Loop) SetContext(ctx context.Context) { l.ctx = ctx }

// Later queues a task behind those that are ready.
func (l *Loop) Later(task func()) { l.ready = append(l.ready, task) }

// Next queues a task ahead of those that are ready.
func (l *Loop) Next(task func()) { l.ready = slices.Insert(l.ready, 0, task) }

// Post queues a task from any goroutine, and never blocks.
func (l *Loop) Post(task func()) {
	l.mu.Lock()
	l.inbox = append(l.inbox, task)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Request keeps the loop alive until answer has been called, once, from any goroutine.
func (l *Loop) Request() (answer func(task func())) {
	l.requests++
	return func(task func()) {
		l.Post(func() {
			l.requests--
			task()
		})
	}
}

// Scope returns the scope of the code that is running.
func (l *Loop) Scope() Scope { return l.tracker.scope }

// Callback returns a task that runs in a scope. After End it does nothing, unless the scope is InProvider.
func (l *Loop) Callback(s Scope, task func()) func() {
	return func() {
		if l.ended && s != InProvider {
			return
		}
		outer := l.tracker.scope
		defer func() { l.tracker.scope = outer }()
		l.tracker.scope = s
		task()
	}
}

// Fail stops Drain with an error. The first failure is the one reported.
func (l *Loop) Fail(err error) {
	if l.failure == nil {
		l.failure = err
	}
}

// Failure returns the error that Fail was first given, or nil.
func (l *Loop) Failure() error { return l.failure }

// SkipFailure forgets the failure and the oldest unhandled rejection, so that Drain can go on to the next error.
func (l *Loop) SkipFailure() {
	l.failure = nil
	l.rejected = slices.Delete(l.rejected, 0, min(len(l.rejected), 1))
}

// ClearFailures forgets the failure and every unhandled rejection.
func (l *Loop) ClearFailures() { l.failure, l.rejected = nil, nil }

// DropReady forgets the tasks that a failure left queued.
func (l *Loop) DropReady() { l.ready = nil }

// End marks the program as over, and forgets its failure. From then on only dynamic providers' callbacks run.
func (l *Loop) End() { l.ended, l.failure = true, nil }

// Ended reports whether End has been called.
func (l *Loop) Ended() bool { return l.ended }

// Drain runs tasks until nothing more can happen, the loop fails or its context ends.
func (l *Loop) Drain() error {
	for {
		for len(l.ready) > 0 && l.ctx.Err() == nil && l.failure == nil {
			l.runNext()
		}
		if err := cmp.Or(context.Cause(l.ctx), l.failure); err != nil {
			return err
		}
		if len(l.rejected) > 0 {
			reason := l.rejected[0].Result()
			return l.hooks.Explain(l.vm.Catch(func() { panic(reason) }))
		}
		if l.requests == 0 && !slices.ContainsFunc(l.timers, func(t *Timer) bool { return !t.background }) {
			return nil
		}
		l.hooks.BeforeWait()
		if err := l.Wait(); err != nil {
			return err
		}
	}
}

// RunReady runs tasks until none is ready or the context ends. Unlike Drain, it goes on after a failure.
func (l *Loop) RunReady() {
	for len(l.ready) > 0 && l.ctx.Err() == nil {
		l.runNext()
	}
}

func (l *Loop) runNext() {
	task := l.ready[0]
	l.ready[0], l.ready = nil, l.ready[1:]
	if err := l.vm.Catch(task); err != nil && l.failure == nil {
		l.Fail(l.hooks.Explain(err))
	}
}

// Wait blocks until a timer is due or a task is posted, and makes that ready. It fails only if the context ends.
func (l *Loop) Wait() error {
	l.waits++
	var due <-chan time.Time
	if len(l.timers) > 0 {
		due = time.After(time.Until(l.timers[0].due))
	}
	select {
	case <-l.ctx.Done():
		return context.Cause(l.ctx)
	case <-due:
		l.Later(l.timers[0].task)
		l.timers = l.timers[1:]
	case <-l.wake:
		l.mu.Lock()
		l.ready, l.inbox = append(l.ready, l.inbox...), nil
		l.mu.Unlock()
	}
	return nil
}

// Counts says how much work a loop has.
type Counts struct {
	// Posted counts the tasks that other goroutines have queued, and Requests the answers that they still owe.
	Posted, Requests int
	Timers           int
	// Suspended counts the async functions that are at an await, and the promises that Go code waits for. Any that is
	// left when the loop is idle belongs to code that will never run.
	Suspended int
	// Waits counts the times that the loop has had to wait so far.
	Waits int
}

// Counts returns the present counts.
func (l *Loop) Counts() Counts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Counts{
		Posted: len(l.inbox), Requests: l.requests, Timers: len(l.timers), Suspended: l.tracker.suspended, Waits: l.waits,
	}
}

// Subscriptions yields the program's own calls of then and finally whose promises have yet to settle.
func (l *Loop) Subscriptions() iter.Seq[*Subscription] { return maps.Keys(l.tracker.subscriptions) }

func (l *Loop) trackRejection(p *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		l.rejected = append(l.rejected, p)
	} else if i := slices.Index(l.rejected, p); i >= 0 {
		l.rejected = slices.Delete(l.rejected, i, i+1)
	}
}
