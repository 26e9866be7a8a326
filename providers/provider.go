// Package providers is the contract between the engine and whatever manages real objects. Everything in it is named
// as a program names it; translating to a provider's own names is the implementation's job.
package providers

import (
	"context"
	"errors"
	"time"

	"github.com/cairn/cairn/state/resource"
)

// Host finds and starts providers. It is safe for concurrent use.
type Host interface {
	// Resolve settles which provider will serve a package, installing it if need be, and completes its settings.
	// Config may hold unknowns.
	Resolve(ctx context.Context, want Setup) (Setup, error)
	// Open returns a configured provider for a resolved or recorded Setup, whose Config holds no unknowns.
	Open(ctx context.Context, setup Setup) (Provider, error)
}

// Setup describes one provider configuration.
type Setup struct {
	Package string
	// Kind is empty in what a program asks for, and the host then chooses. Resolve returns the one in use.
	Kind Kind
	// Source says where the provider comes from, in its kind's terms, as in "registry.opentofu.org/hashicorp/aws".
	// Resolve returns the one in use. A built-in provider has none.
	Source string
	// Version is what the program or the record asks for, possibly nothing. Resolve returns the exact one in use.
	Version string
	// Config is a map. Values that come from the stack's config may be text that stands for another type.
	Config resource.Value
	// Anchors, set by Resolve, names the settings that say where objects live, such as a region. When one changes,
	// the objects that it moves are replaced; other settings, such as credentials, change in place.
	Anchors []string
	// Variables, set by Resolve, names the variable behind each anchor that it has taken from the environment.
	Variables map[string]string
	// Warn, if it is set for Open, hears the warnings that are not part of a Proposal, from any goroutine. The urn is
	// empty for one that is about no resource.
	Warn func(urn resource.URN, message string)
}

// Kind is a way of running providers. Its text is stored in records and in the lock file.
type Kind string

// The kinds that the first release had, which stored no kind. A later one needs no constant here.
const (
	// Builtin providers run inside Cairn.
	Builtin Kind = "builtin"
	// Terraform providers are plugins of Terraform or OpenTofu.
	Terraform Kind = "terraform"
)

// SetupOf returns the Setup in the record of a provider configuration.
func SetupOf(record *resource.Record) Setup {
	kind := Kind(record.ProviderKind)
	if kind == "" && record.Version != "" {
		kind = Terraform // among records without a kind, only a Terraform provider's has a version
	}
	return Setup{
		Package: record.URN.Type().Package(),
		Kind:    kind,
		Source:  record.ProviderSource,
		Version: record.Version,
		Config:  record.Inputs,
	}
}

// Provider manages the objects of one configuration. It is safe for concurrent use.
//
// Values arrive with their secret marks. A provider marks what its schema calls sensitive; the engine marks echoes
// of secret inputs, and scrubs secrets from errors.
type Provider interface {
	// Plan validates inputs and proposes a create, if there is no prior object, or else an update. It changes nothing.
	Plan(ctx context.Context, req PlanRequest) (*Proposal, error)
	// Apply carries out a proposal that holds no unknown inputs and needs no replace. An object that is returned
	// beside an error exists, and is recorded. An error that wraps ErrOutcomeUnknown leaves the step open.
	Apply(ctx context.Context, req ApplyRequest) (*resource.Object, error)
	// Delete removes an object. One that is already gone is no error.
	Delete(ctx context.Context, req ObjectRequest) error
	// Read returns how a recorded object stands now. It changes nothing.
	Read(ctx context.Context, req ObjectRequest) (*Reading, error)
	// Import reads an object that state does not have, and returns nil if there is none. The Inputs of the result
	// are those that a program would write to plan no change.
	Import(ctx context.Context, req ImportRequest) (*resource.Object, error)
	// Find looks for what an interrupted create may have made, given that proposal's Inputs. It returns nil if the
	// object certainly does not exist, and ErrNoIdentity if the inputs do not say where to look.
	Find(ctx context.Context, urn resource.URN, inputs resource.Value) (*resource.Object, error)
	// Invoke calls a function, such as "aws:ec2/getAmi:getAmi", on arguments that hold no unknowns.
	Invoke(ctx context.Context, token string, args resource.Value) (resource.Value, error)
	// Stop asks running calls to end early. They still return what they have made.
	Stop(ctx context.Context) error
	// Close releases the provider, and leaves no process behind.
	Close() error
}

var (
	// ErrOutcomeUnknown says that a change may or may not have happened, because the provider died or went silent.
	ErrOutcomeUnknown = errors.New("the outcome is unknown")
	// ErrNoIdentity says that an object cannot be looked up by its inputs.
	ErrNoIdentity = errors.New("the object cannot be looked up without its id")
)

// PlanRequest asks what it would take to make an object match its inputs.
type PlanRequest struct {
	URN resource.URN
	// Inputs is a map, which in a preview may hold unknowns.
	Inputs resource.Value
	// Declared, if it is not null, is Inputs as the program gave them, with nothing kept for IgnoreChanges.
	Declared resource.Value
	// Prior is nil for a create, and for the create half of a replace.
	Prior *resource.Object
	// Imported says that Prior has just been read, so that no program wrote its Inputs.
	Imported bool
	// Seed is the only source of chance for automatic names, so that up chooses the names that the preview showed.
	// A name in Prior's Inputs is kept.
	Seed [32]byte
	// IgnoreChanges lists properties that keep the prior object's present value. The engine has already put the
	// prior inputs there; the provider covers what has drifted since.
	IgnoreChanges []resource.Path
	Timeouts      resource.Timeouts
}

// Proposal is a provider's plan for one resource.
type Proposal struct {
	// Inputs are the request's, with automatic names and defaults filled in.
	Inputs resource.Value
	// Before and After are the outputs now (null for a create) and as planned, in comparable shapes, with sets
	// marked. After holds unknowns where only the apply will tell, and includes "id".
	Before, After resource.Value
	// Changed says whether there is anything to apply. It is always true for a create.
	Changed bool
	// Unchanged, if Changed is false, is the object to keep: Prior, with these Inputs and any schema upgrade.
	Unchanged *resource.Object
	// Replace lists the changed properties that cannot be updated in place. It is empty for a create.
	Replace []resource.Path
	// Distinct says of a create that the new object cannot be the same real thing as an earlier one of this
	// resource, so a replace may create before it deletes.
	Distinct bool
	// Sensitive says that applying may return secrets, even if After shows none.
	Sensitive bool
	Warnings  []string
	// Handle is the provider's own, for Apply.
	Handle any
}

// ApplyRequest carries out a Proposal.
type ApplyRequest struct {
	URN      resource.URN
	Prior    *resource.Object
	Proposal *Proposal
	// Timeout is the program's limit for this step, or zero.
	Timeout time.Duration
}

// ObjectRequest names a recorded object.
type ObjectRequest struct {
	URN    resource.URN
	Object resource.Object
	// Timeout is the program's limit for a delete, or zero.
	Timeout time.Duration
}

// ImportRequest names an object by the id that its provider knows it by.
type ImportRequest struct {
	URN resource.URN
	ID  string
	// Hints holds what the program says of the object, if anything: a map of inputs.
	Hints resource.Value
}

// Reading is how an object stands.
type Reading struct {
	// Live is nil if the object is gone. Its Inputs are the recorded ones.
	Live *resource.Object
	// Recorded is the recorded outputs in the same shape as Live's, with sets marked.
	Recorded resource.Value
	// Settable reports whether a property is optional and not computed, so that a difference in it is drift even
	// if the program does not set it. Nil means that none is.
	Settable func(resource.Path) bool
}

// DeletePlanner is a Provider that has a say in a delete before it is made, such as that the object is only forgotten.
type DeletePlanner interface {
	// PlanDelete gives the warnings that Delete would, and an error if it would be refused. It changes nothing.
	PlanDelete(ctx context.Context, req ObjectRequest) error
}
