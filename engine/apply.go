package engine

import (
	"errors"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// create makes a step's object. next is its record, still without the object.
func (x *executor) create(s *step, next *resource.Record) error {
	next.Object = resource.Object{Inputs: s.change.Inputs}
	next.Created = now()
	op := state.Operation{Action: state.Creating, Record: next}
	superseded := s.superseded
	createsFirst := s.change.Op == plan.Replace && !s.change.DeleteFirst
	if createsFirst {
		superseded = supersede(s.old, next)
	}
	if superseded != nil {
		op.Replaces = superseded.Instance
	}
	if !x.preview {
		unlock := x.survivors.lockName(x.status.uncancelled(), next)
		defer unlock()
	}
	return x.transact(s.task, s.shown(), plan.Create, op, func() (*state.Entry, error) {
		object, err := x.applyProposal(s, nil, next)
		if object == nil {
			return nil, err
		}
		made := *next
		made.Object, made.Modified = *object, now()
		if err != nil {
			made.Status = resource.Tainted
		} else if createsFirst {
			x.replacements.noteSuccessor(superseded.Instance, s.change)
		}
		if !s.quiet {
			x.graph.assign(s.node, made.Instance)
			s.node.onlyPlanned = x.preview
		}
		return &state.Entry{Put: withSuperseded(superseded, &made)}, err
	})
}

func (x *executor) update(s *step, old, next *resource.Record) error {
	next.Object = resource.Object{ID: old.ID, Inputs: s.change.Inputs}
	op := state.Operation{Action: state.Updating, Record: next}
	return x.transact(s.task, s.shown(), plan.Update, op, func() (*state.Entry, error) {
		object, err := x.applyProposal(s, &old.Object, next)
		switch {
		case object == nil:
			return nil, err
		case err != nil:
			return &state.Entry{Put: []*resource.Record{halfUpdated(old, next, s.marker.reread(*object, old))}}, err
		}
		updated := *next
		updated.Object, updated.Modified = *object, now()
		return &state.Entry{Put: []*resource.Record{&updated}}, nil
	})
}

// adopt records an imported object as it is, and then updates it if the program differs.
func (x *executor) adopt(s *step, next *resource.Record) error {
	adopted := *next
	adopted.Object = *s.imported
	if !s.proposal.Changed {
		adopted.Object = s.marker.object(*s.proposal.Unchanged)
	}
	x.announce(event.Started, s.change, plan.Import)
	if err := x.write(state.Entry{Kind: state.Commit, Put: withSuperseded(s.superseded, &adopted)}); err != nil {
		return err
	}
	x.graph.assign(s.node, adopted.Instance)
	x.announce(event.Finished, s.change, plan.Import)
	if !s.proposal.Changed {
		return nil
	}
	return x.update(s, &adopted, next)
}

// applyProposal returns the object that a proposal leads to: the provider's, or in a preview the planned one. A call
// that fails halfway returns both an object and an error.
func (x *executor) applyProposal(s *step, prior *resource.Object, next *resource.Record) (*resource.Object, error) {
	if x.preview {
		return plannedObject(s.change, prior), nil
	}
	request := providers.ApplyRequest{URN: next.URN, Prior: prior, Proposal: s.proposal, Timeout: next.Timeouts.Create}
	if prior != nil {
		request.Timeout = next.Timeouts.Update
	}
	object, err := s.provider.Apply(x.status.uncancelled(), request)
	switch {
	case object == nil && err == nil:
		err = errors.New("the provider reported success, but returned no object")
		return nil, errors.Join(err, providers.ErrOutcomeUnknown)
	case object == nil:
		return nil, err
	}
	marked := *object
	marked.Inputs = s.change.Inputs
	if prior != nil {
		marked.Outputs = s.marker.changes(marked.Outputs, prior.Outputs)
	}
	marked = s.marker.object(marked)
	return &marked, err
}

func plannedObject(change *plan.Change, prior *resource.Object) *resource.Object {
	planned := &resource.Object{ID: resource.Unknown(), Inputs: change.Inputs, Outputs: change.After}
	if id := change.After.Field("id"); !id.IsNull() {
		planned.ID = id
	} else if prior != nil {
		planned.ID = prior.ID
	}
	return planned
}

// deleteObject is the only way in which an object is deleted. If another record stands for the same object, it deletes
// nothing and says that the object was spared; the caller then deals with the record. With recreate, the record of a
// deleted object stays, to be created again. lastCallOf is as in transact.
func (x *executor) deleteObject(
	lastCallOf *task, change *plan.Change, record *resource.Record, recreate bool,
) (spared bool, err error) {
	ctx := x.status.uncancelled()
	var provider providers.Provider
	if x.preview {
		x.reader.previewDelete(x.status.ctx, record)
	} else {
		provider, err = x.pool.get(x.status.ctx, x.ledger.get(record.Provider))
		if err != nil {
			return false, err
		}
		unlock := x.survivors.lockName(ctx, record)
		defer unlock()
		if twin := x.survivors.beforeDelete(ctx, record); twin != nil {
			x.announceSpared(record, twin)
			return true, nil
		}
		withHost := x.ledger.andDeletedWith(record.Instance)[1:]
		if err := x.survivors.beforeDeleteWithHost(x.status.ctx, withHost); err != nil {
			return false, err
		}
	}
	op := state.Operation{Action: state.Deleting, Record: record, Recreate: recreate}
	return false, x.transact(lastCallOf, change, plan.Delete, op, func() (*state.Entry, error) {
		if !x.preview {
			request := providers.ObjectRequest{URN: record.URN, Object: record.Object, Timeout: record.Timeouts.Delete}
			if err := provider.Delete(ctx, request); err != nil {
				return nil, err
			}
		}
		if !recreate {
			return &state.Entry{}, nil // queueEnd works out the removal
		}
		entry := objectsGone(x.ledger.andDeletedWith(record.Instance)...)
		return &entry, nil
	})
}

func (x *executor) announceSpared(record, twin *resource.Record) {
	x.events.inform(record.URN, "its object is not deleted, because %s stands for the same one", label(twin.URN))
}
