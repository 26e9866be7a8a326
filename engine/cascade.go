package engine

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// A delete-first replace removes an object before its successor exists, so whatever cannot outlive that object must be
// deleted before it. That is its cascade. When a network is replaced, for example, its subnets are deleted first, and
// are created again once the program declares them with the new network's id.

// cascadeDelete is one object that a delete-first replace deletes: its own, or one of its cascade.
type cascadeDelete struct {
	// record is as it was before the delete.
	record *resource.Record
	// change stands for the object until the program declares it again.
	change *plan.Change
	// goesWithHost says that its deletedWith option names another object of the cascade, so it needs no call of its own.
	goesWithHost bool
}

// cascades locks, checks and deletes the cascades of delete-first replaces. cascadeFinder says what is in one.
type cascades struct {
	approved     *approvedPlan
	status       *status
	ledger       *ledger
	scope        *scope
	scheduler    *scheduler
	locks        *recordLocks
	report       *report
	graph        *graph
	replacements *replacements
	finder       *cascadeFinder
	gate         *gate
	executor     *executor
}

// reserve sets a step's cascade, locks its records, and checks that all of them may be deleted.
func (c *cascades) reserve(s *step) (reservation, error) {
	unlock, err := c.findAndLock(s)
	if err != nil {
		return reservation{}, err
	}
	for _, d := range s.cascade {
		s.change.Takes = append(s.change.Takes, d.record.URN)
	}
	for _, d := range s.cascade {
		if h, err := c.checkDeletable(s, d.record); err != nil || h.applies() {
			unlock()
			return reservation{hold: h}, err
		}
	}
	return reservation{release: unlock}, nil
}

// checkDeletable holds or fails a step if a record of its cascade must stay.
func (c *cascades) checkDeletable(s *step, record *resource.Record) (hold, error) {
	selected := c.scope.selectionOf(record.Instance)
	// A record that has been replaced already is only waiting for its delete, whatever the scope says.
	current := record.Status != resource.Replaced
	followsTarget := c.scope.dependents && s.node.selection.targeted && !selected.excluded
	outside := current && !c.scope.allows(selected) && !followsTarget
	// A resource that has been answered can still have an edge to the old object only because it was held.
	held := current && !outside && c.graph.isAnswered(record.Instance)

	name := label(record.URN)
	switch {
	case outside && selected.excluded, held:
		warning := fmt.Sprintf("not replaced: that would first delete %s, which is being left as it is", name)
		return hold{why: plan.Blocked, by: record.URN, warning: warning}, nil
	case outside:
		return hold{}, fmt.Errorf("replacing it would first delete %s; "+
			"add that to --target, or use --target-dependents", name)
	case record.Protect:
		// The program's own `protect: false` comes too late for this: it is declared after the replace.
		return hold{}, fmt.Errorf("replacing it would first delete %s, and %w; "+
			"to allow that, run `cairn state unprotect` on it first", name, ErrProtected)
	default:
		return hold{}, nil
	}
}

// findAndLock starts over whenever it has had to wait, since other steps may have changed the cascade meanwhile.
func (c *cascades) findAndLock(s *step) (unlock func(), err error) {
	for {
		s.cascade, err = c.finder.find(s)
		if err != nil {
			return nil, err
		}
		if c.waitForFormerUser(s) {
			continue
		}
		unlock, busy := c.locks.try(instancesOf(s.cascade)...)
		if busy != nil {
			s.task.waitFor(busy)
			continue
		}
		if !c.anyRewritten(s.cascade) {
			return unlock, nil
		}
		unlock()
	}
}

func instancesOf(cascade []*cascadeDelete) []resource.Instance {
	instances := make([]resource.Instance, len(cascade))
	for i, d := range cascade {
		instances[i] = d.record.Instance
	}
	return instances
}

// anyRewritten reports whether another step has changed a record of the cascade since it was found.
func (c *cascades) anyRewritten(cascade []*cascadeDelete) bool {
	return slices.ContainsFunc(cascade, func(d *cascadeDelete) bool { return c.ledger.get(d.record.Instance) != d.record })
}

// waitForFormerUser waits for a resource that, as the plan shows, no longer uses the replaced object, and reports
// whether it has been dealt with. Its record keeps the old edge until the program declares it, so whether it is found
// in the cascade is a race. Waiting only avoids a needless surprise: the gate checks the cascade either way.
func (c *cascades) waitForFormerUser(s *step) bool {
	for _, d := range s.cascade {
		approved := c.approved.get(d.change.Key)
		if approved == nil || approved.Op == plan.Undetermined || slices.Contains(approved.Dependencies, s.node.urn) {
			continue
		}
		answered := func() bool { return c.graph.isAnswered(d.record.Instance) }
		if d.record.Status != resource.Replaced && !c.gate.planShows(s, d) && !answered() {
			return c.scheduler.waitUntil(c.status.ctx, s.task, answered)
		}
	}
	return false
}

// deleteFirst deletes a step's cascade and then its own object. A stop is heeded between deletes, but not between
// the last one and the create, which would leave the resource missing for no gain.
func (c *cascades) deleteFirst(s *step) error {
	all := append(slices.Clip(s.cascade), &cascadeDelete{record: s.old, change: s.change})
	for _, d := range all {
		if replace := c.replacements.replacedBy(d.record.Instance); replace != nil {
			d.change = replace
		} else if d.change != s.change {
			c.report.plan(d.change)
		}
		c.replacements.noteDeletedFirst(d)
	}
	for _, d := range all {
		if d.goesWithHost {
			continue
		}
		if c.status.stopped() {
			return ErrStopped
		}
		err := c.deleteOne(d)
		if err != nil && d.change != s.change {
			return fmt.Errorf("deleting %s first: %w", label(d.record.URN), err)
		}
		if err != nil {
			return err
		}
	}
	c.scheduler.signal() // a create may be waiting for the room; see roomMaker
	for _, d := range all {
		if d.goesWithHost && !c.ledger.get(d.record.Instance).Managed() {
			c.executor.announce(event.Finished, d.change, plan.Delete)
		}
	}
	return nil
}

// deleteOne leaves a record without its object, whether that is deleted or spared for another record's sake.
func (c *cascades) deleteOne(d *cascadeDelete) error {
	spared, err := c.executor.deleteObject(nil, d.change, d.record, true)
	if spared {
		err = c.executor.write(objectsGone(d.record))
		c.executor.announce(event.Finished, d.change, plan.Delete)
	}
	return err
}
