package bundler

import (
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// checkExports refuses an import of a name that one of the program's files does not export, as tsc does. In CommonJS
// that name would be undefined, and `if (enabled)` would then delete what it guards.
func checkExports(b *builder, ts typeScript) error {
	// Only errors about imports matter here, and experimental decorators are allowed in the most places.
	ts.legacyDecorators = true
	options := b.options(ts, func(path string) (esbuild.OnLoadResult, error) {
		if InPackage(b.files.name(path)) {
			// A package is not read. The linker lets any name be imported from this, since it cannot list those of fs.
			return esbuild.OnLoadResult{Contents: new(`export * from "fs"; export default null`)}, nil
		}
		return b.loadAsWritten(path)
	})
	options.Format, options.Metafile = esbuild.FormatCommonJS, false
	missing := slices.DeleteFunc(esbuild.Build(options).Errors, func(m esbuild.Message) bool {
		return !strings.HasPrefix(m.Text, "No matching export")
	})
	if len(missing) == 0 {
		return nil
	}
	return buildError(b.files, missing)
}
