package auto

import (
	"context"
	"errors"
	"regexp"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/offline"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/suite"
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
	described := p.forLanguage(nil)
	build := sync.OnceValues(func() (engine.Program, error) {
		program, err := p.build(ctx)
		if err != nil {
			return nil, err
		}
		return program.Prepare(language.Operation{Project: described}).Program, nil
	})
	config := func(given map[string]resource.Value) (map[string]resource.Value, error) {
		return offline.TestConfig(p.file, given)
	}
	files, err := p.runtime().Test(ctx, described, language.Tests{
		Paths: options.Paths, Filter: options.Filter, Done: options.Done, Program: build, Config: config,
	})
	if err != nil && errors.Is(err, ctx.Err()) {
		return files, ErrStopped
	}
	return files, err
}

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
	readEnvironments := func(ctx context.Context) (*environment.Opened, error) {
		store, err := p.workspace.store(ctx, p)
		if err != nil {
			return nil, err
		}
		s := &Stack{Project: p, Name: stack, store: store}
		return s.environmentsOf(ctx, file).Masked()
	}
	return offline.Lint{
		Project: p.forLanguage(nil), Program: program, Stack: stack, File: file, ReadEnvironments: readEnvironments,
	}.Run(ctx)
}

// ConfiguredStacks lists the stacks that have a file, without asking the backend.
func (p *Project) ConfiguredStacks() ([]string, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	return p.file.StackNames()
}
