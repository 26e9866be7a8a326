package engine

import (
	"errors"
	"regexp"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// roomMaker deals with a create that fails because an object which is on its way out still holds its name or address
// range. When a network goes from three zones to two, each subnet that stays is replaced by a larger one, which
// overlaps with its old neighbours.
//
// It acts only after such a failure. Deleting beforehand every object of the type that the plan deletes would take down
// things that are in nobody's way, before their successors are up.
type roomMaker struct {
	// records are those that the run began with.
	records        []*resource.Record
	approved       *approvedPlan
	plannedDeletes plannedDeletes
	status         *status
	ledger         *ledger
	events         *emitter
	slots          slots
	scheduler      *scheduler
	locks          *recordLocks
	report         *report
	graph          *graph
	finder         *cascadeFinder
	cascades       *cascades
	gate           *gate
	executor       *executor

	// deleting is held by the one task that deletes objects ahead of their turn.
	deleting sync.Mutex
}

// conflictWords matches the ways in which clouds say that something else is in the way. The protocol has no code for it.
var conflictWords = regexp.MustCompile(
	`(?i)conflict|overlap|duplicate|already.?(exists|in.?use|used|taken)|is taken|in.?use`)

// create makes a step's object, and tries again if that fails and room can be made. next is the object's record.
func (m *roomMaker) create(s *step, next *resource.Record) error {
	err := m.executor.create(s, next)
	if m.canRetry(next, err) && conflictWords.MatchString(err.Error()) && m.waitForOtherReplaces(s) {
		err = m.retry(s, next, err, "the other replaces have deleted their old objects")
	}
	if !m.canRetry(next, err) {
		return err
	}

	// Only a resource that is already without its object gets room. For a new one, what is in its way may well be its
	// own data under an old name.
	deletedInEarlierRun := s.old != nil && s.old.Status == resource.Awaiting && !s.recreates
	deletedInThisRun := s.change.DeleteFirst && conflictWords.MatchString(err.Error())
	if !deletedInEarlierRun && !deletedInThisRun {
		return err
	}
	madeRoom, deleteErr := m.doPlannedDeletes(s)
	if deleteErr != nil || !madeRoom {
		return errors.Join(err, deleteErr)
	}
	return m.retry(s, next, err, "the objects of its type that the plan deletes are gone")
}

// canRetry reports whether a create has failed and certainly made nothing, in a run that has a plan and is still going.
func (m *roomMaker) canRetry(next *resource.Record, err error) bool {
	if err == nil || !m.approved.exists() || m.status.stopped() || errors.Is(err, providers.ErrOutcomeUnknown) {
		return false
	}
	made := m.ledger.get(next.Instance)
	return made == nil || !made.Managed()
}

func (m *roomMaker) retry(s *step, next *resource.Record, failure error, because string) error {
	m.slots.take(s.task)
	if m.status.stopped() {
		return failure
	}
	m.events.inform(next.URN, "its create failed, and is tried again now that %s", because)
	return m.executor.create(s, next)
}

// othersOfType returns the other objects of a step's type whose change in the plan is wanted, as they were when the run
// began.
func (m *roomMaker) othersOfType(s *step, wanted func(*plan.Change) bool) []*resource.Record {
	var others []*resource.Record
	for _, record := range m.records {
		own := s.old != nil && record.Instance == s.old.Instance
		if own || !record.Managed() || record.URN.Type() != s.node.urn.Type() {
			continue
		}
		if change := m.approved.get(recordKey(record)); change != nil && wanted(change) {
			others = append(others, record)
		}
	}
	return others
}

// gone reports whether the object that a record had when the run began has been deleted.
func (m *roomMaker) gone(record *resource.Record) bool {
	now := m.ledger.get(record.Instance)
	return now == nil || !now.Managed() || !now.ID.Equal(record.ID)
}

// waitForOtherReplaces waits until the plan's other delete-first replaces of the type have deleted or been held, and
// reports whether any has deleted.
func (m *roomMaker) waitForOtherReplaces(s *step) bool {
	others := m.othersOfType(s, func(change *plan.Change) bool { return change.Held == "" && change.DeleteFirst })
	if len(others) == 0 {
		return false
	}
	pending := func(other *resource.Record) bool { return !m.gone(other) && !m.graph.isAnswered(other.Instance) }
	m.letOthersRun(s.task)
	m.scheduler.waitUntil(m.status.ctx, s.task, func() bool { return !slices.ContainsFunc(others, pending) })
	return slices.ContainsFunc(others, m.gone)
}

// letOthersRun gives up a task's slot and its turn with the operator, before it waits.
func (m *roomMaker) letOthersRun(t *task) {
	m.slots.release(t)
	t.endTurn()
}

// doPlannedDeletes deletes the objects of a step's type that the plan deletes, and reports whether any is gone.
func (m *roomMaker) doPlannedDeletes(s *step) (bool, error) {
	others := m.othersOfType(s, func(change *plan.Change) bool { return change.Op == plan.Delete })
	if len(others) == 0 {
		return false, nil
	}
	m.letOthersRun(s.task)
	m.deleting.Lock()
	defer m.deleting.Unlock()
	// State lists users after what they use.
	for _, record := range slices.Backward(others) {
		if err := m.deleteEarly(s, m.ledger.get(record.Instance)); err != nil {
			return false, err
		}
	}
	return slices.ContainsFunc(others, m.gone), nil
}

// deleteEarly deletes an object after its users, for the sake of a create, unless that would take anything that the
// plan keeps.
func (m *roomMaker) deleteEarly(create *step, record *resource.Record) error {
	if record == nil || !m.plannedDeletes.deletesForGood(record) {
		return nil
	}
	s := &step{task: create.task, node: create.node, old: record, change: m.ledger.deleteChange(record)}
	s.change.TakenBy = create.node.urn
	cascade, err := m.finder.find(s)
	if err != nil {
		return err
	}
	s.cascade = cascade
	for _, d := range cascade {
		if m.plannedDeletes.change(d.record) == nil || !m.gate.planShows(s, d) {
			return nil
		}
		s.change.Takes = append(s.change.Takes, d.record.URN)
	}
	// These do not depend on the create's own record, so waiting for them could be a deadlock.
	unlock, busy := m.locks.try(append(instancesOf(cascade), record.Instance)...)
	if busy != nil {
		return nil
	}
	defer unlock()
	if m.ledger.get(record.Instance) != record || m.cascades.anyRewritten(cascade) {
		return nil
	}

	defer m.letOthersRun(s.task)
	m.report.plan(s.change)
	if m.gate.admit(s).applies() {
		return nil // it is asked about again with the other deletes
	}
	return m.cascades.deleteFirst(s)
}
