package bundler

import (
	"encoding/json"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// BuildFirstFormat bundles the program as the first release did: as one ES module, without its unused code.
func (s Source) BuildFirstFormat() (Result, error) {
	// That release read no other file than tsconfig.json.
	namesTSConfig := s.TSConfig != ""
	s.TSConfig = ""
	b, err := s.builder()
	if err != nil {
		return Result{}, err
	}
	options := b.options(typeScript{config: b.config, legacyDecorators: true}, b.loadAsWritten)
	options.TreeShaking, options.IgnoreAnnotations = esbuild.TreeShakingDefault, false
	linked, err := b.link(options)
	if err != nil {
		return Result{}, err
	}
	linked.Files = linked.graph.ownFiles()
	linked.UnlikeFirstFormat = namesTSConfig || renamesCallables(linked.Code, linked.SourceMap) ||
		dropsFiles(linked) || importsOtherKinds(linked.graph) || mayReadFunctionText(linked.Code)
	return linked.Result, nil
}

// importsOtherKinds reports whether a program has a package, which may have two builds, or a JSON or CommonJS file,
// whose namespace had other keys in another order.
func importsOtherKinds(graph importGraph) bool {
	for name, file := range graph {
		for _, imported := range file.Imports {
			// The glue imports the entry file, whose namespace the program does not see.
			if IsGlue(name) || IsGlue(imported.Path) || imported.External {
				continue
			}
			if InPackage(imported.Path) || graph[imported.Path].Format != "esm" {
				return true
			}
		}
	}
	return false
}

// mayReadFunctionText reports whether a program may deploy the text of a function, which depends on the bundler.
func mayReadFunctionText(code string) bool { return strings.Contains(code, ".toString()") }

// dropsFiles reports whether the code has nothing of some file that the program imports.
func dropsFiles(linked built) bool {
	var sourceMap struct{ Sources []string }
	_ = json.Unmarshal([]byte(linked.SourceMap), &sourceMap) // esbuild wrote it
	return len(sourceMap.Sources) < len(linked.graph)
}
