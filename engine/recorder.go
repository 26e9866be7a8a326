package engine

import (
	"fmt"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// recorder makes the records of declared resources, and keeps their edges free of cycles.
type recorder struct {
	ledger *ledger
	report *report
	graph  *graph
}

// reservation is the outcome of taking hold of what a step needs. Either the step is held, or it goes ahead and calls
// release when it ends.
type reservation struct {
	hold    hold
	release func()
}

// reserveRecord returns n's record with its new edges, which continues old if that is not nil. It holds the step if
// those edges would close a cycle through a record that was left as it is.
func (r *recorder) reserveRecord(n *node, old *resource.Record) (*resource.Record, reservation, error) {
	for _, used := range n.uses() {
		if used.storeLater == nil {
			continue
		}
		if err := used.storeLater(); err != nil {
			return nil, reservation{}, err
		}
	}
	record := n.record(old)
	release, cycle := r.ledger.reserveEdges(record)
	if cycle != nil {
		warning := fmt.Sprintf("left as it is: %s was not updated, and its record still depends on this resource",
			label(cycle.URN))
		return nil, reservation{hold: hold{why: plan.Blocked, by: cycle.URN, warning: warning}}, nil
	}
	return record, reservation{release: release}, nil
}

// store records a resource that needs no provider call. The new record continues old, and superseded is left for the
// deletes at the end; either may be nil. fill, if not nil, adds what the node does not know.
func (r *recorder) store(n *node, old, superseded *resource.Record, fill func(*resource.Record)) error {
	record, reserved, err := r.reserveRecord(n, old)
	if err != nil {
		return err
	}
	if reserved.hold.applies() {
		r.report.holdNode(n, reserved.hold)
		return nil
	}
	defer reserved.release()
	if fill != nil {
		fill(record)
	}
	if err := r.ledger.put(withSuperseded(superseded, record)...); err != nil {
		return err
	}
	r.graph.assign(n, record.Instance)
	r.report.plan(n.change)
	return nil
}

// withSuperseded lists the records to write for a resource. superseded may be nil. It comes first, to give up the URN.
func withSuperseded(superseded, record *resource.Record) []*resource.Record {
	if superseded == nil {
		return []*resource.Record{record}
	}
	return []*resource.Record{superseded, record}
}

// splitByKind returns a record as old if n can continue it. One of another kind, such as an object where the program now
// declares a component, is returned as superseded: n gets a new record, and that one is deleted at the end.
func splitByKind(n *node, record *resource.Record) (old, superseded *resource.Record) {
	declared := &resource.Record{URN: n.urn, Custom: n.custom(), External: !n.goal.ReadID.IsNull()}
	if record == nil || sameKind(record, declared) {
		return record, nil
	}
	return nil, supersede(record, declared)
}
