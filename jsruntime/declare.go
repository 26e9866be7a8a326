package jsruntime

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// declared is a resource that the program has constructed. Its properties are made into outputs only when read.
type declared struct {
	outputs *outputs
	object  *goja.Object
	kind    resource.Type
	name    string
	custom  bool
	// order is its index in resourceTable.all.
	order    int
	place    place
	parent   *declared
	children []*declared
	// initializing, for a component that has an initialize method, settles when that has ended.
	initializing *output
	// self holds only the resource itself. Its outputs share that as their list of sources.
	self [1]*declared

	// The signal fires when the engine has answered with result.
	signal
	result engine.Result
}

func (d *declared) String() string { return fmt.Sprintf("%s %q", d.kind.Short(), d.name) }

func (d *declared) output(pick func() resource.Value) *output {
	o := d.outputs.pending()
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

// resourceTable has the resources that a program has constructed.
type resourceTable struct {
	byObject map[*goja.Object]*declared
	// all is in the program's order.
	all []*declared
}

// of returns nil if v is not a resource.
func (t *resourceTable) of(v goja.Value) *declared {
	object, _ := v.(*goja.Object)
	return t.byObject[object]
}

func (t *resourceTable) add(d *declared) {
	d.order, d.self[0] = len(t.all), d
	t.byObject[d.object] = d
	t.all = append(t.all, d)
}

// declarer turns the resources that a program constructs into goals, and registers those with the engine.
type declarer struct {
	vm         *jsvm.VM
	loop       *eventloop.Loop
	bundle     *Bundle
	engine     *engineLink
	callStack  *callStack
	outputs    *outputs
	collector  *collector
	resources  *resourceTable
	transforms *transforms
	// warnedOfLateChange has the places that warnOfLateChanges has named.
	warnedOfLateChange map[place]bool
}

// declare(resource, type, name, custom, parent, inputs, options) is the body of Resource's constructor.
func (r *declarer) declare(call goja.FunctionCall) goja.Value {
	d := &declared{
		outputs: r.outputs,
		object:  call.Argument(0).ToObject(r.vm.Runtime),
		kind:    resource.Type(call.Argument(1).String()),
		name:    call.Argument(2).String(),
		custom:  call.Argument(3).ToBoolean(),
		parent:  r.resources.of(call.Argument(4)),
	}
	switch {
	case d.parent == nil && !jsvm.IsNullish(call.Argument(4)):
		panic(r.vm.NewTypeError("%s: the parent option must be a resource", d))
	case len(r.resources.all) >= engine.MaxResources:
		const message = "the program declares more than %d resources, which is the limit for one stack"
		r.vm.Check(fmt.Errorf(message, engine.MaxResources))
	}
	d.place = r.callStack.constructionPlace(d.object)
	if d.parent != nil {
		d.parent.children = append(d.parent.children, d)
		if d.place.File == "" {
			d.place = d.parent.place
		}
	}
	r.resources.add(d)

	inApply := r.loop.Scope() == eventloop.InApply
	goal := &engine.Goal{Type: d.kind, Name: d.name, Custom: d.custom, InApply: inApply, Source: d.place.Position}
	pending := &pendingGoal{declared: d, declarer: r, goal: goal, props: call.Argument(5)}
	ready := countdown(2, func() {
		r.warnOfLateChanges(pending)
		r.transforms.applyAndRegister(pending)
	})
	if d.parent == nil {
		ready()
	} else {
		d.parent.when(ready)
	}
	pending.read(call.Argument(6), ready)
	return goja.Undefined()
}

// fail ends the run with an error at the place where a resource was constructed.
func (r *declarer) fail(d *declared, err error) {
	r.loop.Fail(r.bundle.faultAt(d.place, fmt.Sprintf("%s: %v", d, err)))
}

// countdown returns a function whose nth call calls done.
func countdown(n int, done func()) func() {
	return func() {
		n--
		if n == 0 {
			done()
		}
	}
}

func (r *declarer) register(d *declared, goal *engine.Goal) {
	if d.parent != nil {
		goal.Parent = d.parent.result.URN
	}
	answer := r.loop.Request()
	r.engine.Register(*goal, func(result engine.Result) {
		answer(func() {
			d.result = result
			d.fire()
		})
	})
}

// bindings returns its members of the module host/resource.
func (r *declarer) bindings() bindings {
	subject := func(v goja.Value) *declared {
		d := r.resources.of(v)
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
			return r.outputs.expose(subject(call.Argument(0)).property(call.Argument(1).String()))
		},
		"identify": func(v goja.Value) goja.Value {
			d := subject(v)
			return r.vm.Object(bindings{"type": string(d.kind), "name": d.name})
		},
		"registerOutputs": func(v, outputs goja.Value) {
			d := subject(v)
			r.collector.gather(outputs, asExports, func(root *valueNode) {
				value, err := root.fieldsValue(asExports)
				if err != nil {
					r.fail(d, fmt.Errorf("its outputs: %w", err))
					return
				}
				d.when(func() { r.engine.RegisterOutputs(d.result.URN, value) })
			})
		},
		"firstFormat":  r.bundle.IsFirstFormat(),
		"initializing": func(v, promise goja.Value) { subject(v).initializing = r.outputs.of(promise) },
	}
}

// defineOutput gives the instances of a resource class a property.
func (r *declarer) defineOutput(prototype *goja.Object, name string) {
	r.vm.Getter(prototype, name, func(this goja.Value) goja.Value {
		if d := r.resources.of(this); d != nil {
			return r.outputs.expose(d.property(name))
		}
		return goja.Undefined()
	})
}
