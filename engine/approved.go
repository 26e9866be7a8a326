package engine

import "github.com/cairn/cairn/engine/plan"

// approvedPlan is the plan that an up applies, indexed by key. It is empty in a preview, and in an up without a plan.
type approvedPlan struct {
	// plan may be nil.
	plan *plan.Plan
	// changes has each change under its key, and under the URN that it was renamed from.
	changes map[plan.Key]*plan.Change
}

func newApprovedPlan(p *plan.Plan) *approvedPlan {
	a := &approvedPlan{plan: p, changes: map[plan.Key]*plan.Change{}}
	if p == nil {
		return a
	}
	for _, change := range p.Changes {
		a.changes[change.Key] = change
		if change.RenamedFrom != "" {
			a.changes[plan.Key(change.RenamedFrom)] = change
		}
	}
	return a
}

func (a *approvedPlan) exists() bool { return a.plan != nil }

// get returns nil for a key that the plan lacks.
func (a *approvedPlan) get(key plan.Key) *plan.Change { return a.changes[key] }

// undetermined reports whether the preview could not tell if a record would be declared or deleted.
func (a *approvedPlan) undetermined(key plan.Key) bool {
	change := a.get(key)
	return change != nil && change.Op == plan.Undetermined
}

// countSteps returns how many steps the plan has, and how many of them cannot run if key's step is skipped.
func (a *approvedPlan) countSteps(key plan.Key) (total, dependent int) {
	if a.plan == nil {
		return 0, 0
	}
	for _, change := range a.plan.Changes {
		if change.IsStep() {
			total++
		}
	}
	for other := range a.plan.Drags(key) {
		if a.get(other).IsStep() {
			dependent++
		}
	}
	return total, dependent
}
