package auto

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/suite"
	"github.com/cairn/cairn/jsruntime"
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
	paths, err := p.testFiles(options.Paths)
	if err != nil {
		return nil, err
	}
	runtime := p.offlineRuntime()
	settings := jsruntime.TestOptions{Options: runtime, Project: p.Name, Filter: options.Filter, Config: p.testConfig}
	settings.Entry, settings.TSConfig = p.file.Main, p.file.TSConfig
	settings.Program = sync.OnceValues(func() (engine.Program, error) {
		bundle, err := (&Stack{Project: p}).build(ctx)
		if err != nil {
			return nil, err
		}
		return p.programOf(bundle, runtime), nil
	})
	var files []suite.File
	for _, path := range paths {
		file := suite.File{Path: path, Tests: jsruntime.Test(ctx, path, settings)}
		if ctx.Err() != nil {
			return files, ErrStopped
		}
		if relative, err := filepath.Rel(p.Dir, path); err == nil {
			file.Path = filepath.ToSlash(relative)
		}
		if files = append(files, file); options.Done != nil {
			options.Done(file)
		}
	}
	return files, nil
}

// offlineRuntime opens a provider only for the schema of a package that has no table.
func (p *Project) offlineRuntime() jsruntime.Options {
	return jsruntime.Options{Dir: p.Dir, WorkDir: p.file.WorkDir(), Environ: p.workspace.env, Derived: p.host(nil, nil).Package}
}

func (p *Project) testFiles(paths []string) ([]string, error) {
	if len(paths) == 0 {
		paths = []string{p.Dir}
	}
	var files []string
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		found := []string{path}
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			found, err = suite.Discover(path)
		}
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no test files in %s: name one like index.test.ts", path)
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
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
	bundle, err := (&Stack{Project: p}).build(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lintTimeLimit, fmt.Errorf("the program ran for more than %v", lintTimeLimit))
	defer cancel()
	checked, environ := lintStack(ctx, p, stack, file)
	runtime, trace := p.offlineRuntime(), lint.NewTrace(p.file, checked)
	runtime.Environ = environ
	derive, derived := runtime.Derived, []*names.Package{}
	runtime.Derived = func(ctx context.Context, name string) (*names.Package, error) {
		pkg, err := derive(ctx, name)
		if err == nil {
			derived = append(derived, pkg)
		}
		return pkg, err
	}
	if js, ok := bundle.(*jsruntime.Bundle); ok {
		err = js.Inspect(ctx, runtime, trace)
	} else {
		err = trace.Run(ctx, p.programOf(bundle, runtime))
	}
	if err != nil {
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
