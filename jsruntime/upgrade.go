package jsruntime

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// The first release linked every program as an ES module, which hoists imports and renames classes, and its locale
// functions ignored their arguments. Its transformations and transforms got other arguments than Pulumi's do. A stack
// that it deployed may have those results in its URNs and inputs. This file has what engine/auto needs to move such a
// stack on without losing an object.

// IsFirstFormat reports whether the bundle runs as programs did in the first release.
func (b *Bundle) IsFirstFormat() bool { return b.stored.Format == firstFormat }

// BuildFirstFormat bundles the program as the first release did. It returns nil if that release could not build the
// program, or if nothing in it could run otherwise than in present, the program's bundle of today.
func (s Source) BuildFirstFormat(present *Bundle) *Bundle {
	// That release read no other file than tsconfig.json.
	namesTSConfig := s.TSConfig != ""
	s.TSConfig = ""
	b, err := s.builder()
	if err != nil {
		return nil
	}
	options := b.options(typeScript{config: b.config, legacyDecorators: true}, b.loadAsWritten)
	options.TreeShaking, options.IgnoreAnnotations = esbuild.TreeShakingDefault, false
	former, err := b.link(options)
	if err != nil {
		return nil
	}
	mayDiffer := present.unlikeFirstFormat || namesTSConfig || usesLocales(present.stored.Code) ||
		renamesCallables(former.Code, former.SourceMap) || dropsFiles(former) || importsOtherKinds(former.graph) ||
		mayReadFunctionText(former.Code) || mayRewriteResources(present.stored.Code)
	if !mayDiffer {
		return nil
	}
	former.Format, former.Files = firstFormat, former.graph.ownFiles()
	return newBundle(former.storedBundle)
}

func usesLocales(code string) bool {
	return strings.Contains(code, "toLocale") || strings.Contains(code, "localeCompare")
}

// importsOtherKinds reports whether a program has a package, which may have two builds, or a JSON or CommonJS file,
// whose namespace had other keys in another order.
func importsOtherKinds(graph importGraph) bool {
	for name, file := range graph {
		for _, imported := range file.Imports {
			// The glue imports the entry file, whose namespace the program does not see.
			if isGlue(name) || isGlue(imported.Path) || imported.External {
				continue
			}
			if inPackage(imported.Path) || graph[imported.Path].Format != "esm" {
				return true
			}
		}
	}
	return false
}

// mayReadFunctionText reports whether a program may deploy the text of a function, which depends on the bundler.
func mayReadFunctionText(code string) bool { return strings.Contains(code, ".toString()") }

// mayRewriteResources reports whether a program may use what sdk/pulumi/firstRelease.ts does in another way.
func mayRewriteResources(code string) bool {
	words := []string{"transforms", "transformations", "Transform", "mergeOptions", "getProvider"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(code, word) })
}

// dropsFiles reports whether the code has nothing of some file that the program imports.
func dropsFiles(linked built) bool {
	var sourceMap struct{ Sources []string }
	_ = json.Unmarshal([]byte(linked.SourceMap), &sourceMap) // esbuild wrote it
	return len(sourceMap.Sources) < len(linked.graph)
}

// WithAliases returns the bundle with an earlier URN for some of its resources, by their present URNs.
func (b *Bundle) WithAliases(aliases map[resource.URN]resource.URN) *Bundle {
	if len(aliases) == 0 {
		return b
	}
	stored := b.stored
	stored.Aliases = maps.Clone(aliases)
	return newBundle(stored)
}

// aliasing adds a bundle's aliases to the goals of a run.
type aliasing struct {
	engine.Monitor
	aliases map[resource.URN]resource.URN
}

func withAliases(m engine.Monitor, aliases map[resource.URN]resource.URN) engine.Monitor {
	if len(aliases) == 0 {
		return m
	}
	return aliasing{m, aliases}
}

func (a aliasing) Register(goal engine.Goal, done func(engine.Result)) {
	info := a.Info()
	urn := resource.NewURN(info.Stack, info.Project, goal.Parent, goal.Type, goal.Name)
	if earlier, ok := a.aliases[urn]; ok {
		goal.Aliases = append(slices.Clip(goal.Aliases), engine.Alias{URN: earlier})
	}
	a.Monitor.Register(goal, done)
}
