package yamlprogram

import (
	"context"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/suite"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state"
)

// Language is YAML as a language.Runtime.
type Language struct {
	language.Defaults
	// Scripts is the language that a YAML project's unit tests are written in. It writes the editor types for them too.
	Scripts language.Runtime
	// Components returns the SDK's components.
	Components func(language.Project) engine.Components
}

// Info implements language.Runtime.
func (Language) Info() language.Info {
	return language.Info{
		Names: []string{"yaml"}, Title: "YAML",
		Options:  []project.RuntimeOption{{Key: "compiler"}},
		Sections: []string{"resources", "variables", "outputs", "configuration", builtIn},
	}
}

// Build implements language.Runtime.
func (l Language) Build(ctx context.Context, p language.Project) (language.Program, error) {
	bundle, err := Build(ctx, p.File, p.Environ)
	if err != nil {
		return nil, err
	}
	return builtProgram{bundle: bundle, language: l}, nil
}

// Restore implements language.Runtime.
func (l Language) Restore(data []byte, _, _ *state.Snapshot) (language.Program, error) {
	if !IsBundle(data) {
		return nil, language.ErrOtherLanguage
	}
	bundle, err := ParseBundle(data)
	if err != nil {
		return nil, err
	}
	return builtProgram{bundle: bundle, language: l}, nil
}

// Packages goes by the program's types and functions.
func (Language) Packages(ctx context.Context, p language.Project) ([]string, error) {
	bundle, err := Build(ctx, p.File, p.Environ)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, name := range bundle.Packages() {
		if pkg := names.ByName(name); pkg != nil && pkg.Source != "" {
			found = append(found, pkg.Name)
		}
	}
	return found, nil
}

// WriteTypes implements language.Runtime.
func (l Language) WriteTypes(ctx context.Context, p language.Project, more []string) (language.Types, error) {
	return l.Scripts.WriteTypes(ctx, p, more)
}

// Test implements language.Runtime.
func (l Language) Test(ctx context.Context, p language.Project, tests language.Tests) ([]suite.File, error) {
	return l.Scripts.Test(ctx, p, tests)
}

// builtProgram is a Bundle as a language.Program.
type builtProgram struct {
	language.ProgramDefaults
	bundle   *Bundle
	language Language
}

func (p builtProgram) Digest() string { return p.bundle.Digest() }

func (p builtProgram) Files() []string { return p.bundle.Files() }

func (p builtProgram) Bundle() ([]byte, bool) { return p.bundle.Bytes(), true }

func (p builtProgram) Prepare(op language.Operation) language.Prepared {
	options := Options{
		Dir: op.File.Dir(), WorkDir: op.File.WorkDir(), Components: p.language.Components(op.Project),
		Listed: slices.Collect(maps.Keys(op.File.Providers)), Derived: op.Derived,
	}
	return language.Prepared{Program: p.bundle.Program(options)}
}

func (p builtProgram) Lint(ctx context.Context, in language.Project, trace *lint.Trace) error {
	return trace.Run(ctx, p.Prepare(language.Operation{Project: in}).Program)
}

func (p builtProgram) FitTo(context.Context, language.Deployed) (language.Program, error) {
	return p, nil
}
