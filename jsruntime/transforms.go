package jsruntime

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// transforms passes resources through the program's transforms. The SDK calls those; this type does the waiting
// between them, and reads the goal again from their result.
type transforms struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	outputs   *outputs
	collector *collector
	resources *resourceTable
	// transformer is the SDK's function that runs a resource's transforms. It is nil until the program has one.
	transformer goja.Value
}

func (r *transforms) setTransformer(transformer goja.Value) { r.transformer = transformer }

// applyAndRegister runs once the inputs, the options and the parent are there. As in Pulumi, a stack's transform
// applies if it has been registered by then, and none applies to a read.
func (r *transforms) applyAndRegister(p *pendingGoal) {
	if r.transformer == nil || !p.goal.ReadID.IsNull() {
		p.declarer.register(p.declared, p.goal)
		return
	}
	scope := eventloop.InProgram
	if p.goal.InApply {
		scope = eventloop.InApply
	}
	r.loop.Later(r.loop.Callback(scope, func() {
		t := &transformingGoal{pendingGoal: p, transforms: r, sources: map[string][]*declared{}}
		arguments := r.vm.Object(bindings{"first": t.firstArguments, "next": t.nextArguments})
		result := r.vm.Invoke(r.transformer, p.object, arguments)
		if jsvm.IsNullish(result) {
			p.declarer.register(p.declared, p.goal)
			return
		}
		transformed := r.outputs.of(result)
		transformed.when(func() {
			if !transformed.unknown {
				t.finish(transformed.value.ToObject(r.vm.Runtime))
			}
		})
	}))
}

// transformingGoal is a resource on its way through its transforms.
type transformingGoal struct {
	*pendingGoal
	transforms *transforms
	// sources has the resources that each input has come from so far. A transform gets plain values, so its
	// result has lost that.
	sources map[string][]*declared
}

// firstArguments returns the props and options that the first transform starts from.
func (t *transformingGoal) firstArguments() goja.Value {
	options := cmp.Or(t.options, &valueNode{})
	arguments := t.arguments(t.props, t.inputs, options)
	// Pulumi tells where an input comes from only if the resource has transforms of its own.
	if t.custom && len(options.field("transforms").resolved().children) > 0 {
		props := arguments.Get("props").ToObject(t.transforms.vm.Runtime)
		for key, sources := range t.sources {
			if value := props.Get(key); value != nil {
				o := t.outputs.pending()
				o.follow(value, content{sources: sources})
				t.transforms.vm.Define(props, key, t.outputs.expose(o))
			}
		}
	}
	return arguments
}

// nextArguments waits for what one transform has returned, and gives it as the next one is to see it.
func (t *transformingGoal) nextArguments(props, opts goja.Value) *goja.Promise {
	r := t.transforms
	promise, resolve, _ := r.vm.NewPromise()
	r.collector.gather(t.inputsOf(props), asInputs, func(inputs *valueNode) {
		r.collector.gather(opts, asOptions, func(options *valueNode) {
			r.vm.Rethrow(resolve(t.arguments(props, inputs, options)))
		})
	})
	return promise
}

// arguments returns gathered inputs and options as a transform sees them. A component's props stay as they are.
func (t *transformingGoal) arguments(props goja.Value, inputs, options *valueNode) *goja.Object {
	r := t.transforms
	fields := inputs.resolved()
	for i, key := range fields.keys {
		if sources := fields.children[i].sources(); len(sources) > 0 {
			t.sources[key] = union(t.sources[key], sources)
		}
	}
	if t.custom {
		props = objectOrEmpty(r.vm, r.settledView(inputs))
	}
	var dependsOn []any
	for _, d := range union(options.field("dependsOn").sources(), inputs.sources()) {
		dependsOn = append(dependsOn, d.object)
	}
	opts := objectOrEmpty(r.vm, r.settledView(options))
	r.vm.Define(opts, "dependsOn", r.vm.NewArray(dependsOn...))
	return r.vm.Object(bindings{"props": props, "opts": opts})
}

func objectOrEmpty(vm *jsvm.VM, v goja.Value) *goja.Object {
	if object, ok := v.(*goja.Object); ok {
		return object
	}
	return vm.NewObject()
}

// finish makes the goal again from what the last transform returned, and registers it.
func (t *transformingGoal) finish(result *goja.Object) {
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
		t.declarer.register(t.declared, t.goal)
	})
}

// settledView returns a copy of a gathered value in which only secrets and unknowns are still Outputs.
func (r *transforms) settledView(n *valueNode) goja.Value {
	switch {
	case r.resources.of(n.original) != nil:
		return n.original
	case n.kind == outputNode && (n.output.secret || n.output.unknown):
		if n.original.ExportType() == reflect.TypeFor[*output]() {
			return n.original
		}
		return r.outputs.expose(n.output)
	case n.kind == outputNode && n.children == nil:
		return r.dataView(n.output.data)
	case n.kind == outputNode:
		return r.settledView(&n.children[0])
	case n.kind == listNode:
		items := make([]any, len(n.children))
		for i := range n.children {
			items[i] = r.settledView(&n.children[i])
		}
		return r.vm.NewArray(items...)
	case n.kind == mapNode:
		object := r.vm.CreateObject(n.original.(*goja.Object).Prototype())
		for i, key := range n.keys {
			// An alias's `parent: undefined` means the stack itself, so only inputs lose what is undefined.
			if key == "parent" || !n.children[i].omitted(asInputs) {
				r.vm.Define(object, key, r.settledView(&n.children[i]))
			}
		}
		return object
	default:
		return n.original
	}
}

// dataView is settledView for the engine's data. A number that JavaScript would round stays an Output too.
func (r *transforms) dataView(v resource.Value) goja.Value {
	rounded := v.Kind() == resource.KindNumber && !resource.Float(v.Float()).Equal(v)
	switch {
	case v.IsSecret() || v.IsUnknown() || rounded:
		return r.outputs.settled(fromData(v, nil))
	case v.Kind() == resource.KindList:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = r.dataView(item)
		}
		return r.vm.NewArray(items...)
	case v.Kind() == resource.KindMap:
		object := r.vm.NewObject()
		for key, field := range v.Fields() {
			r.vm.Define(object, key, r.dataView(field))
		}
		return object
	default:
		return r.vm.ToJS(v)
	}
}
