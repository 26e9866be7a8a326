package auto

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/component"
	"github.com/cairn/cairn/engine/language/yamlprogram"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/providers/names"
)

// providerNames returns the names that were given, or else those of the packages that need a Terraform provider.
func (p *Project) providerNames(ctx context.Context, given []string) ([]string, error) {
	if p.Err != nil || len(given) > 0 {
		return given, p.Err
	}
	imports, err := p.imports()
	if p.file.Runtime == yamlprogram.Runtime {
		imports, err = p.yamlImports(ctx)
	}
	found := slices.Collect(maps.Keys(p.file.Providers))
	for _, path := range imports {
		if name, derived := strings.CutPrefix(path, names.DerivedPrefix); derived {
			found = append(found, name)
		} else if pkg, _ := names.ByImport(path); pkg != nil && pkg.Source != "" {
			found = append(found, pkg.Name)
		}
	}
	slices.Sort(found)
	return slices.Compact(found), err
}

// yamlImports lists the packages that a YAML program uses, as another program would import them.
func (p *Project) yamlImports(ctx context.Context) (imports []string, err error) {
	bundle, err := yamlprogram.Build(ctx, p.file, p.workspace.env)
	if err != nil {
		return nil, err
	}
	for _, name := range bundle.Packages() {
		if pkg := names.ByName(name); pkg != nil {
			imports = append(imports, pkg.Import)
		}
	}
	return imports, nil
}

var sourceFile = regexp.MustCompile(`\.[cm]?[jt]sx?$`)

func holdsProject(dir string) bool {
	file, err := project.Find(dir)
	return err == nil && filepath.Dir(file) == dir
}

// imports lists the packages that the program and its libraries import. It also reads each of the project's files by
// itself, so as to serve a program that does not build yet, and files that the program does not reach, such as tests.
func (p *Project) imports() ([]string, error) {
	var files, found []string
	if bundle, err := javaScriptSource(&Stack{Project: p}).Build(); err == nil {
		found = bundle.Imports()
		for _, file := range bundle.Files() {
			files = append(files, filepath.Join(p.Dir, file))
		}
	}
	err := fs.WalkDir(os.DirFS(p.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".") || holdsProject(filepath.Join(p.Dir, path))):
			return fs.SkipDir
		case entry.Type().IsRegular() && sourceFile.MatchString(path):
			files = append(files, filepath.Join(p.Dir, path))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		paths, err := jsruntime.ImportsOf(p.Dir, file)
		if err != nil {
			return nil, err
		}
		found = append(found, paths...)
	}
	for i, path := range found {
		rest, isPulumis := strings.CutPrefix(path, "@pulumi/")
		name, _, _ := strings.Cut(rest, "/")
		if provider := component.Provider(name); isPulumis && provider != "" {
			found[i] = names.ByName(provider).Import
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}
