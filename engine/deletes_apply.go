package engine

import (
	"sync"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// deleter deletes the records that deletePlanner has chosen. Each gets a task once all of its users have had theirs, so
// a subnet goes before its network, and unrelated records go side by side.
type deleter struct {
	preview      bool
	status       *status
	ledger       *ledger
	slots        slots
	reader       *reader
	scheduler    *scheduler
	report       *report
	replacements *replacements
	survivors    *survivors
	gate         *gate
	executor     *executor

	// going does not change once the first task has started.
	going map[resource.Instance]*deletion
	// mu guards ended, and each deletion's usersLeft and unblocksUsed.
	mu sync.Mutex
	// ended lists the deletions whose tasks have ended, in that order: users first.
	ended []*deletion
}

func (x *deleter) deleteAll(ds deletions) {
	x.going = ds.going
	x.survivors.lastDeletes = &ds
	for _, d := range x.going {
		for _, used := range x.usedBy(d) {
			used.usersLeft++
		}
	}
	var unused []*deletion
	for _, d := range ds.all {
		if ds.isGoing(d.record) && d.usersLeft == 0 {
			unused = append(unused, d)
		}
	}
	for _, d := range unused {
		x.start(d)
	}
	x.scheduler.wait()

	for _, d := range x.ended {
		if !x.preview && d.unblocksUsed {
			x.settlePostponed(d)
		}
	}
}

// usedBy returns the deletions that wait for d, once for each edge.
func (x *deleter) usedBy(d *deletion) []*deletion {
	var found []*deletion
	for instance := range d.record.Edges() {
		if used := x.going[instance]; used != nil {
			found = append(found, used)
		}
	}
	return found
}

func (x *deleter) start(d *deletion) {
	x.scheduler.submit(func(t *task) {
		unblocksUsed := x.delete(t, d)
		for _, next := range x.markEnded(d, unblocksUsed) {
			x.start(next)
		}
	})
}

// markEnded returns the deletions that were waiting only for d.
func (x *deleter) markEnded(d *deletion, unblocksUsed bool) (ready []*deletion) {
	x.mu.Lock()
	defer x.mu.Unlock()
	d.unblocksUsed = unblocksUsed
	x.ended = append(x.ended, d)
	for _, used := range x.usedBy(d) {
		used.usersLeft--
		if used.usersLeft == 0 {
			ready = append(ready, used)
		}
	}
	return ready
}

// delete deals with one record, and reports whether what it uses may be deleted. That is so if the record is gone, and
// also if it is postponed: an object that goes with its host keeps its record until the host is deleted, and so do its
// provider and parents. settlePostponed sees to those.
func (x *deleter) delete(t *task, d *deletion) (unblocksUsed bool) {
	if x.preview {
		if !d.recordOnly && !d.goesWithHost && d.change.Op != plan.Undetermined {
			x.reader.previewDelete(x.status.ctx, d.record)
		}
		return true
	}
	users := x.ledger.usersOf(d.record.Instance)
	for _, user := range users {
		if other := x.going[user.Instance]; other == nil || !other.unblocksUsed {
			// The user's delete failed or was skipped.
			x.keep(d, hold{why: plan.Pinned, by: user.URN})
			return false
		}
	}
	if d.change.Role == plan.Object && d.record.Custom {
		return x.deleteWithRetries(t, d)
	}
	if len(users) > 0 {
		return true // they are postponed, and so is this
	}
	return x.removeRecord(d) == nil
}

// deleteWithRetries tries for as long as the operator says, and reports whether it succeeded.
func (x *deleter) deleteWithRetries(t *task, d *deletion) bool {
	defer x.slots.release(t)
	for {
		var held hold
		err := catchPanic(func() (err error) {
			held, err = x.admitAndDelete(t, d)
			return err
		})
		if err != nil {
			retry, why := x.gate.afterFailure(t, d.change, err)
			if retry {
				continue
			}
			held = hold{why: why}
		}
		if held.applies() {
			x.keep(d, held)
			return false
		}
		return true
	}
}

func (x *deleter) admitAndDelete(t *task, d *deletion) (hold, error) {
	s := &step{task: t, change: d.change, approved: d.endsReplace, deletesReplaced: d.endsReplace}
	if h := x.gate.admit(s); h.applies() {
		return h, nil
	}
	if d.goesWithHost {
		return hold{}, nil
	}
	if d.twin != nil {
		x.executor.announceSpared(d.record, d.twin)
	}
	if d.recordOnly {
		return hold{}, x.removeRecord(d)
	}
	spared, err := x.executor.deleteObject(t, d.change, x.ledger.get(d.record.Instance), false)
	if spared {
		return hold{}, x.removeRecord(d)
	}
	return hold{}, err
}

// removeRecord takes a record out of state without a provider call.
func (x *deleter) removeRecord(d *deletion) error {
	if x.status.stopped() {
		x.keep(d, hold{why: plan.Stopped})
		return ErrStopped
	}
	if err := x.ledger.queueRemoval(d.record.Instance); err != nil {
		x.status.stop(err)
		return err
	}
	announcedByCascade := d.endsReplace && x.replacements.deletedFirst(d.record.Instance) != nil
	if d.change.Role == plan.Object && !announcedByCascade {
		x.executor.announce(event.Finished, d.change, plan.Delete)
	}
	return nil
}

// keep reports that a record stays after all.
func (x *deleter) keep(d *deletion, h hold) {
	d.splitFromReplace(x.ledger)
	if h.why == plan.Pinned && x.status.stopped() {
		h = hold{why: plan.Stopped}
	}
	x.report.hold(d.change, h)
}

// settlePostponed runs after the last delete, when it is known which hosts are gone.
func (x *deleter) settlePostponed(d *deletion) {
	isGone := x.ledger.get(d.record.Instance) == nil
	switch {
	case isGone && d.goesWithHost:
		x.executor.announce(event.Finished, d.change, plan.Delete)
	case isGone:
		// It was not postponed.
	case d.goesWithHost:
		x.keep(d, hold{why: plan.Pinned, by: x.going[d.record.DeletedWith].record.URN})
	default:
		if users := x.ledger.usersOf(d.record.Instance); len(users) > 0 {
			x.keep(d, hold{why: plan.Pinned, by: users[0].URN})
		} else {
			_ = x.removeRecord(d) // it reports its own failure, and nothing waits for this record
		}
	}
}
