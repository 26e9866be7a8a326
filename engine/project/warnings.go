package project

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

// Warnings names each setting that Cairn does not obey: in the project file, in the workspace files above it, in a
// stack's file, and among the `pulumi:` keys of config, which is the stack's with its environments and defaults.
func (p *Project) Warnings(stack *StackFile, config map[string]resource.Value) []string {
	w := &warnings{runtime: p.Runtime, settings: settingsWith(p.KnownRuntimes)}
	runtime := Field(p.root, "runtime")
	w.checkMap(p.document, inProject, "", p.root)
	w.checkMap(p.document, inRuntime, "runtime.", runtime)
	w.checkMap(p.document, inRuntimeOptions, "runtime.options.", Field(runtime, "options"))
	w.checkMap(p.document, inBackend, "backend.", Field(p.root, "backend"))
	w.checkMap(p.document, inOptions, "options.", Field(p.root, "options"))
	w.checkMap(p.document, inHistory, "history.", Field(p.root, "history"))
	for name, provider := range Entries(Field(p.root, "providers")) {
		w.checkMap(p.document, inProvider, "providers."+name.Value+".", provider)
	}
	workspaces, _ := p.workspaceFiles() // Guardrails reports a file that cannot be read
	for _, d := range workspaces {
		w.checkMap(d, inWorkspace, "", d.root)
	}
	w.checkMap(stack.document, inStack, "", stack.root)
	if p.Name != "pulumi" {
		w.checkConfig(p, stack, config)
	}
	return w.found
}

type warnings struct {
	runtime  string
	settings []setting
	found    []string
}

// findSetting prefers the project's own language, where several have the key.
func (w *warnings) findSetting(where place, key string) (found setting, known bool) {
	for _, s := range w.settings {
		if s.place == where && s.key == key && (!known || slices.Contains(s.runtimes, w.runtime)) {
			found, known = s, true
		}
	}
	return found, known
}

func (w *warnings) checkMap(d *document, where place, prefix string, n *yaml.Node) {
	for key, value := range Entries(n) {
		reason := w.whyIgnored(where, key.Value, value.Value)
		_, known := w.findSetting(where, key.Value)
		if reason != "" && (known || !IsAside(d.root, key, value)) {
			w.found = append(w.found, d.errorf(key, "%s%s is ignored: %s", prefix, key.Value, reason).Error())
		}
	}
}

func (w *warnings) checkConfig(p *Project, stack *StackFile, config map[string]resource.Value) {
	for _, key := range slices.Sorted(maps.Keys(config)) {
		if !strings.HasPrefix(key, "pulumi:") {
			continue
		}
		reason := w.whyIgnored(inPulumiConfig, key, "")
		if reason == "" {
			continue
		}
		at := &FileError{Message: fmt.Sprintf("%s is ignored: %s", key, reason)}
		at.Path, at.Line = p.Origin(stack, key)
		w.found = append(w.found, at.Error())
	}
}

// whyIgnored returns "" for a key that is obeyed.
func (w *warnings) whyIgnored(where place, key, value string) string {
	// A language's sections are read in any case.
	section, _ := w.findSetting(inProject, strings.ToLower(key))
	if where == inProject && slices.Contains(section.runtimes, w.runtime) {
		return ""
	}
	s, known := w.findSetting(where, key)
	switch {
	case !known:
		return fmt.Sprintf("%s has no such key%s", where, w.suggestSetting(where, key))
	case len(s.runtimes) > 0 && !slices.Contains(s.runtimes, w.runtime):
		return fmt.Sprintf("it is for `runtime: %s`, and this project's is %s", s.runtimes[0], w.runtime)
	case s.ignoredValue != "" && !strings.EqualFold(value, s.ignoredValue):
		return ""
	}
	return s.ignored
}

// suggestSetting looks for a misspelt key, and then for one that is in the wrong place.
func (w *warnings) suggestSetting(where place, key string) string {
	for _, s := range w.settings {
		if s.place == where && isTypo(key, s.key) {
			return "; " + spelling.DidYouMean(s.key)
		}
	}
	for _, s := range w.settings {
		if s.key == key {
			return fmt.Sprintf("; it belongs in %s", s.place)
		}
	}
	return ""
}

// isTypo allows one wrong letter in four.
func isTypo(typed, name string) bool {
	return spelling.Edits(typed, name) <= len(name)/4
}

// IsAside reports whether an entry of a file is plainly not meant as a setting: its key starts with "x-", or it holds an
// anchor that the file uses.
func IsAside(root, key, value *yaml.Node) bool {
	return strings.HasPrefix(key.Value, "x-") || holdsUsedAnchor(root, value)
}

func holdsUsedAnchor(root, n *yaml.Node) bool {
	if n.Anchor != "" && hasAliasOf(root, n) {
		return true
	}
	return slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return holdsUsedAnchor(root, child) })
}

func hasAliasOf(n, anchor *yaml.Node) bool {
	if n.Alias == anchor {
		return true
	}
	return slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return hasAliasOf(child, anchor) })
}
