package bundler

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	esbuild "github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

// commonJS transpiles each file by itself, as tsc does, and leaves it to sdk/globals/loader.ts to run them. esbuild's
// bundler serves only to find the files: its own output would hoist imports and rename classes.
func (b *builder) commonJS(linksPackages bool) (built, error) {
	set := &moduleSet{
		builder: b, ts: newTypeScript(b.config, false), linksPackages: linksPackages, modules: map[string]*module{},
	}
	options := b.options(set.ts, set.load)
	options.Format = esbuild.FormatCommonJS
	options.Plugins = append(options.Plugins, esbuild.Plugin{Name: "packages", Setup: set.resolvePackages})
	result := esbuild.Build(options)
	if slices.ContainsFunc(result.Errors, func(m esbuild.Message) bool { return m.Detail == any(errESModule) }) {
		return built{}, errESModule
	}
	if len(result.Errors) > 0 {
		for _, m := range result.Errors {
			set.placeInSource(m)
		}
		return built{}, buildError(b.files, result.Errors)
	}
	graph, err := readGraph(result)
	if err != nil {
		return built{}, err
	}
	if len(graph.ownFiles()) > 1 {
		if err := checkExports(b, set.ts); err != nil {
			return built{}, err
		}
	}
	var packages built
	if len(set.packageFiles) > 0 {
		slices.Sort(set.packageFiles)
		if packages, err = linkPackages(b, set.packageFiles); err != nil {
			return built{}, err
		}
	}
	return set.join(graph, packages), nil
}

// moduleSet collects the modules of one program, as esbuild's goroutines come upon them.
type moduleSet struct {
	*builder
	ts typeScript
	// linksPackages leaves what is in node_modules to linkPackages.
	linksPackages bool

	mu      sync.Mutex
	modules map[string]*module
	// packageFiles names the files in node_modules that the modules import, if linksPackages is set.
	packageFiles []string
}

func (s *moduleSet) load(path string) (esbuild.OnLoadResult, error) {
	isESModule := s.files.isESModule(path)
	if path == s.entryFile && isESModule {
		return esbuild.OnLoadResult{}, errESModule
	}
	name := s.files.name(path)
	if s.linksPackages && InPackage(name) && path != s.entryFile {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.packageFiles = append(s.packageFiles, name)
		return esbuild.OnLoadResult{Contents: new("")}, nil
	}
	loader, text, err := s.files.code(path)
	if err != nil {
		return esbuild.OnLoadResult{}, err
	}
	m := &module{name: name, loader: loader, text: text, isESModule: isESModule}
	if faults := m.transpile(s.ts); len(faults) > 0 {
		if strings.HasPrefix(faults[0].Text, "Top-level await") {
			return esbuild.OnLoadResult{}, errESModule
		}
		return esbuild.OnLoadResult{Errors: faults}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.modules[m.name] = m
	return esbuild.OnLoadResult{Contents: &m.code, Loader: esbuild.LoaderJS, ResolveDir: filepath.Dir(path)}, nil
}

func (s *moduleSet) module(name string) *module {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.modules[name]
}

// resolvePackages chooses between a package's builds, now that every import has become a require. An ES module gets
// the one for import, and any other file the one for require. Either gets the other if the package has only that.
func (s *moduleSet) resolvePackages(pass esbuild.PluginBuild) {
	const nested = "nested"
	bare := esbuild.OnResolveOptions{Filter: `^[^./]`, Namespace: "file"}
	pass.OnResolve(bare, func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
		importer := s.module(s.files.name(args.Importer))
		if args.PluginData == nested || importer == nil {
			return esbuild.OnResolveResult{}, nil
		}
		kinds := []esbuild.ResolveKind{esbuild.ResolveJSRequireCall, esbuild.ResolveJSImportStatement}
		if importer.isESModule {
			slices.Reverse(kinds)
		}
		for _, kind := range kinds {
			found := pass.Resolve(args.Path, esbuild.ResolveOptions{
				Kind: kind, Importer: args.Importer, Namespace: "file", ResolveDir: args.ResolveDir, PluginData: nested,
			})
			if len(found.Errors) == 0 {
				return esbuild.OnResolveResult{Path: found.Path, External: found.External}, nil
			}
		}
		return esbuild.OnResolveResult{External: importer.importsLater(args.Path)}, nil
	})
	// As in Node, import() of what is not there rejects, which a program may be ready for.
	relative := esbuild.OnResolveOptions{Filter: `^[./]`, Namespace: "file"}
	pass.OnResolve(relative, func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
		importer := s.module(s.files.name(args.Importer))
		if importer == nil || !importer.importsLater(args.Path) {
			return esbuild.OnResolveResult{}, nil
		}
		found := pass.Resolve(args.Path, esbuild.ResolveOptions{Kind: args.Kind, ResolveDir: args.ResolveDir})
		return esbuild.OnResolveResult{Path: found.Path, External: len(found.Errors) > 0}, nil
	})
}

// placeInSource moves a message's place from a module's transpiled code to what the user wrote.
func (s *moduleSet) placeInSource(m esbuild.Message) {
	if m.Location == nil || s.modules[m.Location.File] == nil {
		return
	}
	positions, err := sourcemap.Parse("", []byte(s.modules[m.Location.File].sourceMap))
	if err != nil {
		return
	}
	if _, _, line, column, ok := positions.Source(m.Location.Line, m.Location.Column); ok {
		m.Location.Line, m.Location.Column = line, column
	}
}

// mapSection is one module's part of an index source map.
type mapSection struct {
	Offset struct {
		Line   int `json:"line"`
		Column int `json:"column"`
	} `json:"offset"`
	Map json.RawMessage `json:"map"`
}

// join writes the call of the loader: the entry's name, a function for each module, and where each import leads.
func (s *moduleSet) join(graph importGraph, packages built) built {
	var (
		code     strings.Builder
		lines    int
		sections []mapSection
	)
	write := func(text string) {
		code.WriteString(text)
		lines += strings.Count(text, "\n")
	}
	startSection := func(sourceMap string) {
		section := mapSection{Map: json.RawMessage(sourceMap)}
		section.Offset.Line = lines
		sections = append(sections, section)
	}
	joined, links := built{graph: graph}, graph.links()
	write(fmt.Sprintf("__cairn.load(%s, {\n", toJSON(s.files.name(s.entryFile))))
	for _, name := range slices.Sorted(maps.Keys(s.modules)) {
		m := s.modules[name]
		write(fmt.Sprintf("%s(exports, require, module) {%s\n", toJSON(name), m.directive()))
		if m.hasMappings() {
			startSection(m.sourceMap)
		}
		write(m.code)
		write("},\n")
		joined.UnlikeFirstFormat = joined.UnlikeFirstFormat || m.unlikeFirstFormat
	}
	if s.test {
		write(fmt.Sprintf("%q(exports, require, module) { %s },\n", glueNamespace+":"+testGlue, glueCode(testGlue)))
	}
	for _, name := range s.packageFiles {
		const body = "%s(exports, require, module) { module.exports = require(%q)[%[1]s](); },\n"
		write(fmt.Sprintf(body, toJSON(name), packagesModule))
		links[name] = map[string]string{packagesModule: packagesModule}
	}
	if len(s.packageFiles) > 0 {
		write(fmt.Sprintf("%q(__packages, require) {\n", packagesModule))
		startSection(packages.SourceMap)
		write(packages.Code)
		write("},\n")
		maps.Copy(joined.graph, packages.graph)
	}
	write(fmt.Sprintf("}, %s);\n", toJSON(links)))
	joined.Code, joined.SourceMap = code.String(), toJSON(map[string]any{"version": 3, "sections": sections})
	return joined
}

// links returns, for each module, the module that each of its import paths leads to. The runtime's own are left out.
func (g importGraph) links() map[string]map[string]string {
	links := map[string]map[string]string{}
	for name, input := range g {
		for _, imported := range input.Imports {
			provided := IsGlue(imported.Path) && imported.Path != glueNamespace+":"+testGlue
			if IsGlue(name) || provided || imported.External {
				continue
			}
			if links[name] == nil {
				links[name] = map[string]string{}
			}
			if imported.Original == "" {
				imported.Original = imported.Path
			}
			links[name][imported.Original] = imported.Path
		}
	}
	return links
}
