package bundler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// A package may have hundreds of files, and transpiling each by itself takes several times as long as linking them.
// Packages hold JavaScript, which esbuild's linker runs in Node's order, so they are linked into one module.

const (
	packagesGlue = "<packages>"
	// packagesModule exports a function for each file of a package that the program imports, which runs that file.
	packagesModule = glueNamespace + ":" + packagesGlue
)

// errPackagesApart says that the packages must be transpiled file by file, as the program is. One may hold
// TypeScript, or import a file of the program's. That way also gives better error messages.
var errPackagesApart = errors.New("the packages cannot be linked")

// linkPackages returns the body of packagesModule for the named files.
func linkPackages(b *builder, names []string) (built, error) {
	var table strings.Builder
	for _, name := range names {
		fmt.Fprintf(&table, "__packages[%s] = () => require(%s);\n", toJSON(name), toJSON("./"+name))
	}
	startAtTable := func(pass esbuild.PluginBuild) {
		only := "^" + packagesGlue + "$"
		entry := esbuild.OnResolveOptions{Filter: only}
		pass.OnResolve(entry, func(esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			return esbuild.OnResolveResult{Path: packagesGlue, Namespace: glueNamespace}, nil
		})
		pass.OnLoad(esbuild.OnLoadOptions{Filter: only}, func(esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			return esbuild.OnLoadResult{Contents: new(table.String()), ResolveDir: b.files.dir}, nil
		})
	}
	options := b.options(typeScript{}, func(path string) (esbuild.OnLoadResult, error) {
		file, err := b.loadAsWritten(path)
		if isTypeScript(file.Loader) || !InPackage(b.files.name(path)) {
			err = errPackagesApart
		}
		return file, err
	})
	options.EntryPoints = []string{packagesGlue}
	options.Plugins = slices.Insert(options.Plugins, 0, esbuild.Plugin{Name: "table", Setup: startAtTable})
	// This format keeps each file's "use strict".
	options.Format = esbuild.FormatIIFE

	linked, err := b.linkWithNames(options)
	if err != nil {
		return built{}, errPackagesApart
	}
	helpers := classHelpers(typeScript{})
	helpers["__toCommonJS"] = "exportsOfLinked"
	linked.Code = useInterop(linked.Code, linked.SourceMap, helpers)
	return linked, nil
}
