package jsruntime

import "github.com/dop251/goja"

// scope says on whose behalf code runs. Timers and promise reactions inherit it from the code that set them up.
type scope uint8

const (
	inProgram scope = iota
	inApply
	// inProvider is the code of a dynamic provider, which is not part of the program's own progress.
	inProvider
)

// flow follows control through promises, as goja's AsyncContextTracker.
type flow struct {
	vm           *goja.Runtime
	scope, outer scope
	// waiting counts the async functions that are suspended, and the promises that the runtime itself waits for.
	// Any that is left when the loop is idle belongs to code that will never run, and may have declared resources.
	waiting int
	// subscriptions has the program's own calls of then and finally whose promises have yet to settle.
	subscriptions map[*subscription]struct{}
	top           [2]goja.StackFrame
}

// reaction is what a promise remembers of the code that subscribed to it. It fits an interface without allocating.
type reaction uint8

const counted reaction = 1 << 7

// subscription is the reaction of a then or a finally that the program calls itself.
type subscription struct {
	reaction
	method string
	frame  goja.StackFrame
}

// Grab is called for every await and every then. A then may rightly never run, as the loser of a race or a catch
// without an error does, so those that come from Promise's own methods are not counted.
func (f *flow) Grab() any {
	if f.scope == inProvider {
		return reaction(f.scope)
	}
	if top := f.vm.CaptureCallStack(len(f.top), f.top[:0]); len(top) > 0 && top[0].SrcName() == "<native>" {
		switch top[0].FuncName() {
		case "then", "finally":
			return f.subscribe(top)
		case "catch", "race", "any", "all", "allSettled":
			return reaction(f.scope)
		}
	}
	f.waiting++
	return reaction(f.scope) | counted
}

// subscribe returns the reaction of a then or a finally, at which the stack starts, and remembers one that the program
// called itself.
func (f *flow) subscribe(stack []goja.StackFrame) any {
	if len(stack) < 2 || stack[1].SrcName() != bundleName {
		return reaction(f.scope)
	}
	s := &subscription{reaction(f.scope), stack[0].FuncName(), stack[1]}
	f.subscriptions[s] = struct{}{}
	return s
}

func (f *flow) Resumed(grabbed any) {
	r, _ := grabbed.(reaction)
	if s, ok := grabbed.(*subscription); ok {
		r = s.reaction
		delete(f.subscriptions, s)
	}
	if r&counted != 0 {
		f.waiting--
	}
	f.scope, f.outer = scope(r&^counted), f.scope
}

func (f *flow) Exited() { f.scope = f.outer }

// inScope returns task, made to run in a scope.
func (f *flow) inScope(s scope, task func()) func() {
	return func() {
		outer := f.scope
		defer func() { f.scope = outer }()
		f.scope = s
		task()
	}
}
