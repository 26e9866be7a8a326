// Package operation runs the engine for one stack. A Loader reads the program and config, an Assembler joins them to
// state and providers, and a Runner takes the result through a preview or a deploy.
package operation

import (
	"context"
	"log/slog"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/links"
	"github.com/cairn/cairn/engine/auto/internal/projecthost"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/auto/internal/stackname"
	"github.com/cairn/cairn/engine/debuglog"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/builtin/pulumi"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Operation is the parts of one call of the engine, put together.
type Operation struct {
	Stack engine.Stack
	// Program is nil if the operation runs none.
	Program engine.Program
	// Reader notes which other stacks the operation reads.
	Reader *links.Reader
}

// Assembler puts together one stack's operations.
type Assembler struct {
	Project *project.Project
	Stored  *state.Stack
	Key     *stackkey.Key
	// GoProgram, if set, runs in place of the project's files.
	GoProgram engine.Program
	Languages language.Registry

	// Providers are the project's real ones. Host, if set, serves resources in their place.
	Providers projecthost.Providers
	Host      providers.Host
	// NewReader returns a fresh reader of other stacks.
	NewReader func() *links.Reader
	// Parallel is how many provider calls run at once.
	Parallel int

	Log *slog.Logger
	// CredentialVariables has Cairn's own credentials, in the form of os.Environ.
	CredentialVariables []string
	// CredentialTexts returns what must be masked of those. A passphrase that is typed later joins them.
	CredentialTexts func() []string
}

// assembly says how one operation differs from another.
type assembly struct {
	// snapshot has its secrets opened.
	snapshot    *state.Snapshot
	inputs      *Inputs
	withProgram bool
	previewing  bool
	events      event.Sink
	// keepBundle is set for a deploy, whose program may ask for its bundle to be kept in history.
	keepBundle func() error
}

func (a *Assembler) assemble(parts assembly) *Operation {
	in, ref := parts.inputs, a.Stored.Ref()
	events := sinks.Serial(parts.events)
	known := &resource.SecretTexts{}
	// The debug log masks the credentials among the run's variables, and each secret that the run meets.
	log := debuglog.Scrubbed(sinks.LogWithoutCredentials(a.Log, in.environ), known).With("stack", ref.String())
	forRun := driver.Project{Naming: in.naming, Env: in.environ, Secrets: known, Log: log}
	installed := a.Providers.HostWith(events, forRun)
	forLanguage := language.Operation{
		Project: language.Project{
			File: a.Project, Environ: in.environ, Credentials: a.CredentialVariables, Derived: installed.Package,
		},
		Config: in.config, Snapshot: parts.snapshot, Events: sinks.Scrubbed(events, known),
		KeepBundle: parts.keepBundle, LoadBundle: a.loadBundle,
	}
	var prepared language.Prepared
	switch {
	case in.program != nil:
		prepared = in.program.Prepare(forLanguage)
	case parts.withProgram:
		prepared.Program = a.GoProgram
	}

	op := &Operation{Reader: a.NewReader()}
	op.Reader.Previewing = parts.previewing
	if prepared.Program != nil {
		op.Program = language.WithClassAliases(prepared.Program)
	}
	providerHost := a.Host
	if providerHost == nil {
		providerHost = a.Languages.Host(installed, forLanguage, prepared)
	}
	// A program in Go gets a reference's outputs as one map, so there is no telling which secrets it uses.
	references := pulumi.Options{ReadStack: op.Reader.ReadStack, OpenAll: a.GoProgram != nil}
	op.Stack = engine.Stack{
		Organization: stackname.Organization, Project: ref.Project, Name: ref.Name,
		Config: in.config, Snapshot: parts.snapshot,
		Host: pulumi.Host(providerHost, references), Events: events, Parallel: a.Parallel,
		Variables: in.variables, FileVariables: in.variableNames, OldProgram: in.fromHistory,
		BlindToCallbacks: prepared.BlindToCallbacks,
		Credentials:      a.CredentialTexts(), Secrets: known, Log: log,
	}
	return op
}

// loadBundle reads a program from history.
func (a *Assembler) loadBundle(ctx context.Context, name string) ([]byte, error) {
	data, err := a.Stored.Artifact(ctx, name, a.Key.Key)
	return data, a.Key.Explain(err)
}
