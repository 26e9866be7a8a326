package engine

import (
	"errors"
	"reflect"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// objectRegistrar takes a managed object through its stages: plan, policies, gate, and the provider calls.
type objectRegistrar struct {
	approved     *approvedPlan
	ledger       *ledger
	scope        *scope
	report       *report
	replacements *replacements
	policies     *policies
	planner      *planner
	cascades     *cascades
	recorder     *recorder
	gate         *gate
	executor     *executor
	roomMaker    *roomMaker
}

// outOfScope reports whether a partial run must leave n as it is. Reads change nothing, and what the run itself has
// deleted must be created again, so those are always in scope.
func (o *objectRegistrar) outOfScope(n *node, old *resource.Record) bool {
	return !o.scope.allows(n.selection) && n.goal.ReadID.IsNull() && o.replacements.awaitingCreate(old) == nil
}

// register returns nil both if the step is done and if it is held. n's change says which.
func (o *objectRegistrar) register(t *task, n *node, record *resource.Record) error {
	if err := o.policies.remediate(n); err != nil {
		return err
	}
	s, err := o.planner.propose(t, n, record)
	if o.outOfScope(n, record) {
		// It was planned only to show what is being left out, so a failure to plan it does not matter.
		o.report.holdNode(n, hold{why: plan.Excluded})
		return nil
	}
	if err != nil {
		return err
	}
	if err := o.policies.checkResource(n); err != nil {
		return err
	}
	o.shareWithPlan(s)

	switch {
	case s.change.Op == plan.Same:
		return o.keep(s)
	case s.change.Op == plan.Replace && !s.recreates:
		return o.replace(s)
	default:
		return o.admitAndApply(s)
	}
}

// shareWithPlan saves memory. Most changes are just as the plan has them, and a large stack then keeps one copy of each.
// A replace is left alone, since its cascade has yet to be added.
func (o *objectRegistrar) shareWithPlan(s *step) {
	approved := o.approved.get(s.change.Key)
	if s.change.Op != plan.Replace && reflect.DeepEqual(approved, s.change) {
		s.change, s.node.change = approved, approved
	}
}

// keep stores the record of an object that needs no change. That passes the gate only if it would set protect or
// retainOnDelete otherwise than the plan does.
func (o *objectRegistrar) keep(s *step) error {
	if o.approved.exists() && plan.CheckOptions(o.approved.get(s.change.Key), s.change) != nil {
		if h := o.gate.admit(s); h.applies() {
			o.report.holdNode(s.node, h)
			return nil
		}
	}
	return o.recorder.store(s.node, s.old, nil, func(record *resource.Record) {
		record.Object = s.marker.object(*s.proposal.Unchanged)
	})
}

// replace checks that an object may be replaced, and locks what must be deleted with it, before it goes on to the gate.
func (o *objectRegistrar) replace(s *step) error {
	if err := checkReplaceable(s.node, s.old); err != nil {
		return err
	}
	if s.node.goal.ImportID != "" {
		return errors.New("it would be replaced, but has the import option; remove the option to allow that")
	}
	if s.change.DeleteFirst {
		reserved, err := o.cascades.reserve(s)
		if err != nil {
			return err
		}
		if reserved.hold.applies() {
			o.report.holdNode(s.node, reserved.hold)
			return nil
		}
		defer reserved.release()
	}
	return o.admitAndApply(s)
}

func (o *objectRegistrar) admitAndApply(s *step) error {
	continued := s.old
	if s.change.Op == plan.Replace && !s.change.DeleteFirst {
		continued = nil // old and new exist side by side for a while, so each has a record
	}
	next, reserved, err := o.recorder.reserveRecord(s.node, continued)
	if err != nil {
		return err
	}
	if reserved.hold.applies() {
		o.report.holdNode(s.node, reserved.hold)
		return nil
	}
	defer reserved.release()

	o.report.plan(s.change)
	if h := o.gate.admit(s); h.applies() {
		o.report.holdNode(s.node, h)
		return nil
	}
	return o.apply(s, next)
}

// apply makes the provider calls of an admitted step. next is its record, still without the new object.
func (o *objectRegistrar) apply(s *step, next *resource.Record) error {
	change := s.change
	// The key is opened first: otherwise a create could return a password that cannot be stored.
	if change.Inputs.HasSecret() || change.After.HasSecret() || s.proposal.Sensitive || len(next.SecretOutputs) > 0 {
		if err := o.ledger.openKey(); err != nil {
			return err
		}
	}
	switch {
	case change.Op == plan.Update:
		return o.executor.update(s, s.old, next)
	case change.Op == plan.Import:
		return o.executor.adopt(s, next)
	case change.DeleteFirst && !s.recreates:
		if err := o.cascades.deleteFirst(s); err != nil {
			return err
		}
	}
	return o.roomMaker.create(s, next)
}
