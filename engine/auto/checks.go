package auto

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/suite"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// TestOptions picks unit tests.
type TestOptions struct {
	// Paths are test files, and folders to look for them in. The default is the project's folder.
	Paths []string
	// Filter, if set, picks tests by their full names.
	Filter *regexp.Regexp
	// Done, if set, gets each file's results as they come.
	Done func(suite.File)
}

// Test runs the project's unit tests, each file in a fresh runtime, with no backend, key or provider. A test that
// fails is a result, and no error.
func (p *Project) Test(ctx context.Context, options TestOptions) ([]suite.File, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	offline := p.forLanguage(nil)
	build := sync.OnceValues(func() (engine.Program, error) {
		program, err := p.build(ctx)
		if err != nil {
			return nil, err
		}
		return program.Prepare(language.Operation{Project: offline}).Program, nil
	})
	files, err := p.runtime().Test(ctx, offline, language.Tests{
		Paths: options.Paths, Filter: options.Filter, Done: options.Done, Program: build, Config: p.testConfig,
	})
	if err != nil && errors.Is(err, ctx.Err()) {
		return files, ErrStopped
	}
	return files, err
}

// testConfig adds the declared defaults. A key that is required and not given fails only if the program reads it.
func (p *Project) testConfig(given map[string]resource.Value) (map[string]resource.Value, error) {
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(p.file.Declarations)) {
		d := p.file.Declarations[key]
		v, set := given[key]
		if !set {
			v = d.Default
		} else if err := d.Check(v); err != nil {
			faults = append(faults, fmt.Errorf("%s %w", key, err))
		}
		if !v.IsNull() {
			given[key] = v.SecretIf(d.Secret)
		}
	}
	return given, errors.Join(faults...)
}

// lintTimeLimit bounds the run of a program under lint.
const lintTimeLimit = 5 * time.Minute

// Lint checks the program with one stack's config. It reads the stack's file, which need not exist, and its
// environments, but no state or key; the program runs against stand-in values.
func (p *Project) Lint(ctx context.Context, stack string) ([]lint.Finding, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	file, err := p.file.LoadStack(stack)
	if err != nil {
		return nil, err
	}
	if _, err := p.file.Guardrails(); err != nil {
		return nil, err
	}
	program, err := p.build(ctx)
	if err != nil {
		return nil, err
	}
	tooLong := fmt.Errorf("the program ran for more than %v", lintTimeLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, lintTimeLimit, tooLong)
	defer cancel()
	checked, environ := lintStack(ctx, p, stack, file)
	trace := lint.NewTrace(p.file, checked)
	offline := p.forLanguage(nil)
	offline.Environ = environ
	derive := offline.Derived
	var derived []*names.Package
	offline.Derived = func(ctx context.Context, name string) (*names.Package, error) {
		pkg, err := derive(ctx, name)
		if err == nil {
			derived = append(derived, pkg)
		}
		return pkg, err
	}
	if err := program.Lint(ctx, offline, trace); err != nil {
		return nil, err
	}
	return trace.Findings(func(token string) *names.Entry {
		entry, _ := names.Lookup(token) // a type of the program's own has no schema
		for _, pkg := range derived {
			if entry == nil && pkg.Has(token) {
				entry, _ = pkg.Entry(token)
			}
		}
		return entry
	}), nil
}

// ConfiguredStacks lists the stacks that have a file, without asking the backend.
func (p *Project) ConfiguredStacks() ([]string, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	return p.file.StackNames()
}
