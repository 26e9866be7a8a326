package engine

import (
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
	// old is the record that the step continues or replaces. superseded is one of another kind; see splitByKind.
	old, superseded *resource.Record
	// config is the record of the provider's configuration.
	config *resource.Record
	// provider is nil in a preview that does not know its config.
	provider providers.Provider
	proposal *providers.Proposal
	marker   *secretMarker
	// imported is the object that an import adopts.
	imported *resource.Object
	// cascade is what a delete-first replace deletes before its own object, in that order.
	cascade []*cascadeDelete
	// recreates says that the step is the create that ends a delete-first replace, whose delete this run has done.
	recreates bool
	// deletesReplaced says that the step is the delete that ends a replace, which was approved as a whole.
	deletesReplaced bool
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

// hold says why a change is left out. The zero value means that it is not.
type hold struct {
	why plan.Hold
	// by is the resource that is in the way, if one is.
	by resource.URN
	// warning explains a hold that the operator did not ask for and could not guess.
	warning string
}

func (h hold) applies() bool { return h.why != "" }
