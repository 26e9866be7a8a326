package bundler

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// typeImport matches the start of an import that is only for types, which esbuild would not report.
var typeImport = regexp.MustCompile(`\b(import|export)\s+type\s+([{*]|[\w$]+\s+from\b)`)

// ImportsOf lists the wanted import paths of one source file, whether the file uses them or not. A file that names no
// package of Pulumi's or Cairn's is not parsed. Of a file with a syntax error, it reads the statements above the error.
func ImportsOf(dir, path string, wanted func(importPath string) bool) ([]string, error) {
	// A project's folder may hold files that are no part of any program, such as a built site. They can be large, or
	// in any encoding.
	if info, err := os.Stat(path); err != nil || info.Size() > maxSourceFile {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil || !bytes.Contains(data, []byte("@pulumi")) && !bytes.Contains(data, []byte("@cairn")) {
		return nil, err
	}
	loader, text, err := newSourceFiles(dir).code(path)
	if err != nil {
		return nil, err
	}
	text = typeImport.ReplaceAllString(text, "$1 $2")
	// Each try leaves out one more statement. A template of many lines looks like many, so there is a limit.
	const tries = 20
	for range tries {
		paths, faultLine := scanImports(filepath.Base(path), loader, text, wanted)
		if faultLine == 0 {
			return paths, nil
		}
		text = statementsAbove(text, faultLine)
	}
	return nil, nil
}

// scanImports returns the line of the first syntax error, if there is one.
func scanImports(
	name string, loader esbuild.Loader, text string, wanted func(string) bool,
) (paths []string, faultLine int) {
	var mu sync.Mutex
	note := func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
		mu.Lock()
		defer mu.Unlock()
		if wanted(args.Path) {
			paths = append(paths, args.Path)
		}
		return esbuild.OnResolveResult{External: true}, nil
	}
	result := esbuild.Build(esbuild.BuildOptions{
		Stdin:       &esbuild.StdinOptions{Contents: text, Sourcefile: name, Loader: loader},
		Bundle:      true,
		Format:      esbuild.FormatESModule,
		TsconfigRaw: `{"compilerOptions": {"verbatimModuleSyntax": true, "experimentalDecorators": true}}`,
		Plugins: []esbuild.Plugin{{Name: "imports", Setup: func(pass esbuild.PluginBuild) {
			pass.OnResolve(esbuild.OnResolveOptions{Filter: `.`}, note)
		}}},
	})
	if len(paths) == 0 && len(result.Errors) > 0 && result.Errors[0].Location != nil {
		return nil, result.Errors[0].Location.Line
	}
	slices.Sort(paths)
	return slices.Compact(paths), 0
}

// statementsAbove cuts text before the top-level statement that holds a line, going by its indentation.
func statementsAbove(text string, line int) string {
	lines := slices.Collect(strings.Lines(text))
	keep := max(0, min(line, len(lines))-1)
	for keep > 0 && strings.ContainsRune(" \t\r\n})]", rune(lines[keep][0])) {
		keep--
	}
	return strings.Join(lines[:keep], "")
}
