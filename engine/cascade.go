package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// casualty is an object that a delete-first replace deletes: its own, or one that cannot outlive its own.
type casualty struct {
	record *resource.Record
	// change stands for the object until the program declares it again.
	change *plan.Change
	// rides says that it goes with another casualty, by deletedWith, and needs no call of its own.
	rides bool
}

// casualty returns what a record was, if this run has deleted its object and not yet created it again.
func (r *run) casualty(record *resource.Record) *casualty {
	if record == nil || record.Status != resource.Awaiting {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.taken[record.Instance]
}

// prepareCascade finds and takes hold of a delete-first step's casualties, and checks them as a whole. If release is
// nil, the step has failed or has been held.
func (r *run) prepareCascade(s *step) (release func(), err error) {
	if release, err = r.seizeCasualties(s); err != nil {
		return nil, err
	}
	for _, c := range s.casualties {
		s.change.Takes = append(s.change.Takes, c.record.URN)
	}
	for _, c := range s.casualties {
		standing, current := r.standings[c.record.Instance], c.record.Status != resource.Replaced
		dragged := r.scope.dependents && s.node.standing.targeted && !standing.excluded
		outside := current && !r.scope.allows(standing) && !dragged
		switch {
		case outside && standing.excluded, current && !outside && r.answered(c.record.Instance):
			// An answered resource can still have these edges only because it was held.
			r.hold(s.node, plan.Blocked, c.record.URN)
			r.warn(s.node.urn, "not replaced: that would first delete %s, which is being left as it is", label(c.record.URN))
		case outside:
			err = fmt.Errorf("replacing it would first delete %s; add that to --target, or use --target-dependents", label(c.record.URN))
		case c.record.Protect:
			// The program's own `protect: false` comes too late for this: it is declared after the replace.
			err = fmt.Errorf("replacing it would first delete %s, and %w; to allow that, run `cairn state unprotect` on it first",
				label(c.record.URN), ErrProtected)
		default:
			continue
		}
		release()
		return nil, err
	}
	return release, nil
}

func (r *run) seizeCasualties(s *step) (release func(), err error) {
	for {
		if s.casualties, err = r.findCasualties(s); err != nil {
			return nil, err
		}
		if r.awaitDeparture(s) {
			continue
		}
		instances := make([]resource.Instance, len(s.casualties))
		for i, c := range s.casualties {
			instances[i] = c.record.Instance
		}
		release, busy := r.owners.try(instances...)
		if release == nil {
			s.task.waitFor(busy)
			continue
		}
		if !r.anyRewritten(s.casualties) {
			return release, nil
		}
		release()
	}
}

// anyRewritten reports whether another step has changed a casualty's record since it was found.
func (r *run) anyRewritten(casualties []*casualty) bool {
	return slices.ContainsFunc(casualties, func(c *casualty) bool { return r.ledger.get(c.record.Instance) != c.record })
}

// findCasualties follows stored edges from a step's object to those that would be replaced if its outputs were
// unknown or that the plan deletes anyway, and so on from them. They come in the order of their deletes: users first.
func (r *run) findCasualties(s *step) ([]*casualty, error) {
	doomed := map[resource.Instance]*resource.Record{s.old.Instance: s.old}
	leavers := newLeavers(r)
	var found []*casualty
	for _, record := range r.ledger.downstream(s.old.Instance) {
		reasons, err := r.casualtyReasons(record, doomed)
		if err != nil {
			return nil, fmt.Errorf("checking whether %s must be deleted first: %w", label(record.URN), err)
		}
		rides := len(reasons) > 0 && reasons[0].Cause == plan.ByDeletedWith
		if len(reasons) == 0 {
			if !leavers.goesBefore(record, doomed) {
				continue
			}
			reasons = r.approved[recordKey(record)].Reasons
		}
		doomed[record.Instance] = record
		if !record.Managed() {
			continue
		}
		change := r.deletion(record)
		change.Reasons, change.TakenBy = reasons, s.node.urn
		if record.Status != resource.Replaced && !leavers.deleted(record) {
			change.Op, change.DeleteFirst, change.Declared = plan.Replace, true, resource.Unknown()
			if renamed := r.approved[change.Key]; renamed != nil && renamed.RenamedFrom == record.URN {
				change.Key, change.URN, change.RenamedFrom = renamed.Key, renamed.URN, renamed.RenamedFrom
			}
		}
		found = append(found, &casualty{record: record, change: change, rides: rides})
	}
	slices.Reverse(found)
	return found, nil
}

// casualtyReasons says why a record cannot outlive the doomed ones, if it cannot. A provider configuration is doomed
// if they say where it points, and then so are its objects.
func (r *run) casualtyReasons(record *resource.Record, doomed map[resource.Instance]*resource.Record) ([]plan.Reason, error) {
	isProvider := record.URN.Type().IsProvider()
	if host := doomed[record.DeletedWith]; host != nil && host.Managed() && record.Managed() {
		return []plan.Reason{{Cause: plan.ByDeletedWith, Upstream: []resource.URN{host.URN}}}, nil
	}
	if !deletesObject(record) && !isProvider {
		return nil, nil
	}
	if config := doomed[record.Provider]; config != nil && r.movesWithDoomed(record, config, doomed) {
		return []plan.Reason{{Cause: plan.ByProvider, Upstream: []resource.URN{config.URN}}}, nil
	}

	inputs, upstream := record.Inputs, map[string][]resource.URN{}
	var affected []resource.Path
	for property := range record.Inputs.Fields() {
		for _, instance := range record.PropertyDependencies[property] {
			if from := doomed[instance]; from != nil {
				upstream[property] = append(upstream[property], from.URN)
			}
		}
		if upstream[property] != nil {
			inputs, affected = inputs.With(property, resource.Unknown()), append(affected, resource.Keys(property))
		}
	}
	if len(affected) == 0 {
		return nil, nil
	}
	forced, err := r.forcedBy(record, inputs.Keep(record.Inputs, record.IgnoreChanges))
	if errors.Is(err, errUnconfigured) {
		forced, err = affected, nil
	}
	var reasons []plan.Reason
	for _, path := range forced {
		if from := upstream[path.Root()]; from != nil {
			reasons = append(reasons, plan.Reason{Cause: plan.ByProperty, Path: path, Upstream: from})
		}
	}
	return reasons, err
}

// movesWithDoomed reports whether an object moves with the anchors that its provider takes from doomed records.
func (r *run) movesWithDoomed(record, config *resource.Record, doomed map[resource.Instance]*resource.Record) bool {
	reasons, err := r.casualtyReasons(config, doomed)
	if err != nil {
		return true
	}
	var anchors []resource.Path
	for _, reason := range reasons {
		anchors = append(anchors, reason.Path)
	}
	provider, _ := r.pool.get(r.ctx, config) // without one, the object is taken to move
	return len(movesWith(anchors, provider, record, config, record.Inputs)) > 0
}

// forcedBy returns the properties for which a record would be replaced if it had the given inputs.
func (r *run) forcedBy(record *resource.Record, inputs resource.Value) ([]resource.Path, error) {
	if record.URN.Type().IsProvider() {
		setup, err := r.stack.Host.Resolve(r.ctx, setupOf(record))
		return moved(setup.Anchors, record.Inputs, inputs), err
	}
	provider, err := r.pool.get(r.ctx, r.ledger.get(record.Provider))
	if err != nil {
		return nil, err
	}
	proposal, err := inSlot(r.ctx, r.session, func() (*providers.Proposal, error) {
		return provider.Plan(r.ctx, providers.PlanRequest{URN: record.URN, Inputs: inputs, Prior: &record.Object, IgnoreChanges: record.IgnoreChanges})
	})
	if err != nil {
		return nil, err
	}
	return proposal.Replace, nil
}

// foreseen reports whether the plan shows a casualty's object being deleted before any successor exists.
func (r *run) foreseen(s *step, c *casualty) bool {
	if r.replacedBy(c.record.Instance) != nil {
		return true
	}
	if read := r.approved[plan.Key(c.record.URN)]; read != nil && read.Op == plan.Read {
		// The resource has become an external read, so only the taker's change tells of its old object.
		if taker := r.approved[s.change.Key]; taker != nil && slices.Contains(taker.Takes, c.record.URN) {
			return true
		}
	}
	approved := r.approved[c.change.Key]
	return approved != nil && approved.Held == "" && !approved.Retain && (approved.Op == plan.Delete || approved.DeleteFirst)
}

// awaitDeparture waits for an unforeseen casualty to be declared, and reports whether one was. A resource that no longer
// uses the replaced object is a casualty only until the program declares it again, which is a race. Waiting only
// avoids a needless surprise: the gate checks the casualties either way.
func (r *run) awaitDeparture(s *step) bool {
	at := slices.IndexFunc(s.casualties, func(c *casualty) bool {
		approved := r.approved[c.change.Key]
		return approved != nil && approved.Op != plan.Undetermined && !r.foreseen(s, c) && !r.answered(c.record.Instance) &&
			c.record.Status != resource.Replaced && !slices.Contains(approved.Dependencies, s.node.urn)
	})
	if at < 0 {
		return false
	}
	return r.scheduler.waitUntil(r.ctx, s.task, func() bool { return r.answered(s.casualties[at].record.Instance) })
}

// claimed reports whether the program has declared the resource that a record belongs to.
func (r *run) claimed(instance resource.Instance) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.claims[instance] != nil
}

// answered reports whether the resource that a record belongs to has been dealt with.
func (r *run) answered(instance resource.Instance) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := r.claims[instance]
	return n != nil && n.answered
}

func (r *run) replacedBy(instance resource.Instance) *plan.Change {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.replaced[instance]
}

// deleteFirst deletes a step's casualties and then its own object. A stop is heeded between deletes, but not between
// the last one and the create, which would leave the resource missing for no gain.
func (r *run) deleteFirst(s *step) error {
	all := append(slices.Clip(s.casualties), &casualty{record: s.old, change: s.change})
	for _, c := range all {
		if replace := r.replacedBy(c.record.Instance); replace != nil {
			c.change = replace
		} else if c.change != s.change {
			r.report.plan(c.change)
		}
		r.mu.Lock()
		r.taken[c.record.Instance] = c
		r.mu.Unlock()
	}
	for _, c := range all {
		if c.rides {
			continue
		}
		if r.ctx.Err() != nil {
			return ErrStopped
		}
		spared, err := r.deleteObject(nil, c.change, c.record, true)
		if spared {
			err = r.write(emptying(c.record))
			r.tell(event.Finished, c.change, plan.Delete)
		}
		if err != nil {
			if c.change != s.change {
				err = fmt.Errorf("deleting %s first: %w", label(c.record.URN), err)
			}
			return err
		}
	}
	r.scheduler.signal()
	for _, c := range all {
		if c.rides && !r.ledger.get(c.record.Instance).Managed() {
			r.tell(event.Finished, c.change, plan.Delete)
		}
	}
	return nil
}
