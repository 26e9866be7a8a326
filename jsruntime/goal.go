package jsruntime

import (
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// pendingGoal is a resource between its constructor and its registration.
type pendingGoal struct {
	*declared
	goal *engine.Goal
	// props is what the constructor was given, and inputs is that gathered. A component's are never gathered.
	props           goja.Value
	inputs, options *node
	// waitedFor has the resources whose members have been waited for.
	waitedFor []*declared
	// warnings has those given so far. The options are read again after transforms.
	warnings []string
}

// read fills in the goal's inputs and options, and calls done when everything that they wait for is there.
func (p *pendingGoal) read(options goja.Value, done func()) {
	ready := countdown(2, done)
	p.run.gather(p.inputsOf(p.props), asInputs, func(inputs *node) { p.readInputs(inputs, ready) })
	if absent(options) {
		ready()
		return
	}
	p.run.gather(options, asOptions, func(options *node) { p.readOptions(options, ready) })
}

// inputsOf returns props, unless they are a component's. Those are not stored, and may wait for its own members.
func (p *pendingGoal) inputsOf(props goja.Value) goja.Value {
	if !p.custom {
		return goja.Undefined()
	}
	return props
}

func (p *pendingGoal) readInputs(inputs *node, ready func()) {
	goal := p.goal
	p.inputs = inputs
	var err error
	if goal.Inputs, err = inputs.fieldsValue(asInputs); err != nil {
		p.fail(err)
		return
	}
	if goal.Inputs.IsUnknown() {
		return // there is nothing to plan, and the resource is reported as never having got its inputs
	}
	var shared []*declared
	fields := inputs
	for ; fields.kind == holeNode; fields = &fields.kids[0] {
		if shared = union(shared, fields.hole.sources); fields.kids == nil {
			break
		}
	}
	own := map[string][]*declared{}
	for i, key := range fields.keys {
		if sources := fields.kids[i].sources(); len(sources) > 0 {
			own[key] = sources
		}
	}
	if len(own)+len(shared) > 0 {
		goal.PropertyDependencies = map[string][]resource.URN{}
		for key := range goal.Inputs.Fields() {
			if _, ok := own[key]; !ok && len(shared) > 0 {
				own[key] = nil
			}
		}
		for key, sources := range own {
			goal.PropertyDependencies[key] = urns(union(shared, sources))
		}
	}
	ready()
}

func urns(list []*declared) []resource.URN {
	var all []resource.URN
	for _, d := range list {
		all = append(all, d.result.URN)
	}
	return all
}

func (p *pendingGoal) readOptions(options *node, ready func()) {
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
		p.fail(err)
		return
	}
	for _, warning := range misspelt(v) {
		if !slices.Contains(p.warnings, warning) {
			p.warnings = append(p.warnings, warning)
			p.run.monitor.Log(event.Warning, "", fmt.Sprintf("%s: %s: %s", goal.Source, p.declared, warning))
		}
	}
	dependencies := options.field("dependsOn").sources()
	dependencies = union(dependencies, options.field("id").sources())
	goal.DependsOn = urns(dependencies)

	// A second wait for a component could take in a newer member, which may itself wait for this resource.
	awaited := slices.DeleteFunc(slices.Clone(dependencies), func(d *declared) bool {
		return slices.Contains(p.waitedFor, d)
	})
	p.waitedFor = dependencies
	afterMembers(awaited, p.declared, ready)
}

// field returns a map's field, or an empty node.
func (n *node) field(key string) *node {
	n = n.filling()
	if i := slices.Index(n.keys, key); i >= 0 {
		return &n.kids[i]
	}
	return &node{}
}

// afterMembers calls done when the resources below the components in a list have been answered. A waiter that lies
// below such a component itself waits only for what was declared before it, or two members could wait for each other.
func afterMembers(list []*declared, waiter *declared, done func()) {
	open := 1
	next := func() {
		open--
		if open == 0 {
			done()
		}
	}
	var visit func(d *declared, limit int)
	visit = func(d *declared, limit int) {
		// A component has all its members only when its initialize has ended. One of those members cannot wait for
		// that, and neither can a function's call, which initialize may be awaiting.
		outsider := waiter != nil && limit == engine.MaxResources
		if outsider && d.initializing != nil && !d.initializing.fired {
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
