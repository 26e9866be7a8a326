package auto

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/policy"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// PolicyPack is a pack to run besides those that the workspace and project files bind.
type PolicyPack struct {
	// Path is the pack's folder, or "cairn:baseline". ConfigFile may be empty. Both are relative to Options.Dir.
	Path, ConfigFile string
}

// Blocked reports whether mandatory policies are all that is wrong with the plan. It can be reviewed, not applied.
func (p *Plan) Blocked() bool { return p.blocked }

// onlyPolicy reports whether every error joined in err is a policy's verdict.
func onlyPolicy(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(each error) bool { return !onlyPolicy(each) })
	}
	return errors.Is(err, ErrPolicy)
}

// guardrails is the packs and prices of a run. A Plan keeps its own, so that up runs the very policies that the
// preview deferred.
type guardrails struct {
	book  *cost.Book
	packs []boundPack
}

type boundPack struct {
	// origin says where the pack was named, for errors.
	origin, dir string
	// start is nil for the built-in pack.
	start      language.Pack
	config     resource.Value
	exemptions []project.Exemption
}

// guardrails reads the stack's packs and prices into in, unless it has them.
func (s *Stack) guardrails(in *inputs, withPacks bool) error {
	if in.guardrails != nil {
		return nil
	}
	files, err := s.Project.file.Guardrails()
	if err != nil {
		return err
	}
	g := &guardrails{}
	if g.book, err = s.workspace().prices(files); err != nil {
		return err
	}
	if withPacks {
		if g.packs, err = s.bindPacks(files); err != nil {
			return err
		}
	}
	in.guardrails = g
	return nil
}

// bindPacks gives each pack the exemptions of its own file and of those above it, so that a project cannot excuse
// itself from the workspace's packs.
func (s *Stack) bindPacks(files []project.Guardrails) ([]boundPack, error) {
	var packs []boundPack
	var exemptions []project.Exemption
	bind := func(origin, base, path string, config resource.Value) error {
		b := boundPack{origin: origin, config: config, exemptions: slices.Clone(exemptions)}
		if err := b.build(s.workspace().languages, base, path); err != nil {
			return fmt.Errorf("%s: %w", origin, err)
		}
		packs = append(packs, b)
		return nil
	}
	var faults []error
	covers := func(file string, stacks []string) bool {
		covered, err := policy.Covers(stacks, s.Project.Name, s.Name)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", file, err))
		}
		return covered
	}
	for _, file := range files {
		for _, e := range file.Exemptions {
			if covers(file.Path, e.Stacks) {
				exemptions = append(exemptions, e)
			}
		}
		for _, p := range file.Packs {
			if covers(file.Path, p.Stacks) {
				faults = append(faults, bind(fmt.Sprintf("%s:%d: the policy pack %s", file.Path, p.Line, p.Path), filepath.Dir(file.Path), p.Path, p.Config))
			}
		}
	}
	options := s.workspace().options
	for _, p := range options.PolicyPacks {
		if p.Path == "" {
			return nil, errors.New("a policy pack has no path; give a --policy-pack for each --policy-pack-config")
		}
		var config resource.Value
		var err error
		if p.ConfigFile != "" {
			config, err = project.ReadPolicyConfig(within(options.Dir, p.ConfigFile))
		}
		faults = append(faults, err, bind("the policy pack "+p.Path, options.Dir, p.Path, config))
	}
	return packs, errors.Join(faults...)
}

func within(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, filepath.FromSlash(path))
	}
	return path
}

func (b *boundPack) build(languages language.Registry, base, path string) (err error) {
	if path == policy.BaselinePath {
		return nil
	}
	if b.dir, err = filepath.Abs(within(base, path)); err != nil {
		return err
	}
	if info, err := os.Stat(b.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s; name a pack's folder, or %s for the built-in pack", b.dir, policy.BaselinePath)
	}
	manifest, err := project.ReadPolicyConfig(filepath.Join(b.dir, "PulumiPolicy.yaml"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	b.start, err = languages.BuildPack(b.dir, manifest)
	return err
}

// guard starts the packs afresh for one run. Approved is the plan that an up applies, if there is one.
func (s *Stack) guard(ctx context.Context, r *run, in *inputs, preview bool, approved *plan.Plan) error {
	if err := s.guardrails(in, r.program != nil); err != nil {
		return err
	}
	info := engine.Info{Organization: r.stack.Organization, Project: r.stack.Project, Stack: r.stack.Name, Preview: preview, Config: r.stack.Config}
	var bindings []policy.Binding
	for _, b := range in.guardrails.packs {
		pack := policy.Baseline()
		var err error
		if b.start != nil {
			pack, err = b.start(ctx, s.workspace().env, info, func(severity event.Severity, message string) {
				emit(r.stack.Events, severity, filepath.Base(b.dir)+": "+message)
			})
		}
		if err == nil {
			pack, err = pack.Configure(b.config)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", b.origin, err)
		}
		bindings = append(bindings, policy.Binding{Pack: pack, Exemptions: b.exemptions})
	}
	if len(bindings) > 0 {
		r.stack.Policy = policy.New(bindings, in.guardrails.book, r.stack.Snapshot, time.Now())
	}
	return checkPacksPresent(approved, bindings)
}

// checkPacksPresent refuses a saved plan without a pack that still has work to do in it.
func checkPacksPresent(approved *plan.Plan, bindings []policy.Binding) error {
	for i := 0; approved != nil && i < len(approved.Changes); i++ {
		for _, v := range approved.Changes[i].Violations {
			bound := slices.ContainsFunc(bindings, func(b policy.Binding) bool { return b.Pack.Name == v.Pack })
			if !bound && (v.Level == plan.Deferred || v.Level == plan.Remediated) {
				return fmt.Errorf("the plan needs %s/%s to run during up; pass the same --policy-pack as to the preview", v.Pack, v.Policy)
			}
		}
	}
	return nil
}
