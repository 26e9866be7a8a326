package auto

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/operation"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// Plan is a preview's changes. It keeps the program and config that it was made from, so that saving a file
// afterwards does not change what Up applies.
type Plan struct {
	*plan.Plan
	// Rollback is the version that the plan returns to, if it comes from PreviewRollback.
	Rollback int
	// Caveats says what a rollback cannot bring back.
	Caveats []string
	// Cost is the monthly cost before and after.
	Cost *cost.Report

	inputs *operation.Inputs
	// dir is the project's folder.
	dir string
	// reads names the stacks whose outputs the preview read.
	reads []string
	// saved says that the plan was read from a file.
	saved bool
	// partial says that its preview failed, and blocked that only mandatory policies made it fail.
	partial, blocked bool
}

// planOf returns nil for a preview that failed before it had any plan.
func planOf(s *Stack, p *operation.Preview) *Plan {
	if p == nil {
		return nil
	}
	return &Plan{
		Plan: p.Plan, Caveats: p.Caveats, Cost: p.Cost(),
		inputs: p.Inputs, dir: s.Project.Dir, reads: p.Reads, partial: p.Partial, blocked: p.Blocked,
	}
}

// Sources returns the absolute paths of the program's own files.
func (p *Plan) Sources() []string {
	var paths []string
	for _, file := range p.inputs.Files() {
		paths = append(paths, filepath.Join(p.dir, filepath.FromSlash(file)))
	}
	return paths
}

// Outputs returns the stack's outputs as the plan expects them, a map that may hold unknowns.
func (p *Plan) Outputs() resource.Value { return operation.PlannedOutputs(p.Plan) }

// Blocked reports whether mandatory policies are all that is wrong with the plan. It can be reviewed, not applied.
func (p *Plan) Blocked() bool { return p.blocked }

// PreviewOptions shapes a preview.
type PreviewOptions struct {
	// Scope narrows the run to some resources. Its zero value is the whole stack.
	Scope plan.Scope
	// Refresh reads every object first. The project file can ask for that always, and NoRefresh overrides it.
	Refresh, NoRefresh bool
	// Destroy plans to delete the stack's resources, and runs no program.
	Destroy bool
	// Events, if set, hears the run as it goes.
	Events event.Sink
}

// refreshes reports whether a run reads every object first, given the run's Refresh and NoRefresh.
func (p *Project) refreshes(refresh, noRefresh bool) bool {
	return refresh || p.file.Refresh && !noRefresh
}

// Preview works out what Up would change. It takes no lock and writes no state. A partial plan may come beside an
// error; it can be shown, but not applied.
func (s *Stack) Preview(ctx context.Context, options PreviewOptions) (*Plan, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	made, err := newRunner(s, open).Preview(ctx, operation.PreviewRequest{
		Options: engine.Options{Scope: options.Scope, Refresh: s.Project.refreshes(options.Refresh, options.NoRefresh)},
		Destroy: options.Destroy, Events: options.Events,
	})
	return planOf(s, made), err
}

// Rescope previews again with p's program, config and automatic names, under another scope.
func (s *Stack) Rescope(ctx context.Context, p *Plan, scope plan.Scope, events event.Sink) (*Plan, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	made, err := newRunner(s, open).Preview(ctx, operation.PreviewRequest{
		Options: engine.Options{Scope: scope, Refresh: p.Refresh, Seed: p.Pins.Seed},
		Destroy: p.Destroy, Inputs: p.inputs, Events: events,
	})
	narrowed := planOf(s, made)
	if narrowed != nil {
		narrowed.Rollback, narrowed.Caveats = p.Rollback, p.Caveats
	}
	return narrowed, err
}

// PreviewRevert plans to put drifted resources back as the program declares them, and to change nothing else.
func (s *Stack) PreviewRevert(ctx context.Context, urns []resource.URN, events event.Sink) (*Plan, error) {
	if len(urns) == 0 {
		return nil, fmt.Errorf("no resource of %s was named to revert", s)
	}
	var scope plan.Scope
	for _, urn := range urns {
		scope.Targets = append(scope.Targets, string(urn))
	}
	return s.Preview(ctx, PreviewOptions{Scope: scope, Refresh: true, Events: events})
}

// PreviewRollback plans to run the program and config of an earlier version against today's state. Up applies it.
func (s *Stack) PreviewRollback(ctx context.Context, version int, events event.Sink) (*Plan, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	request := operation.PreviewRequest{Options: engine.Options{Refresh: s.Project.file.Refresh}, Events: events}
	made, err := newRunner(s, open).PreviewRollback(ctx, version, request)
	p := planOf(s, made)
	if p != nil {
		p.Rollback = version
	}
	return p, err
}
