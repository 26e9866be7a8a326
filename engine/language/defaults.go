package language

import (
	"context"
	"errors"
	"fmt"

	"github.com/cairn/cairn/engine/codegen"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/suite"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Defaults is the optional part of a Runtime, for a language that only builds and runs programs.
type Defaults struct{}

// FindProgram finds none.
func (Defaults) FindProgram(*project.Project) string { return "" }

// Check leaves every fault to Build.
func (Defaults) Check(*project.Project, *Found) error { return nil }

// Restore knows no bundle.
func (Defaults) Restore([]byte, *state.Snapshot, *state.Snapshot) (Program, error) {
	return nil, ErrOtherLanguage
}

// Providers has none.
func (Defaults) Providers(Operation) map[string]providers.Provider { return nil }

// Warnings has none.
func (Defaults) Warnings(Project) []string { return nil }

// Packages finds none, so each provider is installed when a run first needs it.
func (Defaults) Packages(context.Context, Project) ([]string, error) { return nil, nil }

// WriteTypes refuses.
func (Defaults) WriteTypes(_ context.Context, p Project, _ []string) (Types, error) {
	return Types{}, fmt.Errorf("there are no editor types for `runtime: %s`", p.File.Runtime)
}

// Test refuses.
func (Defaults) Test(_ context.Context, p Project, _ Tests) ([]suite.File, error) {
	return nil, fmt.Errorf("there is no test runner for `runtime: %s`", p.File.Runtime)
}

// Declare writes TypeScript.
func (Defaults) Declare(additions []codegen.Addition) codegen.Program {
	return codegen.Declare(additions...)
}

// BuildPack refuses.
func (Defaults) BuildPack(string, resource.Value) (Pack, error) { return nil, errors.ErrUnsupported }

// ProgramDefaults is the optional part of a Program, for one that runs from its files. It has no FitTo, whose usual
// answer is the program itself: an embedded value cannot return the one that holds it.
type ProgramDefaults struct{}

// Bundle has none.
func (ProgramDefaults) Bundle() ([]byte, bool) { return nil, false }

// Lint refuses.
func (ProgramDefaults) Lint(_ context.Context, p Project, _ *lint.Trace) error {
	return fmt.Errorf("there is no lint for `runtime: %s`", p.File.Runtime)
}

// HistoryDetails has none.
func (ProgramDefaults) HistoryDetails(bool) map[string]string { return nil }
