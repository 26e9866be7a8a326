package jsruntime

import (
	"cmp"

	"github.com/cairn/cairn/jsruntime/internal/bundler"
)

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
	warmSDK()
	return bundleOf(s.forBundler().Build())
}

// buildTest bundles a file of the program's unit tests.
func (s Source) buildTest(file string) (*Bundle, error) {
	warmSDK()
	return bundleOf(s.forBundler().BuildTest(file))
}

func (s Source) forBundler() bundler.Source {
	return bundler.Source{Dir: s.Dir, Entry: s.Entry, Text: s.Text, TSConfig: s.TSConfig, Runtime: importRules{}}
}

func bundleOf(built bundler.Result, err error) (*Bundle, error) {
	if err != nil {
		return nil, err
	}
	bundle := newBundle(storedBundle{
		Format: bundleFormat, Files: built.Files, Code: built.Code, SourceMap: built.SourceMap, Warnings: built.Warnings,
	})
	bundle.imports, bundle.unlikeFirstFormat = built.Imports, built.UnlikeFirstFormat
	return bundle, nil
}

// ImportsOf lists the imports of Pulumi's and Cairn's packages in one source file, whether the file uses them or
// not. It also serves a file that is being written: of one with a syntax error, it reads the statements above that.
func ImportsOf(dir, path string) ([]string, error) {
	return bundler.ImportsOf(dir, path, func(importPath string) bool {
		_, isNode := nodeModule(importPath)
		return isProvided(importPath) && !isNode
	})
}

// importRules tells the bundler which modules this runtime supplies.
type importRules struct{}

func (importRules) Provides(path string) bool { return isProvided(path) }

func (importRules) CheckImport(path string, byPackage bool) error {
	return checkImport(path, byPackage)
}
