package jsruntime

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/names/typings"
	"github.com/cairn/cairn/state/spelling"
)

// Packages goes by the project's imports.
func (Language) Packages(_ context.Context, p language.Project) ([]string, error) {
	imports, err := projectImports(p.File)
	var found []string
	for _, path := range imports {
		if name, derived := strings.CutPrefix(path, names.DerivedPrefix); derived {
			found = append(found, name)
		} else if pkg, _ := names.ByImport(path); pkg != nil && pkg.Source != "" {
			found = append(found, pkg.Name)
		}
	}
	return found, err
}

// WriteTypes writes TypeScript declarations for the SDK, and for the packages that the project imports or lists.
func (Language) WriteTypes(ctx context.Context, p language.Project, more []string) (language.Types, error) {
	imports, err := projectImports(p.File)
	if err != nil {
		return language.Types{}, err
	}
	for name := range p.File.Providers {
		if pkg := names.ByName(name); pkg != nil {
			imports = append(imports, pkg.Import)
		} else {
			imports = append(imports, names.DerivedPrefix+name)
		}
	}
	packages := map[string]*names.Package{}
	for _, path := range slices.Concat(imports, more) {
		pkg, _ := names.ByImport(path)
		if name, derived := strings.CutPrefix(path, names.DerivedPrefix); derived {
			if pkg, err = p.Derived(ctx, name); err != nil {
				return language.Types{}, err
			}
		}
		if pkg != nil {
			packages[pkg.Import] = pkg
		} else if slices.Contains(more, path) {
			return language.Types{}, unknownImport(path)
		}
	}
	configured, err := typings.Write(p.File.Dir(), SDK(), slices.Collect(maps.Values(packages)))
	return language.Types{Packages: slices.Sorted(maps.Keys(packages)), Configured: configured}, err
}

func unknownImport(path string) error {
	var known []string
	for _, pkg := range names.Packages() {
		known = append(known, pkg.Import)
	}
	if near := spelling.Nearest(path, known); len(near) > 0 {
		return fmt.Errorf("%q is not the import path of a provider package (%s)", path, spelling.DidYouMean(near[0]))
	}
	return fmt.Errorf("%q is not the import path of a provider package", path)
}

// projectImports lists the packages that the program and its libraries import. It also reads each of the project's
// files by itself, so as to serve a program that does not build yet, and files that it does not reach, such as tests.
func projectImports(file *project.Project) ([]string, error) {
	dir := file.Dir()
	files, err := projectScripts(dir)
	if err != nil {
		return nil, err
	}
	var found []string
	if bundle, err := (Language{}).source(file).Build(); err == nil {
		found = bundle.Imports()
		for _, name := range bundle.Files() {
			files = append(files, filepath.Join(dir, name))
		}
	}
	slices.Sort(files)
	for _, path := range slices.Compact(files) {
		imports, err := ImportsOf(dir, path)
		if err != nil {
			return nil, err
		}
		found = append(found, imports...)
	}
	for i, path := range found {
		rest, isPulumis := strings.CutPrefix(path, "@pulumi/")
		name, _, _ := strings.Cut(rest, "/")
		if provider := names.ComponentProvider(name); isPulumis && provider != "" {
			found[i] = names.ByName(provider).Import
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

var scriptName = regexp.MustCompile(`\.[cm]?[jt]sx?$`)

// projectScripts lists the scripts below dir, apart from those of packages, hidden folders and other projects.
func projectScripts(dir string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name, absolute := entry.Name(), filepath.Join(dir, path)
		switch {
		case entry.IsDir() && (name == "node_modules" || strings.HasPrefix(name, ".") || holdsProject(absolute)):
			return fs.SkipDir
		case entry.Type().IsRegular() && scriptName.MatchString(name):
			files = append(files, absolute)
		}
		return nil
	})
	return files, err
}

func holdsProject(dir string) bool {
	file, err := project.Find(dir)
	return err == nil && filepath.Dir(file) == dir
}
