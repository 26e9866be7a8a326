package engine

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// anchors are a provider configuration's settings that say where objects live.
type anchors struct {
	names []string
	// fromShell has those that no file sets. Each has the variable that supplies it, or "" if the provider finds it itself.
	fromShell map[string]string
}

// anchorsOf works out where each anchor comes from. declared is the configuration as the program or stack file has it.
func anchorsOf(setup providers.Setup, declared resource.Value, fileVariables []string) anchors {
	found := anchors{names: setup.Anchors, fromShell: map[string]string{}}
	for _, name := range setup.Anchors {
		variable := setup.Variables[name]
		if declared.Field(name).IsNull() && !slices.Contains(fileVariables, variable) {
			found.fromShell[name] = variable
		}
	}
	return found
}

// changedAnchors returns the anchors that differ between two configurations. A setting that either leaves to the provider
// says nothing, and is not taken for a move: that would replace every object.
func changedAnchors(anchors []string, from, to resource.Value) []resource.Path {
	var paths []resource.Path
	for _, anchor := range anchors {
		before, after := from.Field(anchor), to.Field(anchor)
		if !before.IsNull() && !after.IsNull() && !resource.Equivalent(before, after) {
			paths = append(paths, resource.Keys(anchor))
		}
	}
	return paths
}

// movesWith returns those of the changed anchors that take a record's object with them. from is the configuration that
// it was made with, and inputs are the program's. provider may be nil.
func movesWith(
	changed []resource.Path, provider providers.Provider, record, from *resource.Record, inputs resource.Value,
) []resource.Path {
	mover, ok := provider.(providers.Mover)
	if !ok {
		return changed
	}
	return slices.DeleteFunc(slices.Clone(changed), func(anchor resource.Path) bool {
		return !mover.Moves(providers.MoveRequest{
			URN: record.URN, Object: record.Object, Inputs: inputs,
			Anchor: anchor.Root(), From: from.Inputs.Field(anchor.Root()),
		})
	})
}

// reasonsToMove returns the reasons for which a step's object cannot stay where its old provider put it.
func (p *planner) reasonsToMove(s *step) []plan.Reason {
	n, from, to := s.node, p.ledger.get(s.old.Provider), s.config
	if from == nil || from.Instance == to.Instance {
		return nil
	}
	upstream := []resource.URN{n.provider.urn}
	if from.URN.Type() != to.URN.Type() {
		return []plan.Reason{{Cause: plan.ByProvider, Upstream: upstream}}
	}
	changed := changedAnchors(n.provider.anchors.names, from.Inputs, to.Inputs)
	provider := s.provider
	if provider == nil && len(changed) > 0 {
		provider, _ = p.pool.get(p.status.ctx, from) // without one, the object is taken to move
	}
	var reasons []plan.Reason
	for _, path := range movesWith(changed, provider, s.old, from, n.goal.Inputs) {
		reasons = append(reasons, plan.Reason{Cause: plan.ByProvider, Path: path, Upstream: upstream})
	}
	return reasons
}

// checkMoveIsDeclared refuses a replace that only the shell asks for. Whoever has the wrong AWS_REGION set would
// otherwise delete a stack's data by deploying it unchanged. from is the configuration that the object was made with.
func checkMoveIsDeclared(s *step, from *resource.Record) error {
	provider, to := s.node.provider, s.config
	if from == nil {
		return nil
	}
	bothDefault := from.URN.IsDefaultProvider() && to.URN.IsDefaultProvider()
	if from.URN != to.URN && from.URN != provider.formerly && !bothDefault {
		return nil // the program has given the resource another provider
	}
	for _, reason := range s.change.Reasons {
		anchor := reason.Path.Root()
		variable, fromShell := provider.anchors.fromShell[anchor]
		if !fromShell {
			continue
		}
		if reason.Cause == plan.ByProvider {
			return undeclaredMove(to.URN, anchor, variable, from.Inputs.Field(anchor), to.Inputs.Field(anchor))
		}
		// The provider's own plan moves the object, as when a profile that names no region in any file of the project
		// is swapped for another.
		neverSet := s.node.goal.Inputs.Field(anchor).IsNull() && s.old.Inputs.Field(anchor).IsNull()
		settingsEdited := variable == "" && provider.change.Op == plan.Update && editsSettings(provider.change)
		if reason.Cause == plan.ByProperty && neverSet && !settingsEdited {
			return undeclaredMove(to.URN, anchor, variable, s.change.Before.Field(anchor), s.change.After.Field(anchor))
		}
	}
	return nil
}

func editsSettings(change *plan.Change) bool {
	return !resource.Equivalent(change.Before, change.After)
}

func undeclaredMove(provider resource.URN, anchor, variable string, from, to resource.Value) error {
	cause := "this machine's settings give"
	if variable != "" {
		cause = "the variable " + variable + " gives"
	}
	advice := fmt.Sprintf("give the provider %q its %s in the program", provider.Name(), anchor)
	if provider.IsDefaultProvider() {
		advice = fmt.Sprintf("run `cairn config set %s:%s VALUE`", provider.Type().Package(), anchor)
	}
	return fmt.Errorf("it is in the %s %s, but %s %s, and no file of the project does. "+
		"Moving it would replace it. To say which is meant, %s", anchor, from, cause, to, advice)
}
