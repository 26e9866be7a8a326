package engine

import (
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// deleteChange returns the change that deletes a record.
func (l *ledger) deleteChange(record *resource.Record) *plan.Change {
	urnOf := func(instance resource.Instance) resource.URN {
		if used := l.get(instance); used != nil {
			return used.URN
		}
		return ""
	}
	change := &plan.Change{
		Key:                  recordKey(record),
		URN:                  record.URN,
		Op:                   plan.Delete,
		Role:                 roleOf(record.URN.Type(), record.Custom),
		Parent:               urnOf(record.Parent),
		ID:                   record.ID,
		Source:               record.Source,
		Inputs:               record.Inputs,
		Before:               record.Outputs,
		PropertyDependencies: byProperty(record.PropertyDependencies, urnOf),
		Protect:              record.Protect,
	}
	for _, instance := range record.Dependencies {
		change.Dependencies = append(change.Dependencies, urnOf(instance))
	}
	if provider := urnOf(record.Provider); provider != "" && !provider.IsDefaultProvider() {
		change.Dependencies = append(change.Dependencies, provider)
	}
	return change
}

// recordKey returns the key of a change to a record that the program has not declared.
func recordKey(record *resource.Record) plan.Key {
	if record.Status == resource.Replaced {
		return instanceKey(record)
	}
	return plan.Key(record.URN)
}

// instanceKey tells an old object from its successor, which has the same URN.
func instanceKey(record *resource.Record) plan.Key {
	return plan.Key(string(record.URN) + "#" + string(record.Instance))
}
