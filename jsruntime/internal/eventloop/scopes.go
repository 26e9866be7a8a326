package eventloop

import (
	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// Scope says on whose behalf code runs. Timers and promise reactions inherit it from the code that set them up.
type Scope uint8

// The scopes, from the outermost to the innermost.
const (
	InProgram Scope = iota
	InApply
	// InProvider is the code of a dynamic provider, which is not part of the program's own progress.
	InProvider
)

// scopeTracker carries the scope through promises, and notes which code waits for one. It is goja's
// AsyncContextTracker.
type scopeTracker struct {
	vm          *jsvm.VM
	programName string
	// outer is the scope to go back to when the running reaction ends.
	scope, outer Scope
	// suspended is Counts.Suspended.
	suspended     int
	subscriptions map[*Subscription]struct{}
	frameBuffer   [2]goja.StackFrame
}

// reaction is what a promise remembers of the code that waits for it: a Scope, and perhaps the bit countsAsSuspended.
// It fits an interface without allocating.
type reaction uint8

const countsAsSuspended reaction = 1 << 7

// Subscription is a call of then or finally in the program's own code.
type Subscription struct {
	Method string
	Caller goja.StackFrame
	scope  Scope
}

// Grab is called for every await and every then. A then may rightly never run, as the loser of a race or a catch
// without an error does, so those that come from Promise's own methods do not count as suspended.
func (t *scopeTracker) Grab() any {
	if t.scope == InProvider {
		return reaction(t.scope)
	}
	stack := t.vm.CaptureCallStack(len(t.frameBuffer), t.frameBuffer[:0])
	if len(stack) > 0 && stack[0].SrcName() == "<native>" {
		switch stack[0].FuncName() {
		case "then", "finally":
			return t.subscribe(stack)
		case "catch", "race", "any", "all", "allSettled":
			return reaction(t.scope)
		}
	}
	t.suspended++
	return reaction(t.scope) | countsAsSuspended
}

// subscribe is Grab for a stack that starts at then or finally. It remembers the call if the program made it.
func (t *scopeTracker) subscribe(stack []goja.StackFrame) any {
	if len(stack) < 2 || stack[1].SrcName() != t.programName {
		return reaction(t.scope)
	}
	s := &Subscription{Method: stack[0].FuncName(), Caller: stack[1], scope: t.scope}
	t.subscriptions[s] = struct{}{}
	return s
}

// Resumed is called before a reaction runs, with what Grab returned for it.
func (t *scopeTracker) Resumed(grabbed any) {
	r, _ := grabbed.(reaction)
	if s, ok := grabbed.(*Subscription); ok {
		r = reaction(s.scope)
		delete(t.subscriptions, s)
	}
	if r&countsAsSuspended != 0 {
		t.suspended--
	}
	t.scope, t.outer = Scope(r&^countsAsSuspended), t.scope
}

// Exited is called after a reaction has run.
func (t *scopeTracker) Exited() { t.scope = t.outer }
