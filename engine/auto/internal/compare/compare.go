// Package compare finds what differs between two stacks, or two versions of one.
package compare

import (
	"github.com/cairn/cairn/engine/auto/internal/walk"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Result is what differs between two points.
type Result struct {
	// Changes leads from the first point to the second: creates, updates with their Diffs, and deletes.
	Changes []*plan.Change
	// Config has the keys that differ.
	Config []resource.Difference
	// Masked says that a key was not at hand, so that secrets were not compared.
	Masked bool
}

// Sides matches the resources of two sides by type and name. Two versions of a stack are compared by their outputs;
// two stacks by their inputs, since ids and addresses always differ.
func Sides(before, after *Side) *Result {
	result := &Result{Masked: before.sealed || after.sealed}
	diff := func(a, b resource.Value) []resource.Difference {
		if result.Masked {
			a, b = masked(a), masked(b)
		}
		return resource.Diff(a, b)
	}
	result.Config = diff(before.shortConfig(), after.shortConfig())

	earlier := currentRecords(before.snapshot)
	unmatched := map[string]*resource.Record{}
	for _, r := range earlier {
		unmatched[typeAndName(r.URN)] = r
	}
	for _, r := range currentRecords(after.snapshot) {
		old := unmatched[typeAndName(r.URN)]
		delete(unmatched, typeAndName(r.URN))
		c := changeOf(r, plan.Update)
		switch {
		case old == nil:
			c.Op, c.Diffs = plan.Create, resource.Diff(resource.Map(nil), r.Inputs)
		case before.stack == after.stack || !r.Custom:
			c.Before, c.Diffs = old.Outputs, diff(old.Outputs, r.Outputs)
		default:
			c.Before, c.Diffs = old.Outputs, diff(old.Inputs, r.Inputs)
		}
		if old == nil || len(c.Diffs) > 0 {
			result.Changes = append(result.Changes, c)
		}
	}
	for _, r := range earlier {
		if unmatched[typeAndName(r.URN)] != nil {
			c := changeOf(r, plan.Delete)
			c.Before, c.After = c.After, resource.Null()
			result.Changes = append(result.Changes, c)
		}
	}
	return result
}

// masked returns v with all its secrets alike.
func masked(v resource.Value) resource.Value {
	return walk.MapSecrets(v, func(resource.Value) resource.Value {
		return resource.String(resource.SecretText).AsSecret()
	})
}

// currentRecords leaves out default providers, and the records of a replace that is half done.
func currentRecords(snapshot *state.Snapshot) []*resource.Record {
	var records []*resource.Record
	for _, r := range snapshot.Records {
		if r.Status != resource.Replaced && r.Status != resource.Awaiting && !r.URN.IsDefaultProvider() {
			records = append(records, r)
		}
	}
	return records
}

// typeAndName is what a resource's URN has in common across stacks.
func typeAndName(urn resource.URN) string {
	if urn.Type() == resource.StackType {
		return string(resource.StackType)
	}
	return urn.QualifiedType() + "::" + urn.Name()
}

func changeOf(r *resource.Record, op plan.Op) *plan.Change {
	c := &plan.Change{
		Key: plan.Key(r.URN), URN: r.URN, Op: op, Role: plan.Object,
		ID: r.ID, Source: r.Source, Inputs: r.Inputs, After: r.Outputs,
	}
	switch {
	case r.URN.Type() == resource.StackType:
		c.Role = plan.Root
	case r.URN.Type().IsProvider():
		c.Role = plan.Provider
	case !r.Custom:
		c.Role = plan.Component
	}
	return c
}
