package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

var (
	modelCases = flag.Int("cases", 1500, "how many cases TestModel draws")
	modelFirst = flag.Int("seed", 1, "the seed of TestModel's first case")
)

// TestModel draws programs, edits, options, scopes, answers, provider failures, drift and crashes together, and checks
// the promises in model_checks_test.go at every journal entry and provider call. Each case ends with a full up, which
// must converge, and a destroy, which must leave nothing.
func TestModel(t *testing.T) {
	const workers = 16
	var next atomic.Int64
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			for n := int(next.Add(1)); n <= *modelCases && !t.Failed(); n = int(next.Add(1)) {
				seed := *modelFirst + n - 1
				// A case takes milliseconds. The panic names a deadlock's seed, which the test's own timeout would not.
				watchdog := time.AfterFunc(3*time.Minute, func() { panic(fmt.Sprintf("-seed %d -cases 1: the engine hangs", seed)) })
				newModel(t, seed).play()
				watchdog.Stop()
			}
		})
	}
	wg.Wait()
}

// model is one case. It is a testing.TB whose failures tell the case's story.
type model struct {
	testing.TB
	author
	seed   int
	round  int
	cloud  *fake.Cloud
	state  *state.Snapshot
	config map[string]resource.Value
	// disturbed says that the cloud has changed behind state's back, so converging needs a refresh.
	disturbed bool

	mu sync.Mutex
	// outside holds the objects that the stack never owned, or was told to let go of.
	outside map[string]bool
	story   []string
	failed  bool
}

func newModel(t *testing.T, seed int) *model {
	m := &model{TB: t, seed: seed, cloud: &fake.Cloud{}, state: &state.Snapshot{}, outside: map[string]bool{},
		config: map[string]resource.Value{"fake:region": resource.String("home")}}
	m.author = author{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), plant: func(properties resource.Value) string {
		id := m.fresh("foreign")
		m.outside[id] = true
		m.cloud.Put(fake.Object{ID: id, Region: "home", Properties: properties})
		return id
	}}
	return m
}

func (m *model) note(format string, args ...any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.story = append(m.story, fmt.Sprintf(format, args...))
}

func (m *model) Errorf(format string, args ...any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.failed {
		m.failed = true
		m.TB.Errorf("-seed %d -cases 1: %s\n%s", m.seed, fmt.Sprintf(format, args...), strings.Join(m.story, "\n"))
	}
}

// roll is chance for concurrent code: the same question gets the same answer, whenever it is asked.
func (m *model) roll(percent int, question ...any) bool {
	h := fnv.New64a()
	fmt.Fprint(h, m.seed, m.round, question)
	return rand.New(rand.NewPCG(h.Sum64(), 0)).IntN(100) < percent
}

func (m *model) stack() engine.Stack {
	return engine.Stack{Project: "shop", Name: "dev", Config: m.config, Snapshot: m.state, Host: m.cloud,
		Parallel: 1 + m.IntN(4), Events: m.checkEvent}
}

func (m *model) program() *drawn {
	for _, d := range m.decls {
		m.note("    %v", d)
	}
	return &drawn{decls: m.decls}
}

func (m *model) urnOf(name string) resource.URN {
	if record, err := edit.Find(m.state, name); err == nil {
		return record.URN
	}
	return ""
}

func (m *model) play() {
	for range 2 + m.IntN(8) {
		m.add()
	}
	if m.chance(60) {
		m.converge()
	}
	for range 1 + m.IntN(5) {
		for range m.IntN(5) {
			m.edit(m.urnOf)
		}
		if m.chance(5) {
			m.config = map[string]resource.Value{"fake:region": resource.String(m.fresh("region"))}
		}
		if m.chance(10) {
			m.disturb()
		}
		m.deploy()
		m.recover()
	}
	m.converge()
	m.checkConverged()
	m.mend(func() error { return m.apply(nil, engine.Deploy{}, &trial{}) })
	if len(m.state.Records) > 0 {
		m.Errorf("destroy left %d records", len(m.state.Records))
	}
	m.checkNothingLost(m.state)
	if n := m.cloud.Running(); n != 0 {
		m.Errorf("%d providers were left running", n)
	}
}

func (m *model) disturb() {
	owned := slices.DeleteFunc(m.cloud.Objects(), func(o fake.Object) bool { return strings.HasPrefix(o.ID, "foreign") })
	if len(owned) == 0 {
		return
	}
	object := owned[m.IntN(len(owned))]
	m.note("disturb %s", object.ID)
	m.disturbed = true
	if m.chance(50) {
		m.cloud.Remove(object.ID)
	} else {
		object.Properties = object.Properties.With([]string{"size", "zone", "note"}[m.IntN(3)], resource.Int(9))
		m.cloud.Put(object)
	}
}

func (m *model) drawScope() plan.Scope {
	some := func(percent int) (names []string) {
		for range 1 + m.IntN(2) {
			if len(m.state.Records) > 0 && m.chance(percent/2) {
				names = append(names, string(m.state.Records[m.IntN(len(m.state.Records))].URN))
			} else if len(m.decls) > 0 && m.chance(percent/2) {
				names = append(names, "urn:pulumi:**::"+m.decls[m.IntN(len(m.decls))].name)
			}
		}
		return names
	}
	return plan.Scope{
		Targets: some(20), TargetDependents: m.chance(50),
		Excludes: some(15), ExcludeDependents: m.roll(50, "exclude dependents"), Replaces: some(25),
	}
}

// deploy is one preview and up, with everything that can go wrong drawn at random.
func (m *model) deploy() {
	m.round++
	deploy := engine.Deploy{
		Options:         engine.Options{Scope: m.drawScope(), Refresh: m.chance(15)},
		Mode:            []plan.Mode{plan.Review, plan.Yes, plan.Saved, ""}[m.IntN(4)],
		ContinueOnError: m.chance(30),
		Control:         &engine.Control{},
	}
	tr := &trial{failing: m.chance(40), destroy: m.chance(7)}
	if m.chance(35) {
		tr.crashAt = 1 + m.Int64N(14)
	}
	if m.chance(10) {
		tr.interruptAt = 1 + m.Int64N(8)
	}
	if m.chance(10) {
		tr.abortAt = 1 + m.Int64N(8)
	}
	if deploy.Mode == plan.Review || m.chance(20) {
		deploy.Operator = m.operator(tr)
		tr.stepping = []plan.Stepping{plan.StepNone, plan.StepAll, plan.StepDestructive}[m.IntN(3)]
		deploy.Control.SetStepping(tr.stepping)
	}
	m.note("round %d: %+v mode=%q continue=%v operator=%v stepping=%q failing=%v destroy=%v crash=%d interrupt=%d abort=%d region=%v", m.round,
		deploy.Options, deploy.Mode, deploy.ContinueOnError, deploy.Operator != nil, tr.stepping, tr.failing, tr.destroy, tr.crashAt, tr.interruptAt, tr.abortAt, m.config)

	program := m.program()
	if deploy.Mode != "" {
		var err error
		deploy.Plan, err = engine.Preview(m.Context(), m.stack(), tr.runs(program), deploy.Options)
		if err != nil {
			m.note("  preview: %v", err)
			return
		}
		for _, c := range deploy.Plan.Changes {
			if c.Op != plan.Same {
				m.note("  plan: %s %s held=%q first=%v takes=%v by=%q", c.Op, c.Key, c.Held, c.DeleteFirst, c.Takes, c.TakenBy)
			}
			if c.IsStep() && m.chance(4) {
				deploy.Control.Skip(c.Key)
				tr.skipped = append(tr.skipped, c)
			}
		}
		if m.chance(20) {
			// The program does something else in up than in the preview.
			m.edit(m.urnOf)
			m.note("  but up runs:")
			program = m.program()
		}
	}
	if m.chance(8) && !tr.destroy {
		program.throwAt = 1 + m.IntN(len(m.decls)+1)
	}
	m.note("  up: %v", m.apply(program, deploy, tr))
}

func (m *model) operator(tr *trial) plan.Operator {
	asked := 0
	return func(_ context.Context, q plan.Question) plan.Answer {
		if !tr.asking.CompareAndSwap(false, true) {
			m.Errorf("two questions at once")
		}
		defer tr.asking.Store(false)
		asked++
		answer := plan.Apply
		switch {
		case m.roll(5, "stop", asked):
			answer = plan.Stop
		case m.roll(20, "skip", asked):
			answer = plan.Skip
		case q.Failure != "":
			answer = plan.Retry
		}
		m.note("  asked %s %s takes=%v surprise=%v failure=%q: %s", q.Change.Op, q.Change.Key, q.Change.Takes, q.Surprise != nil, q.Failure, answer)
		if answer == plan.Apply {
			tr.mu.Lock()
			defer tr.mu.Unlock()
			tr.agreed = append(tr.agreed, q.Change)
		}
		return answer
	}
}

// trial is one up, and what may go wrong in it.
type trial struct {
	failing, destroy bool
	// crashAt, interruptAt and abortAt count moments: the start and the end of each call that changes the cloud.
	crashAt, interruptAt, abortAt int64
	aborted                       atomic.Bool
	stepping                      plan.Stepping
	skipped                       []*plan.Change

	deploy  engine.Deploy
	program *drawn
	journal *journal
	moment  atomic.Int64
	asking  atomic.Bool
	// tookOver says that a create has written over the object of another record.
	tookOver atomic.Bool

	mu sync.Mutex
	// agreed holds the changes that the operator said yes to.
	agreed []*plan.Change
}

func (tr *trial) runs(program *drawn) engine.Program {
	if tr.destroy || program == nil {
		return nil
	}
	return program
}

var (
	errCrashed  = errors.New("crashed")
	errInjected = errors.New("the cloud said no")
)

func (m *model) apply(program *drawn, deploy engine.Deploy, tr *trial) error {
	ctx, interrupt := context.WithCancel(m.Context())
	defer interrupt()
	tr.deploy, tr.program, tr.journal = deploy, program, newJournal(m, m.state)
	tr.journal.watch = m.checkEntry
	tick := func() int64 {
		moment := tr.moment.Add(1)
		switch moment {
		case tr.crashAt:
			m.note("  crash")
			tr.journal.kill(errCrashed)
		case tr.interruptAt:
			interrupt()
		case tr.abortAt:
			m.note("  abort")
			deploy.Control.Abort()
			tr.aborted.Store(true)
		}
		return moment
	}
	m.cloud.Before = func(call fake.Call) error {
		if call.Method != fake.Create && call.Method != fake.Update && call.Method != fake.Delete {
			if tr.failing && m.roll(2, call.Method, call.URN) {
				return errInjected
			}
			return nil
		}
		moment := tick()
		now, dead := tr.journal.current()
		if dead != nil {
			return dead
		}
		m.note("  %s %s %s", call.Method, call.URN, call.ID)
		m.checkCall(tr, now, call)
		if tr.failing && m.roll(12, "before", call.URN, moment) {
			return errInjected
		}
		return nil
	}
	m.cloud.After = func(call fake.Call) error {
		now, _ := tr.journal.current()
		for _, op := range now.Open {
			if call.Method == fake.Delete && op.Action == state.Deleting && op.Record.ID.Text() == call.ID {
				for _, other := range deletedWith(now, op.Record) {
					m.cloud.Remove(other.ID.Text())
				}
			}
		}
		if call.Method == fake.Create && recordOf(now, call.ID) != nil {
			m.note("  that took over %s", call.ID)
			tr.tookOver.Store(true)
		}
		switch moment := tick(); {
		case tr.aborted.Load():
			return fake.ErrGaveUp
		case tr.failing && m.roll(4, "lost", call.URN, moment):
			return providers.ErrOutcomeUnknown
		case tr.failing && call.Method != fake.Delete && m.roll(8, "partial", call.URN, moment):
			return errInjected
		}
		return nil
	}

	_, err := engine.Up(ctx, m.stack(), tr.journal, tr.runs(program), deploy)
	m.cloud.Before, m.cloud.After = nil, nil
	if _, dead := tr.journal.current(); dead == nil && tr.journal.durable != len(tr.journal.entries) {
		m.Errorf("up returned with entries that are not durable")
	}
	if err != nil && strings.Contains(err.Error(), plantedSecret) {
		m.Errorf("a secret is in an error")
	}
	m.state = tr.journal.stored(m.IntN(3))
	m.disturbed = m.disturbed || tr.tookOver.Load() && err != nil
	m.checkNothingLost(m.state)
	return err
}

// recover settles open steps as an operator would, who looks in the cloud's console for what cannot be looked up.
func (m *model) recover() {
	if len(m.state.Open) == 0 {
		return
	}
	var open *engine.OpenError
	if _, err := engine.Up(m.Context(), m.stack(), newJournal(m, m.state), nil, engine.Deploy{}); !errors.As(err, &open) {
		m.Errorf("up with open steps gave %v", err)
	}
	m.removeGuestsOfMissingHosts()
	findings, err := engine.Investigate(m.Context(), m.stack())
	for i, finding := range findings {
		m.checkAdoptsNoOthersObject(finding)
		if finding.Verdict == engine.Undecided {
			findings[i] = finding.Forget()
			for _, object := range m.strays(m.state) {
				if object.Properties.Field("label").Equal(finding.Operation.Record.Inputs.Field("label")) {
					findings[i], err = engine.Adopt(m.Context(), m.stack(), finding, object.ID)
				}
			}
		}
		m.note("  recover %s %s: %s", finding.Operation.Action, finding.Operation.Record.URN, findings[i].Detail)
	}
	j := newJournal(m, m.state)
	j.watch = m.checkEntry
	if err = errors.Join(err, engine.Settle(m.stack(), j, findings)); err != nil {
		m.Errorf("recover: %v", err)
	}
	m.state = j.stored(0)
	if len(m.state.Open) > 0 {
		m.Errorf("recover left steps open")
	}
}

// removeGuestsOfMissingHosts keeps the promise of deletedWith for a host that disturb has removed. Recovery cannot tell
// that from a delete which went through, and took the guests with it.
func (m *model) removeGuestsOfMissingHosts() {
	for _, op := range m.state.Open {
		_, exists := m.cloud.Get(op.Record.ID.Text())
		if m.disturbed && op.Action == state.Deleting && !exists {
			for _, guest := range deletedWith(m.state, op.Record) {
				m.cloud.Remove(guest.ID.Text())
			}
		}
	}
}

// converge runs a full, undisturbed up under --yes.
func (m *model) converge() {
	m.mend(func() error {
		m.note("converge")
		program := m.program()
		p, err := engine.Preview(m.Context(), m.stack(), program, engine.Options{Refresh: m.disturbed})
		if err != nil {
			return err
		}
		return m.apply(program, engine.Deploy{Plan: p, Mode: plan.Yes}, &trial{})
	})
	m.disturbed = false
}

// mend tries until it succeeds. It does what the error tells a user to do, and accepts only errors that are the
// program's own fault.
func (m *model) mend(try func() error) {
	for range 40 {
		err := try()
		if err == nil {
			return
		}
		m.note("  mend: %v", err)
		m.decls = slices.Clone(m.decls)
		var step *engine.StepError
		var surprise *engine.SurpriseError
		switch text := err.Error(); {
		case errors.Is(err, engine.ErrProtected):
			entry, _ := edit.Protect(m.state, m.state.Records, false)
			j := newJournal(m, m.state)
			j.Queue(entry)
			m.state = j.now
			m.each("", func(d *decl) { d.protect = nil })
		case errors.As(err, &surprise) && m.unknowable():
		case !errors.As(err, &step):
			m.Errorf("no convergence: %v", err)
			return
		case strings.Contains(text, "is taken by"):
			m.each(step.URN.Name(), func(d *decl) { d.literals["name"] = resource.String(m.fresh("name")) })
		case strings.Contains(text, "import"), strings.Contains(text, "no object with the id"), strings.Contains(text, "already in the stack"):
			m.each(step.URN.Name(), func(d *decl) { d.kind, d.foreign = thingDecl, "" })
		case strings.Contains(text, "both claim"):
			m.each("", func(d *decl) { d.aliases = nil })
		default:
			m.Errorf("no convergence: %v", err)
			return
		}
	}
	m.Errorf("no convergence after many tries")
}

// unknowable reports whether the program has parts that a preview cannot see, so that --yes may rightly stop.
func (m *model) unknowable() bool {
	return slices.ContainsFunc(m.decls, func(d decl) bool { return d.within != 0 || d.kind == providerDecl && len(d.refs) > 0 })
}

func (m *model) each(name string, change func(*decl)) {
	for i := range m.decls {
		if d := &m.decls[i]; name == "" || d.name == name {
			d.literals = maps.Clone(d.literals)
			change(d)
		}
	}
}

func (m *model) checkEvent(e event.Event) {
	text := e.Message
	if e.Change != nil {
		m.checkStaysPut(e.Change)
		text += fmt.Sprint(e.Change.Declared, e.Change.Inputs, e.Change.Before, e.Change.After, e.Change.Diffs)
	}
	if e.Drift != nil {
		text += fmt.Sprint(e.Drift.Properties, e.Drift.Notes)
	}
	m.checkMasked(text)
}
