package jsruntime

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// Cairn copies a resource's arguments in its constructor. Pulumi reads the lists and objects inside them a moment
// later, so only Pulumi deploys the second rule here:
//
//	const rules = [ssh];
//	new Firewall("main", { rules });
//	rules.push(https);
//
// Stacks hold what Cairn's way gave, so it stays, and such a program gets a warning.

// warnOfLateChanges warns, once for each place in the program, if a list or an object in a resource's arguments has
// gained or lost items since its constructor copied it.
func (r *declarer) warnOfLateChanges(p *pendingGoal) {
	path, found := p.lateChange()
	if !found || r.warnedOfLateChange[p.place] {
		return
	}
	r.warnedOfLateChange[p.place] = true
	const message = "%s: %s: %s gained or lost items after the constructor was called. Cairn uses it as it was then, " +
		"and Pulumi may see the change: finish it first, or pass a copy"
	r.engine.Log(event.Warning, "", fmt.Sprintf(message, p.place.Position, p.declared, path))
}

// lateChange returns the path of the first input, or option that is a list, whose size has changed.
func (p *pendingGoal) lateChange() (path resource.Path, found bool) {
	// Pulumi's classes copy the top level of their arguments too.
	if path, found := p.inputs.resizedChild(); found {
		return path, true
	}
	if p.options == nil {
		return nil, false
	}
	for _, key := range []string{"additionalSecretOutputs", "aliases", "dependsOn", "ignoreChanges", "replaceOnChanges"} {
		if p.options.field(key).isResized() {
			return resource.Path{resource.Key(key)}, true
		}
	}
	return nil, false
}

// resizedChild returns the path to a list or an object below n whose size has changed. It does not look into Outputs.
func (n *valueNode) resizedChild() (path resource.Path, found bool) {
	if n.kind == outputNode {
		return nil, false
	}
	for i := range n.children {
		child := &n.children[i]
		below, found := child.resizedChild()
		if !found && !child.isResized() {
			continue
		}
		step := resource.Index(i)
		if n.kind == mapNode {
			step = resource.Key(n.keys[i])
		}
		return append(resource.Path{step}, below...), true
	}
	return nil, false
}

// isResized reports whether the list or object that n copied has another number of items now. It reads none of them,
// since that could run a getter a second time.
func (n *valueNode) isResized() bool {
	switch n.kind {
	case listNode:
		return n.original.(*goja.Object).Get("length").ToInteger() != int64(len(n.children))
	case mapNode:
		return len(n.original.(*goja.Object).Keys()) != len(n.children)
	default:
		return false
	}
}
