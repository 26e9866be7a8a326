package jsruntime

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/component"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Components returns the SDK's components for programs in other languages. Each runs in a runtime of its own.
func Components(options Options) component.Library { return library{options} }

type library struct{ options Options }

// perform runs a task, and all that it starts, in a runtime that has no program.
func (l library) perform(ctx context.Context, m engine.Monitor, task func(*run)) error {
	return newRun(ctx, newBundle(storedBundle{}), l.options, m).execute(func(r *run) error {
		r.later(func() { task(r) })
		return r.finish()
	})
}

func (l library) Check(ctx context.Context, kind resource.Type) error {
	return l.perform(ctx, &recollection{}, func(r *run) { r.componentClass(kind) })
}

func (l library) Construct(ctx context.Context, m engine.Monitor, request component.Request) error {
	return l.perform(ctx, placed{m, request.Goal}, func(r *run) {
		given := arguments{run: r, known: request.Known, adopted: map[resource.URN]*goja.Object{}}
		made, err := r.vm.New(r.componentClass(request.Goal.Type), r.vm.ToValue(request.Goal.Name), given.js(request.Goal.Inputs))
		r.rethrow(err)
		r.handOver(made, request.Ready)
	})
}

func (r *run) componentClass(kind resource.Type) goja.Value {
	found := r.invoke(r.sdk("globals/components").Get("componentClasses"), r.vm.ToValue(string(kind))).ToObject(r.vm)
	class := found.Get(string(kind))
	if class == nil {
		r.check(fmt.Errorf("%s has no component %q; it has %s", kind.Package(), kind, strings.Join(found.Keys(), ", ")))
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
	run     *run
	known   map[resource.URN]component.Resource
	adopted map[resource.URN]*goja.Object
}

// js keeps lists and maps plain, since a component reads their shape as it declares its members.
func (a arguments) js(v resource.Value) goja.Value {
	r := a.run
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
				r.define(object, key, a.js(field))
			}
		}
		return object
	case v.IsSecret() || v.IsUnknown():
		return a.output(fromData(v, nil), nil)
	}
	return r.toJS(v)
}

func (a arguments) output(c content, from []resource.URN) goja.Value {
	for _, urn := range from {
		c.sources = append(c.sources, a.run.resources[a.resource(urn)])
	}
	c.sources = distinct(c.sources)
	o := a.run.newOutput()
	o.settle(c)
	return a.run.expose(o)
}

// resource returns an object for a resource that the other program has declared.
func (a arguments) resource(urn resource.URN) *goja.Object {
	if object := a.adopted[urn]; object != nil {
		return object
	}
	r, known := a.run, a.known[urn]
	d := &declared{run: r, kind: urn.Type(), name: urn.Name(), custom: known.Custom, order: len(r.declarations), result: known.Result}
	d.self[0], d.result.URN = d, urn
	d.fire()
	object := r.vm.CreateObject(r.classOf(d).ToObject(r.vm).Get("prototype").ToObject(r.vm))
	d.object = object
	a.adopted[urn], r.resources[object], r.declarations = object, d, append(r.declarations, d)
	if !d.custom {
		for key, v := range known.Outputs.Fields() {
			r.lazy(object, key, func() goja.Value { return a.property(v, known.From[key]) })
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

func (r *run) classOf(d *declared) goja.Value {
	if !d.custom {
		return r.sdk("pulumi/resource").Get("ComponentResource")
	}
	token, pkg := string(d.kind), names.ByName(d.kind.Package())
	if _, err := names.Lookup(token); err != nil || d.kind.IsProvider() {
		return r.sdk("pulumi/resource").Get("CustomResource")
	}
	return r.packageModule(pkg, cmp.Or(names.ModuleOf(token), pkg.Root)).Get(token[strings.LastIndexByte(token, ':')+1:])
}

// handOver calls ready once a component's properties have settled.
func (r *run) handOver(made *goja.Object, ready func(component.Resource, []component.Resource)) {
	d, properties := r.resources[made], r.vm.NewObject()
	for _, key := range made.Keys() {
		r.define(properties, key, made.Get(key))
	}
	r.gather(properties, asValues, func(root *node) {
		referred := distinct(r.resourcesIn(root))
		answered := countdown(len(referred)+1, func() {
			self := component.Resource{Result: d.result, From: map[string][]resource.URN{}}
			self.Outputs = r.withReferences(root)
			for i, key := range root.keys {
				self.From[key] = urns(root.kids[i].sources())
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

func (r *run) resourcesIn(n *node) (found []*declared) {
	if d := r.resourceOf(n.original); d != nil {
		return []*declared{d}
	}
	for i := range n.kids {
		found = append(found, r.resourcesIn(&n.kids[i])...)
	}
	return found
}

// withReferences returns n as data, in which each resource is a reference.
func (r *run) withReferences(n *node) resource.Value {
	switch d := r.resourceOf(n.original); {
	case d != nil:
		return component.Reference(d.result.URN)
	case len(n.kids) == 0:
		v, err := n.value(asExports)
		r.check(err)
		return v
	case n.kind == holeNode:
		return r.withReferences(&n.kids[0]).SecretIf(n.hole.secret)
	}
	items, fields := make([]resource.Value, len(n.kids)), map[string]resource.Value{}
	for i := range n.kids {
		if items[i] = r.withReferences(&n.kids[i]); n.kind == mapNode {
			fields[n.keys[i]] = items[i]
		}
	}
	if n.kind == mapNode {
		return resource.Map(fields)
	}
	return resource.List(items...)
}
