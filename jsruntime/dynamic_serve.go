package jsruntime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/jsruntime/internal/nodejs"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// unknownText is what Pulumi gives a provider's diff in place of an unknown.
const unknownText = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// providerServer calls the methods of a program's dynamic providers, which are closures in its runtime.
//
// Deletes come after the program has ended, so the runtime outlives Run, with no goroutine of its own. While the
// program runs, its goroutine runs the event loop. Afterwards, a caller that waits for an answer runs the loop itself,
// once it has taken the token from loopFree.
//
// Any goroutine may call dispatcher, origin, call and interrupt. The rest belongs to the one that runs the loop.
type providerServer struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	bundle    *Bundle
	info      engine.Info
	faults    *faults
	collector *collector
	resources *resourceTable
	process   *nodejs.Process
	// dynamic is nil in a run that serves no providers, such as a unit test.
	dynamic *Dynamic

	// loopFree holds a token while no goroutine runs the loop.
	loopFree chan struct{}
	// calls are those that have started and not been answered.
	calls []*providerCall

	// mu guards the fields below, which the engine's goroutines read.
	mu sync.Mutex
	// dispatchers has, by resourceKey, the SDK's function that calls a method of each dynamic resource's provider.
	dispatchers map[string]goja.Value
	// changing counts the creates, updates and deletes in flight, which the first interrupt must let finish.
	changing int
	// answers has the results of the program's function calls, by callKey.
	answers map[string]resource.Value
}

type providerCall struct {
	// result and err are set before done is closed.
	result resource.Value
	err    error
	done   chan struct{}
	// boundary is set if the runtime's boundary was reached while the call ran.
	boundary error
	// programFailure is set if the program ended with an error while the call ran, which may be why it is stuck.
	programFailure error
}

// resourceKey names a resource in a way that survives the renaming of its stack.
func resourceKey(urn resource.URN) string { return urn.QualifiedType() + "::" + urn.Name() }

// key is resourceKey for a resource that has no URN yet.
func (d *declared) key() string {
	types := string(d.kind)
	for above := d.parent; above != nil; above = above.parent {
		types = string(above.kind) + "$" + types
	}
	return types + "::" + d.name
}

// bindings returns the module host/dynamic.
func (s *providerServer) bindings() bindings {
	return bindings{
		"attach": func(object, dispatcher goja.Value) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.dispatchers[s.resources.of(object).key()] = dispatcher
		},
		"config": func(key string) any {
			if !strings.Contains(key, ":") {
				key = s.dynamic.options.Project + ":" + key
			}
			if v := s.dynamic.options.Config[key]; !v.IsNull() {
				return configText(v)
			}
			return nil
		},
		"inProvider": func() bool { return s.loop.Scope() == eventloop.InProvider },
	}
}

// endProgram marks the program as over, and hands the loop to whoever next calls a provider.
func (s *providerServer) endProgram() {
	for _, call := range s.calls {
		call.programFailure = s.loop.Failure()
	}
	s.loop.End()
	s.loopFree <- struct{}{}
}

// boundaryReached marks the calls in flight, since any of them may have caught the error.
func (s *providerServer) boundaryReached(fault error) {
	for _, call := range s.calls {
		call.boundary = fault
	}
}

// dispatcher returns nil if the program has not declared the resource.
func (s *providerServer) dispatcher(key string) goja.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dispatchers[key]
}

// interrupt breaks a busy loop, unless that could cut a provider's change short.
func (s *providerServer) interrupt(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changing == 0 {
		s.vm.Interrupt(cause)
	}
}

func (s *providerServer) addChanging(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changing += n
}

// call runs a method of a dynamic provider. The result is null if there is no such method.
func (s *providerServer) call(
	ctx context.Context, dispatcher goja.Value, method string, args ...resource.Value,
) (resource.Value, error) {
	changes := method == "create" || method == "update" || method == "delete"
	if changes {
		s.addChanging(1)
		defer s.addChanging(-1)
		defer context.AfterFunc(s.dynamic.stopped, func() { s.vm.Interrupt(context.Canceled) })()
	} else {
		defer context.AfterFunc(ctx, func() { s.interrupt(context.Cause(ctx)) })()
	}

	call := &providerCall{done: make(chan struct{})}
	s.loop.Post(s.loop.Callback(eventloop.InProvider, func() {
		if ctx.Err() == nil {
			s.startCall(call, dispatcher, method, args)
		}
	}))
	finished := s.runLoopUntil(ctx, call.done)
	err := context.Cause(ctx)
	if finished {
		err = call.err
		if !errors.Is(err, errUnanswered) {
			return call.result, err
		}
	}
	if changes {
		return resource.Null(), fmt.Errorf("the provider's %s: %w, so %w", method, err, providers.ErrOutcomeUnknown)
	}
	return resource.Null(), fmt.Errorf("the provider's %s: %w", method, err)
}

var errUnanswered = errors.New("it never finished")

func (s *providerServer) startCall(call *providerCall, dispatcher goja.Value, method string, args []resource.Value) {
	s.calls = append(s.calls, call)
	resolve := func(result goja.Value) {
		s.collector.collect(result, asExports, func(root *valueNode) {
			v, err := root.value(asExports)
			if err != nil {
				// The change has been made, and what it made cannot be recorded.
				err = fmt.Errorf("%w with a result that can be stored: %w", errUnanswered, err)
			}
			// A create or an update that has an answer must be recorded. The program fails all the same.
			if call.boundary != nil && method != "create" && method != "update" {
				err = call.boundary
			}
			s.endCall(call, v, err)
		})
	}
	reject := func(reason goja.Value) {
		s.loop.Later(func() {
			thrown := s.vm.Exception(reason)
			s.endCall(call, resource.Null(), s.faults.inFrames(thrown.Stack(), s.faults.describe(reason)))
		})
	}
	arguments := s.vm.ToJS(unknownsAsText(resource.List(args...)))
	s.vm.Invoke(dispatcher, s.vm.ToValue(method), arguments, s.vm.ToValue(resolve), s.vm.ToValue(reject))
}

// unknownsAsText replaces each unknown with unknownText.
func unknownsAsText(v resource.Value) resource.Value {
	if v.IsUnknown() {
		return resource.String(unknownText)
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return unknownsAsText(child) })
}

func (s *providerServer) endCall(call *providerCall, result resource.Value, err error) {
	if i := slices.Index(s.calls, call); i >= 0 {
		s.calls = slices.Delete(s.calls, i, i+1)
		call.result, call.err = result, err
		close(call.done)
	}
}

// endStuckCalls fails the calls that nothing can answer any more. The loop calls it when it has nothing ready.
func (s *providerServer) endStuckCalls() {
	if len(s.calls) == 0 || s.process.HasChildren() {
		return
	}
	if counts := s.loop.Counts(); counts.Timers > 0 || counts.Posted > 0 {
		return
	}
	for len(s.calls) > 0 {
		err := fmt.Errorf("%w: it waits for a promise that nothing will resolve", errUnanswered)
		if failure := cmp.Or(s.calls[0].programFailure, s.loop.Failure()); failure != nil {
			err = fmt.Errorf("%w, after this error: %w", errUnanswered, failure)
		}
		s.endCall(s.calls[0], resource.Null(), err)
	}
}

// runLoopUntil waits for done, and runs the loop itself if nobody else does. It reports false if ctx ends first.
func (s *providerServer) runLoopUntil(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return false
	case <-s.loopFree:
	}
	defer func() { s.loopFree <- struct{}{} }()
	s.vm.ClearInterrupt()
	s.loop.SetContext(ctx)
	for {
		s.loop.RunReady()
		s.endStuckCalls()
		select {
		case <-done:
			return true
		default:
		}
		if s.loop.Wait() != nil {
			return false
		}
	}
}
