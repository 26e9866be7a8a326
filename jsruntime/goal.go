package jsruntime

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// pendingGoal is a resource between its constructor and its registration.
type pendingGoal struct {
	*declared
	declarer *declarer
	goal     *engine.Goal
	// props is what the constructor was given, and inputs is that gathered. A component's are never gathered.
	props           goja.Value
	inputs, options *valueNode
	// waitedFor has the dependencies whose descendants have been waited for.
	waitedFor []*declared
	// warnings has those logged so far, so that none is repeated when the options are read again after transforms.
	warnings []string
}

// read fills in the goal's inputs and options, and calls done when everything that they wait for is there.
func (p *pendingGoal) read(options goja.Value, done func()) {
	ready := countdown(2, done)
	p.declarer.collector.gather(p.inputsOf(p.props), asInputs, func(inputs *valueNode) { p.readInputs(inputs, ready) })
	if jsvm.IsNullish(options) {
		ready()
		return
	}
	p.declarer.collector.gather(options, asOptions, func(options *valueNode) { p.readOptions(options, ready) })
}

// inputsOf returns props, unless they are a component's. Those are not stored, and may wait for its own children.
func (p *pendingGoal) inputsOf(props goja.Value) goja.Value {
	if !p.custom {
		return goja.Undefined()
	}
	return props
}

func (p *pendingGoal) readInputs(inputs *valueNode, ready func()) {
	goal := p.goal
	p.inputs = inputs
	var err error
	goal.Inputs, err = inputs.fieldsValue(asInputs)
	if err != nil {
		p.declarer.fail(p.declared, err)
		return
	}
	if goal.Inputs.IsUnknown() {
		return // there is nothing to plan, and the resource is reported as never having got its inputs
	}
	goal.PropertyDependencies = propertyDependencies(inputs, goal.Inputs)
	ready()
}

// propertyDependencies returns the resources that each input comes from, or nil if there are none. values is inputs as
// data.
func propertyDependencies(inputs *valueNode, values resource.Value) map[string][]resource.URN {
	// If the inputs as a whole are an Output, each of them comes from that Output's resources.
	var shared []*declared
	fields := inputs
	for fields.kind == outputNode {
		shared = union(shared, fields.output.sources)
		if fields.children == nil {
			break
		}
		fields = &fields.children[0]
	}
	own := map[string][]*declared{}
	for i, key := range fields.keys {
		if sources := fields.children[i].sources(); len(sources) > 0 {
			own[key] = sources
		}
	}
	if len(own)+len(shared) == 0 {
		return nil
	}
	dependencies := map[string][]resource.URN{}
	if len(shared) > 0 {
		for key := range values.Fields() {
			dependencies[key] = urns(shared)
		}
	}
	for key, sources := range own {
		dependencies[key] = urns(union(shared, sources))
	}
	return dependencies
}

func urns(list []*declared) []resource.URN {
	var all []resource.URN
	for _, d := range list {
		all = append(all, d.result.URN)
	}
	return all
}

func (p *pendingGoal) readOptions(options *valueNode, ready func()) {
	goal := p.goal
	p.options = options
	v, err := options.fieldsValue(asOptions)
	if err == nil && v.IsUnknown() {
		return
	}
	if err == nil {
		err = setOptions(goal, v)
	}
	if err != nil {
		p.declarer.fail(p.declared, err)
		return
	}
	for _, warning := range misspelt(v) {
		if !slices.Contains(p.warnings, warning) {
			p.warnings = append(p.warnings, warning)
			p.declarer.engine.Log(event.Warning, "", fmt.Sprintf("%s: %s: %s", goal.Source, p.declared, warning))
		}
	}
	dependencies := options.field("dependsOn").sources()
	dependencies = union(dependencies, options.field("id").sources())
	goal.DependsOn = urns(dependencies)

	// A second wait for a component could take in a newer child, which may itself wait for this resource.
	awaited := slices.DeleteFunc(slices.Clone(dependencies), func(d *declared) bool {
		return slices.Contains(p.waitedFor, d)
	})
	p.waitedFor = dependencies
	afterDescendants(awaited, p.declared, ready)
}

// afterDescendants calls done when the resources below the components in a list have been answered. waiter is the
// resource that depends on the list, or nil for a function's call. If it lies below such a component itself, it waits
// only for what was declared before it, or two children could wait for each other.
func afterDescendants(list []*declared, waiter *declared, done func()) {
	open := 1
	next := func() {
		open--
		if open == 0 {
			done()
		}
	}
	var visit func(d *declared, limit int)
	visit = func(d *declared, limit int) {
		// A component has all its children only when its initialize method has ended. Its own children and function
		// calls must not wait for that, since initialize may be awaiting them.
		isOutside := waiter != nil && limit == engine.MaxResources
		if isOutside && d.initializing != nil && !d.initializing.fired {
			open++
			d.initializing.when(func() {
				visit(d, limit)
				next()
			})
			return
		}
		for i := 0; !d.custom && i < len(d.children) && d.children[i].order < limit; i++ {
			open++
			d.children[i].when(next)
			visit(d.children[i], limit)
		}
	}
	for _, d := range list {
		limit := engine.MaxResources
		for above := waiter; above != nil; above = above.parent {
			if above == d {
				limit = waiter.order
			}
		}
		visit(d, limit)
	}
	next()
}
