package resource

import (
	"crypto/rand"
	"fmt"
	"iter"
	"slices"
	"time"
)

// Instance identifies a record for life. Two records share a URN during a replace and a rename changes it, so
// edges and the journal use instances.
type Instance string

// NewInstance returns a random Instance.
func NewInstance() Instance { return Instance(rand.Text()[:16]) }

// Status says how a record stands to its real object.
type Status string

// The statuses of a record. Of the records that share a URN, all but one at most are Replaced.
const (
	// Live is the usual case.
	Live Status = ""
	// Tainted is an object whose create failed halfway. The next up replaces it.
	Tainted Status = "tainted"
	// Replaced is an object whose successor exists, and which waits to be deleted.
	Replaced Status = "replaced"
	// Awaiting has no object: a delete-first replace removed it, and has yet to create it again.
	Awaiting Status = "awaiting"
)

// Object is what a provider knows of one real thing.
type Object struct {
	// ID is a string, and secret if it echoes a secret.
	ID Value
	// Inputs and Outputs are maps, named as a program names them. Inputs include automatic names and defaults.
	Inputs, Outputs Value
	// Native is the provider's own account of the object (attributes under its own names, schema version, private
	// bytes, identity), which only that provider reads. It is secret as a whole if the object holds any secret,
	// and null for an object that came from another tool's state.
	Native Value
	// Needs names a history artifact without which the provider cannot read or delete the object.
	Needs string
}

// HasSecret reports whether any part of o is secret.
func (o Object) HasSecret() bool {
	return o.ID.HasSecret() || o.Inputs.HasSecret() || o.Outputs.HasSecret() || o.Native.HasSecret()
}

// Position is a place in a program. File is relative to the project's folder, with forward slashes.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
}

func (p Position) String() string {
	if p.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Timeouts bound a provider's work on one resource. Zero leaves the provider's own limit.
type Timeouts struct {
	Create time.Duration `json:"create,omitempty"`
	Update time.Duration `json:"update,omitempty"`
	Delete time.Duration `json:"delete,omitempty"`
}

// Record is a resource as state holds it. Once shared, a Record is never changed: copy it.
//
// A component has Outputs only. A provider configuration is Custom, with its settings as Inputs and Outputs.
type Record struct {
	Instance Instance
	URN      URN
	Status   Status
	// Custom is false for the root and for components.
	Custom bool
	// External marks an object that the program reads with Resource.get and does not own.
	External bool
	Object
	// Version is the provider's version, on a provider configuration.
	Version string
	// ProviderKind and ProviderSource say what served a provider configuration, such as "terraform" and
	// "registry.opentofu.org/hashicorp/aws". Both are empty in a record from the first release or from Pulumi.
	ProviderKind, ProviderSource string

	Parent, Provider, DeletedWith Instance
	// Dependencies holds everything that this was declared after, by dependsOn or through an input.
	Dependencies []Instance
	// PropertyDependencies says which of the Dependencies each top-level input came from.
	PropertyDependencies map[string][]Instance

	Protect, RetainOnDelete bool
	// InApply marks a resource declared inside an apply callback, which a run may be unable to reach.
	InApply bool
	// SecretOutputs is the additionalSecretOutputs option, kept so that a refresh honours it.
	SecretOutputs []string
	// IgnoreChanges is kept so that a drift check honours it.
	IgnoreChanges []Path
	Timeouts      Timeouts

	Source            Position
	Created, Modified time.Time
}

// Managed reports whether r stands for a real object that Cairn owns.
func (r *Record) Managed() bool {
	return r.Custom && !r.External && r.Status != Awaiting && !r.URN.Type().IsProvider()
}

// Edges yields every instance that r must not outlive, possibly more than once.
func (r *Record) Edges() iter.Seq[Instance] {
	return func(yield func(Instance) bool) {
		for _, to := range [...]Instance{r.Parent, r.Provider, r.DeletedWith} {
			if to != "" && !yield(to) {
				return
			}
		}
		for _, to := range r.Dependencies {
			if !yield(to) {
				return
			}
		}
	}
}

// Detached returns r without its edges to records that are leaving state. A child moves up to the nearest
// ancestor that stays.
func (r *Record) Detached(leaving map[Instance]*Record) *Record {
	leaves := func(to Instance) bool { return leaving[to] != nil }
	out := *r
	for leaves(out.Parent) {
		out.Parent = leaving[out.Parent].Parent
	}
	if leaves(out.DeletedWith) {
		out.DeletedWith = ""
	}
	out.Dependencies = slices.DeleteFunc(slices.Clone(r.Dependencies), leaves)
	out.PropertyDependencies = nil
	for property, from := range r.PropertyDependencies {
		if from = slices.DeleteFunc(slices.Clone(from), leaves); len(from) > 0 {
			if out.PropertyDependencies == nil {
				out.PropertyDependencies = map[string][]Instance{}
			}
			out.PropertyDependencies[property] = from
		}
	}
	return &out
}
