package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// cascadeFinder works out what must be deleted before an object can be. It changes nothing.
type cascadeFinder struct {
	approved       *approvedPlan
	plannedDeletes plannedDeletes
	status         *status
	ledger         *ledger
	pool           *pool
	slots          slots
}

// recordSet holds records by their instance.
type recordSet map[resource.Instance]*resource.Record

// find follows stored edges from a step's object to those that would be replaced if its outputs were unknown, or that
// the plan deletes anyway, and so on from them. They come in the order of their deletes: users first.
func (f *cascadeFinder) find(s *step) ([]*cascadeDelete, error) {
	going := recordSet{s.old.Instance: s.old}
	planned := f.plannedDeletes.withCache()
	var found []*cascadeDelete
	for _, record := range f.ledger.downstream(s.old.Instance) {
		reasons, err := f.reasonsToGo(record, going)
		if err != nil {
			return nil, fmt.Errorf("checking whether %s must be deleted first: %w", label(record.URN), err)
		}
		goesWithHost := len(reasons) > 0 && reasons[0].Cause == plan.ByDeletedWith
		if len(reasons) == 0 {
			if !planned.goesBefore(record, going) {
				continue
			}
			reasons = f.approved.get(recordKey(record)).Reasons
		}
		going[record.Instance] = record
		if !record.Managed() {
			continue
		}
		change := f.ledger.deleteChange(record)
		change.Reasons, change.TakenBy = reasons, s.node.urn
		if record.Status != resource.Replaced && !planned.deletesForGood(record) {
			f.showAsReplace(change)
		}
		found = append(found, &cascadeDelete{record: record, change: change, goesWithHost: goesWithHost})
	}
	slices.Reverse(found)
	return found, nil
}

// showAsReplace turns a delete into the replace of a resource that the program has yet to declare, under the name that
// the plan gives it.
func (f *cascadeFinder) showAsReplace(change *plan.Change) {
	change.Op, change.DeleteFirst, change.Declared = plan.Replace, true, resource.Unknown()
	if renamed := f.approved.get(change.Key); renamed != nil && renamed.RenamedFrom == change.URN {
		change.Key, change.URN, change.RenamedFrom = renamed.Key, renamed.URN, renamed.RenamedFrom
	}
}

// reasonsToGo says why a record cannot outlive those that are going, if it cannot. A provider configuration goes if they
// say where it points, and then so do the objects that move with it.
func (f *cascadeFinder) reasonsToGo(record *resource.Record, going recordSet) ([]plan.Reason, error) {
	if host := going[record.DeletedWith]; host != nil && host.Managed() && record.Managed() {
		return []plan.Reason{{Cause: plan.ByDeletedWith, Upstream: []resource.URN{host.URN}}}, nil
	}
	if !deletesObject(record) && !record.URN.Type().IsProvider() {
		return nil, nil
	}
	if config := going[record.Provider]; config != nil && f.movesWithProvider(record, config, going) {
		return []plan.Reason{{Cause: plan.ByProvider, Upstream: []resource.URN{config.URN}}}, nil
	}
	return f.reasonsFromInputs(record, going)
}

// reasonsFromInputs asks the provider what would happen if the inputs that come from going records were unknown.
func (f *cascadeFinder) reasonsFromInputs(record *resource.Record, going recordSet) ([]plan.Reason, error) {
	inputs := record.Inputs
	upstream := map[string][]resource.URN{}
	var affected []resource.Path
	for property := range record.Inputs.Fields() {
		for _, instance := range record.PropertyDependencies[property] {
			if from := going[instance]; from != nil {
				upstream[property] = append(upstream[property], from.URN)
			}
		}
		if upstream[property] != nil {
			inputs = inputs.With(property, resource.Unknown())
			affected = append(affected, resource.Keys(property))
		}
	}
	if len(affected) == 0 {
		return nil, nil
	}
	forcing, err := f.pathsForcingReplace(record, inputs.Keep(record.Inputs, record.IgnoreChanges))
	if errors.Is(err, errUnconfigured) {
		forcing, err = affected, nil
	}
	var reasons []plan.Reason
	for _, path := range forcing {
		if from := upstream[path.Root()]; from != nil {
			reasons = append(reasons, plan.Reason{Cause: plan.ByProperty, Path: path, Upstream: from})
		}
	}
	return reasons, err
}

// movesWithProvider reports whether an object moves with the anchors that its provider takes from going records.
func (f *cascadeFinder) movesWithProvider(record, config *resource.Record, going recordSet) bool {
	reasons, err := f.reasonsToGo(config, going)
	if err != nil {
		return true
	}
	var anchors []resource.Path
	for _, reason := range reasons {
		anchors = append(anchors, reason.Path)
	}
	provider, _ := f.pool.get(f.status.ctx, config) // without one, the object is taken to move
	return len(movesWith(anchors, provider, record, config, record.Inputs)) > 0
}

// pathsForcingReplace returns the properties for which a record would be replaced if it had the given inputs.
func (f *cascadeFinder) pathsForcingReplace(record *resource.Record, inputs resource.Value) ([]resource.Path, error) {
	ctx := f.status.ctx
	if record.URN.Type().IsProvider() {
		setup, err := f.pool.host.Resolve(ctx, providers.SetupOf(record))
		return changedAnchors(setup.Anchors, record.Inputs, inputs), err
	}
	provider, err := f.pool.get(ctx, f.ledger.get(record.Provider))
	if err != nil {
		return nil, err
	}
	request := providers.PlanRequest{
		URN: record.URN, Inputs: inputs, Prior: &record.Object, IgnoreChanges: record.IgnoreChanges,
	}
	proposal, err := inSlot(ctx, f.slots, func() (*providers.Proposal, error) { return provider.Plan(ctx, request) })
	if err != nil {
		return nil, err
	}
	return proposal.Replace, nil
}
