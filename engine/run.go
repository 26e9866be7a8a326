package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// run is one pass of the pipeline: refresh, the program, the deletes, and putting back what the deletes undid. A
// preview is a run without a journal, in which no step is applied. newRun, in wiring.go, puts its parts together.
type run struct {
	session *session
	deploy  Deploy
	preview bool

	status       *status
	skipped      *skippedCode
	scope        *scope
	scheduler    *scheduler
	report       *report
	graph        *graph
	replacements *replacements

	configurations *configurations
	policies       *policies
	registrar      *registrar
	outputs        *outputRecorder
	monitor        *monitor
	deletePlanner  *deletePlanner
	deleter        *deleter
	restorer       *restorer
}

// execute runs the whole pipeline. ctx is the caller's, which only an interrupt ends.
func (r *run) execute(ctx context.Context, program Program) error {
	defer r.session.close()
	defer r.watchAbort()()

	if err := r.scope.check(false); err != nil {
		return err
	}
	if r.deploy.Refresh {
		r.refresh()
	}
	if program != nil && !r.status.stopped() {
		r.runProgram(program)
	}
	if r.status.mayStartSteps() {
		r.afterProgram(program != nil)
	}
	interrupted := ctx.Err() != nil
	r.restorer.restoreAll()
	if err := r.session.ledger.sync(); err != nil {
		r.status.fail(err)
	}
	if interrupted {
		r.status.fail(ErrStopped)
	}
	return r.status.err()
}

// refresh brings the records up to date before the program starts.
func (r *run) refresh() {
	drifts := r.session.reader.compareAll(r.status.ctx, r.session.stack.Snapshot.Records, r.scope)
	if r.status.stopped() {
		return
	}
	for _, drift := range drifts {
		if drift.Status == plan.Unread {
			err := errors.New("it could not be read: " + drift.Error)
			r.status.stop(&StepError{URN: drift.URN, Source: drift.Source, Err: err})
		}
	}
	if r.status.stopped() {
		return
	}
	if err := acceptDrifts(r.session.ledger, drifts); err != nil {
		r.status.stop(err)
	}
}

// runProgram returns once the program has ended and all that it asked for has been dealt with.
func (r *run) runProgram(program Program) {
	r.registrar.registerRoot()
	err := program.Run(r.status.ctx, r.monitor)
	unanswered := r.monitor.end()
	switch {
	case r.status.stopped():
		// The run stopped the program, whose error only says so.
	case errors.Is(err, ErrUnfinished) && r.skipped.callback.Load():
		r.skipped.anyPart.Store(true)
		r.session.events.warn("", "the program waits for a value that is not known yet, so the rest of it did not run")
	case err != nil:
		r.status.stopProgram(r.session.secrecy.scrub(err))
	case unanswered > 0:
		r.status.stopProgram(fmt.Errorf("%w: it returned before %d of its requests were answered",
			ErrUnfinished, unanswered))
	}
	r.scheduler.wait()
}

// afterProgram follows a program that has ended well. A destroy has no program, and starts here.
func (r *run) afterProgram(hadProgram bool) {
	sawEveryResource := !r.skipped.callback.Load()
	if err := r.scope.check(sawEveryResource); err != nil {
		r.status.stop(err)
		return
	}
	if outputs := r.monitor.rootOutputs; outputs != nil {
		if err := r.outputs.record(r.graph.root, *outputs); err != nil {
			r.status.stop(&StepError{URN: r.graph.root, Err: err})
			return
		}
	}
	if hadProgram {
		r.warnIfNothingDeclared()
		if err := r.policies.checkStack(); err != nil {
			r.status.fail(err)
			if !r.preview { // a preview shows its deletes even if a policy blocks them
				return
			}
		}
	}
	deletes := r.deletePlanner.decide()
	if !r.status.stopped() {
		r.deleter.deleteAll(deletes)
	}
}

// warnIfNothingDeclared speaks up before an empty program empties a stack, which is more often a slip than a wish.
func (r *run) warnIfNothingDeclared() {
	if r.graph.hasResources() || r.skipped.anyPart.Load() {
		return
	}
	if slices.ContainsFunc(r.session.stack.Snapshot.Records, (*resource.Record).Managed) {
		r.session.events.warn("", "the program declares no resources, so a deploy deletes all that the stack has; "+
			"if that is not meant, check that the entry file runs the code that declares them")
	}
}

// watchAbort passes Control.Abort on to providers, until the returned function is called.
func (r *run) watchAbort() (end func()) {
	ended := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		select {
		case <-ended:
		case <-r.deploy.Control.abortSignal():
			r.status.stop(ErrStopped)
			err := r.session.pool.each(func(p providers.Provider) error { return p.Stop(r.status.uncancelled()) })
			if err != nil {
				r.session.events.warn("", "a provider could not be asked to stop: %v", err)
			}
		}
	})
	return func() {
		close(ended)
		watcher.Wait()
	}
}

// outcome sums up an up that has ended, and warns of the objects that it leaves missing.
func (r *run) outcome() *Outcome {
	ledger := r.session.ledger
	outcome := &Outcome{Changes: r.report.list(), Outputs: resource.Map(nil), Missing: r.replacements.missing(ledger)}
	for _, urn := range outcome.Missing {
		r.session.events.warn(urn, "it was deleted for a replace, and has not been created again; "+
			"the next up creates it")
	}
	if root := ledger.find(r.graph.root); root != nil && !root.Outputs.IsNull() {
		outcome.Outputs = root.Outputs
	}
	return outcome
}
