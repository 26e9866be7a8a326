package auto

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/providers/terraform/install"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// inputs is what a run is made from, besides state. A Plan keeps its own, so that what was reviewed is what runs.
type inputs struct {
	// program is nil for a destroy, and for a program written in Go.
	program language.Program
	config  map[string]resource.Value
	// configPin is a digest of the config as it is stored, with ciphertext for its secrets, so none can be guessed.
	configPin string
	// naming is nil if the config has no rules for automatic names, or the run makes no object.
	naming *naming.Rules
	// guardrails is nil until the first run needs it.
	guardrails *guardrails
	// environ is what the program and providers get, and variables lists the variables and files that environments set.
	environ   []string
	variables resource.Value
	// variableNames lists the variables that environments set.
	variableNames []string
	// fromHistory says that the program and config are those of an earlier version.
	fromHistory bool
}

// inputs reads the config and, for a run that needs it, builds the program.
func (o *session) inputs(ctx context.Context, withProgram bool, events event.Sink) (*inputs, error) {
	for _, warning := range settingWarnings(o) {
		emit(events, event.Warning, warning)
	}
	builds := withProgram && o.program == nil
	if builds {
		for _, warning := range o.Project.runtime().Warnings(o.Project.forLanguage(nil)) {
			emit(events, event.Warning, warning)
		}
	}
	pinned, _ := replaceSecrets(resource.Map(o.sealedConfig()), func(secret resource.Value) (resource.Value, error) {
		return resource.Map(map[string]resource.Value{"secure": resource.String(secret.Ciphertext() + secret.Text())}), nil
	})
	in := &inputs{configPin: digest(pinned.String())}
	var err error
	if builds {
		if in.program, err = buildProgram(ctx, o.Stack); err != nil {
			return nil, err
		}
	}
	if in.config, err = o.config(true); err != nil {
		return nil, err
	}
	if withProgram {
		if in.naming, err = namingRules(o.Stack, in.config, events); err != nil {
			return nil, err
		}
	}
	if err := o.addVariables(in); err != nil {
		return nil, err
	}
	if builds {
		in.program, err = fitToStack(ctx, o, *in, events)
	}
	return in, err
}

func (in *inputs) programDigest() string {
	if in.program == nil {
		return ""
	}
	return in.program.Digest()
}

// run is the parts of one engine operation, put together.
type run struct {
	stack engine.Stack
	// program is nil if the operation runs none.
	program    engine.Program
	references *references
}

// wire prepares an engine operation that stores nothing, on a snapshot whose secrets are open.
func (o *session) wire(snapshot *state.Snapshot, in *inputs, withProgram bool, events event.Sink) *run {
	return o.wireKeeping(snapshot, in, withProgram, events, nil)
}

// wireKeeping is wire for a deploy, whose program may ask for its bundle to be kept.
func (o *session) wireKeeping(
	snapshot *state.Snapshot, in *inputs, withProgram bool, events event.Sink, keepBundle func() error,
) *run {
	w, events := o.workspace(), serial(events)
	known := &resource.SecretTexts{}
	log := runLog(w.options.Log, o.String(), in.environ, known)
	installed := o.Project.hostWith(events, host.Options{Naming: in.naming, Env: in.environ, Secrets: known, Log: log})
	operation := language.Operation{
		Project: language.Project{
			File: o.Project.file, Environ: in.environ, Credentials: w.ownEnv().Credentials(), Derived: installed.Package,
		},
		Config: in.config, Snapshot: snapshot, Events: scrubbed(events, known), KeepBundle: keepBundle,
		LoadBundle: o.loadBundle,
	}
	var prepared language.Prepared
	switch {
	case in.program != nil:
		prepared = in.program.Prepare(operation)
	case withProgram:
		prepared.Program = o.program
	}

	r := &run{references: &references{Host: w.options.Host, reader: o.Stack, marks: map[string]string{}}}
	if w.options.Host == nil {
		r.references.Host = w.languages.Host(installed, operation, prepared)
	}
	if prepared.Program != nil {
		r.program = language.WithClassAliases(prepared.Program)
	}
	r.stack = engine.Stack{
		Organization: organization, Project: o.Project.Name, Name: o.Name, Config: in.config, Snapshot: snapshot,
		Host: r.references.host(), Events: events, Parallel: w.options.Parallel,
		FileVariables: in.variableNames, OldProgram: in.fromHistory, BlindToCallbacks: prepared.BlindToCallbacks,
		Variables: in.variables, Credentials: credentialTexts(w.ownEnv(), o.access()), Secrets: known, Log: log,
	}
	return r
}

func (o *session) loadBundle(ctx context.Context, digest string) ([]byte, error) {
	data, err := o.stored().Artifact(ctx, digest, o.key)
	return data, o.explain(err)
}

// host returns the project's real providers.
func (p *Project) host(events event.Sink) *host.Host {
	return p.hostWith(events, host.Options{Env: p.workspace.env})
}

// hostWith completes options from the project and its workspace.
func (p *Project) hostWith(events event.Sink, options host.Options) *host.Host {
	declared := map[string]host.Declared{}
	for name, provider := range p.file.Providers {
		declared[name] = host.Declared{Source: provider.Source, Version: provider.Version}
	}
	options.Dir, options.CacheDir = p.file.WorkDir(), p.workspace.folders.Cache
	options.Installer, options.Declared = p.installer(events), declared
	options.Log, options.Terminal = cmp.Or(options.Log, p.workspace.options.Log), p.workspace.options.Terminal
	return host.New(options)
}

func (p *Project) installer(events event.Sink) *install.Installer {
	w := p.workspace
	var warn func(string)
	if events != nil {
		warn = func(message string) { emit(events, event.Warning, message) }
	}
	return install.New(install.Options{
		Warn:     warn,
		Paths:    filepath.SplitList(w.env.Get("CAIRN_PROVIDER_PATH")),
		Cache:    filepath.Join(w.folders.Cache, "providers"),
		LockFile: filepath.Join(p.Dir, install.LockName),
		Progress: func(at install.Progress) {
			if at.Finished {
				at.Total = at.Done
			}
			if events != nil {
				events(event.Event{Kind: event.Progress, Time: time.Now(), Message: at.Source + " " + at.Version, Done: at.Done, Total: at.Total})
			}
		},
	})
}
