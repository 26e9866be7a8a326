package engine

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// planner asks providers what it would take to make objects match their goals, and chooses between update and replace.
type planner struct {
	// seed is the run's source of chance for automatic names.
	seed         []byte
	status       *status
	ledger       *ledger
	pool         *pool
	secrecy      *secrecy
	events       *emitter
	slots        slots
	reader       *reader
	graph        *graph
	replacements *replacements
}

// propose works out the step that makes an object match its goal, and sets n's change.
func (p *planner) propose(t *task, n *node, record *resource.Record) (*step, error) {
	s := &step{task: t, node: n, config: p.ledger.get(n.provider.instance)}
	s.old, s.superseded = splitByKind(n, record)
	s.change = n.draftChange(s.old)
	n.change = s.change
	var err error
	s.provider, err = p.pool.get(p.status.ctx, s.config)
	if err != nil && !errors.Is(err, errUnconfigured) {
		return nil, err
	}
	s.marker = p.secrecy.markerFor(n.goal.Inputs, n.goal.SecretOutputs, s.config, s.old)
	if n.goal.ImportID != "" {
		s.marker.own.Add(p.secrecy.importID(n.goal))
	}

	deleted := p.replacements.awaitingCreate(s.old)
	switch {
	case deleted != nil:
		err = p.proposeRecreate(s, deleted)
	case s.old != nil && s.old.Status != resource.Awaiting:
		err = p.proposeChange(s)
	case n.goal.ImportID != "":
		err = p.proposeImport(s)
	default:
		err = p.planObject(s, nil, nil)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range s.proposal.Warnings {
		p.events.warn(n.urn, "%s", warning)
	}
	return s, nil
}

// planObject asks the provider for a proposal, and puts it into the step and its change. With prior, that is an update.
// With replaced, it is the create of that object's successor. With neither, it is a first create.
func (p *planner) planObject(s *step, prior, replaced *resource.Object) error {
	n := s.node
	request := providers.PlanRequest{URN: n.urn, Inputs: n.goal.Inputs, Prior: prior, Timeouts: n.goal.Timeouts}
	if prior != nil {
		request.IgnoreChanges, request.Declared = n.goal.IgnoreChanges, n.goal.Inputs
		request.Imported = prior == s.imported
	}
	// The old id is part of the seed, so that no successor gets the name of the object that it replaces.
	seed := slices.Concat(p.seed, []byte(n.urn))
	if existing := cmp.Or(prior, replaced); existing != nil {
		request.Inputs = request.Inputs.Keep(existing.Inputs, n.goal.IgnoreChanges)
		seed = append(seed, existing.ID.Text()...)
		s.marker.own.Add(request.Inputs)
	}
	request.Seed = sha256.Sum256(seed)

	proposal, err := inSlot(p.status.ctx, p.slots, func() (*providers.Proposal, error) {
		if s.provider == nil {
			return guessProposal(request), nil
		}
		return s.provider.Plan(p.status.ctx, request)
	})
	if err != nil {
		return err
	}
	s.proposal = proposal
	s.change.Declared = request.Inputs
	s.describeProposal(prior, replaced)
	return nil
}

// describeProposal fills in the change's values and differences, with secrets marked. Its arguments are planObject's.
func (s *step) describeProposal(prior, replaced *resource.Object) {
	change, proposal := s.change, s.proposal
	change.Inputs = s.marker.properties(proposal.Inputs.SecretLike(change.Declared))
	after := proposal.After
	if prior != nil {
		after = s.marker.changes(after, prior.Outputs)
	}
	change.After = s.marker.outputs(after)
	plansID := !proposal.After.IsUnknown() && !proposal.After.Field("id").IsNull()
	if prior != nil {
		change.Before = s.marker.value(proposal.Before.SecretLike(prior.Outputs))
	} else if replaced != nil && plansID && change.Before.Field("id").IsNull() {
		// A provider may plan an id that it does not keep among the outputs.
		change.Before = change.Before.With("id", replaced.ID)
	}
	existing := cmp.Or(prior, replaced)
	switch {
	case existing == nil:
		change.Diffs = resource.Diff(resource.Null(), change.Inputs)
	case proposal.Changed:
		change.Diffs = differences(change, existing.Inputs)
	}
}

// guessProposal stands in for a provider whose config a preview does not know. It can only compare inputs.
func guessProposal(request providers.PlanRequest) *providers.Proposal {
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
			diffs = append(diffs, resource.Difference{
				Path: resource.Keys(key), Old: old.SecretIf(secret), New: value.SecretIf(secret),
			})
		}
	}
	return diffs
}

// proposeChange plans an existing object: the same, an update or a replace.
func (p *planner) proposeChange(s *step) error {
	n, old, change := s.node, s.old, s.change
	p.warnIfImportIsIgnored(s)
	change.Reasons = p.reasonsToMove(s)
	if len(change.Reasons) == 0 {
		if err := p.planObject(s, &old.Object, nil); err != nil {
			return err
		}
		if s.proposal.Changed {
			change.Op = plan.Update
			change.Reasons = propertyReasons(n, s.proposal.Replace, change, old)
		}
	}
	change.Reasons = append(change.Reasons, p.otherReasons(n, old)...)
	if len(change.Reasons) == 0 {
		return nil
	}
	if err := checkMoveIsDeclared(s, p.ledger.get(old.Provider)); err != nil {
		return err
	}

	change.Op, change.Retain = plan.Replace, old.RetainOnDelete
	if err := p.planObject(s, nil, &old.Object); err != nil {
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
func (p *planner) proposeRecreate(s *step, deleted *cascadeDelete) error {
	change, old := s.change, deleted.record
	s.recreates, s.approved = true, true
	change.Op, change.DeleteFirst, change.ID, change.Before = plan.Replace, true, old.ID, old.Outputs
	change.Reasons, change.Takes, change.TakenBy = deleted.change.Reasons, deleted.change.Takes, deleted.change.TakenBy
	change.OptionDiffs = optionDiffs(s.node, old)
	s.marker = p.secrecy.markerFor(s.node.goal.Inputs, s.node.goal.SecretOutputs, s.config, old)
	return p.planObject(s, nil, &old.Object)
}
