package engine

import (
	"errors"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// registerExternal reads an object that the program does not own, as Resource.get does.
func (r *registrar) registerExternal(n *node, record *resource.Record) error {
	id := r.secrecy.markDeclared(n.goal.ReadID, n.goal.InApply)
	old, superseded := splitByKind(n, record)
	// If the program now only reads an object that it used to own, the record carries on and the object stays.
	wasOwned := superseded != nil && superseded.Managed()
	if wasOwned && (id.IsUnknown() || superseded.ID.Equal(id)) {
		old, superseded = record, nil
	}
	n.change = n.draftChange(old)
	n.change.Op = plan.Read

	object := &resource.Object{ID: id, Inputs: n.goal.Inputs, Outputs: resource.Unknown()}
	if !id.IsUnknown() && !n.goal.Inputs.HasUnknown() {
		config := r.ledger.get(n.provider.instance)
		read, err := r.reader.readByID(r.status.ctx, config, n.urn, id, n.goal.Inputs, n.goal.SecretOutputs)
		if err == nil {
			object = read
		} else if !errors.Is(err, errUnconfigured) {
			return err
		}
	}
	// The program may name the object by other text than its id.
	if wasOwned && record.ID.Equal(object.ID) {
		old, superseded = record, nil
	}
	n.change.ID, n.change.After = object.ID, object.Outputs
	return r.recorder.store(n, old, superseded, func(record *resource.Record) { record.Object = *object })
}
