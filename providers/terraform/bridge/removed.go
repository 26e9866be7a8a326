package bridge

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// To a provider, an attribute that is not configured often means "leave it alone". A program that drops the ingress
// rules of a security group then plans no change, and the ports stay open. No schema says for certain where that
// happens, so the provider's plans decide.

// checkRemoved warns of each input that the program has dropped, and whose value the draft's plan keeps.
func (p *planner) checkRemoved(ctx context.Context, d *draft, oldInputs resource.Value) (warnings []string) {
	if oldInputs.Equal(d.inputs) {
		return nil
	}
	ctx = muted(ctx)
	t := d.class.block.Type
	oldConfig, _ := d.class.config(oldInputs, conversion{}) // what no longer fits the schema has no value to keep
	before, after := d.reader(d.prior.Attributes), d.reader(d.plan.Planned)
	var asNew *stateReader
	for _, path := range removedPaths(t, nil, oldConfig, d.config) {
		planned := after.get(path)
		if planned.IsUnknown() {
			d.removedUnknown = append(d.removedUnknown, path)
		}
		if !stays(before, after, path) {
			continue
		}
		if asNew == nil {
			asNew = d.reader(p.planAsNew(ctx, d))
		}
		// A value that a new object would get as well is only the default, which the program had spelt out.
		if !typeAt(t, path).Alike(planned, asNew.get(path)) {
			name := d.inputAt(path, oldInputs)
			warnings = append(warnings, stillLive(name, p.howToClear(ctx, d, path, name)))
		}
	}
	return warnings
}

// checkRemovedAfterApply is checkRemoved for the values that the plan left unknown, given what the apply returned.
func (d *draft) checkRemovedAfterApply(applied, oldInputs resource.Value) (warnings []string) {
	before, after := d.reader(d.prior.Attributes), d.reader(applied)
	for _, path := range d.removedUnknown {
		if stays(before, after, path) {
			warnings = append(warnings, stillLive(d.inputAt(path, oldInputs), setExplicitly))
		}
	}
	return warnings
}

const setExplicitly = "To change it, set it to the value that you want"

func stillLive(input resource.Path, advice string) string {
	return fmt.Sprintf("%s was removed from the program, but the provider keeps its value, which stays in effect. %s",
		input, advice)
}

// removedPaths lists what an old configuration sets and a new one does not. The paths count the new one's items.
func removedPaths(t *plugin.Type, at resource.Path, old, config resource.Value) []resource.Path {
	switch {
	case t.Empty(old) || config.IsUnknown():
		return nil
	case t.Empty(config):
		return []resource.Path{at}
	case t.Kind == plugin.Dynamic:
		return nil
	}
	var paths []resource.Path
	for key, field := range old.Fields() {
		inner := typeAt(t, resource.Keys(key))
		paths = append(paths, removedPaths(inner, at.Child(resource.Key(key)), field, config.Field(key))...)
	}
	if !t.IsSequence() || t.Innermost().Kind != plugin.Object {
		return paths
	}
	var partners []int
	if t.Kind == plugin.Set {
		partners = pairItems(t.Elem, config, old, nil)
	}
	for i, item := range config.Items() {
		was := old.Index(i)
		if partners != nil {
			was = old.Index(partners[i])
		}
		paths = append(paths, removedPaths(t.Elem, at.Child(resource.Index(i)), was, item)...)
	}
	return paths
}

// reader returns a way to read some attributes of the draft's object by the paths of its configuration.
func (d *draft) reader(attributes resource.Value) *stateReader {
	return newStateReader(d.class.block.Type, d.config, attributes)
}

// stays reports whether an object has the same value at a path after a change as before, and that is not nothing.
func stays(before, after *stateReader, path resource.Path) bool {
	inner, next := typeAt(after.t, path), after.get(path)
	if inner.Empty(next) || next.Equal(resource.String("")) {
		return false
	}
	return inner.Alike(before.get(path), next)
}

// planAsNew returns the attributes that a create of the draft's configuration would plan, or an unknown.
func (p *planner) planAsNew(ctx context.Context, d *draft) resource.Value {
	plan, err := p.client.Plan(ctx, d.class.block, nil, d.config)
	if err != nil {
		return resource.Unknown()
	}
	return plan.Planned
}

// howToClear asks the provider whether an empty value at a path would clear it, and advises accordingly.
func (p *planner) howToClear(ctx context.Context, d *draft, path, input resource.Path) string {
	t := d.class.block.Type
	empty := emptyValue(typeAt(t, path))
	config, ok := d.config.Put(path, empty)
	if !ok || empty.IsNull() {
		return setExplicitly
	}
	trial := &draft{class: d.class, prior: new(*d.prior), config: config}
	if _, err := p.client.Validate(ctx, d.class.block, config); err != nil || p.plan(ctx, trial) != nil {
		return setExplicitly
	}
	before, after := trial.reader(trial.prior.Attributes), trial.reader(trial.plan.Planned)
	if !typeAt(t, path).Blank(after.get(path)) || stays(before, after, path) {
		return setExplicitly
	}
	advice := fmt.Sprintf("To clear it, set %s to %s", input, empty)
	for _, forcing := range trial.plan.RequiresReplace {
		if forcing.Overlaps(path) {
			return advice + ", which replaces the object"
		}
	}
	return advice
}

// emptyValue returns what a program writes to say "none" of a type, or null if it has no such value.
func emptyValue(t *plugin.Type) resource.Value {
	switch t.Kind {
	case plugin.List, plugin.Set:
		return resource.List()
	case plugin.Map:
		return resource.Map(nil)
	case plugin.String:
		return resource.String("")
	case plugin.Bool:
		return resource.Bool(false)
	default:
		return resource.Null()
	}
}

// inputAt names a provider's path as the program does. It stops at a secret, whose keys are secret too.
func (d *draft) inputAt(native resource.Path, inputs resource.Value) resource.Path {
	path := d.class.shape.inputPath(native)
	for n := 1; n < len(path); n++ {
		if v, _ := inputs.Get(path[:n]); v.IsSecret() {
			return path[:n]
		}
	}
	return path
}
