package engine

import (
	"errors"
	"regexp"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// roomMaker deals with a create that fails because an object which is on its way out still holds its name or address
// range. When a network goes from three zones to two, each subnet that stays is replaced by a larger one, which
// overlaps with its old neighbours.
//
// It acts only after such a failure. Deleting every leaving object of the type beforehand would take down things that
// are in nobody's way, before their successors are up.
type roomMaker struct {
	run  *run
	step *step
	// next is the record of the object to create.
	next *resource.Record
}

// conflictWords matches the ways in which clouds say that something else is in the way. The protocol has no code for it.
var conflictWords = regexp.MustCompile(`(?i)conflict|overlap|duplicate|already.?(exists|in.?use|used|taken)|is taken|in.?use`)

// create makes the step's object, and tries again if that fails and room can be made.
func (m roomMaker) create() error {
	r, s := m.run, m.step
	err := r.create(s, m.next)
	if m.canRetry(err) && conflictWords.MatchString(err.Error()) && m.awaitOtherReplaces() {
		err = m.retry(err, "the other replaces have deleted their old objects")
	}
	if !m.canRetry(err) {
		return err
	}

	// Only a resource that is already without its object gets room. For a new one, what is in its way may well be its
	// own data under an old name.
	deletedEarlier := s.old != nil && s.old.Status == resource.Awaiting && !s.recreates
	if !deletedEarlier && (!s.change.DeleteFirst || !conflictWords.MatchString(err.Error())) {
		return err
	}
	madeRoom, deleteErr := m.deleteLeavers()
	if deleteErr != nil || !madeRoom {
		return errors.Join(err, deleteErr)
	}
	return m.retry(err, "the objects of its type that the plan deletes are gone")
}

// canRetry reports whether a create has certainly made nothing, in a run that has a plan and is still going.
func (m roomMaker) canRetry(err error) bool {
	if err == nil || m.run.Plan == nil || m.run.ctx.Err() != nil || errors.Is(err, providers.ErrOutcomeUnknown) {
		return false
	}
	made := m.run.ledger.get(m.next.Instance)
	return made == nil || !made.Managed()
}

func (m roomMaker) retry(failure error, because string) error {
	r, t := m.run, m.step.task
	r.takeSlot(t)
	if r.ctx.Err() != nil {
		return failure
	}
	r.emit(event.Event{Kind: event.Log, Severity: event.Info, URN: m.next.URN,
		Message: "its create failed, and is tried again now that " + because})
	return r.create(m.step, m.next)
}

// sameType returns the other objects of the step's type, as they were when the run began.
func (m roomMaker) sameType() []*resource.Record {
	return slices.DeleteFunc(slices.Clone(m.run.stack.Snapshot.Records), func(record *resource.Record) bool {
		own := m.step.old != nil && record.Instance == m.step.old.Instance
		return own || !record.Managed() || record.URN.Type() != m.next.URN.Type()
	})
}

// gone reports whether the object that a record had when the run began has been deleted.
func (m roomMaker) gone(record *resource.Record) bool {
	now := m.run.ledger.get(record.Instance)
	return now == nil || !now.Managed() || !now.ID.Equal(record.ID)
}

// awaitOtherReplaces waits for the plan's other delete-first replaces of the type to delete, and reports whether any has.
func (m roomMaker) awaitOtherReplaces() bool {
	r := m.run
	others := slices.DeleteFunc(m.sameType(), func(record *resource.Record) bool {
		change := r.approved[recordKey(record)]
		return change == nil || change.Held != "" || !change.DeleteFirst
	})
	if len(others) == 0 {
		return false
	}
	m.standAside()
	r.scheduler.waitUntil(r.ctx, m.step.task, func() bool {
		return !slices.ContainsFunc(others, func(other *resource.Record) bool {
			return !m.gone(other) && !r.answered(other.Instance)
		})
	})
	return slices.ContainsFunc(others, m.gone)
}

// standAside lets other steps run, and be asked about, while this one waits.
func (m roomMaker) standAside() {
	m.run.leave(m.step.task)
	m.step.task.endTurn()
}

// deleteLeavers deletes the objects of the step's type that the plan deletes, and reports whether any is gone.
func (m roomMaker) deleteLeavers() (bool, error) {
	r := m.run
	leaving := slices.DeleteFunc(m.sameType(), func(record *resource.Record) bool {
		change := r.approved[recordKey(record)]
		return change == nil || change.Op != plan.Delete
	})
	if len(leaving) == 0 {
		return false, nil
	}
	m.standAside()
	r.makingRoom.Lock()
	defer r.makingRoom.Unlock()
	// State lists users after what they use.
	for _, record := range slices.Backward(leaving) {
		if err := m.deleteEarly(r.ledger.get(record.Instance)); err != nil {
			return false, err
		}
	}
	return slices.ContainsFunc(leaving, m.gone), nil
}

// deleteEarly deletes a leaving object after its users, unless that would take anything that the plan keeps.
func (m roomMaker) deleteEarly(record *resource.Record) error {
	r := m.run
	leavers := newLeavers(r)
	if record == nil || !leavers.deleted(record) {
		return nil
	}
	s := &step{task: m.step.task, node: m.step.node, old: record, change: r.deletion(record)}
	s.change.TakenBy = m.next.URN
	var err error
	if s.casualties, err = r.findCasualties(s); err != nil {
		return err
	}
	instances := []resource.Instance{record.Instance}
	for _, c := range s.casualties {
		if leavers.planned(c.record) == nil || !r.foreseen(s, c) {
			return nil
		}
		instances = append(instances, c.record.Instance)
		s.change.Takes = append(s.change.Takes, c.record.URN)
	}
	// These do not depend on the step's own record, so waiting for them could close a circle.
	release, _ := r.owners.try(instances...)
	if release == nil {
		return nil
	}
	defer release()
	if r.ledger.get(record.Instance) != record || r.anyRewritten(s.casualties) {
		return nil
	}

	defer m.standAside()
	r.report.plan(s.change)
	if hold, _ := r.admit(s); hold != "" {
		return nil // it is asked about again with the other deletes
	}
	return r.deleteFirst(s)
}
