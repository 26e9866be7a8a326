package jsruntime

import (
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
		result := r.invoke(r.transformer, p.object, r.vm.ToValue(p.transformArguments))
		if absent(result) {
			p.register(p.goal)
			return
		}
		transformed := r.outputOf(result)
		r.gathering++
		transformed.when(func() {
			r.gathering--
			if !transformed.unknown {
				p.readTransformed(transformed.value.ToObject(r.vm))
			}
		})
	}))
}

// transformArguments returns the props and options that the first transform starts from.
func (p *pendingGoal) transformArguments() goja.Value {
	r := p.run
	if p.options == nil {
		p.options = &node{}
	}
	opts := r.vm.NewObject()
	if given, ok := settledView(r, p.options).(*goja.Object); ok {
		opts = given
	}
	var dependsOn []any
	for _, d := range union(p.waitedFor, p.inputs.sources()) {
		dependsOn = append(dependsOn, d.object)
	}
	r.define(opts, "dependsOn", r.vm.NewArray(dependsOn...))
	if !p.custom {
		return r.object(bindings{"props": p.props, "opts": opts})
	}

	props, ok := settledView(r, p.inputs).(*goja.Object)
	if !ok {
		props = r.vm.NewObject()
	}
	// Pulumi tells where an input comes from only if the resource has transforms of its own.
	if len(p.options.field("transforms").filling().kids) > 0 {
		fields := p.inputs.filling()
		for i, key := range fields.keys {
			sources := fields.kids[i].sources()
			if len(sources) > 0 && !fields.kids[i].omitted(asInputs) {
				o := r.newOutput()
				o.follow(props.Get(key), content{sources: sources})
				r.define(props, key, r.expose(o))
			}
		}
	}
	return r.object(bindings{"props": props, "opts": opts})
}

// readTransformed makes the goal again from what the transforms returned. An input that is still there keeps what it
// depended on, since a transform got it as a plain value.
func (p *pendingGoal) readTransformed(result *goja.Object) {
	before := p.goal
	p.goal = &engine.Goal{
		Type: before.Type, Name: before.Name, Custom: before.Custom, InApply: before.InApply, Source: before.Source,
	}
	p.props = result.Get("props")
	p.waitedFor = union(p.waitedFor, p.inputs.sources())
	p.read(result.Get("opts"), func() {
		for key := range p.goal.Inputs.Fields() {
			for _, urn := range before.PropertyDependencies[key] {
				addPropertyDependency(p.goal, key, urn)
			}
		}
		p.register(p.goal)
	})
}

func addPropertyDependency(goal *engine.Goal, key string, urn resource.URN) {
	if goal.PropertyDependencies == nil {
		goal.PropertyDependencies = map[string][]resource.URN{}
	}
	if !slices.Contains(goal.PropertyDependencies[key], urn) {
		goal.PropertyDependencies[key] = append(goal.PropertyDependencies[key], urn)
	}
}

// settledView returns a copy of a gathered value in which only secrets and unknowns are still Outputs.
func settledView(r *run, n *node) goja.Value {
	switch {
	case r.resourceOf(n.original) != nil:
		return n.original
	case n.kind == holeNode && (n.hole.secret || n.hole.unknown):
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
