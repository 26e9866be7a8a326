package engine

import (
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// propertyReasons returns the changed properties that the provider, or replaceOnChanges, will not update in place.
func propertyReasons(n *node, forced []resource.Path, change *plan.Change, old *resource.Record) []plan.Reason {
	var reasons []plan.Reason
	add := func(cause plan.Cause, path resource.Path) {
		if !slices.ContainsFunc(reasons, func(known plan.Reason) bool { return known.Path.Overlaps(path) }) {
			reasons = append(reasons, plan.Reason{Cause: cause, Path: path, Upstream: n.upstream(path)})
		}
	}
	for _, path := range forced {
		add(plan.ByProperty, path)
	}
	if len(n.goal.ReplaceOnChanges) == 0 {
		return reasons
	}
	for _, d := range slices.Concat(resource.Diff(old.Inputs, change.Inputs), change.Diffs) {
		isInput := !change.Inputs.Field(d.Path.Root()).IsNull() || !old.Inputs.Field(d.Path.Root()).IsNull()
		if isInput && slices.ContainsFunc(n.goal.ReplaceOnChanges, d.Path.Overlaps) {
			add(plan.ByOption, d.Path)
		}
	}
	return reasons
}

// otherReasons returns the reasons for a replace that lie outside the resource's properties.
func (p *planner) otherReasons(n *node, old *resource.Record) []plan.Reason {
	var reasons []plan.Reason
	if old.Status == resource.Tainted {
		reasons = append(reasons, plan.Reason{Cause: plan.ByTaint})
	}
	if n.requested {
		reasons = append(reasons, plan.Reason{Cause: plan.ByRequest})
	}
	if host := p.ledger.get(old.DeletedWith); host != nil && p.goesWithReplacedHost(n, host) {
		reasons = append(reasons, plan.Reason{Cause: plan.ByDeletedWith, Upstream: []resource.URN{host.URN}})
	}
	return reasons
}

// goesWithReplacedHost reports whether n's object will be deleted with the host that its record names in deletedWith.
//
// A host that this run replaces counts only if n still uses it. Otherwise the program has dropped the option, and the
// answer would depend on which of the two is planned first.
func (p *planner) goesWithReplacedHost(n *node, host *resource.Record) bool {
	if host.Status != resource.Replaced || !deletesObject(host) {
		return false
	}
	successor := p.graph.claimant(host.Instance)
	return successor == nil || slices.Contains(n.uses(), successor)
}

// upstream returns the changing resources that a property comes from.
func (n *node) upstream(path resource.Path) []resource.URN {
	var urns []resource.URN
	for _, used := range n.properties[path.Root()] {
		if used.role != plan.Component && used.change.Pending() {
			urns = append(urns, used.urn)
		}
	}
	return urns
}

// deletesObject reports whether removing a record removes a real object.
func deletesObject(record *resource.Record) bool { return record.Managed() && !record.RetainOnDelete }
