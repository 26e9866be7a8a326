package jsruntime

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Components returns the SDK's components for programs in other languages. Each runs in a runtime of its own.
func Components(options Options) engine.Components { return library{options} }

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

func (library) Serves(pkg string) bool { return names.ComponentProvider(pkg) != "" }

func (l library) Check(ctx context.Context, kind resource.Type) error {
	return l.perform(ctx, &replayMonitor{}, func(r *componentHost) { r.componentClass(kind) })
}

func (l library) Construct(ctx context.Context, m engine.Monitor, goal engine.Goal, ready func(engine.Resource)) error {
	return l.perform(ctx, callerMonitor{m, goal}, func(r *componentHost) {
		given := arguments{host: r, monitor: m, adopted: map[resource.URN]*goja.Object{}}
		class := r.componentClass(goal.Type)
		made, err := r.vm.New(class, r.vm.ToValue(goal.Name), given.js(goal.Inputs))
		r.vm.Rethrow(err)
		r.handOver(made, ready)
	})
}

// CallMethod refuses: a component's runtime ends with its Construct, so there is no object left to call.
func (library) CallMethod(_ context.Context, _ engine.Monitor, call engine.MethodCall) (resource.Value, error) {
	return resource.Null(), fmt.Errorf("the method %s can be called only from JavaScript and TypeScript", call.Token)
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

// callerMonitor gives a component the options that its caller chose, and all in it the caller's place in the source.
type callerMonitor struct {
	engine.Monitor
	goal engine.Goal
}

func (p callerMonitor) Register(goal engine.Goal, done func(engine.Result)) {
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
	monitor engine.Monitor
	adopted map[resource.URN]*goja.Object
}

// js keeps lists and maps plain, since a component reads their shape as it declares its members.
func (a arguments) js(v resource.Value) goja.Value {
	r := a.host
	v, from := engine.SplitDerived(v)
	target, isReference := engine.Dereference(a.monitor, v)
	switch {
	case isReference:
		return a.resource(target.URN)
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
	r := a.host
	known, _ := a.monitor.Lookup(urn) // the caller names only resources that have been answered
	d := &declared{outputs: r.outputs, kind: urn.Type(), name: urn.Name(), custom: known.Custom, result: known.Result}
	d.result.URN = urn
	d.fire()
	object := r.vm.CreateObject(r.classOf(d).ToObject(r.vm.Runtime).Get("prototype").ToObject(r.vm.Runtime))
	d.object, a.adopted[urn] = object, object
	r.resources.add(d)
	if !d.custom {
		for key, v := range known.Outputs.Fields() {
			r.vm.Lazy(object, key, func() goja.Value { return a.property(v, known.OutputDependencies[key]) })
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

// handOver calls ready once a component's properties have settled, and the resources in them have been answered.
func (r *componentHost) handOver(made *goja.Object, ready func(engine.Resource)) {
	d, properties := r.resources.byObject[made], r.vm.NewObject()
	for _, key := range made.Keys() {
		r.vm.Define(properties, key, made.Get(key))
	}
	r.collector.gather(properties, asValues, func(root *valueNode) {
		referred := distinct(r.resourcesIn(root))
		answered := countdown(len(referred)+1, func() {
			self := engine.Resource{Result: d.result, OutputDependencies: map[string][]resource.URN{}}
			self.Outputs = r.withReferences(root)
			for i, key := range root.keys {
				self.OutputDependencies[key] = urns(root.children[i].sources())
			}
			ready(self)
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
		return engine.Reference(d.result.URN)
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
