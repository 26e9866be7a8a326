package jsruntime

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/component"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Components returns the SDK's components for programs in other languages. Each runs in a runtime of its own.
func Components(options Options) component.Library { return library{options} }

type library struct{ options Options }

// componentHost is what the SDK's components need of a run.
type componentHost struct {
	vm        *jsvm.VM
	sdk       *sdkLoader
	packages  *packageLoader
	outputs   *outputs
	collector *collector
	resources *resourceTable
}

// perform runs a task, and all that it starts, in a runtime that has no program.
func (l library) perform(ctx context.Context, m engine.Monitor, task func(*componentHost)) error {
	r := newRun(ctx, newBundle(storedBundle{}), l.options, m)
	host := &componentHost{
		vm: r.vm, sdk: &r.sdk, packages: &r.packages, outputs: &r.outputs, collector: &r.collector, resources: &r.resources,
	}
	return r.execute(func() error {
		r.loop.Later(func() { task(host) })
		return r.finish()
	})
}

func (l library) Check(ctx context.Context, kind resource.Type) error {
	return l.perform(ctx, &replayMonitor{}, func(r *componentHost) { r.componentClass(kind) })
}

func (l library) Construct(ctx context.Context, m engine.Monitor, request component.Request) error {
	return l.perform(ctx, placed{m, request.Goal}, func(r *componentHost) {
		given := arguments{host: r, known: request.Known, adopted: map[resource.URN]*goja.Object{}}
		class := r.componentClass(request.Goal.Type)
		made, err := r.vm.New(class, r.vm.ToValue(request.Goal.Name), given.js(request.Goal.Inputs))
		r.vm.Rethrow(err)
		r.handOver(made, request.Ready)
	})
}

func (r *componentHost) componentClass(kind resource.Type) goja.Value {
	classes := r.sdk.load("globals/components").Get("componentClasses")
	found := r.vm.Invoke(classes, r.vm.ToValue(string(kind))).ToObject(r.vm.Runtime)
	class := found.Get(string(kind))
	if class == nil {
		known := strings.Join(found.Keys(), ", ")
		r.vm.Check(fmt.Errorf("%s has no component %q; it has %s", kind.Package(), kind, known))
	}
	return class
}

// placed gives a component the options that its caller chose, and everything in it the caller's place.
type placed struct {
	engine.Monitor
	goal engine.Goal
}

func (p placed) Register(goal engine.Goal, done func(engine.Result)) {
	if goal.Type == p.goal.Type && goal.Name == p.goal.Name {
		parent := cmp.Or(p.goal.Parent, goal.Parent)
		goal = p.goal
		goal.Parent, goal.Inputs = parent, resource.Map(nil)
	}
	goal.Source = p.goal.Source
	p.Monitor.Register(goal, done)
}

// arguments turns another program's values into what a JavaScript program would have passed.
type arguments struct {
	host    *componentHost
	known   map[resource.URN]component.Resource
	adopted map[resource.URN]*goja.Object
}

// js keeps lists and maps plain, since a component reads their shape as it declares its members.
func (a arguments) js(v resource.Value) goja.Value {
	r := a.host
	v, from := component.Origin(v)
	switch urn := component.Referent(v); {
	case a.known[urn].URN != "":
		return a.resource(urn)
	case len(from) > 0:
		return a.output(fromData(v, nil), from)
	case v.Kind() == resource.KindList:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = a.js(item)
		}
		return r.vm.NewArray(items...)
	case v.Kind() == resource.KindMap:
		object := r.vm.NewObject()
		for key, field := range v.Fields() {
			if !field.IsNull() {
				r.vm.Define(object, key, a.js(field))
			}
		}
		return object
	case v.IsSecret() || v.IsUnknown():
		return a.output(fromData(v, nil), nil)
	}
	return r.vm.ToJS(v)
}

func (a arguments) output(c content, from []resource.URN) goja.Value {
	for _, urn := range from {
		c.sources = append(c.sources, a.host.resources.byObject[a.resource(urn)])
	}
	c.sources = distinct(c.sources)
	return a.host.outputs.settled(c)
}

// resource returns an object for a resource that the other program has declared.
func (a arguments) resource(urn resource.URN) *goja.Object {
	if object := a.adopted[urn]; object != nil {
		return object
	}
	r, known := a.host, a.known[urn]
	d := &declared{outputs: r.outputs, kind: urn.Type(), name: urn.Name(), custom: known.Custom, result: known.Result}
	d.result.URN = urn
	d.fire()
	object := r.vm.CreateObject(r.classOf(d).ToObject(r.vm.Runtime).Get("prototype").ToObject(r.vm.Runtime))
	d.object, a.adopted[urn] = object, object
	r.resources.add(d)
	if !d.custom {
		for key, v := range known.Outputs.Fields() {
			r.vm.Lazy(object, key, func() goja.Value { return a.property(v, known.From[key]) })
		}
	}
	return object
}

// property returns one of a component's outputs.
func (a arguments) property(v resource.Value, from []resource.URN) goja.Value {
	c := fromData(v, nil)
	if v.Kind() == resource.KindMap || v.Kind() == resource.KindList {
		c.value = a.js(v)
	}
	return a.output(c, from)
}

func (r *componentHost) classOf(d *declared) goja.Value {
	if !d.custom {
		return r.sdk.load("pulumi/resource").Get("ComponentResource")
	}
	token, pkg := string(d.kind), names.ByName(d.kind.Package())
	if _, err := names.Lookup(token); err != nil || d.kind.IsProvider() {
		return r.sdk.load("pulumi/resource").Get("CustomResource")
	}
	module := r.packages.module(pkg, cmp.Or(names.ModuleOf(token), pkg.Root))
	return module.Get(token[strings.LastIndexByte(token, ':')+1:])
}

// handOver calls ready once a component's properties have settled.
func (r *componentHost) handOver(made *goja.Object, ready func(component.Resource, []component.Resource)) {
	d, properties := r.resources.byObject[made], r.vm.NewObject()
	for _, key := range made.Keys() {
		r.vm.Define(properties, key, made.Get(key))
	}
	r.collector.gather(properties, asValues, func(root *valueNode) {
		referred := distinct(r.resourcesIn(root))
		answered := countdown(len(referred)+1, func() {
			self := component.Resource{Result: d.result, From: map[string][]resource.URN{}}
			self.Outputs = r.withReferences(root)
			for i, key := range root.keys {
				self.From[key] = urns(root.children[i].sources())
			}
			var others []component.Resource
			for _, other := range referred {
				others = append(others, component.Resource{Result: other.result, Custom: other.custom})
			}
			ready(self, others)
		})
		d.when(answered)
		for _, other := range referred {
			other.when(answered)
		}
	})
}

func (r *componentHost) resourcesIn(n *valueNode) (found []*declared) {
	if d := r.resources.of(n.original); d != nil {
		return []*declared{d}
	}
	for i := range n.children {
		found = append(found, r.resourcesIn(&n.children[i])...)
	}
	return found
}

// withReferences returns n as data, in which each resource is a reference.
func (r *componentHost) withReferences(n *valueNode) resource.Value {
	switch d := r.resources.of(n.original); {
	case d != nil:
		return component.Reference(d.result.URN)
	case len(n.children) == 0:
		v, err := n.value(asExports)
		r.vm.Check(err)
		return v
	case n.kind == outputNode:
		return r.withReferences(&n.children[0]).SecretIf(n.output.secret)
	}
	items, fields := make([]resource.Value, len(n.children)), map[string]resource.Value{}
	for i := range n.children {
		items[i] = r.withReferences(&n.children[i])
		if n.kind == mapNode {
			fields[n.keys[i]] = items[i]
		}
	}
	if n.kind == mapNode {
		return resource.Map(fields)
	}
	return resource.List(items...)
}
