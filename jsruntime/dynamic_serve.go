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

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// unknownText is what Pulumi gives a provider's diff in place of an unknown.
const unknownText = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// service is the part of a run that serves its dynamic providers, whose methods are closures in its runtime.
//
// Deletes come after the program has ended, so the runtime outlives Run, with no goroutine of its own: whoever holds
// the baton turns the loop. Run holds it first, and afterwards each caller that still waits for an answer.
type service struct {
	baton chan struct{}
	// ended says that the program is over. Only its providers' code still runs.
	ended bool
	// calls are those that have started and not been answered.
	calls []*providerCall
	// children counts the processes that run in the background.
	children int

	// guard covers the fields below, which the engine's goroutines read.
	guard sync.Mutex
	// servers has each dynamic resource's provider, by resourceKey.
	servers map[string]goja.Value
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

func (d *declared) key() string {
	types := string(d.kind)
	for above := d.parent; above != nil; above = above.parent {
		types = string(above.kind) + "$" + types
	}
	return types + "::" + d.name
}

func (r *run) dynamicBindings() bindings {
	return bindings{
		"attach": func(object, server goja.Value) {
			r.guard.Lock()
			defer r.guard.Unlock()
			r.servers[r.resourceOf(object).key()] = server
		},
		"config": func(key string) any {
			if !strings.Contains(key, ":") {
				key = r.options.Dynamic.options.Project + ":" + key
			}
			if v := r.options.Dynamic.options.Config[key]; !v.IsNull() {
				return configText(v)
			}
			return nil
		},
		"inProvider": func() bool { return r.scope == inProvider },
	}
}

func (s *service) server(key string) goja.Value {
	s.guard.Lock()
	defer s.guard.Unlock()
	return s.servers[key]
}

// interrupt breaks a busy loop, unless that could cut a provider's change short.
func (r *run) interrupt(cause error) {
	r.guard.Lock()
	defer r.guard.Unlock()
	if r.changing == 0 {
		r.vm.Interrupt(cause)
	}
}

func (s *service) addChanging(n int) {
	s.guard.Lock()
	defer s.guard.Unlock()
	s.changing += n
}

// callProvider runs a method of a dynamic provider, from any goroutine. The result is null if there is no such method.
func (r *run) callProvider(ctx context.Context, server goja.Value, method string, args ...resource.Value) (resource.Value, error) {
	changes := method == "create" || method == "update" || method == "delete"
	if changes {
		r.addChanging(1)
		defer r.addChanging(-1)
		defer context.AfterFunc(r.options.Dynamic.stopped, func() { r.vm.Interrupt(context.Canceled) })()
	} else {
		defer context.AfterFunc(ctx, func() { r.interrupt(context.Cause(ctx)) })()
	}

	call := &providerCall{done: make(chan struct{})}
	r.post(r.inScope(inProvider, func() {
		if ctx.Err() == nil {
			r.startCall(call, server, method, args)
		}
	}))
	finished := r.turnUntil(ctx, call.done)
	err := context.Cause(ctx)
	if finished {
		if err = call.err; !errors.Is(err, errUnanswered) {
			return call.result, err
		}
	}
	if changes {
		return resource.Null(), fmt.Errorf("the provider's %s: %w, so %w", method, err, providers.ErrOutcomeUnknown)
	}
	return resource.Null(), fmt.Errorf("the provider's %s: %w", method, err)
}

var errUnanswered = errors.New("it never finished")

func (r *run) startCall(call *providerCall, server goja.Value, method string, args []resource.Value) {
	r.calls = append(r.calls, call)
	resolve := func(result goja.Value) {
		r.collect(result, asExports, func(root *node) {
			v, err := root.value(asExports)
			if err != nil {
				// The change has been made, and what it made cannot be recorded.
				err = fmt.Errorf("%w with a result that can be stored: %w", errUnanswered, err)
			}
			// A create or an update that has an answer must be recorded. The program fails all the same.
			if call.boundary != nil && method != "create" && method != "update" {
				err = call.boundary
			}
			r.endCall(call, v, err)
		})
	}
	reject := func(reason goja.Value) {
		r.later(func() {
			thrown := r.vm.Try(func() { panic(reason) })
			r.endCall(call, resource.Null(), r.faultIn(thrown.Stack(), r.describe(reason)))
		})
	}
	r.invoke(server, r.vm.ToValue(method), r.toJS(spellUnknowns(resource.List(args...))), r.vm.ToValue(resolve), r.vm.ToValue(reject))
}

func spellUnknowns(v resource.Value) resource.Value {
	if v.IsUnknown() {
		return resource.String(unknownText)
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return spellUnknowns(child) })
}

func (s *service) endCall(call *providerCall, result resource.Value, err error) {
	if i := slices.Index(s.calls, call); i >= 0 {
		s.calls = slices.Delete(s.calls, i, i+1)
		call.result, call.err = result, err
		close(call.done)
	}
}

// endStuckCalls fails the calls that nothing can answer any more. The loop calls it when it has nothing ready.
func (r *run) endStuckCalls() {
	if len(r.calls) == 0 || r.children > 0 || len(r.timers) > 0 || r.hasMail() {
		return
	}
	for len(r.calls) > 0 {
		err := fmt.Errorf("%w: it waits for a promise that nothing will resolve", errUnanswered)
		if failure := cmp.Or(r.calls[0].programFailure, r.failure); failure != nil {
			err = fmt.Errorf("%w, after this error: %w", errUnanswered, failure)
		}
		r.endCall(r.calls[0], resource.Null(), err)
	}
}

// turnUntil waits for done, and turns the loop itself if nobody else does. It reports false if ctx ends first.
func (r *run) turnUntil(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return false
	case <-r.baton:
	}
	defer func() { r.baton <- struct{}{} }()
	r.vm.ClearInterrupt()
	r.ctx = ctx
	for {
		for len(r.ready) > 0 && ctx.Err() == nil {
			r.runNext()
		}
		r.endStuckCalls()
		select {
		case <-done:
			return true
		default:
		}
		if r.wait() != nil {
			return false
		}
	}
}
