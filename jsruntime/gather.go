package jsruntime

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// purpose says what a JavaScript value is gathered for. That decides how resources, functions and cycles in it are read.
type purpose uint8

const (
	// asValues is for the program itself: everything stays as it is.
	asValues purpose = iota
	// asInputs is for a provider: a resource stands for its id, and anything else is an error.
	asInputs
	// asOptions is for the engine: a resource stands for its URN, and undefined is kept as null.
	asOptions
	// asExports is for state: a resource stands for its properties, and functions and cycles are left out.
	asExports
)

// valueNode is a copy of the shape of a JavaScript value, taken when the program passed it. Each Output or promise in it
// is an outputNode, which gets its value when that settles.
type valueNode struct {
	kind nodeKind
	// original is the value that was copied.
	original goja.Value
	keys     []string
	// children are a list's items, a map's values, or an output's one value, unless that is engine data.
	children []valueNode
	output   *output
}

type nodeKind uint8

const (
	leafNode nodeKind = iota
	listNode
	mapNode
	outputNode
	// cycleNode is an object that contains itself.
	cycleNode
	// deepNode is an object that lies past the limit on nesting.
	deepNode
)

// collector waits for the Outputs and promises inside JavaScript values.
type collector struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	outputs   *outputs
	resources *resourceTable
	// pending counts the calls of gather whose done has yet to run.
	pending int
}

// gatherer copies one value into a tree of nodes.
type gatherer struct {
	collector *collector
	purpose   purpose
	root      valueNode
	// open counts the outputs that have yet to settle, and one more until the first walk has ended.
	open int
	// values counts the items and fields copied so far.
	values int
	done   func(*valueNode)
}

// ancestry is the chain of objects above a node.
type ancestry struct {
	object *goja.Object
	above  *ancestry
	depth  int
}

func (a *ancestry) holds(object *goja.Object) bool {
	for ; a != nil; a = a.above {
		if a.object == object {
			return true
		}
	}
	return false
}

// collect calls done, perhaps at once, when every output inside v has settled.
func (c *collector) collect(v goja.Value, p purpose, done func(*valueNode)) {
	g := &gatherer{collector: c, purpose: p, open: 1, done: done}
	g.copy(&g.root, v, &ancestry{})
	g.close()
}

// gather is collect for something that the engine must be told: done runs as a task of its own, and the program has
// not finished until it has.
func (c *collector) gather(v goja.Value, p purpose, done func(*valueNode)) {
	c.collect(v, p, func(root *valueNode) {
		c.loop.Later(func() {
			c.pending--
			done(root)
		})
	})
	c.pending++
}

func (g *gatherer) close() {
	g.open--
	if g.open == 0 {
		g.done(&g.root)
	}
}

func (g *gatherer) copy(n *valueNode, v goja.Value, above *ancestry) {
	n.original = v
	if v == nil {
		n.original = goja.Undefined()
	}
	object, ok := v.(*goja.Object)
	if !ok {
		return
	}
	if o := g.collector.outputs.of(object); o != nil {
		g.await(n, o, above)
		return
	}
	if above.holds(object) {
		n.kind = cycleNode
		return
	}
	if above.depth >= engine.MaxNesting {
		n.kind = deepNode
		return
	}
	here := &ancestry{object, above, above.depth + 1}
	switch d := g.collector.resources.byObject[object]; {
	case d != nil:
		g.resource(n, d, here)
	case object.ClassName() == "Array":
		g.count(int(object.Get("length").ToInteger()))
		items := jsvm.ArrayItems(object)
		n.kind, n.children = listNode, make([]valueNode, len(items))
		for i, item := range items {
			g.copy(&n.children[i], item, here)
		}
	case isRecord(object):
		g.fields(n, object.Keys(), here)
	}
}

// isRecord reports whether an object's own properties are all that it holds, unlike a Map's or a Date's.
func isRecord(object *goja.Object) bool {
	t := object.ExportType()
	isPlainOrProxy := t == reflect.TypeFor[map[string]any]() || t == reflect.TypeFor[goja.Proxy]()
	return object.ClassName() == "Object" && isPlainOrProxy
}

// count throws before the copy outgrows the limit. An object that is held twice is copied twice, so a few shared
// objects can make a huge copy.
func (g *gatherer) count(values int) {
	g.values += values
	if g.values > engine.MaxValues {
		g.collector.vm.Check(fmt.Errorf("a value holds more than %d values, which is the limit", engine.MaxValues))
	}
}

func (g *gatherer) fields(n *valueNode, keys []string, here *ancestry) {
	g.count(len(keys))
	n.kind, n.keys, n.children = mapNode, keys, make([]valueNode, len(keys))
	for i, key := range keys {
		g.copy(&n.children[i], here.object.Get(key), here)
	}
}

func (g *gatherer) resource(n *valueNode, d *declared, here *ancestry) {
	switch {
	case g.purpose == asValues:
	case g.purpose == asOptions || g.purpose == asInputs && !d.custom:
		g.await(n, d.property("urn"), here)
	case g.purpose == asInputs:
		g.await(n, d.property("id"), here)
	case d.custom:
		g.await(n, d.whole(), here)
	default:
		isHidden := func(key string) bool { return key == "urn" || strings.HasPrefix(key, "__") }
		keys := slices.DeleteFunc(here.object.Keys(), isHidden)
		g.fields(n, append(keys, "urn"), here)
	}
}

func (g *gatherer) await(n *valueNode, o *output, above *ancestry) {
	n.kind, n.output = outputNode, o
	g.open++
	o.when(func() {
		if o.value != nil && !o.unknown {
			n.children = make([]valueNode, 1)
			g.copy(&n.children[0], o.value, above)
		}
		g.close()
	})
}

// eachOutput calls f with every output in n.
func (n *valueNode) eachOutput(f func(*output)) {
	if n.kind == outputNode {
		f(n.output)
	}
	for i := range n.children {
		n.children[i].eachOutput(f)
	}
}

// sources returns the resources that n's outputs come from.
func (n *valueNode) sources() []*declared {
	var all []*declared
	n.eachOutput(func(o *output) { all = append(all, o.sources...) })
	return distinct(all)
}

// content returns n as the content of one output, which is secret or unknown if any part is.
func (n *valueNode) content(s *outputs) content {
	if n.kind == outputNode && n.children == nil {
		return n.output.content
	}
	c := content{sources: n.sources()}
	n.eachOutput(func(o *output) { c.secret, c.unknown = c.secret || o.hasSecret(), c.unknown || o.hasUnknown() })
	if !c.unknown {
		c.value = n.js(s)
	}
	return c
}

// js returns a copy of the original with values in place of its outputs. An instance of a class that holds no output
// is not copied.
func (n *valueNode) js(s *outputs) goja.Value {
	switch n.kind {
	case outputNode:
		if n.children == nil {
			return s.contentJS(n.output.content)
		}
		return n.children[0].js(s)
	case listNode:
		items := make([]any, len(n.children))
		for i := range n.children {
			items[i] = n.children[i].js(s)
		}
		return s.vm.NewArray(items...)
	case mapNode:
		prototype, hasOutput := n.original.(*goja.Object).Prototype(), false
		if prototype != nil && prototype.Prototype() != nil {
			n.eachOutput(func(*output) { hasOutput = true })
			if !hasOutput {
				return n.original
			}
		}
		object := s.vm.CreateObject(prototype)
		for i, key := range n.keys {
			s.vm.Define(object, key, n.children[i].js(s))
		}
		return object
	default:
		return n.original
	}
}

// resolved returns the value that n has settled to. That is still an outputNode only for engine data or an unknown.
func (n *valueNode) resolved() *valueNode {
	for n.kind == outputNode && n.children != nil {
		n = &n.children[0]
	}
	return n
}

// field returns a map's field, or an empty node.
func (n *valueNode) field(key string) *valueNode {
	n = n.resolved()
	if i := slices.Index(n.keys, key); i >= 0 {
		return &n.children[i]
	}
	return &valueNode{}
}
