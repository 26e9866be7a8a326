// Package engine compares what a program declares with stored state, and drives providers to close the difference.
// It knows no JavaScript, terminal or storage: those arrive as a Program, an event.Sink and a Journal.
package engine

import (
	"context"
	"errors"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// Program declares resources. It is run once for a preview and again for up.
type Program interface {
	// Run returns nil only if the program ran to its end and every request that it made was answered. Anything
	// else fails the run, and nothing is deleted. When ctx ends, Run must return promptly, even from a busy loop.
	Run(ctx context.Context, m Monitor) error
}

// ErrUnfinished is wrapped by the error of a program that waits for something that will never come. If it had
// skipped a callback, that may be the cause, and the engine only keeps the records that were not declared.
var ErrUnfinished = errors.New("the program never finished")

// Monitor is the engine as a program sees it. It is safe for concurrent use, and no method blocks on a provider:
// done is called exactly once, on any goroutine, and must not block.
type Monitor interface {
	Info() Info
	// Register declares a resource. Its parent, providers and dependencies must have been answered already.
	// A step that fails or is skipped is not the program's error: it gets old or unknown outputs, and runs on.
	Register(goal Goal, done func(Result))
	// RegisterOutputs sets the outputs of a component that has been answered, or of the root.
	RegisterOutputs(urn resource.URN, outputs resource.Value)
	// Invoke calls a provider's function. The result is unknown if an argument or the provider's config is.
	Invoke(call Call, done func(resource.Value, error))
	// Construct declares a remote component, whose code is not the program's. The goal's Inputs are its arguments, and
	// may hold references and derived values. Unless it fails first, ready gets the component as soon as its outputs
	// have settled. Done follows when every member has been answered, which a dependency on the component must wait
	// for. The two differ since a member may need what the program makes from the outputs, as a cluster's DNS add-on
	// needs nodes.
	Construct(goal Goal, ready func(Resource), done func(error))
	// CallMethod calls a method of a resource.
	CallMethod(call MethodCall, done func(resource.Value, error))
	// Lookup returns the resource that a Reference stands for, if it has been answered.
	Lookup(urn resource.URN) (r Resource, answered bool)
	// SkippedCallback says that a callback was not run because its value is unknown.
	SkippedCallback()
	// MarkSecret tells the engine of a secret that the program made, so that it is scrubbed from logs and errors.
	MarkSecret(v resource.Value)
	// MarkUntracked tells the engine of a secret that plain code now holds, and may take apart. From then on its text,
	// its lines and its JSON fields are secret in what the program hands over.
	MarkUntracked(v resource.Value)
	// Log shows a message. One of severity Error fails the run.
	Log(severity event.Severity, urn resource.URN, message string)
}

// Info describes the run.
type Info struct {
	Organization, Project, Stack string
	// Root is the stack's root resource, which the engine registers itself.
	Root resource.URN
	// Preview is true if nothing will be changed. Values can be unknown in up too, after a skipped create.
	Preview bool
	// Config maps full keys ("aws:region") to values. A scalar is a string, as typed; a list or map keeps its shape.
	Config map[string]resource.Value
}

// Goal is a resource as the program declares it.
type Goal struct {
	Type resource.Type
	Name string
	// Custom is false for a component. A provider configuration is Custom, with a resource.ProviderType.
	Custom bool
	// Parent is empty for a resource directly below the root.
	Parent resource.URN
	// Inputs is a map. An absent property is left out.
	Inputs resource.Value
	// DependsOn is the dependsOn option. The engine expands a component to the resources declared below it so far,
	// so those must have been answered too.
	DependsOn []resource.URN
	// PropertyDependencies says which resources each top-level input comes from.
	PropertyDependencies map[string][]resource.URN
	// ReadID, a string or unknown, makes this a Resource.get: the object is read and never changed.
	ReadID resource.Value

	// Provider and Providers choose provider configurations, for this resource and for those below it. The engine
	// falls back on the parent's choice, then on the package's default.
	Provider  resource.URN
	Providers []resource.URN
	// Version is the version option.
	Version string

	// Protect, RetainOnDelete and DeletedWith are inherited from the parent when not set.
	Protect, RetainOnDelete *bool
	DeletedWith             resource.URN
	// DeleteBeforeReplace, if set, overrides the provider's choice of order.
	DeleteBeforeReplace *bool
	// Aliases lists the resource's own earlier names. The engine adds those that follow from its parent's.
	Aliases                         []Alias
	IgnoreChanges, ReplaceOnChanges []resource.Path
	SecretOutputs                   []string
	Timeouts                        resource.Timeouts
	// ImportID adopts an existing object in place of creating one.
	ImportID string
	// SecretOptions names the options that were given a secret, such as "import".
	SecretOptions []string

	// InApply says that the declaration ran inside an apply callback, or in async code that one started.
	InApply bool
	Source  resource.Position
}

// Alias is an earlier name: a whole URN, or the parts that differed from today's.
type Alias struct {
	URN                  resource.URN
	Name, Stack, Project string
	Type                 resource.Type
	Parent               resource.URN
	// NoParent says that the resource used to be directly below the root.
	NoParent bool
}

// Result answers a Goal.
type Result struct {
	URN resource.URN
	// ID is a string or unknown, and null for a component.
	ID resource.Value
	// Outputs is a map that may hold unknowns. It is unknown as a whole if nothing could be planned.
	Outputs resource.Value
}

// Call is a call of a provider's function.
type Call struct {
	// Token names the function: "aws:ec2/getAmi:getAmi".
	Token string
	Args  resource.Value
	// Provider, or else Parent's choice of provider, must have been answered already, as must Dependencies.
	Provider, Parent resource.URN
	// Dependencies makes the result unknown while any of these resources has yet to be created.
	Dependencies []resource.URN
	Version      string
}
