package auto

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/yamlprogram"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/providers/terraform/install"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// inputs is what a run is made from, besides state. A Plan keeps its own, so that what was reviewed is what runs.
type inputs struct {
	// bundle is nil for a destroy, and for a program written in Go.
	bundle bundle
	// upgraded says that the stack holds nothing of the way the first release ran JavaScript.
	upgraded bool
	config   map[string]resource.Value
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

// inputs reads the config and, for a run that needs it, bundles the program.
func (o *session) inputs(ctx context.Context, withProgram bool, events event.Sink) (*inputs, error) {
	for _, warning := range settingWarnings(o) {
		emit(events, event.Warning, warning)
	}
	if withProgram && o.program == nil && o.Project.file.Runtime != yamlprogram.Runtime {
		if warning := manifestWarning(o.Project.file.WorkDir()); warning != "" {
			emit(events, event.Warning, warning)
		}
	}
	pinned, _ := replaceSecrets(resource.Map(o.sealedConfig()), func(secret resource.Value) (resource.Value, error) {
		return resource.Map(map[string]resource.Value{"secure": resource.String(secret.Ciphertext() + secret.Text())}), nil
	})
	in := &inputs{configPin: digest(pinned.String())}
	var err error
	if withProgram {
		if in.bundle, err = o.build(ctx); err != nil {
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
	return in, upgrade(ctx, o, in, events)
}

func (s *Stack) build(ctx context.Context) (bundle, error) {
	file := s.Project.file
	switch {
	case s.program != nil:
		return nil, nil
	case s.source != "":
		return javaScriptSource(s).Build()
	}
	if err := file.CheckProgram(); err != nil {
		return nil, err
	}
	switch {
	case file.Runtime == yamlprogram.Runtime:
		return yamlprogram.Build(ctx, file, s.workspace().env)
	case file.Runtime != "nodejs" && file.Runtime != "bun":
		return nil, fmt.Errorf("%s: Cairn runs JavaScript and TypeScript (runtime: nodejs) and YAML (runtime: yaml), not %q", file.Path(), file.Runtime)
	default:
		return javaScriptSource(s).Build()
	}
}

func (in *inputs) bundleDigest() string {
	if in.bundle == nil {
		return ""
	}
	return in.bundle.Digest()
}

// run is the parts of one engine operation, put together.
type run struct {
	stack engine.Stack
	// program is nil if the operation runs none.
	program    engine.Program
	references *references
	// madeSecret says that the program marked a value as secret, which its text may hold.
	madeSecret atomic.Bool
	// keepBundle is set for a deploy. A dynamic resource calls it before its record names the bundle.
	keepBundle func() error
}

// wire prepares an engine operation on a snapshot whose secrets are open.
func (o *session) wire(snapshot *state.Snapshot, in *inputs, withProgram bool, events event.Sink) *run {
	w, events := o.workspace(), serial(events)
	r := &run{references: &references{reader: o.Stack, marks: map[string]string{}}}
	js := jsruntime.Options{Dir: o.Project.Dir, WorkDir: o.Project.file.WorkDir(), Environ: in.environ}
	js.Credentials = w.ownEnv().Credentials()
	known := &resource.SecretTexts{}
	log := runLog(w.options.Log, o.String(), in.environ, known)
	dynamic := func(context.Context, providers.Setup) (providers.Provider, error) { return js.Dynamic, nil }
	installed := o.Project.hostWith(events, host.Options{
		Naming: in.naming, Env: in.environ, Secrets: known, Log: log,
		Extra: map[string]host.Factory{jsruntime.DynamicPackage: dynamic},
	})
	js.Derived = installed.Package
	js.Dynamic = jsruntime.NewDynamic(jsruntime.DynamicOptions{
		Options: js, Project: o.Project.Name, Config: in.config, Snapshot: snapshot, Events: scrubbed(events, known),
		Keep: func(*jsruntime.Bundle) error { return r.keepBundle() },
		Load: func(ctx context.Context, digest string) (*jsruntime.Bundle, error) {
			data, err := o.stored().Artifact(ctx, digest, o.key)
			if err != nil {
				return nil, o.explain(err)
			}
			return jsruntime.ParseBundle(data)
		},
	})
	if r.references.Host = w.options.Host; w.options.Host == nil {
		r.references.Host = installed
	}
	r.stack = engine.Stack{
		Organization: organization, Project: o.Project.Name, Name: o.Name, Config: in.config, Snapshot: snapshot,
		Host: r.references.host(), Events: events, Parallel: w.options.Parallel,
		FileVariables: in.variableNames, OldProgram: in.fromHistory,
		Variables: in.variables, Credentials: credentialTexts(w.ownEnv(), o.access()), Secrets: known, Log: log,
	}
	switch {
	case in.bundle != nil:
		r.program = watched{o.Project.programOf(in.bundle, js), &r.madeSecret}
	case withProgram:
		r.program = o.program
	}
	if r.program != nil {
		r.program = withClassAliases{r.program}
	}
	return r
}

// host returns the project's real providers.
func (p *Project) host(events event.Sink, extra map[string]host.Factory) *host.Host {
	return p.hostWith(events, host.Options{Env: p.workspace.env, Extra: extra})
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

// watched is a program that says whether it made a secret.
type watched struct {
	engine.Program
	madeSecret *atomic.Bool
}

type watchedMonitor struct {
	engine.Monitor
	madeSecret *atomic.Bool
}

func (p watched) Run(ctx context.Context, m engine.Monitor) error {
	return p.Program.Run(ctx, watchedMonitor{m, p.madeSecret})
}

func (m watchedMonitor) MarkSecret(v resource.Value) {
	m.madeSecret.Store(true)
	m.Monitor.MarkSecret(v)
}
