package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Preview works out what Up would do, and changes nothing. A nil program previews a destroy. Beside an error it
// returns as much of the plan as there is, which is for showing and not for applying.
func Preview(ctx context.Context, stack Stack, program Program, options Options) (*plan.Plan, error) {
	if options.Refresh {
		stack = readyToRefresh(ctx, stack, program)
	}
	r := newRun(stack, nil, Deploy{Options: options, ContinueOnError: true})
	if open := r.stack.Snapshot.Open; len(open) > 0 {
		r.warn("", "%v", &OpenError{Operations: open})
	}
	err := r.execute(ctx, program)
	p := &plan.Plan{
		Project: stack.Project,
		Stack:   stack.Name,
		Created: time.Now().UTC(),
		Destroy: program == nil,
		Refresh: options.Refresh,
		Pins:    plan.Pins{Lineage: r.stack.Snapshot.Lineage, Serial: r.stack.Snapshot.Serial, Providers: r.versions, Seed: r.Seed},
		Scope:   options.Scope,
		Changes: r.report.list(),
	}
	p.Renames = plan.FindRenames(p.Changes)
	return p, err
}

// Up makes the stack match the program. A nil program destroys it. Whatever happens, every step that ended is in
// the journal when Up returns.
func Up(ctx context.Context, stack Stack, journal state.Journal, program Program, deploy Deploy) (*Outcome, error) {
	if deploy.Plan != nil && deploy.Plan.Refresh || deploy.Plan == nil && deploy.Refresh {
		stack = readyToRefresh(ctx, stack, program)
	}
	r := newRun(stack, journal, deploy)
	if err := r.checkStart(program); err != nil {
		return &Outcome{}, err
	}
	err := r.execute(ctx, program)
	if err != nil {
		r.holdUnreached()
	}
	outcome := &Outcome{Changes: r.report.list(), Outputs: resource.Map(nil)}
	for instance, taken := range r.taken {
		record := r.ledger.get(instance)
		if record != nil && record.Status == resource.Awaiting && taken.change.Op != plan.Delete {
			outcome.Missing = append(outcome.Missing, record.URN)
		}
	}
	slices.Sort(outcome.Missing)
	for _, urn := range outcome.Missing {
		r.warn(urn, "it was deleted for a replace, and has not been created again; the next up creates it")
	}
	if root := r.ledger.find(r.root); root != nil && !root.Outputs.IsNull() {
		outcome.Outputs = root.Outputs
	}
	return outcome, err
}

// run is one pass of the pipeline. A preview is a run without a journal, in which no step is applied.
type run struct {
	*session
	Deploy
	preview bool
	root    resource.URN
	scope   *scope
	// stored indexes the records that the run started with, under the URNs that they had then.
	stored map[resource.URN]resource.Instance
	// standings places the records that the run started with.
	standings map[resource.Instance]standing
	// approved indexes the plan, under each change's key and any earlier URN.
	approved  map[plan.Key]*plan.Change
	scheduler *scheduler
	report    *report
	owners    owners
	survivors *survivors
	// defaults holds the default providers that have been registered.
	defaults onceMap[resource.URN, *node]
	// rootOutputs waits for the end of the program, so that other stacks never read what a stopped run did not deploy.
	rootOutputs *resource.Value
	// doomed holds the records that the deletes at the end of the run set out to remove. It is empty until then.
	doomed map[resource.Instance]bool
	// removing is held while a removal is worked out and queued.
	removing sync.Mutex
	// makingRoom is held by the one task that deletes objects ahead of their turn.
	makingRoom sync.Mutex

	// ctx ends when the run stops starting things. Calls that change objects do not use it.
	ctx  context.Context
	halt context.CancelFunc

	// skippedCallback says that records declared in a callback may be missing for that reason alone; unfinished
	// says so of all records.
	skippedCallback, unfinished atomic.Bool
	// resultWithheld says that a resource was answered with unknowns because it failed or was left out.
	resultWithheld atomic.Bool
	programFailed  atomic.Bool
	// decided counts the steps that have passed the gate or were skipped at it.
	decided atomic.Int64
	// declaredGoals and declaredText count towards the limits of one stack.
	declaredGoals, declaredText atomic.Int64

	mu    sync.Mutex
	nodes map[resource.URN]*node
	// claims says which declared resource each record belongs to.
	claims   map[resource.Instance]*node
	versions map[resource.URN]string
	// taken holds the objects that delete-first replaces have deleted.
	taken map[resource.Instance]*casualty
	// replaced holds the change that each object awaiting its delete was replaced by in this run.
	replaced map[resource.Instance]*plan.Change
	errs     []error
}

// tasksPerSlot lets planning run ahead of steps that wait for a slot or an answer.
const tasksPerSlot = 4

func newRun(stack Stack, journal state.Journal, deploy Deploy) *run {
	s := newSession(stack, journal)
	r := &run{
		session:   s,
		Deploy:    deploy,
		preview:   journal == nil,
		root:      resource.RootURN(stack.Name, stack.Project),
		approved:  map[plan.Key]*plan.Change{},
		scheduler: &scheduler{limit: tasksPerSlot * max(s.stack.Parallel, DefaultParallel)},
		report:    &report{session: s, at: map[plan.Key]int{}},
		nodes:     map[resource.URN]*node{},
		claims:    map[resource.Instance]*node{},
		versions:  map[resource.URN]string{},
		taken:     map[resource.Instance]*casualty{},
		replaced:  map[resource.Instance]*plan.Change{},
	}
	r.Control = cmp.Or(r.Control, &Control{})
	if p := deploy.Plan; p != nil {
		r.Options = Options{Scope: p.Scope, Refresh: p.Refresh, Seed: p.Pins.Seed}
		for _, change := range p.Changes {
			r.approved[change.Key] = change
			if change.RenamedFrom != "" {
				r.approved[plan.Key(change.RenamedFrom)] = change
			}
		}
	}
	if r.Seed == nil {
		r.Seed = []byte(rand.Text())
	}
	r.survivors = newSurvivors(s)
	r.stored = maps.Clone(s.ledger.named)
	r.scope = newScope(r.Scope)
	r.standings = r.scope.placeRecords(s.stack.Snapshot.Records)
	return r
}

func (r *run) checkStart(program Program) error {
	snapshot, p := r.stack.Snapshot, r.Plan
	switch {
	case r.preview:
		return errors.New("up needs a journal")
	case len(snapshot.Open) > 0:
		return &OpenError{Operations: snapshot.Open}
	case p == nil:
		return nil
	case p.Project != r.stack.Project || p.Stack != r.stack.Name:
		return fmt.Errorf("the plan is for %s/%s, not %s/%s", p.Project, p.Stack, r.stack.Project, r.stack.Name)
	case p.Destroy != (program == nil):
		return errors.New("a plan for destroy and one for up cannot stand in for each other")
	case p.Pins.Lineage != snapshot.Lineage || p.Pins.Serial != snapshot.Serial:
		return fmt.Errorf("%w: the stack's state has changed since the preview; preview again", ErrStale)
	default:
		return nil
	}
}

func (r *run) execute(ctx context.Context, program Program) error {
	r.ctx, r.halt = context.WithCancel(ctx)
	defer r.halt()
	defer r.close()
	defer r.watchAbort()()

	if err := r.scope.check(false); err != nil {
		return err
	}
	if r.Refresh {
		r.refresh()
	}
	if program != nil && r.ctx.Err() == nil {
		r.runProgram(program)
	}
	if r.ctx.Err() == nil && !r.programFailed.Load() {
		if err := r.scope.check(!r.skippedCallback.Load()); err != nil {
			r.stop(err)
		} else {
			r.conclude(program != nil)
		}
	}
	cutShort := ctx.Err() != nil
	restorer{r}.restoreAll()
	if err := r.ledger.sync(); err != nil {
		r.fail(err)
	}
	if cutShort {
		r.fail(ErrStopped)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return errors.Join(r.errs...)
}

func (r *run) runProgram(program Program) {
	r.registerRoot()
	m := &monitor{run: r}
	err := program.Run(r.ctx, m)
	unanswered := m.end()
	switch {
	case r.ctx.Err() != nil:
		// The run stopped the program, whose error only says so.
	case errors.Is(err, ErrUnfinished) && r.skippedCallback.Load():
		r.unfinished.Store(true)
		r.warn("", "the program waits for a value that is not known yet, so the rest of it did not run")
	case err != nil:
		r.programFailed.Store(true)
		r.stop(r.secrecy.scrub(err))
	case unanswered > 0:
		r.programFailed.Store(true)
		r.stop(fmt.Errorf("%w: it returned before %d of its requests were answered", ErrUnfinished, unanswered))
	}
	r.scheduler.wait()
}

// conclude follows a program that has ended well. A preview shows its deletes even if a policy blocks them.
func (r *run) conclude(declared bool) {
	if r.rootOutputs != nil {
		if err := r.setOutputs(r.root, *r.rootOutputs); err != nil {
			r.stop(&StepError{URN: r.root, Err: err})
			return
		}
	}
	if declared {
		r.warnIfNothingDeclared()
		if err := r.judgeStack(); err != nil {
			if r.fail(err); !r.preview {
				return
			}
		}
	}
	r.deleteUndeclared()
}

// warnIfNothingDeclared speaks up before an empty program empties a stack, which is more often a slip than a wish.
func (r *run) warnIfNothingDeclared() {
	const onlyTheRoot = 1
	if len(r.nodes) > onlyTheRoot || r.unfinished.Load() {
		return
	}
	if slices.ContainsFunc(r.stack.Snapshot.Records, (*resource.Record).Managed) {
		r.warn("", "the program declares no resources, so a deploy deletes all that the stack has; "+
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
		case <-r.Control.abortSignal():
			r.stop(ErrStopped)
			err := r.pool.each(func(p providers.Provider) error { return p.Stop(context.WithoutCancel(r.ctx)) })
			if err != nil {
				r.warn("", "a provider could not be asked to stop: %v", err)
			}
		}
	})
	return func() {
		close(ended)
		watcher.Wait()
	}
}

// fail makes the run end with an error. A refused write fails every step that was running, and is told once.
func (r *run) fail(err error) {
	err = r.secrecy.hideName(err)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.errs, func(known error) bool { return state.Repeats(err, known) }) {
		r.errs = append(slices.DeleteFunc(r.errs, func(known error) bool { return isRefusal(known) && isRefusal(err) }), err)
	}
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*state.WriteError](err)
	return refused
}

// stop fails the run, and starts nothing more.
func (r *run) stop(err error) {
	r.fail(err)
	r.halt()
}

// holdUnreached reports the changes that a failed run never came to: approved ones, and the second halves of
// replaces that a cascade began.
func (r *run) holdUnreached() {
	for _, change := range r.report.list() {
		if change.Op == plan.Replace && change.TakenBy != "" && change.Held == "" && change.Declared.IsUnknown() {
			r.report.hold(change, plan.Stopped, "")
		}
	}
	if r.Plan == nil {
		return
	}
	for _, change := range r.Plan.Changes {
		if change.Pending() && change.Op != plan.Undetermined && r.report.get(change.Key) == nil {
			r.report.hold(change, plan.Stopped, "")
		}
	}
}
