package language

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Registry lists the languages that Cairn runs. The first is the default.
type Registry []Runtime

// For returns a project's language. If there is no such language, only Build fails, so that the project's stacks can
// still be read and destroyed; the default language does the rest.
func (r Registry) For(file *project.Project) Runtime {
	if runtime, found := r.named(file.Runtime); found {
		return runtime
	}
	return unknown{Runtime: r[0], known: r}
}

func (r Registry) named(name string) (Runtime, bool) {
	for _, runtime := range r {
		if slices.Contains(runtime.Info().Names, name) {
			return runtime, true
		}
	}
	return nil, false
}

type unknown struct {
	Runtime
	known Registry
}

func (u unknown) Build(_ context.Context, p Project) (Program, error) {
	var titles []string
	for _, runtime := range u.known {
		info := runtime.Info()
		titles = append(titles, fmt.Sprintf("%s (runtime: %s)", info.Title, info.Names[0]))
	}
	return nil, fmt.Errorf("%s: Cairn runs %s, not %q", p.File.Path(), strings.Join(titles, " and "), p.File.Runtime)
}

// Check fails if a project's program must not be run: it needs another release of Pulumi, or its language refuses its
// files, as when they are written in another language.
func (r Registry) Check(file *project.Project) error {
	if err := file.CheckRequiredVersion(); err != nil {
		return err
	}
	runtime, found := r.named(file.Runtime)
	if !found {
		return nil // Build refuses it by name
	}
	return runtime.Check(file, r.findOtherProgram(file))
}

// findOtherProgram looks for a program in each language that the project does not name.
func (r Registry) findOtherProgram(file *project.Project) *Found {
	for _, runtime := range r {
		info := runtime.Info()
		if slices.Contains(info.Names, file.Runtime) {
			continue
		}
		if name := runtime.FindProgram(file); name != "" {
			return &Found{File: name, Language: info}
		}
	}
	return nil
}

// Restore reads a bundle in any language, since a project may have changed its own. The default language is asked
// last: it takes whatever the others do not know, and says what is wrong with a damaged bundle.
func (r Registry) Restore(bundle []byte, then, now *state.Snapshot) (Program, error) {
	for _, runtime := range slices.Backward(r) {
		program, err := runtime.Restore(bundle, then, now)
		if !errors.Is(err, ErrOtherLanguage) {
			return program, err
		}
	}
	return nil, ErrOtherLanguage
}

// Host returns the providers of one operation: the running program's, then each language's, then the installed ones.
func (r Registry) Host(installed providers.Host, op Operation, program Prepared) providers.Host {
	own := map[string]providers.Provider{}
	for _, runtime := range r {
		maps.Copy(own, runtime.Providers(op))
	}
	maps.Copy(own, program.Providers)
	return layeredHost{own: own, installed: installed}
}

type layeredHost struct {
	own       map[string]providers.Provider
	installed providers.Host
}

func (h layeredHost) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	if h.own[want.Package] == nil {
		return h.installed.Resolve(ctx, want)
	}
	want.Kind, want.Version = providers.Builtin, ""
	return want, nil
}

func (h layeredHost) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	if provider := h.own[setup.Package]; provider != nil {
		return provider, nil
	}
	return h.installed.Open(ctx, setup)
}

// BuildPack reads a policy pack in the language that its manifest names.
func (r Registry) BuildPack(dir string, manifest resource.Value) (Pack, error) {
	named := manifest.Field("runtime")
	name := cmp.Or(named.Text(), named.Field("name").Text(), r[0].Info().Names[0])
	if runtime, found := r.named(name); found && runtime.Info().RunsPacks {
		return runtime.BuildPack(dir, manifest)
	}
	var titles []string
	for _, runtime := range r {
		if info := runtime.Info(); info.RunsPacks {
			titles = append(titles, info.Title)
		}
	}
	return nil, fmt.Errorf("its runtime is %s, and Cairn runs packs in %s", name, strings.Join(titles, " and "))
}
