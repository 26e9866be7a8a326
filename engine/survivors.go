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
	identities *identities
	reader     *reader
	// lastDeletes is what the deletes at the end of the run remove. It is nil until they begin.
	lastDeletes *deletions
	// before reads each overlapping survivor once, ahead of the first delete that could change it.
	before onceMap[resource.Instance, reading]

	mu sync.Mutex
	// spared holds the records that went without deleting their object. They no longer stand for the object, so that
	// of two records which leave together the second still deletes it.
	spared map[*resource.Record]bool
	// deleted holds the records whose objects this run has deleted, or tried to.
	deleted []*resource.Record
	// nameLocks has a lock for each name under which an object has been created or deleted.
	nameLocks map[string]*sync.Mutex
}

// reading is how a record's object stood at some time.
type reading struct {
	record *resource.Record
	drift  *plan.Drift
}

func newSurvivors(identities *identities, reader *reader) *survivors {
	return &survivors{
		identities: identities,
		reader:     reader,
		spared:     map[*resource.Record]bool{},
		nameLocks:  map[string]*sync.Mutex{},
	}
}

// goingAtEnd reports whether the deletes at the end of the run have begun, and remove a record.
func (v *survivors) goingAtEnd(record *resource.Record) bool {
	return v.lastDeletes != nil && v.lastDeletes.isGoing(record)
}

// lockName keeps other steps from creating or deleting an object of the same name, until unlock is called. Otherwise,
// when two files swap names, one's delete could come between the other's create and its record.
func (v *survivors) lockName(ctx context.Context, record *resource.Record) (unlock func()) {
	identity := v.identities.of(ctx, record)
	if identity.Name == "" {
		return func() {}
	}
	key := identity.Kind + " " + identity.Name
	v.mu.Lock()
	lock := v.nameLocks[key]
	if lock == nil {
		lock = &sync.Mutex{}
		v.nameLocks[key] = lock
	}
	v.mu.Unlock()
	lock.Lock()
	return lock.Unlock
}

// beforeDelete is called as a record's object is about to be deleted. It returns the record for whose sake the object
// must be spared, if there is one.
func (v *survivors) beforeDelete(ctx context.Context, record *resource.Record) (twin *resource.Record) {
	related := v.identities.relatives(ctx, record, (*resource.Record).Managed)
	if twin := v.handOver(record, related.same); twin != nil {
		return twin
	}
	v.readAhead(ctx, related.overlapping)
	return nil
}

// beforeDeleteWithHost is called as some records' objects are about to go with their deletedWith host. They cannot be
// spared, so a record that stands for the same object is checked at the end of the run, like one that overlaps.
//
// Their providers have had no call yet, and may not even be able to reach the host. So one is started only if a record
// that it could compare stays. The end of ctx ends that start with an error, and the host must then not be deleted.
func (v *survivors) beforeDeleteWithHost(ctx context.Context, records []*resource.Record) error {
	withHost := map[resource.Instance]bool{}
	for _, record := range records {
		withHost[record.Instance] = true
	}
	stays := func(other *resource.Record) bool {
		return other.Managed() && !withHost[other.Instance] && !v.goingAtEnd(other)
	}
	for _, record := range records {
		if v.lastDeletes != nil && !v.lastDeletes.groupsThatStay[comparisonGroup(record.URN)] {
			continue
		}
		_, err := v.identities.pool.get(ctx, v.identities.configurationOf(record))
		if err != nil && ctx.Err() != nil {
			return err
		}
		uncancelled := context.WithoutCancel(ctx)
		related := v.identities.relatives(uncancelled, record, stays)
		v.readAhead(uncancelled, append(related.same, related.overlapping...))
		v.mu.Lock()
		v.deleted = append(v.deleted, record)
		v.mu.Unlock()
	}
	return nil
}

// readAhead notes how the objects of records that stay stand before a delete.
func (v *survivors) readAhead(ctx context.Context, records []*resource.Record) {
	v.reader.sideBySide(slices.DeleteFunc(records, v.goingAtEnd), func(_ int, other *resource.Record) {
		_, _ = v.before.get(other.Instance, func() (reading, error) {
			return reading{record: other, drift: v.reader.compare(ctx, other)}, nil
		})
	})
}

// handOver leaves a record's object to one of the others that stand for it, or notes that it is being deleted.
func (v *survivors) handOver(record *resource.Record, same []*resource.Record) (twin *resource.Record) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, other := range same {
		if !v.spared[other] {
			v.spared[record] = true
			return other
		}
	}
	v.deleted = append(v.deleted, record)
	return nil
}
