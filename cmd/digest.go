package cmd

import (
	"slices"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// runDigest is the JSON of a preview, in Pulumi's shape, and of a deploy, which adds its result.
type runDigest struct {
	Project       string         `json:"project"`
	Stack         string         `json:"stack"`
	Steps         []stepDigest   `json:"steps"`
	Diagnostics   []diagnostic   `json:"diagnostics,omitempty"`
	Cost          *cost.Report   `json:"cost,omitempty"`
	ChangeSummary plan.Counts    `json:"changeSummary"`
	Renames       []plan.Rename  `json:"renames,omitempty"`
	Caveats       []string       `json:"caveats,omitempty"`
	Result        string         `json:"result,omitempty"`
	Version       int            `json:"version,omitempty"`
	Outputs       resource.Value `json:"outputs,omitzero"`
}

type diagnostic struct {
	URN      resource.URN   `json:"urn,omitempty"`
	Message  string         `json:"message"`
	Severity event.Severity `json:"severity"`
}

type stepDigest struct {
	Op             plan.Op                   `json:"op"`
	URN            resource.URN              `json:"urn"`
	OldState       *stateDigest              `json:"oldState,omitempty"`
	NewState       *stateDigest              `json:"newState,omitempty"`
	DiffReasons    []string                  `json:"diffReasons,omitempty"`
	ReplaceReasons []string                  `json:"replaceReasons,omitempty"`
	DetailedDiff   map[string]propertyDigest `json:"detailedDiff,omitempty"`

	Source      resource.Position `json:"source,omitzero"`
	Reasons     []plan.Reason     `json:"reasons,omitempty"`
	DeleteFirst bool              `json:"deleteBeforeReplace,omitempty"`
	Takes       []resource.URN    `json:"takes,omitempty"`
	RenamedFrom resource.URN      `json:"renamedFrom,omitempty"`
	OptionDiffs []plan.OptionDiff `json:"optionDiffs,omitempty"`
	Violations  []plan.Violation  `json:"violations,omitempty"`
	// Held says why a change is left out. Its Op is then "same", and HeldOp what it would have been.
	Held   plan.Hold `json:"held,omitempty"`
	HeldOp plan.Op   `json:"heldOp,omitempty"`
}

type stateDigest struct {
	URN          resource.URN   `json:"urn"`
	Type         resource.Type  `json:"type"`
	Custom       bool           `json:"custom"`
	ID           resource.Value `json:"id,omitzero"`
	Parent       resource.URN   `json:"parent,omitempty"`
	Protect      bool           `json:"protect,omitempty"`
	Inputs       resource.Value `json:"inputs,omitzero"`
	Outputs      resource.Value `json:"outputs,omitzero"`
	Dependencies []resource.URN `json:"dependencies,omitempty"`
}

type propertyDigest struct {
	Kind      string         `json:"kind"`
	InputDiff bool           `json:"inputDiff"`
	Old       resource.Value `json:"old"`
	New       resource.Value `json:"new"`
}

func (r *run) changes() []*plan.Change {
	switch {
	case r.result != nil:
		return r.result.Changes
	case r.plan != nil:
		return r.plan.Changes
	}
	return nil
}

func (r *run) counts() plan.Counts { return plan.Count(r.changes()) }

func (r *run) digest(err error) runDigest {
	s := r.op.stack
	d := runDigest{Project: s.Project.Name, Stack: s.Name, Steps: stepDigests(r.changes(), r.op.view.sames), ChangeSummary: r.counts()}
	for _, e := range r.watch.logs {
		d.Diagnostics = append(d.Diagnostics, diagnostic{URN: e.URN, Message: e.Message, Severity: e.Severity})
	}
	if err != nil {
		d.Diagnostics = append(d.Diagnostics, diagnostic{Message: err.Error(), Severity: event.Error})
	}
	if r.plan != nil {
		d.Renames, d.Caveats = r.plan.Renames, r.plan.Caveats
		if r.plan.Cost.Priced() {
			d.Cost = r.plan.Cost
		}
	}
	if r.result != nil {
		d.Result, d.Version, d.Outputs = r.result.Update.Result, r.result.Update.Version, r.result.Outputs
	}
	return d
}

// stepDigests lists, as Pulumi does, the root and whatever is not the same, without default providers.
func stepDigests(changes []*plan.Change, sames bool) []stepDigest {
	steps := []stepDigest{}
	for _, c := range changes {
		if !c.URN.IsDefaultProvider() && (sames || c.Op != plan.Same || c.Role == plan.Root || c.EditsRecord() || len(c.Violations) > 0) {
			steps = append(steps, digestOf(c))
		}
	}
	return steps
}

func digestOf(c *plan.Change) stepDigest {
	step := stepDigest{Op: c.Op, URN: c.URN, Source: c.Source, Violations: c.Violations}
	if c.Held != "" {
		step.Op, step.Held, step.HeldOp = plan.Same, c.Held, c.Op
		return step
	}
	step.Reasons, step.DeleteFirst, step.Takes, step.RenamedFrom = c.Reasons, c.DeleteFirst, c.Takes, c.RenamedFrom
	step.OptionDiffs = c.OptionDiffs
	common := stateDigest{
		URN: c.URN, Type: c.URN.Type(), Custom: c.Role == plan.Object || c.Role == plan.Provider, Parent: c.Parent, Protect: c.Protect,
	}
	if before := common; c.Op != plan.Create {
		before.ID, before.Outputs, step.OldState = c.ID, c.Before, &before
		before.Protect = c.WasProtected()
	}
	if after := common; c.Op != plan.Delete {
		after.Inputs, after.Outputs, after.Dependencies, step.NewState = c.Inputs, c.After, c.Dependencies, &after
	}
	for _, reason := range c.Reasons {
		if name := reason.Path.Root(); name != "" && !slices.Contains(step.ReplaceReasons, name) {
			step.ReplaceReasons = append(step.ReplaceReasons, name)
		}
	}
	if c.Op == plan.Create {
		return step
	}
	step.DetailedDiff = map[string]propertyDigest{}
	for _, d := range c.Diffs {
		kind := "update"
		if d.Old.IsNull() {
			kind = "add"
		} else if d.New.IsNull() {
			kind = "delete"
		}
		if progress.Forces(c, d.Path) {
			kind += "-replace"
		}
		step.DetailedDiff[d.Path.String()] = propertyDigest{Kind: kind, Old: d.Old, New: d.New}
		if !slices.Contains(step.DiffReasons, d.Path.Root()) {
			step.DiffReasons = append(step.DiffReasons, d.Path.Root())
		}
	}
	return step
}
