package engine

import (
	"errors"
	"fmt"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// restorer puts back what a run's deletes took from the objects that stay. Deleting a renamed membership, for one,
// takes its user out of the group that the new membership has just put them in.
//
// It asks no approval, since it only makes true what the plan showed. It works after a stop too, but not after an abort.
type restorer struct {
	control    *Control
	status     *status
	ledger     *ledger
	pool       *pool
	secrecy    *secrecy
	events     *emitter
	identities *identities
	reader     *reader
	survivors  *survivors
	executor   *executor
}

func (r *restorer) restoreAll() {
	checked := map[resource.Instance]bool{}
	unchecked := func(record *resource.Record) bool {
		isLive := record.Managed() && record.Status == resource.Live
		return isLive && !checked[record.Instance] && !r.survivors.goingAtEnd(record)
	}
	for _, deleted := range r.survivors.deleted {
		// A record of the very same object can be one whose create ran while the delete did.
		related := r.identities.relatives(r.status.uncancelled(), deleted, unchecked)
		survivors := append(related.same, related.overlapping...)
		drifts := r.read(survivors)
		for at, survivor := range survivors {
			checked[survivor.Instance] = true
			if err := catchPanic(func() error { return r.restore(survivor, deleted, drifts[at]) }); err != nil {
				err = fmt.Errorf("deleting %s may have undone a part of it: %w; `cairn up --refresh` puts it right",
					label(deleted.URN), r.secrecy.scrub(err))
				r.status.fail(&StepError{URN: survivor.URN, Source: survivor.Source, Err: err})
			}
		}
	}
}

// read returns how each survivor stands now. It reads no more after an abort.
func (r *restorer) read(survivors []*resource.Record) []*plan.Drift {
	drifts := make([]*plan.Drift, len(survivors))
	r.reader.sideBySide(survivors, func(at int, survivor *resource.Record) {
		if !r.control.hasAborted() {
			drifts[at] = r.reader.compare(r.status.uncancelled(), survivor)
		}
	})
	return drifts
}

func (r *restorer) restore(survivor, deleted *resource.Record, after *plan.Drift) error {
	if r.control.hasAborted() {
		return ErrStopped
	}
	// An object that was not read before the delete has been written since, and so was as its record says.
	before, _ := r.survivors.before.get(survivor.Instance, func() (reading, error) { return reading{}, nil })
	wasClean := before.record == nil || !sameObject(before.record.Object, survivor.Object) ||
		before.drift.Status == plan.Clean

	switch {
	case after.Status == plan.Unread:
		return errors.New("it could not be read: " + after.Error)
	case after.Status == plan.Clean, !wasClean && sameDrift(before.drift, after):
		return nil
	case !wasClean:
		return errors.New("it had drifted before, and putting it back would undo that too")
	}

	if err := r.applyAgain(survivor, after.Live); err != nil {
		return err
	}
	r.events.warn(survivor.URN, "deleting %s undid some or all of it, so it has been applied again", label(deleted.URN))
	return nil
}

func sameDrift(a, b *plan.Drift) bool {
	if a.Live == nil || b.Live == nil {
		return a.Status == b.Status
	}
	return resource.Equivalent(a.Live.Outputs, b.Live.Outputs)
}

// applyAgain brings an object back to its recorded inputs. live is how it stands, or nil if it is gone.
func (r *restorer) applyAgain(record *resource.Record, live *resource.Object) error {
	config := r.ledger.get(record.Provider)
	provider, err := r.pool.get(r.status.uncancelled(), config)
	if err != nil {
		return err
	}
	request := providers.PlanRequest{URN: record.URN, Inputs: record.Inputs, Prior: live, Timeouts: record.Timeouts}
	if live != nil {
		request.IgnoreChanges = record.IgnoreChanges
	}
	proposal, err := provider.Plan(r.status.uncancelled(), request)
	switch {
	case err != nil:
		return err
	case len(proposal.Replace) > 0:
		return errors.New("it would have to be replaced")
	case !proposal.Changed:
		return nil
	}

	current := *record
	if live != nil {
		current.Object = *live
	}
	s := &step{
		change:   &plan.Change{Inputs: record.Inputs},
		provider: provider,
		proposal: proposal,
		marker:   r.secrecy.markerFor(record.Inputs, record.SecretOutputs, config, &current),
		quiet:    true,
	}
	next := *record
	if live == nil {
		if err := r.executor.write(objectsGone(record)); err != nil {
			return err
		}
		return r.executor.create(s, &next)
	}
	if err := r.executor.write(state.Entry{Kind: state.Commit, Put: []*resource.Record{&current}}); err != nil {
		return err
	}
	return r.executor.update(s, &current, &next)
}
