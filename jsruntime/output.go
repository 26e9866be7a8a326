package jsruntime

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// output is a Pulumi Output. It lives in Go, with no promise or Proxy, because outputs are most of the cost of a
// large program. It has no failed state: an error in computing an output fails the run.
type output struct {
	owner *outputs
	signal
	content
}

// content is what an output settles to.
type content struct {
	// value is nil while the content is still the engine's data. That keeps what a JavaScript value would lose: all
	// the digits of a long number, and which of its parts are secret or unknown.
	value goja.Value
	data  resource.Value
	// secret and unknown are about the content as a whole. Parts of data may be secret or unknown though they are false.
	secret, unknown bool
	// sources are the resources that the content comes from. The slice is shared, and never changed.
	sources []*declared
}

func (c content) hasSecret() bool  { return c.secret || c.data.HasSecret() }
func (c content) hasUnknown() bool { return c.unknown || c.data.HasUnknown() }

// signal is something that happens once.
type signal struct {
	fired   bool
	waiters []func()
}

// when calls f as soon as the signal has fired, which may be now.
func (s *signal) when(f func()) {
	if s.fired {
		f()
		return
	}
	s.waiters = append(s.waiters, f)
}

func (s *signal) fire() {
	waiters := s.waiters
	s.fired, s.waiters = true, nil
	for _, f := range waiters {
		f()
	}
}

func (o *output) settle(c content) {
	if !o.fired {
		o.content = c
		o.fire()
	}
}

// fromData returns the content for a value from the engine, where null stands for undefined.
func fromData(v resource.Value, sources []*declared) content {
	if v.IsNull() {
		return content{value: goja.Undefined(), secret: v.IsSecret(), sources: sources}
	}
	return content{data: v, secret: v.IsSecret(), unknown: v.IsUnknown(), sources: sources}
}

// outputs makes the Outputs of one runtime, and passes them to and from JavaScript.
type outputs struct {
	vm     *jsvm.VM
	loop   *eventloop.Loop
	engine *engineLink
	sdk    *sdkLoader
	// prototype is nil until the SDK's Output class has been loaded.
	prototype *goja.Object
	// promised has the outputs that wait for a promise.
	promised map[*output]struct{}
	// waitingCallbacks counts the program's apply callbacks whose output has yet to settle.
	waitingCallbacks int
}

// contentJS returns settled content as a program sees it.
func (s *outputs) contentJS(c content) goja.Value {
	if c.value != nil {
		return c.value
	}
	return s.vm.ToJS(c.data)
}

// pending returns an output that has yet to settle.
func (s *outputs) pending() *output { return &output{owner: s} }

// settled returns an output with the given content, for JavaScript.
func (s *outputs) settled(c content) goja.Value {
	o := s.pending()
	o.settle(c)
	return s.expose(o)
}

// expose gives an output to JavaScript.
func (s *outputs) expose(o *output) goja.Value {
	if s.prototype == nil {
		class := s.sdk.load("pulumi/output").Get("Output").ToObject(s.vm.Runtime)
		s.prototype = class.Get("prototype").ToObject(s.vm.Runtime)
	}
	object := s.vm.NewDynamicObject(o)
	s.vm.Rethrow(object.SetPrototype(s.prototype))
	return object
}

// of returns v's output if v is an Output, a new output for its result if v is a promise, and otherwise nil.
func (s *outputs) of(v goja.Value) *output {
	object, ok := v.(*goja.Object)
	if !ok {
		return nil
	}
	switch object.ExportType() {
	case reflect.TypeFor[*output]():
		return object.Export().(*output)
	case reflect.TypeFor[*goja.Promise]():
		return s.await(object)
	}
	return nil
}

func (s *outputs) await(promise *goja.Object) *output {
	o := s.pending()
	s.promised[o] = struct{}{}
	// The reactions only queue tasks: a call into JavaScript from here would run promise jobs inside this one.
	fulfilled := func(call goja.FunctionCall) goja.Value {
		value := call.Argument(0)
		s.loop.Later(func() {
			delete(s.promised, o)
			o.follow(value, content{})
		})
		return goja.Undefined()
	}
	rejected := func(call goja.FunctionCall) goja.Value {
		reason := call.Argument(0)
		s.loop.Next(func() { panic(reason) })
		return goja.Undefined()
	}
	then, _ := goja.AssertFunction(promise.Get("then"))
	_, err := then(promise, s.vm.ToValue(fulfilled), s.vm.ToValue(rejected))
	s.vm.Rethrow(err)
	return o
}

// abandonPromises settles as unknown every output that still waits for a promise.
func (s *outputs) abandonPromises() {
	for o := range s.promised {
		delete(s.promised, o)
		o.settle(content{unknown: true})
	}
}

// follow settles o with v, or with what v comes to if it is an output or a promise. The result is as secret as
// origin, and comes from origin's resources too.
func (o *output) follow(v goja.Value, origin content) {
	inner := o.owner.of(v)
	if inner == nil {
		o.settle(content{value: v, secret: origin.hasSecret(), sources: origin.sources})
		return
	}
	inner.when(func() {
		c := inner.content
		c.secret, c.sources = c.secret || origin.hasSecret(), union(origin.sources, c.sources)
		o.settle(c)
	})
}

// apply returns the output of calling f with o's value, unless that is unknown. pure says that f is the SDK's own and
// declares nothing, so that skipping it hides no resource.
func (o *output) apply(f goja.Value, pure bool) *output {
	s, result := o.owner, o.owner.pending()
	scope := max(s.loop.Scope(), eventloop.InApply)
	if !pure && !o.fired {
		s.waitingCallbacks++
		o.when(func() { s.waitingCallbacks-- })
	}
	o.when(func() {
		s.loop.Later(s.loop.Callback(scope, func() {
			if !o.hasUnknown() {
				result.follow(s.vm.Invoke(f, s.contentJS(o.content)), o.content)
				return
			}
			if !pure {
				s.engine.skip()
			}
			result.settle(content{unknown: true, secret: o.hasSecret(), sources: o.sources})
		}))
	})
	return result
}

// lift returns the output of one property of o's value. A known part of partly unknown data is known.
func (o *output) lift(key string) *output {
	s, result := o.owner, o.owner.pending()
	o.when(func() {
		switch {
		case o.unknown:
			result.settle(o.content)
		case o.value == nil && (o.data.Kind() == resource.KindMap || o.data.Kind() == resource.KindList):
			part := fromData(member(o.data, key), o.sources)
			part.secret = part.secret || o.secret
			result.settle(part)
		default:
			var part goja.Value
			if whole := s.contentJS(o.content); !jsvm.IsNullish(whole) {
				part = whole.ToObject(s.vm.Runtime).Get(key)
			}
			if part == nil {
				part = goja.Undefined()
			}
			result.follow(part, o.content)
		}
	})
	return result
}

func member(v resource.Value, key string) resource.Value {
	if v.Kind() == resource.KindMap {
		return v.Field(key)
	}
	if key == "length" {
		return resource.Int(int64(v.Len()))
	}
	if i, err := strconv.Atoi(key); err == nil {
		return v.Index(i)
	}
	return resource.Null()
}

// Get lifts every property but the Output class's own, and those that code probes objects for.
func (o *output) Get(key string) goja.Value {
	switch key {
	case "apply", "get", "toString", "toJSON", "valueOf", "constructor", "hasOwnProperty",
		"then", "promise", "isKnown", "isSecret":
		return nil
	}
	if strings.HasPrefix(key, "__") {
		return nil
	}
	return o.owner.expose(o.lift(key))
}

func (*output) Set(string, goja.Value) bool { return false }
func (*output) Has(string) bool             { return false }
func (*output) Delete(string) bool          { return true }
func (*output) Keys() []string              { return nil }

// union returns the resources of both lists, once each and in the order of their declaration.
func union(a, b []*declared) []*declared {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || slices.Equal(a, b) {
		return a
	}
	return distinct(slices.Concat(a, b))
}

func distinct(list []*declared) []*declared {
	slices.SortFunc(list, func(a, b *declared) int { return a.order - b.order })
	return slices.Compact(list)
}

// state returns a settled output as sdk/host/output.d.ts describes it.
func (o *output) state() goja.Value {
	value := goja.Undefined()
	if !o.hasUnknown() {
		value = o.owner.contentJS(o.content)
	}
	return o.owner.vm.Object(bindings{"value": value, "known": !o.hasUnknown(), "secret": o.hasSecret()})
}
