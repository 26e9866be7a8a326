package jsruntime

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// transformAndRegister runs once the inputs, the options and the parent are there. As in Pulumi, a stack's transform
// applies if it has been registered by then, and none applies to a read.
func (p *pendingGoal) transformAndRegister() {
	r := p.run
	if r.transformer == nil || !p.goal.ReadID.IsNull() {
		p.register(p.goal)
		return
	}
	scope := inProgram
	if p.goal.InApply {
		scope = inApply
	}
	r.later(r.callback(scope, func() {
		t := &transforming{pendingGoal: p, sources: map[string][]*declared{}}
		result := r.invoke(r.transformer, p.object, r.object(bindings{"first": t.firstArguments, "next": t.nextArguments}))
		if absent(result) {
			p.register(p.goal)
			return
		}
		transformed := r.outputOf(result)
		transformed.when(func() {
			if !transformed.unknown {
				t.finish(transformed.value.ToObject(r.vm))
			}
		})
	}))
}

// transforming is a resource on its way through its transforms.
type transforming struct {
	*pendingGoal
	// sources has the resources that each input has come from so far. A transform gets plain values, which do not say.
	sources map[string][]*declared
}

// firstArguments returns the props and options that the first transform starts from.
func (t *transforming) firstArguments() goja.Value {
	options := cmp.Or(t.options, &node{})
	arguments := t.arguments(t.props, t.inputs, options)
	// Pulumi tells where an input comes from only if the resource has transforms of its own.
	if t.custom && len(options.field("transforms").filling().kids) > 0 {
		props := arguments.Get("props").ToObject(t.run.vm)
		for key, sources := range t.sources {
			if value := props.Get(key); value != nil {
				o := t.run.newOutput()
				o.follow(value, content{sources: sources})
				t.run.define(props, key, t.run.expose(o))
			}
		}
	}
	return arguments
}

// nextArguments waits for what one transform has returned, and gives it as the next one is to see it.
func (t *transforming) nextArguments(props, opts goja.Value) *goja.Promise {
	r := t.run
	promise, resolve, _ := r.vm.NewPromise()
	r.gather(t.inputsOf(props), asInputs, func(inputs *node) {
		r.gather(opts, asOptions, func(options *node) { r.rethrow(resolve(t.arguments(props, inputs, options))) })
	})
	return promise
}

// arguments returns gathered inputs and options as a transform sees them. A component's props stay as they are.
func (t *transforming) arguments(props goja.Value, inputs, options *node) *goja.Object {
	r := t.run
	fields := inputs.filling()
	for i, key := range fields.keys {
		if sources := fields.kids[i].sources(); len(sources) > 0 {
			t.sources[key] = union(t.sources[key], sources)
		}
	}
	if t.custom {
		props = objectOrEmpty(r, settledView(r, inputs))
	}
	var dependsOn []any
	for _, d := range union(options.field("dependsOn").sources(), inputs.sources()) {
		dependsOn = append(dependsOn, d.object)
	}
	opts := objectOrEmpty(r, settledView(r, options))
	r.define(opts, "dependsOn", r.vm.NewArray(dependsOn...))
	return r.object(bindings{"props": props, "opts": opts})
}

func objectOrEmpty(r *run, v goja.Value) *goja.Object {
	if object, ok := v.(*goja.Object); ok {
		return object
	}
	return r.vm.NewObject()
}

// finish makes the goal again from what the last transform returned, and registers it.
func (t *transforming) finish(result *goja.Object) {
	before := t.goal
	t.goal = &engine.Goal{
		Type: before.Type, Name: before.Name, Custom: before.Custom, InApply: before.InApply, Source: before.Source,
	}
	t.props = result.Get("props")
	t.waitedFor = union(t.waitedFor, t.inputs.sources())
	t.read(result.Get("opts"), func() {
		after := t.goal.PropertyDependencies
		t.goal.PropertyDependencies = nil
		for key := range t.goal.Inputs.Fields() {
			from := slices.Concat(before.PropertyDependencies[key], urns(t.sources[key]), after[key])
			if len(from) == 0 {
				continue
			}
			if t.goal.PropertyDependencies == nil {
				t.goal.PropertyDependencies = map[string][]resource.URN{}
			}
			slices.Sort(from)
			t.goal.PropertyDependencies[key] = slices.Compact(from)
		}
		t.register(t.goal)
	})
}

// settledView returns a copy of a gathered value in which only secrets and unknowns are still Outputs.
func settledView(r *run, n *node) goja.Value {
	switch {
	case r.resourceOf(n.original) != nil:
		return n.original
	case n.kind == holeNode && (n.hole.secret || n.hole.unknown):
		if n.original.ExportType() == reflect.TypeFor[*output]() {
			return n.original
		}
		return r.expose(n.hole)
	case n.kind == holeNode && n.kids == nil:
		return dataView(r, n.hole.data)
	case n.kind == holeNode:
		return settledView(r, &n.kids[0])
	case n.kind == listNode:
		items := make([]any, len(n.kids))
		for i := range n.kids {
			items[i] = settledView(r, &n.kids[i])
		}
		return r.vm.NewArray(items...)
	case n.kind == mapNode:
		object := r.vm.CreateObject(n.original.(*goja.Object).Prototype())
		for i, key := range n.keys {
			// An alias's `parent: undefined` says something, so only inputs lose what is undefined.
			if key == "parent" || !n.kids[i].omitted(asInputs) {
				r.define(object, key, settledView(r, &n.kids[i]))
			}
		}
		return object
	default:
		return n.original
	}
}

// dataView is settledView for the engine's data. A number that JavaScript would round stays an Output too.
func dataView(r *run, v resource.Value) goja.Value {
	rounded := v.Kind() == resource.KindNumber && !resource.Float(v.Float()).Equal(v)
	switch {
	case v.IsSecret() || v.IsUnknown() || rounded:
		o := r.newOutput()
		o.settle(fromData(v, nil))
		return r.expose(o)
	case v.Kind() == resource.KindList:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = dataView(r, item)
		}
		return r.vm.NewArray(items...)
	case v.Kind() == resource.KindMap:
		object := r.vm.NewObject()
		for key, field := range v.Fields() {
			r.define(object, key, dataView(r, field))
		}
		return object
	default:
		return r.toJS(v)
	}
}
