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
func (r *run) declare(urn resource.URN, goal *Goal) (*node, error) {
	if err := cmp.Or(checkGoal(goal), r.measureGoal(goal)); err != nil {
		return nil, err
	}
	n := &node{urn: urn, role: roleOf(goal.Type, goal.Custom), source: goal.Source, goal: goal}
	if n.role == plan.Component {
		n.goal.Inputs, n.goal.PropertyDependencies = resource.Null(), nil
	} else {
		n.goal.Inputs = r.secrecy.declared(asMap(goal.Inputs), goal.InApply)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if first := r.nodes[urn]; first != nil {
		return nil, fmt.Errorf("it is declared twice%s; give one of them another name", at(first.source))
	}
	if err := r.link(n); err != nil {
		return nil, err
	}
	n.aliases = r.aliases(n)
	if err := r.claim(n); err != nil {
		return nil, err
	}
	warning, err := r.secrecy.checkClearTexts(goal, r.ledger.get(n.instance))
	if err != nil {
		return nil, err
	}
	if warning != "" {
		r.warn("", "%s", warning)
	}
	r.place(n)
	r.nodes[urn] = n
	n.parent.children = append(n.parent.children, n)
	r.report.reserve(plan.Key(urn))
	return n, nil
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

func at(source resource.Position) string {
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

func (r *run) link(n *node) error {
	goal, links := n.goal, linker{run: r}
	if n.parent = links.one(cmp.Or(goal.Parent, r.root)); n.parent == nil {
		return links.err
	}
	n.protect = *cmp.Or(goal.Protect, &n.parent.protect)
	n.unprotected = !n.protect && !r.stack.OldProgram && (goal.Protect != nil || n.parent.unprotected)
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

// linker looks up answered resources, and remembers the first that it cannot find. It needs the run's lock.
type linker struct {
	run *run
	err error
}

func (l *linker) one(urn resource.URN) *node {
	n := l.run.nodes[urn]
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

// aliases returns n's earlier URNs: its own, and each of its names below each of its parent's. As in Pulumi, a name
// that starts with the parent's is taken to have been built from it.
func (r *run) aliases(n *node) []resource.URN {
	var own []resource.URN
	for _, alias := range n.goal.Aliases {
		parent := cmp.Or(alias.Parent, n.parent.urn)
		if alias.NoParent {
			parent = ""
		}
		own = append(own, cmp.Or(alias.URN, resource.NewURN(cmp.Or(alias.Stack, r.stack.Name), cmp.Or(alias.Project, r.stack.Project),
			parent, cmp.Or(alias.Type, n.goal.Type), cmp.Or(alias.Name, n.goal.Name))))
	}
	all := slices.Clone(own)
	for _, parent := range n.parent.aliases {
		for _, child := range append([]resource.URN{n.urn}, own...) {
			name := child.Name()
			if rest, derived := strings.CutPrefix(name, n.parent.urn.Name()); derived {
				all = append(all, resource.NewURN(parent.Stack(), parent.Project(), parent, child.Type(), parent.Name()+rest))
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
func (r *run) claim(n *node) error {
	for _, urn := range append([]resource.URN{n.urn}, n.aliases...) {
		record := r.ledger.get(r.stored[urn])
		if record == nil {
			continue
		}
		if other := r.claims[record.Instance]; other != nil {
			return fmt.Errorf("it and %s%s both claim the record of %s; remove the alias that is no longer true",
				label(other.urn), at(other.source), label(urn))
		}
		r.claims[record.Instance], n.instance = n, record.Instance
		if urn != n.urn {
			n.formerly = urn
		}
		break
	}
	return nil
}

func (r *run) place(n *node) {
	key := plan.Key(n.urn)
	n.requested = r.scope.replaces.match(key, n.urn, n.formerly)
	if !r.scope.partial {
		return
	}
	var component standing
	if n.parent != nil && !n.parent.custom() {
		component = n.parent.standing
	}
	var uses []standing
	for _, used := range n.uses() {
		uses = append(uses, used.standing)
	}
	n.standing = r.scope.place(key, n.urn, n.formerly, component, uses)
}
