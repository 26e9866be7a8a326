package engine

import (
	"context"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// previewDelete lets a provider say what it has to say of a delete before that is approved: for example, that the
// object cannot be deleted and will only be forgotten.
//
// A refusal is a warning and no failure, because an update earlier in the same up may lift its cause. A provider that
// cannot be started is left for up to report.
func (r *reader) previewDelete(ctx context.Context, record *resource.Record) {
	provider, err := r.pool.get(ctx, r.ledger.get(record.Provider))
	planner, plans := provider.(providers.DeletePlanner)
	if err != nil || !plans {
		return
	}
	request := providers.ObjectRequest{URN: record.URN, Object: record.Object, Timeout: record.Timeouts.Delete}
	_, err = inSlot(ctx, r.slots, func() (struct{}, error) {
		return struct{}{}, catchPanic(func() error { return planner.PlanDelete(ctx, request) })
	})
	if err != nil && ctx.Err() == nil {
		r.events.warn(record.URN, "the provider refuses to plan its delete: %v", err)
	}
}
