package auto

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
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

	inputs *inputs
	dir    string
	// reads names the stacks whose outputs the preview read.
	reads []string
	// saved says that the plan was read from a file, and partial that its preview failed.
	saved, partial bool
	blocked        bool
}

// Sources returns the absolute paths of the program's own files.
func (p *Plan) Sources() []string {
	var paths []string
	if p.inputs.program != nil {
		for _, file := range p.inputs.program.Files() {
			paths = append(paths, filepath.Join(p.dir, filepath.FromSlash(file)))
		}
	}
	return paths
}

// Outputs returns the stack's outputs as the plan foresees them, a map that may hold unknowns.
func (p *Plan) Outputs() resource.Value {
	for _, c := range p.Changes {
		if c.Role == plan.Root && c.After.Kind() == resource.KindMap {
			return c.After
		}
	}
	return resource.Map(nil)
}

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

// Preview works out what Up would change. It takes no lock and writes no state. A partial plan may come beside an
// error; it can be shown, but not applied.
func (s *Stack) Preview(ctx context.Context, options PreviewOptions) (*Plan, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	options.Refresh = options.Refresh || s.Project.file.Refresh && !options.NoRefresh
	return open.preview(ctx, func() (*inputs, error) { return open.inputs(ctx, !options.Destroy, options.Events) }, options, nil)
}

// Rescope previews again with p's program, config and automatic names, under another scope.
func (s *Stack) Rescope(ctx context.Context, p *Plan, scope plan.Scope, events event.Sink) (*Plan, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	options := PreviewOptions{Scope: scope, Refresh: p.Refresh, Destroy: p.Destroy, Events: events}
	narrowed, err := open.preview(ctx, p.inputs.given, options, p.Pins.Seed)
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

// given serves inputs that exist already to a preview.
func (in *inputs) given() (*inputs, error) { return in, nil }

// preview makes its inputs while it reads the state, since bundling a program and asking a backend each take a while.
func (o *session) preview(ctx context.Context, makeInputs func() (*inputs, error), options PreviewOptions, seed []byte) (*Plan, error) {
	var (
		reading sync.WaitGroup
		from    origin
		sealed  *state.Snapshot
		readErr error
		loss    fileLoss
		fileErr error
	)
	if options.Events != nil || o.workspace().options.Observe != nil { // the origin serves only warnings
		reading.Go(func() { from = o.readOrigin(ctx) })
	}
	reading.Go(func() { sealed, readErr = o.Snapshot(ctx) })
	if !options.Destroy {
		reading.Go(func() { loss, fileErr = findFileLoss(ctx, o) })
	}
	in, err := makeInputs()
	reading.Wait()
	if err == nil && in.fromHistory {
		loss = loss.forRollback()
	}
	if err := cmp.Or(fileErr, loss.checkBeforeRun(), err, readErr); err != nil {
		return nil, err
	}
	if options.Destroy {
		if err := o.checkUnread(ctx, options.Scope); err != nil {
			return nil, err
		}
	}
	snapshot, err := state.OpenSnapshot(sealed, o.key)
	if err != nil {
		return nil, o.explain(err)
	}
	options.Events = o.observed("preview", options.Events)
	snapshot = o.warnOfOrigin(from, snapshot, options.Events)
	r := o.wire(snapshot, in, !options.Destroy, options.Events)
	r.references.previewing = true
	if err := useProgramSettings(ctx, o, r); err != nil {
		return nil, o.explain(err)
	}
	if err := o.guard(ctx, r, in, true, nil); err != nil {
		return nil, err
	}
	made, err := engine.Preview(ctx, r.stack, r.program, engine.Options{Scope: options.Scope, Refresh: options.Refresh, Seed: seed})
	if made == nil {
		return nil, o.explain(err)
	}
	if err == nil {
		err = loss.checkPlan(made, options.Events)
	}
	made.Pins.Bundle, made.Pins.Config = in.programDigest(), in.configPin
	p := &Plan{Plan: made, inputs: in, dir: o.Project.Dir, reads: r.references.stacks(), partial: err != nil, blocked: onlyPolicy(err)}
	p.Cost = in.guardrails.book.Review(made.Changes)
	if err == nil {
		o.batch.foresee(o.Stack, p.Outputs())
	}
	return p, o.explain(err)
}
