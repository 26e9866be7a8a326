package typings

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// The generated tsconfig leads to the declarations by `paths`. A project's own `paths` replaces that, and its
// `baseUrl` changes where it starts. TypeScript then looks for a module under `typeRoots`, so each is there too.

// fallbackFolder holds a one-line module for each import path, which exports all of the real one.
const fallbackFolder = "modules"

// addFallbacks adds a module for each import path that paths serves.
func (out files) addFallbacks(paths map[string][]string) {
	targets := map[string]string{}
	for pattern, list := range paths {
		target := path.Clean(list[0])
		importPrefix, isPattern := strings.CutSuffix(pattern, "*")
		if !isPattern {
			targets[pattern] = target
			continue
		}
		for file := range out {
			rest, matches := strings.CutPrefix(file, strings.TrimSuffix(target, "*"))
			if matches && strings.HasSuffix(rest, ".ts") && withoutEnding(rest) != "index" {
				targets[importPrefix+strings.TrimSuffix(withoutEnding(rest), "/index")] = file
			}
		}
	}
	for importPath, target := range targets {
		up := strings.Repeat("../", strings.Count(importPath, "/")+2)
		file := path.Join(fallbackFolder, importPath, "index.d.ts")
		out[file] = fmt.Sprintf("export * from %q;\n", up+withoutEnding(target))
		// tsc loads each folder directly under a type root, and wants a file there.
		scope, _, _ := strings.Cut(importPath, "/")
		out[path.Join(fallbackFolder, scope, "index.d.ts")] = ""
	}
}

func withoutEnding(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, ".ts"), ".d")
}

// typeRoots returns the fallback folder, after the folders that TypeScript searches by default.
func typeRoots(project string) []string {
	var roots []string
	up := strings.Repeat("../", strings.Count(Folder, "/")+1)
	for dir := project; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		roots = append(roots, up+"node_modules/@types")
		up += "../"
	}
	return append(roots, "./"+fallbackFolder)
}
