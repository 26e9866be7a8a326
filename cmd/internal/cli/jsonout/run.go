// Package jsonout holds the JSON that several commands print. Its shapes are Pulumi's, with more fields.
package jsonout

import (
	"slices"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// Run is a preview, or a deploy, which adds its result.
type Run struct {
	Project       string         `json:"project"`
	Stack         string         `json:"stack"`
	Steps         []Step         `json:"steps"`
	Diagnostics   []Diagnostic   `json:"diagnostics,omitempty"`
	Cost          *cost.Report   `json:"cost,omitempty"`
	ChangeSummary plan.Counts    `json:"changeSummary"`
	Renames       []plan.Rename  `json:"renames,omitempty"`
	Caveats       []string       `json:"caveats,omitempty"`
	Result        string         `json:"result,omitempty"`
	Version       int            `json:"version,omitempty"`
	Outputs       resource.Value `json:"outputs,omitzero"`
}

// Diagnostic is a message or a policy's finding.
type Diagnostic struct {
	URN      resource.URN   `json:"urn,omitempty"`
	Message  string         `json:"message"`
	Severity event.Severity `json:"severity"`
}

// Step is one change.
type Step struct {
	Op             plan.Op                 `json:"op"`
	URN            resource.URN            `json:"urn"`
	OldState       *State                  `json:"oldState,omitempty"`
	NewState       *State                  `json:"newState,omitempty"`
	DiffReasons    []string                `json:"diffReasons,omitempty"`
	ReplaceReasons []string                `json:"replaceReasons,omitempty"`
	DetailedDiff   map[string]PropertyDiff `json:"detailedDiff,omitempty"`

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

// State is a resource before or after a Step.
type State struct {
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

// PropertyDiff is a Step's change to one property.
type PropertyDiff struct {
	Kind      string         `json:"kind"`
	InputDiff bool           `json:"inputDiff"`
	Old       resource.Value `json:"old"`
	New       resource.Value `json:"new"`
}

// Steps lists, as Pulumi does, the root and whatever changes, or with sames everything. It leaves out default
// providers.
func Steps(changes []*plan.Change, sames bool) []Step {
	steps := []Step{}
	for _, c := range changes {
		notable := c.Op != plan.Same || c.Role == plan.Root || c.EditsRecord() || len(c.Violations) > 0
		if !c.URN.IsDefaultProvider() && (sames || notable) {
			steps = append(steps, stepOf(c))
		}
	}
	return steps
}

func stepOf(c *plan.Change) Step {
	step := Step{Op: c.Op, URN: c.URN, Source: c.Source, Violations: c.Violations}
	if c.Held != "" {
		step.Op = plan.Same
		step.Held = c.Held
		step.HeldOp = c.Op
		return step
	}
	step.Reasons = c.Reasons
	step.DeleteFirst = c.DeleteFirst
	step.Takes = c.Takes
	step.RenamedFrom = c.RenamedFrom
	step.OptionDiffs = c.OptionDiffs
	for _, reason := range c.Reasons {
		if name := reason.Path.Root(); name != "" && !slices.Contains(step.ReplaceReasons, name) {
			step.ReplaceReasons = append(step.ReplaceReasons, name)
		}
	}
	if c.Op != plan.Delete {
		step.NewState = newState(c)
	}
	if c.Op == plan.Create {
		return step
	}
	step.OldState = oldState(c)
	step.DetailedDiff = map[string]PropertyDiff{}
	for _, d := range c.Diffs {
		step.DetailedDiff[d.Path.String()] = PropertyDiff{Kind: diffKind(c, d), Old: d.Old, New: d.New}
		if !slices.Contains(step.DiffReasons, d.Path.Root()) {
			step.DiffReasons = append(step.DiffReasons, d.Path.Root())
		}
	}
	return step
}

func oldState(c *plan.Change) *State {
	s := commonState(c)
	s.ID = c.ID
	s.Outputs = c.Before
	s.Protect = c.WasProtected()
	return s
}

func newState(c *plan.Change) *State {
	s := commonState(c)
	s.Inputs = c.Inputs
	s.Outputs = c.After
	s.Dependencies = c.Dependencies
	s.Protect = c.Protect
	return s
}

func commonState(c *plan.Change) *State {
	custom := c.Role == plan.Object || c.Role == plan.Provider
	return &State{URN: c.URN, Type: c.URN.Type(), Custom: custom, Parent: c.Parent}
}

func diffKind(c *plan.Change, d resource.Difference) string {
	kind := "update"
	if d.Old.IsNull() {
		kind = "add"
	} else if d.New.IsNull() {
		kind = "delete"
	}
	if progress.Forces(c, d.Path) {
		kind += "-replace"
	}
	return kind
}
