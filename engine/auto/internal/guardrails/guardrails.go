// Package guardrails finds the policy packs and prices that apply to a stack, and starts the packs for a run.
package guardrails

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/prices"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/policy"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// ExtraPack is a pack to run besides those that the workspace and project files bind.
type ExtraPack struct {
	// Path is the pack's folder, or "cairn:baseline". ConfigFile may be empty. Both are relative to Options.Dir.
	Path, ConfigFile string
}

// Source says where a stack's guardrails are named.
type Source struct {
	Project   *project.Project
	Stack     state.Ref
	Prices    prices.Store
	Languages language.Registry
	// Extra has paths that are relative to Dir.
	Extra []ExtraPack
	Dir   string
	// Env is the variables that packs get.
	Env []string
}

// Set is the packs and prices of a run. A plan keeps its own, so that up runs the very policies that the preview
// deferred.
type Set struct {
	Book  *cost.Book
	packs []boundPack
	env   []string
}

// Read builds the stack's guardrails. A run with no program needs only the prices, and no packs.
func (s Source) Read(withPacks bool) (*Set, error) {
	files, err := s.Project.Guardrails()
	if err != nil {
		return nil, err
	}
	set := &Set{env: s.Env}
	set.Book, err = s.Prices.Book(files)
	if err != nil {
		return nil, err
	}
	if withPacks {
		set.packs, err = s.bindPacks(files)
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Start starts the packs afresh, and makes them the policy of one run. Approved is the plan that an up applies, if
// there is one.
func (s *Set) Start(ctx context.Context, stack *engine.Stack, preview bool, approved *plan.Plan) error {
	info := engine.Info{
		Organization: stack.Organization, Project: stack.Project, Stack: stack.Name,
		Preview: preview, Config: stack.Config,
	}
	var bindings []policy.Binding
	for _, bound := range s.packs {
		pack, err := bound.start(ctx, s.env, info, stack.Events)
		if err != nil {
			return fmt.Errorf("%s: %w", bound.origin, err)
		}
		bindings = append(bindings, policy.Binding{Pack: pack, Exemptions: bound.exemptions})
	}
	if len(bindings) > 0 {
		stack.Policy = policy.New(bindings, s.Book, stack.Snapshot, time.Now())
	}
	if approved == nil {
		return nil
	}
	return checkPacksPresent(approved, bindings)
}

// checkPacksPresent refuses a saved plan without a pack that still has work to do in it.
func checkPacksPresent(approved *plan.Plan, bindings []policy.Binding) error {
	for _, c := range approved.Changes {
		for _, v := range c.Violations {
			bound := slices.ContainsFunc(bindings, func(b policy.Binding) bool { return b.Pack.Name == v.Pack })
			if !bound && (v.Level == plan.Deferred || v.Level == plan.Remediated) {
				return fmt.Errorf("the plan needs %s/%s to run during up; "+
					"pass the same --policy-pack as to the preview", v.Pack, v.Policy)
			}
		}
	}
	return nil
}

// IsOnlyPolicy reports whether every error joined in err is a policy's verdict.
func IsOnlyPolicy(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(each error) bool { return !IsOnlyPolicy(each) })
	}
	return errors.Is(err, engine.ErrPolicy)
}
