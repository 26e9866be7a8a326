package engine

import (
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// plannedDeletes says which objects the approved plan deletes in any case, so that a delete-first replace may delete
// them ahead of their turn. A run without a plan cannot know, and deletes nothing early.
type plannedDeletes struct {
	approved *approvedPlan
	control  *Control
	scope    *scope
	ledger   *ledger
	graph    *graph
	skipped  *skippedCode
	// unneeded remembers the answers of allUsersGo. They hold for one search only; see withCache.
	unneeded map[resource.Instance]bool
}

// withCache returns a copy for one search through a cascade.
func (p plannedDeletes) withCache() plannedDeletes {
	p.unneeded = map[resource.Instance]bool{}
	return p
}

// change returns the plan's change for a record, if nothing speaks against deleting its object now.
func (p plannedDeletes) change(record *resource.Record) *plan.Change {
	change := p.approved.get(recordKey(record))
	switch {
	case change == nil || change.Held != "" || change.Retain || !change.ID.Equal(record.ID):
		return nil
	case !deletesObject(record) || record.Protect || p.control.skipped(change.Key):
		return nil
	case !p.scope.allowsRecord(record) || p.graph.isAnswered(record.Instance):
		return nil
	}
	return change
}

// deletesForGood reports whether the plan deletes a record, and the program has not declared it after all.
func (p plannedDeletes) deletesForGood(record *resource.Record) bool {
	if p.skipped.blind {
		return false // the preview may have missed it inside a callback, so only the program's end can tell
	}
	change := p.change(record)
	return change != nil && change.Op == plan.Delete && p.graph.claimant(record.Instance) == nil
}

// deletesFirst reports whether the plan surely replaces a record by deleting it first. A replace for the sake of a value
// that the preview did not know may yet turn out to be needless.
func (p plannedDeletes) deletesFirst(record *resource.Record) bool {
	change := p.change(record)
	if change == nil || change.Op != plan.Replace || !change.DeleteFirst {
		return false
	}
	return slices.ContainsFunc(change.Reasons, func(reason plan.Reason) bool {
		forcing := change.Declared.Field(reason.Path.Root())
		return reason.Cause != plan.ByProvider && !forcing.HasUnknown() && len(reason.Upstream) == 0
	})
}

// goesBefore reports whether a record uses one of those that are going, and can be deleted ahead of it because the plan
// deletes it anyway. A resource that is only ordered after another by dependsOn is replaced in its own turn: that is how
// a program replaces the nodes of a cluster one by one.
func (p plannedDeletes) goesBefore(record *resource.Record, going recordSet) bool {
	isGoing := func(instance resource.Instance) bool { return going[instance] != nil }
	if p.deletesForGood(record) {
		return slices.ContainsFunc(slices.Collect(record.Edges()), isGoing) && p.allUsersGo(record)
	}
	if !p.deletesFirst(record) {
		return false
	}
	for _, used := range record.PropertyDependencies {
		if slices.ContainsFunc(used, isGoing) {
			return p.allUsersGo(record)
		}
	}
	return false
}

// allUsersGo reports whether the plan also deletes every object that needs a record, however indirectly.
func (p plannedDeletes) allUsersGo(record *resource.Record) bool {
	if answer, known := p.unneeded[record.Instance]; known {
		return answer
	}
	stays := func(user *resource.Record) bool {
		return user.Managed() && !p.deletesForGood(user) && !p.deletesFirst(user) || !p.allUsersGo(user)
	}
	answer := !slices.ContainsFunc(p.ledger.usersOf(record.Instance), stays)
	p.unneeded[record.Instance] = answer
	return answer
}
