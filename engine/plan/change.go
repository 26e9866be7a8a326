// Package plan holds what an operator reviews, and the pure rules that say whether a step is covered by it.
package plan

import "github.com/cairn/cairn/state/resource"

// Op is what a change does. The names are Pulumi's, where it has one.
type Op string

// The operations.
const (
	Same    Op = "same"
	Create  Op = "create"
	Update  Op = "update"
	Replace Op = "replace"
	Delete  Op = "delete"
	// Read looks up an object that the program does not own.
	Read Op = "read"
	// Import adopts an existing object.
	Import Op = "import"
	// Undetermined is a record that a callback which could not run may declare: up may keep, change or delete it.
	Undetermined Op = "undetermined"
)

// Destructive reports whether op can remove a real object.
func (op Op) Destructive() bool { return op == Delete || op == Replace }

// Role says what kind of resource a change concerns.
type Role string

// The roles. Only changes to an Object are steps that the gate asks about.
const (
	Object    Role = "object"
	Component Role = "component"
	Root      Role = "root"
	Provider  Role = "provider"
)

// Key identifies a change within a run, and is the same in a preview and the up that follows. It is the URN,
// except for the delete of an object left over from an earlier replace, which has its instance after a "#".
type Key string

// Change is a reviewable difference in one resource. Once shared, it is never changed.
type Change struct {
	Key    Key
	URN    resource.URN
	Op     Op
	Role   Role
	Parent resource.URN
	// ID is the existing object's, if there is one.
	ID     resource.Value
	Source resource.Position
	// RenamedFrom is the record's URN, if an alias matched it.
	RenamedFrom resource.URN

	// Declared holds the inputs as the program gave them; Inputs adds automatic names and defaults. For a delete,
	// Inputs are the recorded ones.
	Declared, Inputs resource.Value
	// Before and After are the outputs as recorded and as planned.
	Before, After resource.Value
	// Diffs is what to show: for a create its inputs, for a delete nothing, for the root and components their
	// outputs, and otherwise the differences between Before and After.
	Diffs []resource.Difference

	// Dependencies lists what this waits for. For a delete it lists what the record depended on, which waits for it.
	Dependencies []resource.URN
	// PropertyDependencies says which of them each top-level input comes from.
	PropertyDependencies map[string][]resource.URN

	// Reasons says why a replace is not an update.
	Reasons []Reason
	// DeleteFirst says that a replace deletes the old object before it creates the new one.
	DeleteFirst bool
	// Takes lists what a delete-first replace must delete before its own object, in that order.
	Takes []resource.URN
	// TakenBy is the delete-first replace that deletes this object, if another's does.
	TakenBy resource.URN
	// Retain says that a delete or replace only forgets the old object, by retainOnDelete or deletedWith, or
	// because Cairn does not own it.
	Retain  bool
	Protect bool
	// OptionDiffs lists the changes to protect and retainOnDelete. They need no provider call, so Op may be Same.
	OptionDiffs []OptionDiff

	// Violations is what policies say of the resource.
	Violations []Violation

	// Held says why the change is left out of the run, if it is. Op is then what it would have been, or Same where
	// that was not worked out.
	Held Hold
	// HeldBy is the resource that a Blocked or Pinned change waits on.
	HeldBy resource.URN
}

// Pending reports whether the change will do something: it is neither Same nor Read, and is not held.
func (c *Change) Pending() bool { return c.Op != Same && c.Op != Read && c.Held == "" }

// EditsRecord reports whether the change renames a record or changes its options, which it may do while its object
// stays the Same.
func (c *Change) EditsRecord() bool {
	return c.RenamedFrom != "" || len(c.OptionDiffs) > 0 && c.Held == ""
}

// IsStep reports whether the change is one that the gate asks about, and a progress bar counts.
func (c *Change) IsStep() bool { return c.Role == Object && c.Pending() && c.Op != Undetermined }

// Hold is a reason for leaving a change out. Skips, targets, exclusions and failures all work the same way: the
// record stays as it is, and whatever needs the change is held in turn.
type Hold string

// The holds.
const (
	// Excluded is outside the run's targets, or was excluded from it.
	Excluded Hold = "excluded"
	// Skipped was declined by the operator during the run.
	Skipped Hold = "skipped"
	// Blocked needs a resource that was not created, or is a delete that waits for code which could not run.
	Blocked Hold = "blocked"
	// Pinned is a delete of something that a kept record depends on, or whose successor is not ready.
	Pinned Hold = "pinned"
	// Failed was tried, could not be planned, or would delete a protected object.
	Failed Hold = "failed"
	// Stopped had not started when the run stopped.
	Stopped Hold = "stopped"
)

// Cause is the kind of a Reason.
type Cause string

// The causes of a replace.
const (
	// ByProperty is a property that the provider cannot update.
	ByProperty Cause = "property"
	// ByOption is a property listed in replaceOnChanges.
	ByOption Cause = "replaceOnChanges"
	// ByRequest is --replace.
	ByRequest Cause = "requested"
	// ByProvider is a provider setting, such as the region, that says where the object lives.
	ByProvider Cause = "provider"
	// ByDeletedWith is the replace of the resource that the deletedWith option names.
	ByDeletedWith Cause = "deletedWith"
	// ByTaint is an earlier create that failed halfway.
	ByTaint Cause = "tainted"
)

// Reason is one cause of a replace.
type Reason struct {
	Cause Cause `json:"cause"`
	// Path is the forcing property or provider setting, if there is one.
	Path resource.Path `json:"path,omitempty"`
	// Upstream lists the changing resources that the property comes from. Their own changes continue the chain.
	Upstream []resource.URN `json:"upstream,omitempty"`
}
