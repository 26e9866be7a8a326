// Package offline runs a program against stand-ins, for lint and unit tests. It needs no state or key.
package offline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/auto/internal/stackname"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// lintTimeLimit bounds the run of a program under lint.
const lintTimeLimit = 5 * time.Minute

// Lint checks a program with one stack's config.
type Lint struct {
	Project language.Project
	Program language.Program
	Stack   string
	File    *project.StackFile
	// ReadEnvironments returns the stack's environments, with their secrets unknown. It needs the backend, so it is
	// called only if File lists some.
	ReadEnvironments func(context.Context) (*environment.Opened, error)
}

// Run returns what is doubtful in the program and the config.
func (l Lint) Run(ctx context.Context) ([]lint.Finding, error) {
	tooLong := fmt.Errorf("the program ran for more than %v", lintTimeLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, lintTimeLimit, tooLong)
	defer cancel()
	stack, variables := l.stackWithoutKey(ctx)
	trace := lint.NewTrace(l.Project.File, stack)
	types := &schemas{derive: l.Project.Derived}
	forRun := l.Project
	forRun.Environ = slices.Concat(l.Project.Environ, variables)
	forRun.Derived = types.deriveAndKeep
	if err := l.Program.Lint(ctx, forRun, trace); err != nil {
		return nil, err
	}
	return trace.Findings(types.entryOf), nil
}

// stackWithoutKey returns the config and the further variables that a deploy would give the program, as far as they can
// be had with no key. A stack whose environments cannot be read is still checked.
func (l Lint) stackWithoutKey(ctx context.Context) (stack lint.Stack, variables []string) {
	stack = lint.Stack{Organization: stackname.Organization, Name: l.Stack, File: l.File, Config: l.File.Config}
	if l.File.EnvironmentLine() == 0 {
		return stack, nil
	}
	attached, err := l.ReadEnvironments(ctx)
	if err == nil && attached == nil {
		err = errors.New("`environment` lists none")
	}
	if err == nil {
		stack.Config, err = stackconfig.Overlay(l.Project.File, attached, l.File.Config)
	}
	if err != nil {
		stack.Unread = "the stack's environments could not be read: " + err.Error()
		return stack, nil
	}
	if attached.Values.Field(environment.ConfigKey).IsUnknown() {
		stack.Unread = "the environments' " + environment.ConfigKey + " comes from a source, which lint does not call"
	}
	return stack, standInVariables(attached.Values)
}

// standInVariables has an environment's variables, with "1" for each secret and an empty file for each of its files.
func standInVariables(values resource.Value) []string {
	var variables []string
	for name, v := range values.Field(environment.VariablesKey).Fields() {
		switch {
		case v.IsUnknown():
			variables = append(variables, name+"=1")
		case !v.IsNull():
			variables = append(variables, name+"="+v.Text())
		}
	}
	for name := range values.Field(environment.FilesKey).Fields() {
		variables = append(variables, name+"="+os.DevNull)
	}
	return variables
}

// schemas knows the types that Cairn carries, and those of the providers whose schemas the program has asked for.
type schemas struct {
	derive  func(context.Context, string) (*names.Package, error)
	derived []*names.Package
}

func (s *schemas) deriveAndKeep(ctx context.Context, name string) (*names.Package, error) {
	pkg, err := s.derive(ctx, name)
	if err == nil {
		s.derived = append(s.derived, pkg)
	}
	return pkg, err
}

// entryOf returns nil for a type that has no schema, such as a component of the program's own.
func (s *schemas) entryOf(token string) *names.Entry {
	entry, _ := names.Lookup(token)
	for _, pkg := range s.derived {
		if entry == nil && pkg.Has(token) {
			entry, _ = pkg.Entry(token)
		}
	}
	return entry
}
