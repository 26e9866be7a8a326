package bundler

import (
	"errors"
	"path/filepath"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// errESModule ends a build as CommonJS, for a program that is an ES module or has a top-level await.
var errESModule = errors.New("the program is an ES module")

// esModule links the program into one scope, in which every import runs before the module that has it. That is the
// only kind of output in which esbuild allows top-level await.
func (b *builder) esModule() (built, error) {
	ts := newTypeScript(b.config, b.files.isESModule(b.entryFile))
	linked, err := b.linkWithNames(b.options(ts, b.loadAsWritten))
	if err != nil && !ts.legacyDecorators && hasParameterDecorators(err.Error()) {
		ts.legacyDecorators = true
		linked, err = b.linkWithNames(b.options(ts, b.loadAsWritten))
	}
	linked.Code = useInterop(linked.Code, linked.SourceMap, classHelpers(ts))
	linked.UnlikeFirstFormat = dependsOnTSConfig(linked.Code)
	return linked, err
}

// linkWithNames links again, with KeepNames, if a class or a function has lost its name.
func (b *builder) linkWithNames(options esbuild.BuildOptions) (built, error) {
	linked, err := b.link(options)
	if err == nil && renamesCallables(linked.Code, linked.SourceMap) {
		options.KeepNames = true
		return b.link(options)
	}
	return linked, err
}

func (b *builder) link(options esbuild.BuildOptions) (built, error) {
	options.Sourcemap = esbuild.SourceMapExternal
	result := esbuild.Build(options)
	if len(result.Errors) > 0 {
		return built{}, buildError(b.files, result.Errors)
	}
	var linked built
	for _, file := range result.OutputFiles {
		switch filepath.Base(file.Path) {
		case "bundle.js.map":
			linked.SourceMap = string(file.Contents)
		case "bundle.js":
			linked.Code = string(file.Contents)
		}
	}
	var err error
	linked.graph, err = readGraph(result)
	return linked, err
}

func (b *builder) loadAsWritten(path string) (esbuild.OnLoadResult, error) {
	loader, text, err := b.files.code(path)
	return esbuild.OnLoadResult{Contents: &text, Loader: loader, ResolveDir: filepath.Dir(path)}, err
}
