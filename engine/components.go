package engine

import (
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

func (r *run) registerRoot() {
	n := &node{urn: r.root, role: plan.Root, goal: &Goal{Type: resource.StackType, Name: r.root.Name()}}
	old := r.ledger.find(r.root)
	r.place(n)
	r.nodes[r.root] = n
	n.change = n.draft(old)
	if err := r.store(n, old, nil, func(*resource.Record) {}); err != nil {
		r.stop(err)
	}
	r.answer(n)
}

func (r *run) registerComponent(n *node, record *resource.Record) error {
	old, displaced := sortOut(n, record)
	n.change = n.draft(old)
	store := func() error { return r.store(n, old, displaced, func(*resource.Record) {}) }
	if r.scope.allows(n.standing) {
		if err := r.judge(n); err != nil {
			return err
		}
		return store()
	}
	r.report.hold(n.change, plan.Excluded, "")
	if record == nil {
		n.postponed = sync.OnceValue(store)
	}
	return nil
}

// setOutputs records the outputs of the root or a component. In up, an output that is unknown because a step was
// left out keeps its last value.
func (r *run) setOutputs(urn resource.URN, outputs resource.Value) error {
	r.mu.Lock()
	links := linker{run: r}
	n := links.one(urn)
	r.mu.Unlock()
	switch {
	case n == nil:
		return errors.New("its outputs were registered before it was")
	case n.custom():
		// Pulumi takes this call from any resource, but only a provider can say what an object's outputs are.
		return nil
	}
	change := r.report.get(plan.Key(urn))
	if change == nil || change.Held != "" || r.ctx.Err() != nil || outputs.IsUnknown() {
		return nil
	}

	if err := r.measure(outputs); err != nil {
		return fmt.Errorf("its outputs: %w", err)
	}
	record := *r.ledger.find(urn)
	warning, err := r.secrecy.checkOutputNames(asMap(outputs), record.Outputs)
	if err != nil {
		return err
	}
	if warning != "" {
		r.warn(urn, "%s", warning)
	}
	fields := maps.Collect(r.secrecy.declared(asMap(outputs), false).Fields())
	for name, value := range fields {
		if r.preview || !value.HasUnknown() {
			continue
		}
		if last, ok := record.Outputs.Lookup(name); ok {
			fields[name] = last
		} else {
			delete(fields, name)
		}
	}
	record.Outputs = resource.Map(fields)
	if err := r.ledger.put(&record); err != nil {
		return err
	}
	updated := *change
	updated.After, updated.Diffs = record.Outputs, resource.Diff(change.Before, record.Outputs)
	if len(updated.Diffs) > 0 {
		r.report.plan(&updated)
	}
	return nil
}
