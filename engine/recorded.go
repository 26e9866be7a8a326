package engine

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/state/resource"
)

// recordOf returns the record that already stands for an object which has just been read, if one does.
func (r *reader) recordOf(
	ctx context.Context, urn resource.URN, config *resource.Record, object *resource.Object,
) *resource.Record {
	read := &resource.Record{URN: urn, Custom: true, Provider: config.Instance, Object: *object}
	related := r.identities.relatives(ctx, read, (*resource.Record).Managed)
	if len(related.same) > 0 {
		return related.same[0]
	}
	// An object that is just like a recorded one, down to its id, is taken for it even through another configuration.
	for _, record := range r.ledger.all() {
		sameID := record.Managed() && record.URN.Type() == urn.Type() && record.ID.Equal(object.ID)
		if sameID && resource.Equivalent(record.Outputs, object.Outputs) {
			return record
		}
	}
	return nil
}

// checkUnrecorded refuses to adopt an object that another record stands for: deleting either would delete both.
func (r *reader) checkUnrecorded(
	ctx context.Context, urn resource.URN, config *resource.Record, object *resource.Object,
) error {
	if record := r.recordOf(ctx, urn, config, object); record != nil {
		return fmt.Errorf("the object %s is already in the stack, as %s; to rename it, use an alias",
			object.ID, label(record.URN))
	}
	return nil
}
