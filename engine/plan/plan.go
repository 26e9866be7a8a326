package plan

import (
	"time"

	"github.com/cairn/cairn/state/resource"
)

// Plan is all of one preview's changes, with what they were computed from.
type Plan struct {
	Project, Stack string
	Created        time.Time
	// Destroy says that the plan deletes the stack's resources, and ran no program.
	Destroy bool
	// Refresh says that objects were read first.
	Refresh bool
	Pins    Pins
	Scope   Scope
	// Changes has one entry for each resource, unchanged ones too, with dependencies first and deletes last.
	Changes []*Change
	// Renames lists deletes and creates that look like one resource under a new name.
	Renames []Rename
}

// Pins is what must still hold for a plan to be applied.
type Pins struct {
	// Lineage and Serial identify the state.
	Lineage string `json:"lineage"`
	Serial  uint64 `json:"serial"`
	// Bundle and Config are digests of the program and its config, made by whoever supplies them.
	Bundle string `json:"bundle,omitempty"`
	Config string `json:"config,omitempty"`
	// Providers maps each provider configuration to its version.
	Providers map[resource.URN]string `json:"providers,omitempty"`
	// Seed determines automatic names.
	Seed []byte `json:"seed"`
}

// Scope narrows a run. Each entry is a URN, a URN with * and ** wildcards, or a resource's name.
type Scope struct {
	// Targets, if there are any, are the only resources that may change. A component stands for all below it.
	Targets []string `json:"targets,omitempty"`
	// TargetDependents adds whatever depends on a target.
	TargetDependents bool `json:"targetDependents,omitempty"`
	// Excludes may not change.
	Excludes []string `json:"excludes,omitempty"`
	// ExcludeDependents adds whatever depends on an excluded resource.
	ExcludeDependents bool `json:"excludeDependents,omitempty"`
	// Replaces are replaced even if nothing in them has changed.
	Replaces []string `json:"replaces,omitempty"`
}

// Partial reports whether the scope can leave resources out.
func (s Scope) Partial() bool { return len(s.Targets)+len(s.Excludes) > 0 }

// Rename is a delete and a create that look like one renamed resource.
type Rename struct {
	From resource.URN `json:"from"`
	To   resource.URN `json:"to"`
	// Alias is the resource option that keeps the object, such as `aliases: [{ name: "old" }]`.
	Alias string `json:"alias"`
}

// Counts is the number of changes of each operation.
type Counts map[Op]int

// Count tallies changes as Pulumi does: components and the root count, default providers do not, and a held
// change counts as the same if there is a record to keep.
func Count(changes []*Change) Counts {
	counts := Counts{}
	for _, c := range changes {
		switch {
		case c.URN.IsDefaultProvider():
		case c.Held == "":
			counts[c.Op]++
		case c.Op != Create && c.Op != Import:
			counts[Same]++
		}
	}
	return counts
}

// HasChanges reports whether applying the plan would change a resource, its name or protection, or the stack's outputs.
func (p *Plan) HasChanges() bool {
	for _, c := range p.Changes {
		if c.Held != "" || c.URN.IsDefaultProvider() {
			continue
		}
		if c.Pending() || c.EditsRecord() || c.Role == Root && len(c.Diffs) > 0 {
			return true
		}
	}
	return false
}
