package guardrails

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/policy"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// boundPack is a pack with the config and exemptions that it has for one stack.
type boundPack struct {
	// origin says where the pack was named, for errors.
	origin string
	dir    string
	// built is nil for the built-in pack.
	built      language.Pack
	config     resource.Value
	exemptions []project.Exemption
}

// bindPacks gives each pack the exemptions of its own file and of those above it, so that a project cannot excuse
// itself from the workspace's packs. It reports every fault together.
func (s Source) bindPacks(files []project.Guardrails) ([]boundPack, error) {
	b := binder{stack: s.Stack, languages: s.Languages}
	for _, file := range files {
		for _, e := range file.Exemptions {
			if b.covers(file.Path, e.Stacks) {
				b.exemptions = append(b.exemptions, e)
			}
		}
		for _, p := range file.Packs {
			if b.covers(file.Path, p.Stacks) {
				origin := fmt.Sprintf("%s:%d: the policy pack %s", file.Path, p.Line, p.Path)
				b.bind(origin, filepath.Dir(file.Path), p.Path, p.Config)
			}
		}
	}
	for _, p := range s.Extra {
		if p.Path == "" {
			return nil, errors.New("a policy pack has no path; give a --policy-pack for each --policy-pack-config")
		}
		var config resource.Value
		if p.ConfigFile != "" {
			var err error
			config, err = project.ReadPolicyConfig(startingAt(s.Dir, p.ConfigFile))
			b.faults = append(b.faults, err)
		}
		b.bind("the policy pack "+p.Path, s.Dir, p.Path, config)
	}
	return b.packs, errors.Join(b.faults...)
}

// binder collects one stack's packs, file by file from the workspace's down.
type binder struct {
	stack     state.Ref
	languages language.Registry

	exemptions []project.Exemption
	packs      []boundPack
	faults     []error
}

// covers reports whether a list of patterns in a file includes the stack.
func (b *binder) covers(file string, patterns []string) bool {
	covered, err := policy.Covers(patterns, b.stack.Project, b.stack.Name)
	if err != nil {
		b.faults = append(b.faults, fmt.Errorf("%s: %w", file, err))
	}
	return covered
}

func (b *binder) bind(origin, base, path string, config resource.Value) {
	pack := boundPack{origin: origin, config: config, exemptions: slices.Clone(b.exemptions)}
	if err := pack.build(b.languages, base, path); err != nil {
		b.faults = append(b.faults, fmt.Errorf("%s: %w", origin, err))
		return
	}
	b.packs = append(b.packs, pack)
}

// startingAt starts a relative path at dir.
func startingAt(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}

func (p *boundPack) build(languages language.Registry, base, path string) (err error) {
	if path == policy.BaselinePath {
		return nil
	}
	p.dir, err = filepath.Abs(startingAt(base, path))
	if err != nil {
		return err
	}
	if info, err := os.Stat(p.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s; name a pack's folder, or %s for the built-in pack",
			p.dir, policy.BaselinePath)
	}
	manifest, err := project.ReadPolicyConfig(filepath.Join(p.dir, "PulumiPolicy.yaml"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	p.built, err = languages.BuildPack(p.dir, manifest)
	return err
}

func (p boundPack) start(ctx context.Context, env []string, info engine.Info, events event.Sink) (policy.Pack, error) {
	if p.built == nil {
		return policy.Baseline().Configure(p.config)
	}
	log := func(severity event.Severity, message string) {
		sinks.Log(events, severity, filepath.Base(p.dir)+": "+message)
	}
	pack, err := p.built(ctx, env, info, log)
	if err != nil {
		return pack, err
	}
	return pack.Configure(p.config)
}
