package engine

import (
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

func (r *registrar) registerRoot() {
	n := r.graph.declareRoot()
	old := r.ledger.find(n.urn)
	n.change = n.draftChange(old)
	if err := r.recorder.store(n, old, nil, nil); err != nil {
		r.status.stop(err)
	}
	r.graph.markAnswered(n)
}

func (r *registrar) registerComponent(n *node, record *resource.Record) error {
	old, superseded := splitByKind(n, record)
	n.change = n.draftChange(old)
	store := func() error { return r.recorder.store(n, old, superseded, nil) }
	if !r.scope.allows(n.selection) {
		r.report.hold(n.change, hold{why: plan.Excluded})
		if record == nil {
			n.storeLater = sync.OnceValue(store)
		}
		return nil
	}
	if err := r.policies.checkResource(n); err != nil {
		return err
	}
	return store()
}
