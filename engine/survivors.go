package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// survivors keeps a run's deletes from harming the records that stay. There are two cases:
//
//   - Another record stands for the very same object, as after a topic's resource was renamed without an alias. The
//     object is spared, and only the record goes.
//   - Another record's object overlaps with it, as two memberships of one user do. The delete goes ahead, and at the
//     end of the run the survivor is read, and put back if the delete has changed it. See restore.go.
type survivors struct {
	session *session
	// before reads each overlapping survivor once, ahead of the first delete that could change it.
	before onceMap[resource.Instance, reading]

	mu sync.Mutex
	// letGo holds the records that have been spared their delete. They no longer stand for the object, so that of two
	// records which leave together the second still deletes it.
	letGo map[*resource.Record]bool
	// deleted holds the records whose objects this run has deleted, or tried to.
	deleted []*resource.Record
	// busy has a lock for each name under which an object has been created or deleted.
	busy map[string]*sync.Mutex
}

// reading is how a record's object stood at some time.
type reading struct {
	record *resource.Record
	drift  *plan.Drift
}

func newSurvivors(s *session) *survivors {
	return &survivors{session: s, letGo: map[*resource.Record]bool{}, busy: map[string]*sync.Mutex{}}
}

// occupy keeps other steps from creating or deleting an object of the same name, until release is called. Otherwise,
// when two files swap names, one's delete could come between the other's create and its record.
func (v *survivors) occupy(ctx context.Context, record *resource.Record) (release func()) {
	identity := v.session.identities.of(ctx, record)
	if identity.Name == "" {
		return func() {}
	}
	key := identity.Kind + " " + identity.Name
	v.mu.Lock()
	lock := v.busy[key]
	if lock == nil {
		lock = &sync.Mutex{}
		v.busy[key] = lock
	}
	v.mu.Unlock()
	lock.Lock()
	return lock.Unlock
}

// beforeDelete is called as a record's object is about to be deleted. It returns the record for whose sake the object
// must be spared, if there is one. leaving says which other records the run is going to delete as well.
func (v *survivors) beforeDelete(
	ctx context.Context, record *resource.Record, leaving func(*resource.Record) bool,
) (keeper *resource.Record) {
	related := v.session.identities.relatives(ctx, record, (*resource.Record).Managed)
	if keeper := v.handOver(record, related.same); keeper != nil {
		return keeper
	}
	v.sideBySide(slices.DeleteFunc(related.overlapping, leaving), func(_ int, other *resource.Record) {
		_, _ = v.before.get(other.Instance, func() (reading, error) {
			return reading{record: other, drift: v.session.compare(ctx, other)}, nil
		})
	})
	return nil
}

// sideBySide reads several records at once. One delete can have many to read: each rule of a security group overlaps
// with all the others.
func (v *survivors) sideBySide(records []*resource.Record, read func(at int, record *resource.Record)) {
	readers := &scheduler{limit: v.session.stack.Parallel}
	for at, record := range records {
		readers.submit(func(*task) { read(at, record) })
	}
	readers.wait()
}

// handOver leaves a record's object to one of the others that stand for it, or notes that it is being deleted.
func (v *survivors) handOver(record *resource.Record, same []*resource.Record) (keeper *resource.Record) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, other := range same {
		if !v.letGo[other] {
			v.letGo[record] = true
			return other
		}
	}
	v.deleted = append(v.deleted, record)
	return nil
}
