package jsruntime

import (
	"cmp"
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

// inlineName is the file that errors name in a program that was given as a string.
const inlineName = "program.ts"

// Source says where a program is.
type Source struct {
	// Dir is the project's folder.
	Dir string
	// Entry is a file or a folder, relative to Dir. In a folder the program starts at package.json's main, or else at
	// index.ts or index.js.
	Entry string
	// Text, if set, is the program itself, in place of Entry. Its imports are resolved from Dir.
	Text string
	// TSConfig, if set, names the file to use in place of tsconfig.json.
	TSConfig string
}

// Build bundles the program in a project's folder. A fault in its code is an *event.ProgramError.
func Build(dir, entry string) (*Bundle, error) { return Source{Dir: dir, Entry: entry}.Build() }

// BuildSource bundles a program that is given as JavaScript or TypeScript text. Its imports are resolved from dir.
func BuildSource(dir, source string) (*Bundle, error) {
	// With no text at all, the folder's own program would be built.
	return Source{Dir: dir, Text: cmp.Or(source, " ")}.Build()
}

// Build bundles the program. A fault in its code is an *event.ProgramError.
func (s Source) Build() (*Bundle, error) {
	b, err := s.builder()
	if err != nil {
		return nil, err
	}
	return b.build()
}

// builder makes one bundle.
type builder struct {
	files *sourceFiles
	// entry is an absolute path, which ends in a slash if it is a folder.
	entry  string
	config tsconfig.Config
	// inline says that the entry is not on disk, and test that it is a file of unit tests.
	inline, test bool

	// entryFile is the file that entry leads to, and entryWarnings has doubts about that choice. A pass sets both.
	entryFile     string
	entryWarnings []string
}

func (s Source) builder() (*builder, error) {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return nil, err
	}
	b := &builder{files: newSourceFiles(dir), entry: s.Entry}
	if s.Text != "" {
		b.inline, b.entry = true, filepath.Join(b.files.dir, inlineName)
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

// buildTest bundles a file of unit tests, under the program's tsconfig.
func (s Source) buildTest(file string) (*Bundle, error) {
	b, err := s.builder()
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(s.Dir, file)
	}
	b.entry, b.test = file, true
	if _, err := os.Stat(filepath.Join(filepath.Dir(file), "tsconfig.json")); err == nil && s.TSConfig == "" {
		if b.config, err = readTSConfig(s.Dir, file, ""); err != nil {
			return nil, err
		}
	}
	return b.build()
}

// build makes CommonJS modules of a program, as Pulumi's Node host does, unless it is an ES module.
func (b *builder) build() (*Bundle, error) {
	warmSDK()
	built, err := b.commonJS(true)
	if errors.Is(err, errPackagesApart) {
		built, err = b.commonJS(false)
	}
	if errors.Is(err, errESModule) {
		built, err = b.esModule()
	}
	if err != nil {
		return nil, err
	}
	built.Format, built.Files = bundleFormat, built.graph.ownFiles()
	built.Warnings = slices.Concat(newTypeScript(b.config, false).warnings(), b.entryWarnings, b.files.sortedWarnings())
	bundle := newBundle(built.storedBundle)
	bundle.imports, bundle.unlikeFirstFormat = built.graph.providedImports(), built.unlikeFirstFormat
	return bundle, nil
}

// built is a bundle's code, with what the build found out about it.
type built struct {
	storedBundle
	graph importGraph
	// unlikeFirstFormat says that some of the code has another meaning in a bundle of the first format.
	unlikeFirstFormat bool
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
	return slices.DeleteFunc(files, func(file string) bool { return isGlue(file) || inPackage(file) })
}

// providedImports lists the import paths that the runtime answers for.
func (g importGraph) providedImports() []string {
	var paths []string
	for _, file := range slices.Sorted(maps.Keys(g)) {
		if path, ok := strings.CutPrefix(file, glueNamespace+":"); ok && isProvided(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
