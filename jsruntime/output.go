package jsruntime

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/state/resource"
)

// output is a Pulumi Output. It lives in Go, with no promise or Proxy, because outputs are most of the cost of a
// large program. It has no failed state: an error on the way to an output fails the run.
type output struct {
	run *run
	signal
	content
}

// content is what an output settles to.
type content struct {
	// value is nil if the content is still the engine's data, which keeps digits, and secrets and unknowns at depth.
	value goja.Value
	data  resource.Value
	// secret and unknown cover the whole. Data may have more of either inside.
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

func (r *run) contentJS(c content) goja.Value {
	if c.value != nil {
		return c.value
	}
	return r.toJS(c.data)
}

func (r *run) newOutput() *output { return &output{run: r} }

// expose gives an output to JavaScript.
func (r *run) expose(o *output) goja.Value {
	if r.outputPrototype == nil {
		r.outputPrototype = r.sdk("pulumi/output").Get("Output").ToObject(r.vm).Get("prototype").ToObject(r.vm)
	}
	object := r.vm.NewDynamicObject(o)
	r.rethrow(object.SetPrototype(r.outputPrototype))
	return object
}

// outputOf returns the output that v is, or a new one if v is a promise, or else nil.
func (r *run) outputOf(v goja.Value) *output {
	object, ok := v.(*goja.Object)
	if !ok {
		return nil
	}
	switch object.ExportType() {
	case reflect.TypeFor[*output]():
		return object.Export().(*output)
	case reflect.TypeFor[*goja.Promise]():
		return r.await(object)
	}
	return nil
}

func (r *run) await(promise *goja.Object) *output {
	o := r.newOutput()
	r.promised[o] = struct{}{}
	// The reactions only queue tasks: a call into JavaScript from here would run promise jobs inside this one.
	fulfilled := func(call goja.FunctionCall) goja.Value {
		value := call.Argument(0)
		r.later(func() {
			delete(r.promised, o)
			o.follow(value, content{})
		})
		return goja.Undefined()
	}
	rejected := func(call goja.FunctionCall) goja.Value {
		reason := call.Argument(0)
		r.ready = slices.Insert(r.ready, 0, func() { panic(reason) })
		return goja.Undefined()
	}
	then, _ := goja.AssertFunction(promise.Get("then"))
	_, err := then(promise, r.vm.ToValue(fulfilled), r.vm.ToValue(rejected))
	r.rethrow(err)
	return o
}

func (r *run) abandonPromises() {
	for o := range r.promised {
		delete(r.promised, o)
		o.settle(content{unknown: true})
	}
}

// follow settles o with v, or with what v comes to if it is an output or a promise. The result is as secret as
// origin, and comes from origin's resources too.
func (o *output) follow(v goja.Value, origin content) {
	inner := o.run.outputOf(v)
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

// apply returns the output of calling f with o's value, unless that is unknown. A pure f is the SDK's own, and
// declares nothing.
func (o *output) apply(f goja.Value, pure bool) *output {
	r, result := o.run, o.run.newOutput()
	s := max(r.scope, inApply)
	o.when(func() {
		r.later(r.callback(s, func() {
			if !o.hasUnknown() {
				result.follow(r.invoke(f, r.contentJS(o.content)), o.content)
				return
			}
			if !pure {
				r.skip()
			}
			result.settle(content{unknown: true, secret: o.hasSecret(), sources: o.sources})
		}))
	})
	return result
}

// lift returns the output of one property of o's value. A known part of partly unknown data is known.
func (o *output) lift(key string) *output {
	r, result := o.run, o.run.newOutput()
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
			if whole := r.contentJS(o.content); !absent(whole) {
				part = whole.ToObject(r.vm).Get(key)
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
	case "apply", "get", "toString", "toJSON", "valueOf", "constructor", "hasOwnProperty", "then", "promise", "isKnown", "isSecret":
		return nil
	}
	if strings.HasPrefix(key, "__") {
		return nil
	}
	return o.run.expose(o.lift(key))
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

// unwrap returns the output of v with every output and promise inside it replaced by its value.
func (r *run) unwrap(v goja.Value) *output {
	result := r.newOutput()
	r.collect(v, asValues, func(root *node) { result.settle(root.content(r)) })
	return result
}

func (r *run) outputBindings() bindings {
	subject := func(call goja.FunctionCall) *output {
		if o := r.outputOf(call.Argument(0)); o != nil {
			return o
		}
		panic(r.vm.NewTypeError("expected an Output"))
	}
	applier := func(pure bool) func(goja.FunctionCall) goja.Value {
		return func(call goja.FunctionCall) goja.Value {
			if _, ok := goja.AssertFunction(call.Argument(1)); !ok {
				panic(r.vm.NewTypeError("apply takes a function"))
			}
			return r.expose(subject(call).apply(call.Argument(1), pure))
		}
	}
	return bindings{
		"unwrap": func(call goja.FunctionCall) goja.Value { return r.expose(r.unwrap(call.Argument(0))) },
		"apply":  applier(false),
		"derive": applier(true),
		"lift": func(call goja.FunctionCall) goja.Value {
			return r.expose(subject(call).lift(call.Argument(1).String()))
		},
		"withSecrecy": func(call goja.FunctionCall) goja.Value {
			return r.expose(subject(call).withSecrecy(call.Argument(1).ToBoolean()))
		},
		"conceal": func(call goja.FunctionCall) goja.Value {
			o, result := subject(call), r.newOutput()
			o.when(func() {
				c := o.content
				c.secret = true
				result.settle(c)
			})
			return r.expose(result)
		},
		"observe": func(call goja.FunctionCall) goja.Value {
			o, f := subject(call), call.Argument(1)
			task := r.callback(r.scope, func() { r.invoke(f, o.state()) })
			o.when(func() { r.later(task) })
			return goja.Undefined()
		},
		"peek": func(call goja.FunctionCall) goja.Value {
			if o := subject(call); o.fired {
				return o.state()
			}
			return goja.Undefined()
		},
		"deferred": func(goja.FunctionCall) goja.Value {
			o := r.newOutput()
			r.deferrals = append(r.deferrals, deferral{o, r.ownPlace(r.frames())})
			return r.vm.NewArray(r.expose(o), func(source goja.Value) { o.follow(source, content{}) })
		},
	}
}

func (o *output) state() goja.Value {
	value := goja.Undefined()
	if !o.hasUnknown() {
		value = o.run.contentJS(o.content)
	}
	return o.run.object(bindings{"value": value, "known": !o.hasUnknown(), "secret": o.hasSecret()})
}

func (o *output) withSecrecy(secret bool) *output {
	r, result := o.run, o.run.newOutput()
	o.when(func() {
		c := o.content
		c.secret, c.data = secret, c.data.Reveal()
		if secret && !c.unknown {
			// What is not data cannot be echoed as data either, so an error here leaves nothing to scrub.
			r.collect(r.contentJS(c), asExports, func(root *node) {
				if v, err := root.value(asExports); err == nil {
					r.monitor.MarkSecret(v.AsSecret())
				}
			})
		}
		result.settle(c)
	})
	return result
}
