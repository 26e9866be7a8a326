package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// link points n to the resources that it uses, and gives it the options that it inherits from its parent.
func (g *graph) link(n *node) error {
	goal, links := n.goal, linker{nodes: g.nodes}
	n.parent = links.one(cmp.Or(goal.Parent, g.root))
	if n.parent == nil {
		return links.err
	}
	n.protect = *cmp.Or(goal.Protect, &n.parent.protect)
	n.unprotected = !n.protect && !g.stack.OldProgram && (goal.Protect != nil || n.parent.unprotected)
	n.retain = *cmp.Or(goal.RetainOnDelete, &n.parent.retain)
	n.deletedWith = cmp.Or(links.one(goal.DeletedWith), n.parent.deletedWith)

	// As in Pulumi, a resource's own provider is also the choice for the resources below it.
	n.providers = n.parent.providers
	for _, urn := range append(slices.Clip(goal.Providers), goal.Provider) {
		if chosen := links.configuration(urn); chosen != nil {
			inherited := n.providers
			n.providers = map[string]*node{}
			maps.Copy(n.providers, inherited)
			n.providers[urn.Type().Package()] = chosen
		}
	}
	if n.role == plan.Object {
		n.provider = n.providers[goal.Type.Package()]
	}

	n.dependencies = links.expand(goal.DependsOn)
	for property, urns := range goal.PropertyDependencies {
		if from := links.expand(urns); len(from) > 0 {
			if n.properties == nil {
				n.properties = map[string][]*node{}
			}
			n.properties[property] = from
			n.dependencies = append(n.dependencies, from...)
		}
	}
	n.dependencies = distinct(n.dependencies)
	return links.err
}

// linker looks up answered resources, and remembers the first that it cannot find. It needs the graph's lock.
type linker struct {
	nodes map[resource.URN]*node
	err   error
}

func (l *linker) one(urn resource.URN) *node {
	n := l.nodes[urn]
	if n != nil && n.answered {
		return n
	}
	if urn != "" && l.err == nil {
		l.err = fmt.Errorf("it uses %s, which has not been registered", label(urn))
	}
	return nil
}

func (l *linker) configuration(urn resource.URN) *node {
	n := l.one(urn)
	if n != nil && n.role != plan.Provider {
		l.err = fmt.Errorf("%s is given as a provider, but is not one", label(urn))
		return nil
	}
	return n
}

// provider returns the configuration chosen for a package, or nil for the default.
func (l *linker) provider(pkg string, own resource.URN, parent *node) *node {
	if chosen := l.configuration(own); chosen != nil && own.Type().Package() == pkg {
		return chosen
	}
	return cmp.Or(parent, &node{}).providers[pkg]
}

// expand looks up dependencies. A component stands for itself and what has been answered below it.
func (l *linker) expand(urns []resource.URN) []*node {
	var nodes []*node
	for _, urn := range urns {
		if n := l.one(urn); n != nil && n.role != plan.Root {
			nodes = append(nodes, n)
		}
	}
	for i := 0; i < len(nodes); i++ {
		for _, child := range nodes[i].children {
			if nodes[i].role == plan.Component && child.answered {
				nodes = append(nodes, child)
			}
		}
	}
	return distinct(nodes)
}

// distinct also sorts, so that records do not change with the order in which providers replied.
func distinct(nodes []*node) []*node {
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.urn, b.urn) })
	return slices.Compact(nodes)
}
