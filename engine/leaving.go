package engine

import (
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// leavers says which objects the approved plan deletes in any case, so that a delete-first replace may delete them
// ahead of their turn. A run without a plan cannot know, and deletes nothing early.
type leavers struct {
	run *run
	// unused remembers the answers of nothingStaysOn.
	unused map[resource.Instance]bool
}

func newLeavers(r *run) *leavers { return &leavers{run: r, unused: map[resource.Instance]bool{}} }

// planned returns the plan's change for a record, if that deletes its object and nothing speaks against doing so now.
func (l *leavers) planned(record *resource.Record) *plan.Change {
	r := l.run
	change := r.approved[recordKey(record)]
	switch {
	case change == nil || change.Held != "" || change.Retain || !change.ID.Equal(record.ID):
		return nil
	case !deletesObject(record) || record.Protect || r.Control.skipped(change.Key):
		return nil
	case !r.scope.allows(r.standings[record.Instance]) || r.answered(record.Instance):
		return nil
	}
	return change
}

// deleted reports whether the plan deletes a record for good, and the program has not declared it after all.
func (l *leavers) deleted(record *resource.Record) bool {
	change := l.planned(record)
	return change != nil && change.Op == plan.Delete && !l.run.claimed(record.Instance)
}

// deletedFirst reports whether the plan surely replaces a record by deleting it first. A replace for the sake of a value
// that the preview did not know may yet turn out to be needless.
func (l *leavers) deletedFirst(record *resource.Record) bool {
	change := l.planned(record)
	if change == nil || change.Op != plan.Replace || !change.DeleteFirst {
		return false
	}
	return slices.ContainsFunc(change.Reasons, func(reason plan.Reason) bool {
		forcing := change.Declared.Field(reason.Path.Root())
		return reason.Cause != plan.ByProvider && !forcing.HasUnknown() && len(reason.Upstream) == 0
	})
}

// goesBefore reports whether a record uses one of the doomed, and can be deleted ahead of it because it is leaving
// anyway. A resource that is only ordered after another by dependsOn is replaced in its own turn: that is how a
// program replaces the nodes of a cluster one by one.
func (l *leavers) goesBefore(record *resource.Record, doomed map[resource.Instance]*resource.Record) bool {
	isDoomed := func(instance resource.Instance) bool { return doomed[instance] != nil }
	if l.deleted(record) {
		return slices.ContainsFunc(slices.Collect(record.Edges()), isDoomed) && l.nothingStaysOn(record)
	}
	if !l.deletedFirst(record) {
		return false
	}
	for _, used := range record.PropertyDependencies {
		if slices.ContainsFunc(used, isDoomed) {
			return l.nothingStaysOn(record)
		}
	}
	return false
}

// nothingStaysOn reports whether every object that needs a record, however indirectly, is leaving too.
func (l *leavers) nothingStaysOn(record *resource.Record) bool {
	if answer, known := l.unused[record.Instance]; known {
		return answer
	}
	stays := func(user *resource.Record) bool {
		return user.Managed() && !l.deleted(user) && !l.deletedFirst(user) || !l.nothingStaysOn(user)
	}
	answer := !slices.ContainsFunc(l.run.ledger.usersOf(record.Instance), stays)
	l.unused[record.Instance] = answer
	return answer
}
