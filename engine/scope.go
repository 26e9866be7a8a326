package engine

import (
	"errors"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// scope decides which resources a partial run may change.
type scope struct {
	targets, excludes, replaces *selector
	dependents, partial         bool
	excludeDependents           bool
	// nothing says that no object is in the scope, so a run only works out its providers' settings.
	nothing bool
	// stored has the selection of each record that the run started with. It is nil unless the run is partial.
	stored map[resource.Instance]selection
}

// selection says whether --target and --exclude pick one resource, by name or through its parent or what it uses.
type selection struct{ targeted, excluded bool }

func newScope(s plan.Scope, records []*resource.Record) *scope {
	within := &scope{
		targets:    newSelector("--target", s.Targets),
		excludes:   newSelector("--exclude", s.Excludes),
		replaces:   newSelector("--replace", s.Replaces),
		dependents: s.TargetDependents,
		partial:    s.Partial(),

		excludeDependents: s.ExcludeDependents,
	}
	within.stored = within.selectRecords(records)
	return within
}

func (s *scope) allows(selected selection) bool {
	return !s.nothing && !selected.excluded && (selected.targeted || len(s.targets.entries) == 0)
}

func (s *scope) selectionOf(instance resource.Instance) selection { return s.stored[instance] }

func (s *scope) allowsRecord(record *resource.Record) bool {
	return s.allows(s.stored[record.Instance])
}

// selectNode notes what the flags say of a resource that has just been declared.
func (s *scope) selectNode(n *node) {
	key := plan.Key(n.urn)
	n.requested = s.replaces.match(key, n.urn, n.formerly)
	if !s.partial {
		return
	}
	var component selection
	if n.parent != nil && !n.parent.custom() {
		component = n.parent.selection
	}
	var uses []selection
	for _, used := range n.uses() {
		uses = append(uses, used.selection)
	}
	n.selection = s.selectOne(key, n.urn, n.formerly, component, uses)
}

// selectOne returns the selection of a resource with the given key and, if it was renamed, earlier URN. It inherits from
// its parent if that is a component, and with --target-dependents or --exclude-dependents from all that it uses.
func (s *scope) selectOne(key plan.Key, urn, formerly resource.URN, component selection, uses []selection) selection {
	targeted, excluded := s.targets.match(key, urn, formerly), s.excludes.match(key, urn, formerly)
	return selection{
		targeted: targeted || component.targeted ||
			s.dependents && slices.ContainsFunc(uses, func(used selection) bool { return used.targeted }),
		excluded: excluded || component.excluded ||
			s.excludeDependents && slices.ContainsFunc(uses, func(used selection) bool { return used.excluded }),
	}
}

// check reports entries that named more than one resource and, once all resources have been seen, none.
func (s *scope) check(complete bool) error {
	return errors.Join(s.targets.check(complete), s.excludes.check(complete), s.replaces.check(complete))
}

// selectRecords returns the selection of stored records, which come after what they use.
func (s *scope) selectRecords(records []*resource.Record) map[resource.Instance]selection {
	if !s.partial {
		return nil
	}
	selections := make(map[resource.Instance]selection, len(records))
	components := map[resource.Instance]selection{}
	for _, record := range records {
		var uses []selection
		for to := range record.Edges() {
			uses = append(uses, selections[to])
		}
		selections[record.Instance] = s.selectOne(recordKey(record), record.URN, "", components[record.Parent], uses)
		if !record.Custom {
			components[record.Instance] = selections[record.Instance]
		}
	}
	return selections
}
