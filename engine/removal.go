package engine

import (
	"slices"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// andDeletedWith returns a record, and every record whose object is deleted with its own, by deletedWith.
func (l *ledger) andDeletedWith(instance resource.Instance) []*resource.Record {
	gone := []*resource.Record{l.get(instance)}
	for i := 0; i < len(gone); i++ {
		for _, user := range l.usersOf(gone[i].Instance) {
			if user.DeletedWith == gone[i].Instance && user.Managed() {
				gone = append(gone, user)
			}
		}
	}
	return gone
}

// queueRemoval takes one record out of state, and leaves its object alone.
func (l *ledger) queueRemoval(instance resource.Instance) error {
	l.removing.Lock()
	defer l.removing.Unlock()
	return l.queue(l.removal(l.get(instance)))
}

// queueDeleted closes the open delete of an instance's object, by taking out its record and those deleted with it.
func (l *ledger) queueDeleted(instance resource.Instance) error {
	l.removing.Lock()
	defer l.removing.Unlock()
	entry := l.removal(l.andDeletedWith(instance)...)
	entry.Instance = instance
	return l.queue(entry)
}

// removal returns the entry that takes records out of state, and cuts the edges that would be left dangling.
// The caller makes sure that nothing else writes those records' users meanwhile.
func (l *ledger) removal(gone ...*resource.Record) state.Entry {
	entry := state.Entry{Kind: state.Commit}
	removed := make(map[resource.Instance]*resource.Record, len(gone))
	for _, record := range gone {
		removed[record.Instance] = record
		entry.Remove = append(entry.Remove, record.Instance)
	}
	cut := map[resource.Instance]bool{}
	for _, record := range gone {
		for _, user := range l.usersOf(record.Instance) {
			if removed[user.Instance] == nil && !cut[user.Instance] {
				cut[user.Instance] = true
				entry.Put = append(entry.Put, user.Detached(removed))
			}
		}
	}
	return entry
}

// objectsGone returns the entry for objects that are gone but whose records stay, so that edges to them hold.
func objectsGone(gone ...*resource.Record) state.Entry {
	entry := state.Entry{Kind: state.Commit}
	for _, record := range gone {
		empty := *record
		empty.Object = resource.Object{}
		if record.Status == resource.Replaced {
			// Nothing will create it again: it is left as a mere record, for the deletes at the end of a run.
			empty.Custom = false
		} else {
			empty.Status = resource.Awaiting
		}
		entry.Put = append(entry.Put, &empty)
	}
	return entry
}

// sameKind reports whether two records are both objects, components, external reads or provider configurations.
func sameKind(a, b *resource.Record) bool {
	return a.Custom == b.Custom && a.External == b.External && a.URN.Type().IsProvider() == b.URN.Type().IsProvider()
}

// supersede returns a record as it stands once its successor exists. A replace has passed the check of protection
// already. A successor of another kind has not, so the old record stays protected against its own delete.
func supersede(record, successor *resource.Record) *resource.Record {
	old := *record
	old.Status = resource.Replaced
	old.Protect = record.Protect && !sameKind(record, successor)
	old.Custom = record.Custom && record.Status != resource.Awaiting
	return &old
}

// halfUpdated returns the record of an object whose update may or may not have happened. It could refer to what
// either its old or its new inputs did, so it keeps both sets of dependencies.
func halfUpdated(old, next *resource.Record, live resource.Object) *resource.Record {
	record := *old
	record.Object = live
	record.Inputs = old.Inputs
	record.Dependencies = slices.Clone(old.Dependencies)
	for _, to := range next.Dependencies {
		if !slices.Contains(record.Dependencies, to) {
			record.Dependencies = append(record.Dependencies, to)
		}
	}
	return &record
}
