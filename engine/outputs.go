package engine

import (
	"errors"
	"fmt"
	"maps"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// outputRecorder stores the outputs that a program gives the stack and its components.
type outputRecorder struct {
	preview bool
	status  *status
	ledger  *ledger
	secrecy *secrecy
	events  *emitter
	limits  *limits
	report  *report
	graph   *graph
}

// record stores the outputs of the root or of a component.
func (o *outputRecorder) record(urn resource.URN, outputs resource.Value) error {
	n := o.graph.answeredNode(urn)
	if n == nil {
		return errors.New("its outputs were registered before it was")
	}
	if n.custom() {
		// Pulumi takes this call from any resource, but only a provider can say what an object's outputs are.
		return nil
	}
	change := o.report.get(plan.Key(urn))
	if change == nil || change.Held != "" || o.status.stopped() || outputs.IsUnknown() {
		return nil
	}

	if err := o.limits.countValue(outputs); err != nil {
		return fmt.Errorf("its outputs: %w", err)
	}
	record := *o.ledger.find(urn)
	warning, err := o.secrecy.checkOutputNames(asMap(outputs), record.Outputs)
	if err != nil {
		return err
	}
	if warning != "" {
		o.events.warn(urn, "%s", warning)
	}
	outputs = o.secrecy.markDeclared(asMap(outputs), false)
	record.Outputs = o.withoutUnknowns(outputs, record.Outputs)
	if err := o.ledger.put(&record); err != nil {
		return err
	}

	updated := *change
	updated.After = record.Outputs
	updated.Diffs = resource.Diff(change.Before, record.Outputs)
	if len(updated.Diffs) > 0 {
		o.report.plan(&updated)
	}
	return nil
}

// withoutUnknowns is for up, where an output is unknown only because a step was left out. It keeps its last value.
func (o *outputRecorder) withoutUnknowns(outputs, last resource.Value) resource.Value {
	fields := maps.Collect(outputs.Fields())
	for name, value := range fields {
		if o.preview || !value.HasUnknown() {
			continue
		}
		if old, ok := last.Lookup(name); ok {
			fields[name] = old
		} else {
			delete(fields, name)
		}
	}
	return resource.Map(fields)
}
