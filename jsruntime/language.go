package jsruntime

import (
	"context"
	"path/filepath"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/policy"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/suite"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Language is JavaScript and TypeScript as a language.Runtime.
type Language struct {
	language.Defaults
	// Text, if set, is the program itself, in place of the project's files.
	Text string
}

// Info implements language.Runtime.
func (Language) Info() language.Info {
	return language.Info{
		Names: []string{"nodejs", "bun"}, Title: "JavaScript and TypeScript", NeedsTypes: true, RunsPacks: true,
		Options: runtimeOptions,
	}
}

var runtimeOptions = []project.RuntimeOption{
	{Key: "tsconfig"},
	{
		Key: "typescript", IgnoredValue: "false",
		Ignored: "Cairn always compiles TypeScript; to run JavaScript that you built, name it in `main`",
	},
	{Key: "nodeargs", Ignored: "the program runs inside Cairn, not on Node"},
	// These two only say how `pulumi install` fetches packages, and change no deploy in Pulumi either.
	{Key: "packagemanager"},
	{Key: "production"},
}

func (l Language) source(file *project.Project) Source {
	if l.Text != "" {
		return Source{Dir: file.Dir(), Text: l.Text, TSConfig: file.TSConfig}
	}
	return Source{Dir: file.Dir(), Entry: file.Main, TSConfig: file.TSConfig}
}

// Build bundles the program.
func (l Language) Build(_ context.Context, p language.Project) (language.Program, error) {
	source := l.source(p.File)
	bundle, err := source.Build()
	if err != nil {
		return nil, err
	}
	return builtProgram{bundle: bundle, source: source}, nil
}

// Restore takes any bytes for its own, since a JavaScript bundle does not name its language.
func (Language) Restore(data []byte, then, now *state.Snapshot) (language.Program, error) {
	bundle, err := ParseBundle(data)
	if err != nil {
		return nil, err
	}
	return builtProgram{bundle: withLaterURNs(bundle, then, now)}, nil
}

// Providers reads and deletes dynamic resources, with the programs in history that declared them.
func (Language) Providers(op language.Operation) map[string]providers.Provider {
	return map[string]providers.Provider{DynamicPackage: dynamicFor(op)}
}

// Warnings compares package.json with the versions of the packages that Cairn follows.
func (Language) Warnings(p language.Project) []string {
	if warning := manifestWarning(p.File.WorkDir()); warning != "" {
		return []string{warning}
	}
	return nil
}

// Test runs each file in a fresh runtime.
func (Language) Test(ctx context.Context, p language.Project, tests language.Tests) ([]suite.File, error) {
	dir := p.File.Dir()
	if len(tests.Paths) == 0 {
		tests.Paths = []string{dir}
	}
	paths, err := suite.Discover(tests.Paths)
	if err != nil {
		return nil, err
	}
	options := TestOptions{
		Options: OptionsFor(p), Entry: p.File.Main, TSConfig: p.File.TSConfig,
		Project: p.File.Name, Program: tests.Program, Config: tests.Config, Filter: tests.Filter,
	}
	var files []suite.File
	for _, path := range paths {
		file := suite.File{Path: path, Tests: Test(ctx, path, options)}
		if err := ctx.Err(); err != nil {
			return files, err
		}
		if relative, err := filepath.Rel(dir, path); err == nil {
			file.Path = filepath.ToSlash(relative)
		}
		files = append(files, file)
		if tests.Done != nil {
			tests.Done(file)
		}
	}
	return files, nil
}

// BuildPack bundles a policy pack.
func (Language) BuildPack(dir string, manifest resource.Value) (language.Pack, error) {
	tsconfig := manifest.Field("runtime").Field("options").Field("tsconfig").Text()
	bundle, err := Source{Dir: dir, Entry: manifest.Field("main").Text(), TSConfig: tsconfig}.Build()
	if err != nil {
		return nil, err
	}
	start := func(
		ctx context.Context, environ []string, run engine.Info, log func(event.Severity, string),
	) (policy.Pack, error) {
		return bundle.Pack(ctx, Options{Dir: dir, Environ: environ}, run, log)
	}
	return start, nil
}

// OptionsFor returns the Options of a program that runs in a project.
func OptionsFor(p language.Project) Options {
	return Options{
		Dir: p.File.Dir(), WorkDir: p.File.WorkDir(), Environ: p.Environ, Credentials: p.Credentials, Derived: p.Derived,
	}
}

func dynamicFor(op language.Operation) *Dynamic {
	return NewDynamic(DynamicOptions{
		Options: OptionsFor(op.Project), Project: op.File.Name, Config: op.Config, Snapshot: op.Snapshot, Events: op.Events,
		Keep: func(*Bundle) error { return op.KeepBundle() },
		Load: func(ctx context.Context, digest string) (*Bundle, error) {
			data, err := op.LoadBundle(ctx, digest)
			if err != nil {
				return nil, err
			}
			return ParseBundle(data)
		},
	})
}

// builtProgram is a Bundle as a language.Program.
type builtProgram struct {
	bundle *Bundle
	// source is where the bundle was built from. It is empty for one from history.
	source Source
	// stackUpgraded says that FitTo found nothing of the first release in the stack.
	stackUpgraded bool
}

func (p builtProgram) Digest() string { return p.bundle.Digest() }

func (p builtProgram) Files() []string { return p.bundle.Files() }

func (p builtProgram) Bundle() ([]byte, bool) { return p.bundle.Bytes(), true }

func (p builtProgram) Prepare(op language.Operation) language.Prepared {
	options := OptionsFor(op.Project)
	if op.Snapshot == nil { // a unit test's mocks answer for dynamic resources too
		return language.Prepared{Program: p.bundle.Program(options)}
	}
	options.Dynamic = dynamicFor(op)
	return language.Prepared{
		Program:   p.bundle.Program(options),
		Providers: map[string]providers.Provider{DynamicPackage: options.Dynamic},
	}
}

func (p builtProgram) Lint(ctx context.Context, in language.Project, trace *lint.Trace) error {
	return p.bundle.Inspect(ctx, OptionsFor(in), trace)
}
