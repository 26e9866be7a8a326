package engine

import (
	"errors"
	"reflect"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// registerObject plans a managed object, passes its step through the gate, and carries it out.
func (r *run) registerObject(t *task, n *node, record *resource.Record) error {
	if err := r.remediate(n); err != nil {
		return err
	}
	s, err := r.propose(t, n, record)
	if r.outOfScope(n, record) {
		// It was planned only to show what is being left out, so a failure to plan it does not matter.
		r.hold(n, plan.Excluded, "")
		return nil
	}
	if err != nil {
		return err
	}
	if err := r.judge(n); err != nil {
		return err
	}
	if approved := r.approved[s.change.Key]; s.change.Op != plan.Replace && reflect.DeepEqual(approved, s.change) {
		// Most steps are just as the plan has them, and a large stack is then held once. A replace is not yet complete.
		s.change, n.change = approved, approved
	}
	change := s.change
	if change.Op == plan.Same {
		return r.keepObject(s)
	}
	if change.Op == plan.Replace && !s.recreates {
		release, err := r.prepareReplace(s)
		if release == nil {
			return err
		}
		defer release()
	}

	continued := s.old
	if change.Op == plan.Replace && !change.DeleteFirst {
		continued = nil
	}
	next, release, err := r.draftRecord(n, continued)
	if next == nil {
		return err
	}
	defer release()

	r.report.plan(change)
	if hold, by := r.admit(s); hold != "" {
		r.hold(n, hold, by)
		return nil
	}
	return r.carryOut(s, next)
}

// keepObject stores the record of an object that needs no change. That passes the gate only if it would set protect
// or retainOnDelete otherwise than the plan does.
func (r *run) keepObject(s *step) error {
	if r.Plan != nil && plan.CheckOptions(r.approved[s.change.Key], s.change) != nil {
		if hold, by := r.admit(s); hold != "" {
			r.hold(s.node, hold, by)
			return nil
		}
	}
	return r.store(s.node, s.old, nil, func(record *resource.Record) {
		record.Object = s.echoes.object(*s.proposal.Unchanged)
	})
}

// prepareReplace checks that an object may be replaced, and takes hold of what must be deleted with it. If release
// is nil, the step has failed or has been held.
func (r *run) prepareReplace(s *step) (release func(), err error) {
	if err := checkReplaceable(s.node, s.old); err != nil {
		return nil, err
	}
	switch {
	case s.node.goal.ImportID != "":
		return nil, errors.New("it would be replaced, but has the import option; remove the option to allow that")
	case s.change.DeleteFirst:
		return r.prepareCascade(s)
	default:
		return func() {}, nil
	}
}

// carryOut makes the provider calls of an admitted step. next is its record, still without the new object.
func (r *run) carryOut(s *step, next *resource.Record) error {
	change := s.change
	// The key is opened first: otherwise a create could return a password that cannot be stored.
	if change.Inputs.HasSecret() || change.After.HasSecret() || s.proposal.Sensitive || len(next.SecretOutputs) > 0 {
		if err := r.ledger.openKey(); err != nil {
			return err
		}
	}
	switch {
	case change.Op == plan.Update:
		return r.update(s, s.old, next)
	case change.Op == plan.Import:
		return r.adoptObject(s, next)
	case change.DeleteFirst && !s.recreates:
		if err := r.deleteFirst(s); err != nil {
			return err
		}
	}
	return roomMaker{run: r, step: s, next: next}.create()
}

func (r *run) create(s *step, next *resource.Record) error {
	next.Object, next.Created = resource.Object{Inputs: s.change.Inputs}, now()
	op := state.Operation{Action: state.Creating, Record: next}
	replaced := s.displaced
	if s.change.Op == plan.Replace && !s.change.DeleteFirst {
		replaced = displace(s.old, next)
	}
	if replaced != nil {
		op.Replaces = replaced.Instance
	}
	if !r.preview {
		defer r.survivors.occupy(r.working(), next)()
	}
	return r.transact(s.task, s.shown(), plan.Create, op, func() (*state.Entry, error) {
		object, err := r.apply(s, nil, next)
		if object == nil {
			return nil, err
		}
		made := *next
		made.Object, made.Modified = *object, now()
		if err != nil {
			made.Status = resource.Tainted
		}
		entry := &state.Entry{Put: []*resource.Record{&made}}
		if replaced != nil {
			entry.Put = []*resource.Record{replaced, &made}
			if replaced != s.displaced && err == nil {
				r.noteReplaced(replaced.Instance, s.change)
			}
		}
		if !s.quiet {
			r.adopt(s.node, made.Instance)
			s.node.unborn = r.preview
		}
		return entry, err
	})
}

func (r *run) update(s *step, old, next *resource.Record) error {
	next.Object = resource.Object{ID: old.ID, Inputs: s.change.Inputs}
	return r.transact(s.task, s.shown(), plan.Update, state.Operation{Action: state.Updating, Record: next}, func() (*state.Entry, error) {
		object, err := r.apply(s, &old.Object, next)
		switch {
		case object == nil:
			return nil, err
		case err != nil:
			return &state.Entry{Put: []*resource.Record{halfUpdated(old, next, s.echoes.reread(*object, old))}}, err
		}
		updated := *next
		updated.Object, updated.Modified = *object, now()
		return &state.Entry{Put: []*resource.Record{&updated}}, nil
	})
}

// adoptObject records an imported object as it is, and then updates it if the program differs.
func (r *run) adoptObject(s *step, next *resource.Record) error {
	adopted := *next
	if adopted.Object = *s.imported; !s.proposal.Changed {
		adopted.Object = s.echoes.object(*s.proposal.Unchanged)
	}
	records := []*resource.Record{&adopted}
	if s.displaced != nil {
		records = []*resource.Record{s.displaced, &adopted}
	}
	r.tell(event.Started, s.change, plan.Import)
	if err := r.write(state.Entry{Kind: state.Commit, Put: records}); err != nil {
		return err
	}
	r.adopt(s.node, adopted.Instance)
	r.tell(event.Finished, s.change, plan.Import)
	if !s.proposal.Changed {
		return nil
	}
	return r.update(s, &adopted, next)
}

// apply returns the object that a proposal leads to: the provider's, or in a preview the planned one.
func (r *run) apply(s *step, prior *resource.Object, next *resource.Record) (*resource.Object, error) {
	if r.preview {
		planned := &resource.Object{ID: resource.Unknown(), Inputs: s.change.Inputs, Outputs: s.change.After}
		if id := s.change.After.Field("id"); !id.IsNull() {
			planned.ID = id
		} else if prior != nil {
			planned.ID = prior.ID
		}
		return planned, nil
	}
	request := providers.ApplyRequest{URN: next.URN, Prior: prior, Proposal: s.proposal, Timeout: next.Timeouts.Create}
	if prior != nil {
		request.Timeout = next.Timeouts.Update
	}
	object, err := s.provider.Apply(r.working(), request)
	switch {
	case object == nil && err == nil:
		return nil, errors.Join(errors.New("the provider reported success, but returned no object"), providers.ErrOutcomeUnknown)
	case object == nil:
		return nil, err
	}
	marked := *object
	marked.Inputs = s.change.Inputs
	marked = s.echoes.object(marked)
	return &marked, err
}
