package engine

import (
	"fmt"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// registrar takes one declared resource from its goal to its answer. It decides whether the resource is held, and
// otherwise hands it on by its kind: a component, a provider configuration, an external read or a managed object.
type registrar struct {
	preview        bool
	approved       *approvedPlan
	status         *status
	skipped        *skippedCode
	ledger         *ledger
	secrecy        *secrecy
	slots          slots
	reader         *reader
	scope          *scope
	locks          *recordLocks
	report         *report
	graph          *graph
	replacements   *replacements
	recorder       *recorder
	policies       *policies
	configurations *configurations
	gate           *gate
	objects        *objectRegistrar
}

// register carries a resource through the pipeline, trying again for as long as the operator says.
func (r *registrar) register(t *task, n *node) Result {
	defer r.slots.release(t)
	if n.instance != "" {
		unlock := r.locks.lock(t, n.instance)
		defer unlock()
	}
	for {
		err := catchPanic(func() error { return r.attempt(t, n) })
		if err == nil {
			break
		}
		if n.change == nil {
			n.change = n.draftChange(r.ledger.get(n.instance))
		}
		if retry, why := r.gate.afterFailure(t, n.change, err); !retry {
			r.report.holdNode(n, hold{why: why})
			break
		}
	}
	return r.answer(n)
}

// attempt leaves n's change set, unless it fails.
func (r *registrar) attempt(t *task, n *node) error {
	old := r.ledger.get(n.instance)
	if deleted := r.replacements.awaitingCreate(old); deleted != nil {
		r.report.withdraw(deleted.change.Key, plan.Key(n.urn))
	}
	blocker := n.blocker()
	// A resource that --exclude names goes on to be planned, so that the review can show what is being left out.
	planToShow := n.selection.excluded && blocker == nil
	switch {
	case !r.status.mayStartSteps():
		r.leaveOut(n, old, hold{why: plan.Stopped})
	case n.role == plan.Object && r.objects.outOfScope(n, old) && !planToShow:
		r.leaveOut(n, old, hold{why: plan.Excluded})
	case blocker != nil:
		n.failed = blocker.failed
		r.leaveOut(n, old, hold{why: plan.Blocked, by: blocker.urn})
		r.failIfTargetIsBlocked(n, blocker)
	case !r.preview && (n.goal.Inputs.HasUnknown() || n.goal.ReadID.IsUnknown()):
		r.leaveOut(n, old, hold{why: plan.Blocked})
	default:
		return r.registerByKind(t, n, old)
	}
	return nil
}

func (r *registrar) registerByKind(t *task, n *node, old *resource.Record) error {
	switch n.role {
	case plan.Component:
		return r.registerComponent(n, old)
	case plan.Provider:
		return r.configurations.register(n, old)
	}
	if n.provider == nil {
		provider, err := r.configurations.defaultFor(n.goal.Type.Package(), n.goal.Version)
		if err != nil {
			return err
		}
		n.provider = provider
	}
	if !n.goal.ReadID.IsNull() {
		return r.registerExternal(n, old)
	}
	return r.objects.register(t, n, old)
}

// leaveOut holds a resource without planning it. It is shown as the approved plan had it, if that has it.
func (r *registrar) leaveOut(n *node, old *resource.Record, h hold) {
	n.change = n.draftChange(old)
	approved := r.approved.get(n.change.Key)
	if approved != nil && approved.Op != plan.Undetermined && approved.Op != plan.Delete {
		n.change = approved
	}
	r.report.holdNode(n, h)
}

// failIfTargetIsBlocked fails a run whose target needs something that is not a target: nothing else would tell a script
// that the one thing it asked for did not happen.
func (r *registrar) failIfTargetIsBlocked(n, blocker *node) {
	isTarget := n.selection.targeted && !n.selection.excluded
	if isTarget && blocker.change.Held == plan.Excluded && !blocker.selection.excluded {
		err := fmt.Errorf("it needs %s, which does not exist yet; add that to --target", label(blocker.urn))
		r.status.fail(&StepError{URN: n.urn, Source: n.source, Err: err})
	}
}

// answer returns what the program is told of n. A held resource answers from the record that it keeps.
func (r *registrar) answer(n *node) Result {
	record := r.graph.markAnswered(n)
	if !n.custom() {
		return Result{URN: n.urn, Outputs: resource.Map(nil)}
	}
	if record == nil {
		r.skipped.noteResultWithheld()
	}
	return resultOf(n.urn, record)
}
