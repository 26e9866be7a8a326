package engine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// sweep deletes what the program no longer declares, each record after all of its users.
type sweep struct {
	*run
	doomed map[resource.Instance]*deletion

	counting sync.Mutex
	// dealtWith lists records in the order in which they were dealt with: users first.
	dealtWith []*deletion
}

// deletion is one record on its way out.
type deletion struct {
	record *resource.Record
	change *plan.Change
	// half says that change is the replace that made the record obsolete, and was approved already.
	half bool
	// forget says that no object goes with the record. rides says that the object goes with another's.
	forget, rides bool
	// keeper is the declared resource that stands for the same object, if that is why the object stays.
	keeper *resource.Record
	// users counts the doomed users that have yet to be dealt with.
	users int
	// passed says that it no longer holds back what it uses, even if its record is still in state.
	passed bool
}

func (r *run) deleteUndeclared() {
	w := &sweep{run: r, doomed: map[resource.Instance]*deletion{}}
	var order []*deletion
	for _, record := range slices.Backward(r.ledger.all()) {
		if r.claims[record.Instance] == nil || record.Status == resource.Replaced {
			w.doomed[record.Instance] = &deletion{record: record}
			order = append(order, w.doomed[record.Instance])
		}
	}
	w.findSpared(order)
	for _, d := range order {
		w.classify(d)
	}
	w.pin(order)
	for _, d := range order {
		w.announce(d)
	}
	if r.ctx.Err() != nil {
		return
	}

	order = slices.DeleteFunc(order, func(d *deletion) bool { return w.doomed[d.record.Instance] == nil })
	r.doomed = make(map[resource.Instance]bool, len(order))
	for _, d := range order {
		r.doomed[d.record.Instance] = true
		for to := range d.record.Edges() {
			if used := w.doomed[to]; used != nil {
				used.users++
			}
		}
	}
	for _, d := range slices.DeleteFunc(slices.Clone(order), func(d *deletion) bool { return d.users > 0 }) {
		w.start(d)
	}
	r.scheduler.wait()
	for _, d := range w.dealtWith {
		w.finish(d)
	}
}

// findSpared marks the records whose objects stay: by their own options, or because a declared resource owns or reads
// the same object.
func (w *sweep) findSpared(order []*deletion) {
	declared := func(record *resource.Record) bool { return w.doomed[record.Instance] == nil }
	// Only the indexes with a declared object are asked, so a preview starts no provider just to delete.
	inUse := map[string]bool{}
	for _, record := range w.ledger.all() {
		if declared(record) && hasObject(record) {
			inUse[indexName(record.URN)] = true
		}
	}
	for _, d := range order {
		d.forget = !deletesObject(d.record)
		if d.forget || !inUse[indexName(d.record.URN)] {
			continue
		}
		for _, other := range w.identities.relatives(w.ctx, d.record, declared).same {
			// A read of an object that has been replaced was made before the replace, and does not ask to keep it.
			if other.Managed() || d.record.Status != resource.Replaced {
				d.forget, d.keeper = true, other
			}
		}
	}
}

// deletion returns the change that deletes a record.
func (s *session) deletion(record *resource.Record) *plan.Change {
	urnOf := func(instance resource.Instance) resource.URN {
		if used := s.ledger.get(instance); used != nil {
			return used.URN
		}
		return ""
	}
	change := &plan.Change{
		Key:                  recordKey(record),
		URN:                  record.URN,
		Op:                   plan.Delete,
		Role:                 roleOf(record.URN.Type(), record.Custom),
		Parent:               urnOf(record.Parent),
		ID:                   record.ID,
		Source:               record.Source,
		Inputs:               record.Inputs,
		Before:               record.Outputs,
		PropertyDependencies: byProperty(record.PropertyDependencies, urnOf),
		Protect:              record.Protect,
	}
	for _, instance := range record.Dependencies {
		change.Dependencies = append(change.Dependencies, urnOf(instance))
	}
	if provider := urnOf(record.Provider); provider != "" && !provider.IsDefaultProvider() {
		change.Dependencies = append(change.Dependencies, provider)
	}
	return change
}

// classify works out a record's change, and whether anything about the record itself holds it back.
func (w *sweep) classify(d *deletion) {
	record := d.record
	d.change = w.deletion(record)
	d.change.Retain = d.forget && d.change.Role == plan.Object
	successor := w.nodes[record.URN]
	if claimant := w.claims[record.Instance]; claimant != nil {
		successor = claimant
	}
	mayBeDeclared := w.mayBeDeclared(record)

	switch taken := w.taken[record.Instance]; {
	case w.replaced[record.Instance] != nil:
		d.change, d.half = w.replaced[record.Instance], true
	case taken != nil && !record.Managed():
		// A cascade has deleted the object already. If the program may yet declare it, it stays a replace.
		d.change, d.half = taken.change, true
		if mayBeDeclared {
			delete(w.doomed, record.Instance)
		} else if record.Status != resource.Replaced {
			deleted := w.deletion(taken.record)
			deleted.TakenBy = taken.change.TakenBy
			w.report.withdraw(taken.change.Key, deleted.Key)
			w.report.plan(deleted)
		}
	case !w.scope.allows(w.standings[record.Instance]) && !record.URN.IsDefaultProvider():
		d.change.Held = plan.Excluded
	case mayBeDeclared:
		d.change.Op = plan.Undetermined
		if !w.preview {
			d.change.Held = plan.Blocked
		}
	case record.Managed() && successor != nil && successor.blocks:
		d.change.Held, d.change.HeldBy = plan.Pinned, successor.urn
	case record.Protect && record.Status != resource.Awaiting:
		d.change.Held = plan.Failed
	}
}

// mayBeDeclared reports whether a part of the program that did not run could declare a record.
func (w *sweep) mayBeDeclared(record *resource.Record) bool {
	switch {
	case record.Status == resource.Replaced || record.URN.IsDefaultProvider():
		return false
	case w.unfinished.Load():
		return true
	case !w.skippedCallback.Load():
		return false
	case record.InApply:
		return true
	default:
		// A callback that waits for a failed or excluded resource never runs, not even in up, and any resource may have
		// been moved into it. Only one that --target names is known to be unwanted.
		return w.resultWithheld.Load() && !w.standings[record.Instance].targeted
	}
}

// pin keeps whatever a kept record uses. Afterwards only what will be deleted is doomed.
func (w *sweep) pin(order []*deletion) {
	for _, d := range order {
		if d.change.Held != "" {
			delete(w.doomed, d.record.Instance)
		}
	}
	kept := slices.DeleteFunc(w.ledger.all(), func(record *resource.Record) bool { return w.doomed[record.Instance] != nil })
	for ; len(kept) > 0; kept = kept[1:] {
		if w.preview && w.casualty(kept[0]) != nil {
			// Up will create it again, with new edges.
			continue
		}
		for to := range kept[0].Edges() {
			if d := w.doomed[to]; d != nil {
				delete(w.doomed, to)
				d.separate(w.run)
				d.change.Held, d.change.HeldBy = plan.Pinned, kept[0].URN
				kept = append(kept, d.record)
				w.explainPin(d, kept[0])
			}
		}
	}
	for _, d := range order {
		if host := w.doomed[d.record.DeletedWith]; host != nil && !host.forget && host.change.Op != plan.Undetermined && d.record.Managed() {
			d.rides = true
		}
	}
}

// separate gives the delete half of a replace a change of its own, so that holding it leaves the replace as done.
func (d *deletion) separate(r *run) {
	if d.half {
		d.change, d.half = r.deletion(d.record), false
		d.change.Key = plan.Key(string(d.record.URN) + "#" + string(d.record.Instance))
	}
}

// explainPin fails a run that was asked to delete something which a resource outside its targets still needs.
func (w *sweep) explainPin(d *deletion, user *resource.Record) {
	own, users := w.standings[d.record.Instance], w.standings[user.Instance]
	if own.targeted && !users.targeted && !users.excluded && d.record.Status != resource.Replaced && d.change.Role == plan.Object {
		w.fail(&StepError{URN: d.record.URN, Source: d.record.Source,
			Err: fmt.Errorf("%s still needs it; add that to --target, or use --target-dependents", label(user.URN))})
	}
}

// announce reports every delete before the first is made, so that a protected record stops them all.
func (w *sweep) announce(d *deletion) {
	switch change := d.change; {
	case d.half, change.Held != "" && change.URN.IsDefaultProvider():
	case change.Held == plan.Failed:
		err := protectedError(plan.Delete)
		w.emit(event.Event{Kind: event.Failed, Change: change, Message: err.Error()})
		w.report.set(event.Held, change)
		w.fail(&StepError{URN: change.URN, Source: change.Source, Err: err})
		if !w.ContinueOnError {
			w.halt()
		}
	case change.Held != "":
		w.report.set(event.Held, change)
	default:
		w.report.plan(change)
	}
}

func (w *sweep) start(d *deletion) {
	w.scheduler.submit(func(t *task) {
		passed := w.remove(t, d)
		var free []*deletion
		w.counting.Lock()
		d.passed, w.dealtWith = passed, append(w.dealtWith, d)
		for to := range d.record.Edges() {
			if used := w.doomed[to]; used != nil {
				if used.users--; used.users == 0 {
					free = append(free, used)
				}
			}
		}
		w.counting.Unlock()
		for _, used := range free {
			w.start(used)
		}
	})
}

// remove deals with one record whose doomed users have all been dealt with, and reports whether what it uses may go.
func (w *sweep) remove(t *task, d *deletion) bool {
	if w.preview {
		if !d.forget && !d.rides && d.change.Op != plan.Undetermined {
			previewDelete(w.ctx, w.session, d.record)
		}
		return true
	}
	users := w.ledger.usersOf(d.record.Instance)
	for _, user := range users {
		if other := w.doomed[user.Instance]; other == nil || !other.passed {
			w.holdBack(d, plan.Pinned, user.URN)
			return false
		}
	}
	if d.change.Role != plan.Object || !d.record.Custom {
		// While riders remain they need their provider and parents, so those records go at the very end.
		return len(users) > 0 || w.forget(d) == nil
	}
	defer w.leave(t)
	for {
		var hold plan.Hold
		err := guard(func() (err error) {
			hold, err = w.removeObject(t, d)
			return err
		})
		if err != nil {
			hold = w.failed(t, d.change, err)
		}
		if hold != "" {
			w.holdBack(d, hold, "")
			return false
		}
		if err == nil {
			return true
		}
	}
}

func (w *sweep) removeObject(t *task, d *deletion) (plan.Hold, error) {
	s := &step{task: t, change: d.change, approved: d.half, secondHalf: d.half}
	if hold, _ := w.admit(s); hold != "" {
		return hold, nil
	}
	if d.rides {
		return "", nil
	}
	if d.keeper != nil {
		w.tellSpared(d.record, d.keeper)
	}
	if !d.forget {
		spared, err := w.deleteObject(t, d.change, w.ledger.get(d.record.Instance), false)
		if !spared {
			return "", err
		}
	}
	return "", w.forget(d)
}

// forget removes a record without a provider call.
func (w *sweep) forget(d *deletion) error {
	if w.ctx.Err() != nil {
		w.holdBack(d, plan.Stopped, "")
		return ErrStopped
	}
	w.removing.Lock()
	err := w.ledger.queue(w.ledger.removal(w.ledger.get(d.record.Instance)))
	w.removing.Unlock()
	if err != nil {
		w.stop(err)
	} else if d.change.Role == plan.Object && (!d.half || w.taken[d.record.Instance] == nil) {
		w.tell(event.Finished, d.change, plan.Delete)
	}
	return err
}

func (w *sweep) holdBack(d *deletion, why plan.Hold, by resource.URN) {
	d.separate(w.run)
	if why == plan.Pinned && w.ctx.Err() != nil {
		why, by = plan.Stopped, ""
	}
	w.report.hold(d.change, why, by)
}

// finish settles the records that were passed over in the hope that another delete would take them along.
func (w *sweep) finish(d *deletion) {
	record := w.ledger.get(d.record.Instance)
	switch {
	case w.preview || !d.passed:
	case record == nil && d.rides:
		w.tell(event.Finished, d.change, plan.Delete)
	case record == nil:
	case d.rides:
		w.holdBack(d, plan.Pinned, w.doomed[d.record.DeletedWith].record.URN)
	default:
		if users := w.ledger.usersOf(record.Instance); len(users) > 0 {
			w.holdBack(d, plan.Pinned, users[0].URN)
		} else {
			_ = w.forget(d) // forget reports its own failure, and nothing waits for this record
		}
	}
}
