package jsruntime

import (
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// The first release linked every program as an ES module, which hoists imports and renames classes, and its locale
// functions ignored their arguments. Its transformations and transforms got other arguments than Pulumi's do. A stack
// that it deployed may have those results in its URNs and inputs. This file has what FitTo needs to move such a
// stack on without losing an object.

// IsFirstFormat reports whether the bundle runs as programs did in the first release.
func (b *Bundle) IsFirstFormat() bool { return b.stored.Format == firstFormat }

// BuildFirstFormat bundles the program as the first release did. It returns nil if that release could not build the
// program, or if nothing in it could run otherwise than in present, the program's bundle of today.
func (s Source) BuildFirstFormat(present *Bundle) *Bundle {
	former, err := s.forBundler().BuildFirstFormat()
	if err != nil {
		return nil
	}
	mayDiffer := present.unlikeFirstFormat || former.UnlikeFirstFormat ||
		usesLocales(present.stored.Code) || mayRewriteResources(present.stored.Code)
	if !mayDiffer {
		return nil
	}
	return newBundle(storedBundle{
		Format: firstFormat, Files: former.Files, Code: former.Code, SourceMap: former.SourceMap,
	})
}

func usesLocales(code string) bool {
	return strings.Contains(code, "toLocale") || strings.Contains(code, "localeCompare")
}

// mayRewriteResources reports whether a program may use what sdk/pulumi/firstRelease.ts does in another way.
func mayRewriteResources(code string) bool {
	words := []string{"transforms", "transformations", "Transform", "mergeOptions", "getProvider"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(code, word) })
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

// aliasingMonitor adds a bundle's aliases to the goals of a run.
type aliasingMonitor struct {
	engine.Monitor
	aliases map[resource.URN]resource.URN
}

func withAliases(m engine.Monitor, aliases map[resource.URN]resource.URN) engine.Monitor {
	if len(aliases) == 0 {
		return m
	}
	return aliasingMonitor{m, aliases}
}

func (a aliasingMonitor) Register(goal engine.Goal, done func(engine.Result)) {
	info := a.Info()
	urn := resource.NewURN(info.Stack, info.Project, goal.Parent, goal.Type, goal.Name)
	if earlier, ok := a.aliases[urn]; ok {
		goal.Aliases = append(slices.Clip(goal.Aliases), engine.Alias{URN: earlier})
	}
	a.Monitor.Register(goal, done)
}
