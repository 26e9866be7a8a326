package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// step is a change to one object, with all that carrying it out needs.
type step struct {
	task   *task
	change *plan.Change
	// approved says that the gate need not ask about it, or not again.
	approved bool

	node *node
	// old is the record that the step continues or replaces. displaced is one of another kind, which it does not.
	old, displaced *resource.Record
	config         *resource.Record
	// provider is nil in a preview that does not know its config.
	provider providers.Provider
	proposal *providers.Proposal
	echoes   *echoes
	// imported is the object that an import adopts.
	imported *resource.Object
	// casualties are what a delete-first replace deletes before its own object.
	casualties []*casualty
	// recreates says that the step is the second half of a delete-first replace.
	recreates bool
	// secondHalf says that the step deletes the old object of a create-first replace, which was approved as a whole.
	secondHalf bool
	// quiet says that the step belongs to no resource of the program and is no part of the plan, so it sends no events.
	quiet bool
}

// shown returns the change that the step's events are about, or nil if it sends none.
func (s *step) shown() *plan.Change {
	if s.quiet {
		return nil
	}
	return s.change
}

// propose works out the step that makes an object match its goal, and sets n's change.
func (r *run) propose(t *task, n *node, record *resource.Record) (*step, error) {
	s := &step{task: t, node: n, config: r.ledger.get(n.provider.instance)}
	s.old, s.displaced = sortOut(n, record)
	s.change = n.draft(s.old)
	n.change = s.change
	var err error
	if s.provider, err = r.pool.get(r.ctx, s.config); err != nil && !errors.Is(err, errUnconfigured) {
		return nil, err
	}
	s.echoes = r.secrecy.echoes(n.goal.Inputs, n.goal.SecretOutputs, s.config, s.old)
	if n.goal.ImportID != "" {
		s.echoes.own.Add(r.secrecy.importID(n.goal))
	}

	switch taken := r.casualty(s.old); {
	case taken != nil:
		err = r.proposeRecreate(s, taken)
	case s.old != nil && s.old.Status != resource.Awaiting:
		err = r.proposeChange(s)
	case n.goal.ImportID != "":
		err = r.proposeImport(s)
	default:
		err = r.planObject(s, nil, nil)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range s.proposal.Warnings {
		r.warn(n.urn, "%s", warning)
	}
	return s, nil
}

// planObject asks the provider for an update of prior, or for a create that succeeds replaced, or for a first create.
// It puts the proposal into the step and its change.
func (r *run) planObject(s *step, prior, replaced *resource.Object) error {
	n, change := s.node, s.change
	request := providers.PlanRequest{URN: n.urn, Inputs: n.goal.Inputs, Prior: prior, Timeouts: n.goal.Timeouts}
	existing := prior
	if prior != nil {
		request.IgnoreChanges, request.Declared = n.goal.IgnoreChanges, n.goal.Inputs
		request.Imported = prior == s.imported
	} else {
		existing = replaced
	}
	// The old id is part of the seed, so that no successor gets the name of the object that it replaces.
	seed := slices.Concat(r.Seed, []byte(n.urn))
	if existing != nil {
		request.Inputs = request.Inputs.Keep(existing.Inputs, n.goal.IgnoreChanges)
		seed = append(seed, existing.ID.Text()...)
		s.echoes.own.Add(request.Inputs)
	}
	request.Seed = sha256.Sum256(seed)

	proposal, err := inSlot(r.ctx, r.session, func() (*providers.Proposal, error) {
		if s.provider == nil {
			return guess(request), nil
		}
		return s.provider.Plan(r.ctx, request)
	})
	if err != nil {
		return err
	}
	s.proposal = proposal
	change.Declared = request.Inputs
	change.Inputs, change.After = s.echoes.properties(proposal.Inputs.SecretLike(request.Inputs)), s.echoes.outputs(proposal.After)
	if prior != nil {
		change.Before = s.echoes.value(proposal.Before.SecretLike(prior.Outputs))
	} else if replaced != nil && change.Before.Field("id").IsNull() && !proposal.After.Field("id").IsNull() && !proposal.After.IsUnknown() {
		// A provider may plan an id that it does not keep among the outputs.
		change.Before = change.Before.With("id", replaced.ID)
	}
	switch {
	case existing == nil:
		change.Diffs = resource.Diff(resource.Null(), change.Inputs)
	case proposal.Changed:
		change.Diffs = differences(change, existing.Inputs)
	}
	return nil
}

// guess stands in for a provider whose config a preview does not know. It can only compare inputs.
func guess(request providers.PlanRequest) *providers.Proposal {
	proposal := &providers.Proposal{Inputs: request.Inputs, After: resource.Unknown(), Changed: true}
	if prior := request.Prior; prior != nil {
		proposal.Before, proposal.Inputs = prior.Outputs, prior.Inputs
		for key, value := range request.Inputs.Fields() {
			proposal.Inputs = proposal.Inputs.With(key, value)
		}
		if resource.Equivalent(prior.Inputs, proposal.Inputs) {
			proposal.Changed, proposal.After, proposal.Unchanged = false, prior.Outputs, prior
		}
	}
	return proposal
}

// differences returns what to show of an update or replace. Where the outputs tell nothing, as with a write-only
// password or a file whose JSON is only reformatted, the inputs do.
func differences(change *plan.Change, oldInputs resource.Value) []resource.Difference {
	if change.After.IsUnknown() {
		return resource.Diff(oldInputs, change.Inputs)
	}
	diffs := resource.Diff(change.Before, change.After)
	if slices.ContainsFunc(diffs, func(d resource.Difference) bool {
		return !change.Inputs.Field(d.Path.Root()).IsNull() || !d.New.IsUnknown()
	}) {
		return diffs
	}
	for key, value := range change.Inputs.Fields() {
		if old := oldInputs.Field(key); !old.Equal(value) && (!old.IsEmpty() || !value.IsEmpty()) {
			secret := old.HasSecret() || value.HasSecret()
			diffs = append(diffs, resource.Difference{Path: resource.Keys(key), Old: old.SecretIf(secret), New: value.SecretIf(secret)})
		}
	}
	return diffs
}

// proposeChange plans an existing object: the same, an update or a replace.
func (r *run) proposeChange(s *step) error {
	n, old, change := s.node, s.old, s.change
	if id := n.goal.ImportID; id != "" && id != old.ID.Text() && s.provider != nil {
		// Many types are imported by other text than their id.
		named, err := r.importObject(r.ctx, s.config, n.urn, r.secrecy.importID(n.goal), old.Inputs, n.goal.SecretOutputs)
		if err != nil || !named.ID.Equal(old.ID) {
			r.warn(n.urn, "the import option is ignored, since this resource already has the object %s", old.ID)
		}
	}
	if change.Reasons = r.relocations(s); len(change.Reasons) == 0 {
		if err := r.planObject(s, &old.Object, nil); err != nil {
			return err
		}
		if s.proposal.Changed {
			change.Op = plan.Update
			change.Reasons = propertyReasons(n, s.proposal.Replace, change, old)
		}
	}
	change.Reasons = append(change.Reasons, r.otherReasons(n, old)...)
	if len(change.Reasons) == 0 {
		return nil
	}
	if err := checkMoveIsDeclared(s, r.ledger.get(old.Provider)); err != nil {
		return err
	}

	change.Op, change.Retain = plan.Replace, old.RetainOnDelete
	if err := r.planObject(s, nil, &old.Object); err != nil {
		return err
	}
	change.DeleteFirst = !s.proposal.Distinct
	if n.goal.DeleteBeforeReplace != nil {
		change.DeleteFirst = *n.goal.DeleteBeforeReplace
	}
	change.DeleteFirst = change.DeleteFirst && !change.Retain
	return nil
}

// proposeRecreate plans the second half of a replace whose first half this run has already done.
func (r *run) proposeRecreate(s *step, taken *casualty) error {
	change, old := s.change, taken.record
	s.recreates, s.approved = true, true
	change.Op, change.DeleteFirst, change.ID, change.Before = plan.Replace, true, old.ID, old.Outputs
	change.Reasons, change.Takes, change.TakenBy = taken.change.Reasons, taken.change.Takes, taken.change.TakenBy
	change.OptionDiffs = optionDiffs(s.node, old)
	s.echoes = r.secrecy.echoes(s.node.goal.Inputs, s.node.goal.SecretOutputs, s.config, old)
	return r.planObject(s, nil, &old.Object)
}

// proposeImport plans the adoption of an object, and its update if the program says something else of it.
func (r *run) proposeImport(s *step) error {
	n, change := s.node, s.change
	change.Op, change.ID = plan.Import, r.secrecy.importID(n.goal)
	if s.provider == nil {
		s.imported = &resource.Object{ID: change.ID}
		return r.planObject(s, nil, nil)
	}
	hints := n.goal.Inputs
	for key, value := range n.goal.Inputs.Fields() {
		if value.HasUnknown() {
			hints = hints.Without(key)
		}
	}
	var err error
	if s.imported, err = r.importObject(r.ctx, s.config, n.urn, change.ID, hints, n.goal.SecretOutputs); err != nil {
		return err
	}
	if err := r.checkUnrecorded(r.ctx, n.urn, s.config, s.imported); err != nil {
		return err
	}
	if err := r.planObject(s, s.imported, nil); err != nil {
		return err
	}
	for _, path := range s.proposal.Replace {
		// An input that the preview does not know yet may well turn out to match.
		if want, _ := change.Inputs.Get(path); !want.HasUnknown() {
			have, _ := change.Before.Get(path)
			secret := have.HasSecret() || want.HasSecret()
			return fmt.Errorf("it cannot be imported as declared: %s is %s, and making it %s would replace the object",
				path, have.SecretIf(secret), want.SecretIf(secret))
		}
	}
	return nil
}
