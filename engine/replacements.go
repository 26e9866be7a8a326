package engine

import (
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// replacements remembers the replaces that a run has begun, for whoever carries out their second halves.
type replacements struct {
	mu sync.Mutex
	// deleted holds the objects that delete-first replaces have set out to delete. The second half is a create.
	deleted map[resource.Instance]*cascadeDelete
	// succeeded holds, for each object whose successor now exists, the replace that made it. The second half is a delete.
	succeeded map[resource.Instance]*plan.Change
}

func newReplacements() *replacements {
	return &replacements{
		deleted:   map[resource.Instance]*cascadeDelete{},
		succeeded: map[resource.Instance]*plan.Change{},
	}
}

func (r *replacements) noteDeletedFirst(d *cascadeDelete) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deleted[d.record.Instance] = d
}

// deletedFirst returns nil unless a delete-first replace of this run has set out to delete an instance's object.
func (r *replacements) deletedFirst(instance resource.Instance) *cascadeDelete {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.deleted[instance]
}

// awaitingCreate returns what a record was, if this run has deleted its object and not yet created it again.
func (r *replacements) awaitingCreate(record *resource.Record) *cascadeDelete {
	if record == nil || record.Status != resource.Awaiting {
		return nil
	}
	return r.deletedFirst(record.Instance)
}

// missing lists the resources that were deleted for a replace, and have not been created again.
func (r *replacements) missing(ledger *ledger) []resource.URN {
	r.mu.Lock()
	defer r.mu.Unlock()
	var urns []resource.URN
	for instance, d := range r.deleted {
		record := ledger.get(instance)
		if record != nil && record.Status == resource.Awaiting && d.change.Op != plan.Delete {
			urns = append(urns, record.URN)
		}
	}
	slices.Sort(urns)
	return urns
}

func (r *replacements) noteSuccessor(old resource.Instance, replace *plan.Change) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.succeeded[old] = replace
}

// replacedBy returns the create-first replace that has made an instance's successor in this run, or nil.
func (r *replacements) replacedBy(instance resource.Instance) *plan.Change {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.succeeded[instance]
}
