package bundler

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

const (
	// glueNamespace holds the one-line modules that join a program to the runtime.
	glueNamespace = "cairn"
	entryGlue     = "<entry>"
	testGlue      = "<test>"
)

// IsGlue reports whether a name in a source map or a metafile is one of the glue's modules.
func IsGlue(file string) bool { return strings.HasPrefix(file, glueNamespace+":") }

func glueCode(path string) string {
	switch path {
	case entryGlue:
		return `import * as program from "."; __cairn.finish(program)`
	case testGlue:
		return "module.exports = __cairnTest"
	default:
		return fmt.Sprintf("module.exports = __cairn.require(%q)", path)
	}
}

// addGlue supplies the entry point, and a stand-in for each module that the runtime provides. goja has no import or
// export, so the bundle must be left with neither.
func (b *builder) addGlue(pass esbuild.PluginBuild) {
	pass.OnResolve(esbuild.OnResolveOptions{Filter: `^[^./]`}, b.resolveGlue)
	program := esbuild.OnResolveOptions{Filter: `^\.$`, Namespace: glueNamespace}
	pass.OnResolve(program, func(esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
		return b.resolveEntry(pass)
	})
	glue := esbuild.OnLoadOptions{Filter: `.`, Namespace: glueNamespace}
	pass.OnLoad(glue, func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
		return esbuild.OnLoadResult{Contents: new(glueCode(args.Path))}, nil
	})
}

func (b *builder) resolveGlue(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
	testFrameworks := []string{"@cairn/test", "mocha", "jest", "@jest/globals", "vitest"}
	switch {
	case args.Kind == esbuild.ResolveEntryPoint:
		return esbuild.OnResolveResult{Path: entryGlue, Namespace: glueNamespace}, nil
	case b.test && slices.Contains(testFrameworks, args.Path):
		return esbuild.OnResolveResult{Path: testGlue, Namespace: glueNamespace}, nil
	case !b.runtime.Provides(args.Path):
		return esbuild.OnResolveResult{}, nil
	}
	if err := b.runtime.CheckImport(args.Path, InPackage(filepath.ToSlash(args.Importer))); err != nil {
		return esbuild.OnResolveResult{Errors: []esbuild.Message{{Text: err.Error()}}}, nil
	}
	return esbuild.OnResolveResult{Path: args.Path, Namespace: glueNamespace}, nil
}
