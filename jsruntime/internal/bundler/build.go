// Package bundler turns a program's files into one script for goja, with esbuild. The script finds everything outside
// itself through two variables, `require` and `__cairn`, which package jsruntime supplies.
//
// Stored programs are known by their digest, so the same files must give the same bytes wherever they lie.
package bundler

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/cairn/cairn/jsruntime/tsconfig"
)

// InlineName is the file that errors name in a program that was given as a string.
const InlineName = "program.ts"

// Source says where a program is. Dir, Entry, Text and TSConfig are as in jsruntime.Source.
type Source struct {
	Dir, Entry, Text, TSConfig string
	Runtime                    Runtime
}

// Runtime knows the modules that are supplied when the program runs, and so are left out of the bundle.
type Runtime interface {
	// Provides reports whether an import path is the runtime's, so that it is never taken from node_modules.
	Provides(path string) bool
	// CheckImport refuses a provided path that cannot work. byPackage says that the importer is in node_modules.
	CheckImport(path string, byPackage bool) error
}

// Result is a bundled program.
type Result struct {
	Code, SourceMap string
	// Files are the program's own source files, and Imports are the paths that it imports from the Runtime.
	Files, Imports []string
	Warnings       []string
	// UnlikeFirstFormat says that Build and BuildFirstFormat may give code that means different things. Each reports
	// the signs that it can see in its own output.
	UnlikeFirstFormat bool
}

// Build bundles the program. A fault in its code is an *event.ProgramError.
func (s Source) Build() (Result, error) {
	b, err := s.builder()
	if err != nil {
		return Result{}, err
	}
	return b.build()
}

// builder makes one bundle.
type builder struct {
	files   *sourceFiles
	runtime Runtime
	// entry is an absolute path, which ends in a slash if it is a folder.
	entry  string
	config tsconfig.Config
	// inline says that the entry is not on disk, and test that it is a file of unit tests.
	inline, test bool

	// entryFile is the file that entry leads to, and entryWarnings warns if Pulumi would choose another.
	// resolveEntry sets both.
	entryFile     string
	entryWarnings []string
}

func (s Source) builder() (*builder, error) {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return nil, err
	}
	b := &builder{files: newSourceFiles(dir), runtime: s.Runtime, entry: s.Entry}
	if s.Text != "" {
		b.inline, b.entry = true, filepath.Join(b.files.dir, InlineName)
		b.files.texts[b.entry] = strings.ToValidUTF8(s.Text, "\ufffd")
	}
	if !filepath.IsAbs(b.entry) {
		b.entry = filepath.Join(dir, b.entry)
	}
	if info, err := os.Stat(b.entry); err == nil && info.IsDir() {
		b.entry += "/"
	}
	b.config, err = readTSConfig(dir, b.entry, s.TSConfig)
	return b, err
}

// BuildTest bundles a file of unit tests, under the tsconfig beside it or else the program's.
func (s Source) BuildTest(file string) (Result, error) {
	b, err := s.builder()
	if err != nil {
		return Result{}, err
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(s.Dir, file)
	}
	b.entry, b.test = file, true
	if _, err := os.Stat(filepath.Join(filepath.Dir(file), "tsconfig.json")); err == nil && s.TSConfig == "" {
		b.config, err = readTSConfig(s.Dir, file, "")
		if err != nil {
			return Result{}, err
		}
	}
	return b.build()
}

// build makes CommonJS modules of a program, as Pulumi's Node host does, unless it is an ES module.
func (b *builder) build() (Result, error) {
	built, err := b.commonJS(true)
	if errors.Is(err, errPackagesApart) {
		built, err = b.commonJS(false)
	}
	if errors.Is(err, errESModule) {
		built, err = b.esModule()
	}
	if err != nil {
		return Result{}, err
	}
	built.Files, built.Imports = built.graph.ownFiles(), built.graph.providedImports(b.runtime)
	built.Warnings = slices.Concat(newTypeScript(b.config, false).warnings(), b.entryWarnings, b.files.sortedWarnings())
	return built.Result, nil
}

// built is a Result in the making, with the imports that esbuild found.
type built struct {
	Result
	graph importGraph
}

// options returns what every pass of esbuild over the program has in common. Load gives esbuild each file.
func (b *builder) options(ts typeScript, load func(path string) (esbuild.OnLoadResult, error)) esbuild.BuildOptions {
	setup := func(pass esbuild.PluginBuild) {
		b.addGlue(pass)
		files := esbuild.OnLoadOptions{Filter: `.`, Namespace: "file"}
		pass.OnLoad(files, func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) { return load(args.Path) })
	}
	return esbuild.BuildOptions{
		AbsWorkingDir: b.files.dir,
		EntryPoints:   []string{entryGlue},
		Outfile:       "bundle.js",
		Format:        esbuild.FormatESModule,
		Bundle:        true,
		Platform:      esbuild.PlatformNode,
		Target:        esbuild.ES2022,
		Supported:     ts.supports(),
		Define:        importMeta(),
		TsconfigRaw:   ts.forBundle(),
		LegalComments: esbuild.LegalCommentsNone,
		Metafile:      true,
		Plugins:       []esbuild.Plugin{{Name: glueNamespace, Setup: setup}},
		// Node runs every module and statement, whatever "sideEffects": false or a __PURE__ comment says of it.
		TreeShaking:       esbuild.TreeShakingFalse,
		IgnoreAnnotations: true,
	}
}

func importMeta() map[string]string { return map[string]string{"import.meta": "__cairn.meta"} }

// importGraph has each module of a program by name, with what its imports lead to.
type importGraph map[string]struct {
	// Format is "esm" for a file that is written with import or export.
	Format  string
	Imports []struct {
		Path, Original string
		External       bool
	}
}

func readGraph(result esbuild.BuildResult) (importGraph, error) {
	var meta struct{ Inputs importGraph }
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return nil, fmt.Errorf("listing the program's files: %w", err)
	}
	return meta.Inputs, nil
}

func (g importGraph) ownFiles() []string {
	files := slices.Sorted(maps.Keys(g))
	return slices.DeleteFunc(files, func(file string) bool { return IsGlue(file) || InPackage(file) })
}

// providedImports lists the import paths that the runtime answers for.
func (g importGraph) providedImports(rt Runtime) []string {
	var paths []string
	for _, file := range slices.Sorted(maps.Keys(g)) {
		if path, ok := strings.CutPrefix(file, glueNamespace+":"); ok && rt.Provides(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
