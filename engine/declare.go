package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// declare turns a goal into a node: it resolves links and inheritance, and claims the resource's record.
func (g *graph) declare(urn resource.URN, goal *Goal) (*node, error) {
	if err := cmp.Or(checkGoal(goal), g.limits.countGoal(goal)); err != nil {
		return nil, err
	}
	n := &node{urn: urn, role: roleOf(goal.Type, goal.Custom), source: goal.Source, goal: goal}
	if n.role == plan.Component {
		n.goal.Inputs, n.goal.PropertyDependencies = resource.Null(), nil
	} else {
		n.goal.Inputs = g.secrecy.markDeclared(asMap(goal.Inputs), goal.InApply)
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	if first := g.nodes[urn]; first != nil {
		return nil, fmt.Errorf("it is declared twice%s; give one of them another name", alsoAt(first.source))
	}
	if err := g.link(n); err != nil {
		return nil, err
	}
	n.aliases = g.aliases(n)
	if err := g.claim(n); err != nil {
		return nil, err
	}
	warning, err := g.secrecy.checkClearTexts(goal, g.ledger.get(n.instance))
	if err != nil {
		return nil, err
	}
	if warning != "" {
		g.events.warn("", "%s", warning)
	}
	g.scope.selectNode(n)
	g.nodes[urn] = n
	n.parent.children = append(n.parent.children, n)
	g.report.reserve(plan.Key(urn))
	return n, nil
}

// declareRoot adds the stack's root resource, which every other is below.
func (g *graph) declareRoot() *node {
	n := &node{urn: g.root, role: plan.Root, goal: &Goal{Type: resource.StackType, Name: g.root.Name()}}
	g.scope.selectNode(n)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.nodes[g.root] = n
	return n
}

func checkGoal(goal *Goal) error {
	switch {
	case goal.Name == "":
		return errors.New("a resource needs a name")
	case goal.Type == "" || goal.Type == resource.StackType || strings.Contains(string(goal.Type), "::") ||
		strings.Contains(string(goal.Type), "$") || goal.Type.IsProvider() && !goal.Custom:
		return fmt.Errorf("%q cannot be this resource's type; use the form package:module:Type", goal.Type)
	case goal.Type.IsProvider() && resource.NewURN("", "", "", goal.Type, goal.Name).IsDefaultProvider():
		return errors.New("that name is kept for the provider made from the stack's config; choose another")
	case !goal.Inputs.IsNull() && goal.Inputs.Kind() != resource.KindMap && goal.Custom:
		return fmt.Errorf("its inputs must be a map of properties, not a %s", goal.Inputs.Kind())
	case slices.ContainsFunc(goal.IgnoreChanges, func(p resource.Path) bool { return len(p) == 0 }):
		return errors.New("ignoreChanges holds an empty path")
	default:
		return nil
	}
}

// asMap returns a map of properties whose secrecy lies in its fields.
func asMap(v resource.Value) resource.Value {
	if v.Kind() == resource.KindMap && !v.IsSecret() {
		return v
	}
	return resource.Map(maps.Collect(v.Fields()))
}

func alsoAt(source resource.Position) string {
	if source.File == "" {
		return ""
	}
	return " (also at " + source.String() + ")"
}

func roleOf(t resource.Type, custom bool) plan.Role {
	switch {
	case t == resource.StackType:
		return plan.Root
	case t.IsProvider():
		return plan.Provider
	case custom:
		return plan.Object
	default:
		return plan.Component
	}
}

// aliases returns n's earlier URNs: its own, and each of its names below each of its parent's. As in Pulumi, a name
// that starts with the parent's is taken to have been built from it.
func (g *graph) aliases(n *node) []resource.URN {
	var own []resource.URN
	for _, alias := range n.goal.Aliases {
		parent := cmp.Or(alias.Parent, n.parent.urn)
		if alias.NoParent {
			parent = ""
		}
		fromParts := resource.NewURN(cmp.Or(alias.Stack, g.stack.Name), cmp.Or(alias.Project, g.stack.Project),
			parent, cmp.Or(alias.Type, n.goal.Type), cmp.Or(alias.Name, n.goal.Name))
		own = append(own, cmp.Or(alias.URN, fromParts))
	}
	all := slices.Clone(own)
	for _, parent := range n.parent.aliases {
		for _, child := range append([]resource.URN{n.urn}, own...) {
			name := child.Name()
			if rest, derived := strings.CutPrefix(name, n.parent.urn.Name()); derived {
				derivedName := parent.Name() + rest
				all = append(all, resource.NewURN(parent.Stack(), parent.Project(), parent, child.Type(), derivedName))
			}
			all = append(all, resource.NewURN(parent.Stack(), parent.Project(), parent, child.Type(), name))
		}
	}
	seen := map[resource.URN]bool{n.urn: true}
	return slices.DeleteFunc(all, func(urn resource.URN) bool {
		repeated := seen[urn]
		seen[urn] = true
		return repeated
	})
}

// claim gives n the record with its URN, or else with the first of its aliases that has one.
func (g *graph) claim(n *node) error {
	for _, urn := range append([]resource.URN{n.urn}, n.aliases...) {
		record := g.ledger.get(g.stored[urn])
		if record == nil {
			continue
		}
		if other := g.claims[record.Instance]; other != nil {
			return fmt.Errorf("it and %s%s both claim the record of %s; remove the alias that is no longer true",
				label(other.urn), alsoAt(other.source), label(urn))
		}
		g.claims[record.Instance] = n
		n.instance = record.Instance
		if urn != n.urn {
			n.formerly = urn
		}
		break
	}
	return nil
}
