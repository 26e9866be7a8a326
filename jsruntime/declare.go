package jsruntime

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// declared is a resource that the program has constructed. Its properties are made into outputs only when read.
type declared struct {
	run    *run
	object *goja.Object
	kind   resource.Type
	name   string
	custom bool
	// order is its index in run.declarations.
	order    int
	place    place
	parent   *declared
	children []*declared
	// initializing, for a component that has an initialize method, settles when that has ended.
	initializing *output
	// self is the sources of its outputs.
	self [1]*declared

	// The signal fires when result is there.
	signal
	result engine.Result
}

func (d *declared) String() string { return fmt.Sprintf("%s %q", d.kind.Short(), d.name) }

func (d *declared) fail(err error) {
	d.run.fail(d.run.bundle.faultAt(d.place, fmt.Sprintf("%s: %v", d, err)))
}

func (d *declared) output(pick func() resource.Value) *output {
	o := d.run.newOutput()
	d.when(func() { o.settle(fromData(pick(), d.self[:])) })
	return o
}

// property returns one output. One that is missing from known outputs is undefined.
func (d *declared) property(name string) *output {
	return d.output(func() resource.Value {
		switch {
		case name == "urn":
			return resource.String(string(d.result.URN))
		case name == "id":
			return d.result.ID
		case d.result.Outputs.IsUnknown():
			return d.result.Outputs
		}
		return d.result.Outputs.Field(name)
	})
}

// whole returns all outputs as one map.
func (d *declared) whole() *output {
	return d.output(func() resource.Value {
		if d.result.Outputs.IsUnknown() {
			return d.result.Outputs
		}
		return d.result.Outputs.With("urn", resource.String(string(d.result.URN))).With("id", d.result.ID)
	})
}

func (r *run) resourceOf(v goja.Value) *declared {
	object, _ := v.(*goja.Object)
	return r.resources[object]
}

// declare(resource, type, name, custom, parent, inputs, options) is the body of Resource's constructor.
func (r *run) declare(call goja.FunctionCall) goja.Value {
	object := call.Argument(0).ToObject(r.vm)
	d := &declared{
		run: r, object: object, kind: resource.Type(call.Argument(1).String()), name: call.Argument(2).String(),
		custom: call.Argument(3).ToBoolean(), parent: r.resourceOf(call.Argument(4)), order: len(r.declarations),
	}
	d.self[0] = d
	switch {
	case d.parent == nil && !absent(call.Argument(4)):
		panic(r.vm.NewTypeError("%s: the parent option must be a resource", d))
	case d.order >= engine.MaxResources:
		r.check(fmt.Errorf("the program declares more than %d resources, which is the limit for one stack", engine.MaxResources))
	}
	d.place = r.constructionPlace(object)
	if d.parent != nil {
		d.parent.children = append(d.parent.children, d)
		if d.place.File == "" {
			d.place = d.parent.place
		}
	}
	r.resources[object], r.declarations = d, append(r.declarations, d)

	goal := &engine.Goal{Type: d.kind, Name: d.name, Custom: d.custom, InApply: r.scope == inApply, Source: d.place.Position}
	pending := &pendingGoal{declared: d, goal: goal, props: call.Argument(5)}
	ready := countdown(2, pending.transformAndRegister)
	if d.parent == nil {
		ready()
	} else {
		d.parent.when(ready)
	}
	pending.read(call.Argument(6), ready)
	return goja.Undefined()
}

// countdown returns a function whose nth call calls done.
func countdown(n int, done func()) func() {
	return func() {
		if n--; n == 0 {
			done()
		}
	}
}

// constructionPlace finds the `new` that makes an object: above this call and one constructor for each of its classes.
func (r *run) constructionPlace(object *goja.Object) place {
	frames, own := r.frames(), 0
	for p := object.Prototype(); p != nil; p = p.Prototype() {
		own++ // Object.prototype is counted for the frame of this call
	}
	if p := r.ownPlace(frames[min(own, len(frames)):]); p.File != "" {
		return p
	}
	return r.ownPlace(frames)
}

func (d *declared) register(goal *engine.Goal) {
	if d.parent != nil {
		goal.Parent = d.parent.result.URN
	}
	answer := d.run.request()
	d.run.monitor.Register(*goal, func(result engine.Result) {
		answer(func() {
			d.result = result
			d.fire()
		})
	})
}

func (r *run) resourceBindings() bindings {
	subject := func(v goja.Value) *declared {
		d := r.resourceOf(v)
		if d == nil {
			panic(r.vm.NewTypeError("expected a resource"))
		}
		return d
	}
	return bindings{
		"declare": r.declare,
		"defineOutputs": func(object *goja.Object, names []string) {
			for _, name := range names {
				r.defineOutput(object, name)
			}
		},
		"property": func(call goja.FunctionCall) goja.Value {
			return r.expose(subject(call.Argument(0)).property(call.Argument(1).String()))
		},
		"identify": func(v goja.Value) goja.Value {
			d := subject(v)
			return r.object(bindings{"type": string(d.kind), "name": d.name})
		},
		"registerOutputs": func(v, outputs goja.Value) {
			d := subject(v)
			r.gather(outputs, asExports, func(root *node) {
				value, err := root.fieldsValue(asExports)
				if err != nil {
					d.fail(fmt.Errorf("its outputs: %w", err))
					return
				}
				d.when(func() { r.monitor.RegisterOutputs(d.result.URN, value) })
			})
		},
		"firstFormat":    r.bundle.IsFirstFormat(),
		"initializing":   func(v, promise goja.Value) { subject(v).initializing = r.outputOf(promise) },
		"setTransformer": func(transformer goja.Value) { r.transformer = transformer },
		"call":           r.callFunction,
		"callPromise":    r.callFunctionAsPromise,
	}
}

// defineOutput gives the instances of a resource class a property.
func (r *run) defineOutput(prototype *goja.Object, name string) {
	r.getter(prototype, name, func(this goja.Value) goja.Value {
		if d := r.resourceOf(this); d != nil {
			return r.expose(d.property(name))
		}
		return goja.Undefined()
	})
}
