package engine

import (
	"fmt"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// register carries one declared resource through the pipeline, trying again for as long as the operator says.
func (r *run) register(t *task, n *node) Result {
	defer r.leave(t)
	if n.instance != "" {
		defer r.own(t, n.instance)()
	}
	for {
		err := guard(func() error { return r.attempt(t, n) })
		if err == nil {
			break
		}
		if n.change == nil {
			n.change = n.draft(r.ledger.get(n.instance))
		}
		if hold := r.failed(t, n.change, err); hold != "" {
			r.hold(n, hold, "")
			break
		}
	}
	return r.answer(n)
}

// attempt leaves n's change set, unless it fails.
func (r *run) attempt(t *task, n *node) error {
	old, blocker := r.ledger.get(n.instance), n.blocker()
	if taken := r.casualty(old); taken != nil {
		r.report.withdraw(taken.change.Key, plan.Key(n.urn))
	}
	switch {
	case r.ctx.Err() != nil || r.programFailed.Load():
		r.leaveOut(n, old, plan.Stopped, "")
	case n.role == plan.Object && r.outOfScope(n, old) && (!n.standing.excluded || blocker != nil):
		r.leaveOut(n, old, plan.Excluded, "")
	case blocker != nil:
		n.failed = blocker.failed
		r.leaveOut(n, old, plan.Blocked, blocker.urn)
		r.explainBlock(n, blocker)
	case !r.preview && (n.goal.Inputs.HasUnknown() || n.goal.ReadID.IsUnknown()):
		r.leaveOut(n, old, plan.Blocked, "")
	case n.role == plan.Component:
		return r.registerComponent(n, old)
	case n.role == plan.Provider:
		return r.registerProvider(n, old)
	default:
		if n.provider == nil {
			var err error
			if n.provider, err = r.defaultProvider(n.goal.Type.Package(), n.goal.Version); err != nil {
				return err
			}
		}
		if !n.goal.ReadID.IsNull() {
			return r.registerExternal(n, old)
		}
		return r.registerObject(t, n, old)
	}
	return nil
}

// outOfScope reports whether a partial run must leave n as it is. Reads change nothing, and what the run itself has
// deleted must be created again.
func (r *run) outOfScope(n *node, old *resource.Record) bool {
	return !r.scope.allows(n.standing) && n.goal.ReadID.IsNull() && r.casualty(old) == nil
}

// leaveOut holds a resource without planning it.
func (r *run) leaveOut(n *node, old *resource.Record, why plan.Hold, by resource.URN) {
	n.change = n.draft(old)
	if approved := r.approved[n.change.Key]; approved != nil && approved.Op != plan.Undetermined && approved.Op != plan.Delete {
		n.change = approved
	}
	r.hold(n, why, by)
}

func (r *run) hold(n *node, why plan.Hold, by resource.URN) {
	n.change = r.report.hold(n.change, why, by)
	n.failed = n.failed || why == plan.Failed
}

// explainBlock fails a run whose target needs something that is not a target: nothing else would tell a script
// that the one thing it asked for did not happen.
func (r *run) explainBlock(n, blocker *node) {
	if n.standing.targeted && !n.standing.excluded && blocker.change.Held == plan.Excluded && !blocker.standing.excluded {
		r.fail(&StepError{URN: n.urn, Source: n.source,
			Err: fmt.Errorf("it needs %s, which does not exist yet; add that to --target", label(blocker.urn))})
	}
}

// answer publishes how n ended. A held resource answers from the record that it keeps.
func (r *run) answer(n *node) Result {
	record := r.ledger.get(n.instance)
	exists := record != nil && record.Status != resource.Awaiting && record.Status != resource.Tainted &&
		record.Custom == n.custom()
	r.mu.Lock()
	n.answered, n.blocks = true, n.failed || !exists && n.postponed == nil
	if n.postponed == nil && r.stack.Policy == nil {
		n.goal = nil
	}
	r.mu.Unlock()
	switch {
	case !n.custom():
		return Result{URN: n.urn, Outputs: resource.Map(nil)}
	case !exists:
		r.resultWithheld.Store(true)
		return unknownResult(n.urn)
	default:
		return Result{URN: n.urn, ID: record.ID, Outputs: record.Outputs}
	}
}

// draftRecord returns n's record with its new edges, which stay reserved until release is called. If they would
// close a cycle through a kept record, it holds n instead and returns a nil record.
func (r *run) draftRecord(n *node, old *resource.Record) (record *resource.Record, release func(), err error) {
	for _, used := range n.uses() {
		if used.postponed != nil {
			if err := used.postponed(); err != nil {
				return nil, nil, err
			}
		}
	}
	record = n.record(old)
	release, cycle := r.ledger.reserve(record)
	if cycle != nil {
		r.hold(n, plan.Blocked, cycle.URN)
		r.warn(n.urn, "left as it is: %s was not updated, and its record still depends on this resource", label(cycle.URN))
		return nil, nil, nil
	}
	return record, release, nil
}

// store records a resource that needs no provider call. If old is not nil, the record takes its place; a displaced
// record waits for the deletes at the end.
func (r *run) store(n *node, old, displaced *resource.Record, fill func(*resource.Record)) error {
	record, release, err := r.draftRecord(n, old)
	if record == nil {
		return err
	}
	defer release()
	fill(record)
	records := []*resource.Record{record}
	if displaced != nil {
		records = []*resource.Record{displaced, record}
	}
	if err := r.ledger.put(records...); err != nil {
		return err
	}
	r.adopt(n, record.Instance)
	r.report.plan(n.change)
	return nil
}

// adopt makes an instance n's record. One that it had before is then undeclared.
func (r *run) adopt(n *node, instance resource.Instance) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n.instance, r.claims[instance] = instance, n
}

// sortOut separates a record that n can continue from one of another kind, which it displaces.
func sortOut(n *node, record *resource.Record) (old, displaced *resource.Record) {
	declared := &resource.Record{URN: n.urn, Custom: n.custom(), External: !n.goal.ReadID.IsNull()}
	if record == nil || sameKind(record, declared) {
		return record, nil
	}
	return nil, displace(record, declared)
}
