package engine

import (
	"context"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// compareAll compares each of the records that has an object in scope.
func (r *reader) compareAll(ctx context.Context, records []*resource.Record, scope *scope) []*plan.Drift {
	records = slices.DeleteFunc(slices.Clone(records), func(record *resource.Record) bool {
		return !record.Managed() || !scope.allowsRecord(record)
	})
	r.events.emit(event.Event{Kind: event.Reading, Total: int64(len(records))})
	drifts := make([]*plan.Drift, len(records))
	r.sideBySide(records, func(at int, record *resource.Record) {
		if ctx.Err() != nil {
			return
		}
		if drift := r.compare(ctx, record); drift.Status != plan.Unread || ctx.Err() == nil {
			drifts[at] = drift
			r.events.emit(event.Event{Kind: event.Read, URN: record.URN, Drift: drift})
		}
	})
	return slices.DeleteFunc(drifts, func(d *plan.Drift) bool { return d == nil })
}

// compare reads one object, and says how it differs from its record.
func (r *reader) compare(ctx context.Context, record *resource.Record) *plan.Drift {
	drift := &plan.Drift{URN: record.URN, Instance: record.Instance, Source: record.Source, Status: plan.Clean}
	var reading *providers.Reading
	err := catchPanic(func() (err error) {
		reading, err = r.read(ctx, record, resource.Null())
		return err
	})
	switch {
	case err != nil:
		drift.Status, drift.Error = plan.Unread, r.secrecy.scrub(err).Error()
		return drift
	case reading.Live == nil:
		drift.Status = plan.Gone
		return drift
	case !sameObject(*reading.Live, record.Object):
		drift.Live = reading.Live
	}
	for _, d := range resource.Diff(reading.Recorded, reading.Live.Outputs) {
		code := declaredAt(record.Inputs, reading.Live.Outputs, d)
		property := plan.DriftProperty{Path: d.Path, Code: code, State: d.Old, Live: d.New}
		if !code.IsNull() {
			property.Code = code.SecretIf(d.Old.IsSecret() || d.New.IsSecret())
		}
		watched := declares(record.Inputs, d) || reading.Settable != nil && reading.Settable(d.Path)
		if watched && !slices.ContainsFunc(record.IgnoreChanges, func(p resource.Path) bool { return p.Contains(d.Path) }) {
			drift.Status, drift.Properties = plan.Changed, append(drift.Properties, property)
		} else {
			drift.Notes = append(drift.Notes, property)
		}
	}
	return drift
}

// declares reports whether a difference lies in something that the program sets. Items of a list are not matched up
// with the program's, whose order may differ, so all of a declared list counts.
func declares(inputs resource.Value, d resource.Difference) bool {
	for _, step := range d.Path {
		key, isKey := step.Key()
		if !isKey || inputs.Kind() != resource.KindMap {
			break
		}
		inputs = inputs.Field(key)
	}
	return !inputs.IsNull()
}

// declaredAt returns what the program sets where a difference lies. The path counts the items of live lists, whose
// order and number may differ from the program's.
func declaredAt(inputs, live resource.Value, d resource.Difference) resource.Value {
	for len(d.Path) > 0 {
		step := d.Path[:1]
		if inputs.Kind() == resource.KindList {
			inputs = counterpart(inputs, live, d)
		} else {
			inputs, _ = inputs.Get(step)
		}
		live, _ = live.Get(step)
		d.Path = d.Path[1:]
	}
	return inputs
}

// counterpart picks the item of a declared list that a difference concerns, or null for one that the program lacks.
// The difference's path starts at the list.
func counterpart(declared, live resource.Value, d resource.Difference) resource.Value {
	step, inside := d.Path[:1], d.Path[1:]
	whole := len(inside) == 0
	if !whole || !d.New.IsNull() {
		item, _ := live.Get(step)
		for _, wanted := range declared.Items() {
			if meets(item, wanted) {
				return wanted
			}
		}
	}
	for _, wanted := range declared.Items() {
		if was, ok := wanted.Get(inside); ok && meets(d.Old, was) {
			return wanted
		}
	}
	if declared.Len() != live.Len() || whole && (d.Old.IsNull() || d.New.IsNull()) {
		return resource.Null()
	}
	inPlace, _ := declared.Get(step)
	return inPlace
}

// meets reports whether a value has all that the program asks of it. A provider adds defaults of its own.
func meets(actual, wanted resource.Value) bool {
	return !slices.ContainsFunc(resource.Diff(wanted, actual), func(d resource.Difference) bool { return !d.Old.IsNull() })
}
