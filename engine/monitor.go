package engine

import (
	"context"
	"fmt"
	"sync"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// Func makes a Program of a Go function.
type Func func(ctx context.Context, m Monitor) error

// Run calls f.
func (f Func) Run(ctx context.Context, m Monitor) error { return f(ctx, m) }

// Await registers a resource and waits for its result.
func Await(m Monitor, goal Goal) Result {
	answer := make(chan Result, 1)
	m.Register(goal, func(result Result) { answer <- result })
	return <-answer
}

// monitor implements Monitor. It turns a program's requests into tasks, and counts those that are not answered yet.
type monitor struct {
	// No provider has components or methods. A program gets them from WithComponents.
	NoComponents

	info      Info
	status    *status
	skipped   *skippedCode
	secrecy   *secrecy
	events    *emitter
	scheduler *scheduler
	graph     *graph
	registrar *registrar
	outputs   *outputRecorder
	invoker   *invoker
	// answers has the components, and the resources that could not be declared. The graph and the ledger know the rest.
	answers Answers

	mu         sync.Mutex
	unanswered int
	ended      bool
	// rootOutputs waits for the end of the program, so that other stacks never read what a stopped run did not deploy.
	rootOutputs *resource.Value
}

// submit schedules the work for one request. The work returns how to answer, so that the program never sees an answer
// that is still counted as missing. The caller holds m.mu.
func (m *monitor) submit(work func(*task) (answer func())) {
	m.unanswered++
	m.scheduler.submit(func(t *task) {
		answer := work(t)
		m.mu.Lock()
		m.unanswered--
		m.mu.Unlock()
		answer()
	})
}

// unlessEnded calls f under m.mu, and reports false instead if the program has ended.
func (m *monitor) unlessEnded(f func()) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ended {
		return false
	}
	f()
	return true
}

// end refuses further requests, and returns how many have not been answered.
func (m *monitor) end() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = true
	return m.unanswered
}

func (m *monitor) Info() Info { return m.info }

func (m *monitor) Register(goal Goal, done func(Result)) {
	urn := resource.NewURN(m.info.Stack, m.info.Project, goal.Parent, goal.Type, goal.Name)
	accepted := m.unlessEnded(func() {
		// Declaring happens here and not in the task, so that it follows the program's order.
		n, err := m.graph.declare(urn, &goal)
		m.submit(func(t *task) func() {
			if err != nil {
				m.status.stopProgram(&StepError{URN: urn, Source: goal.Source, Err: m.secrecy.scrub(err)})
				m.answers.Add(Resource{Result: unknownResult(urn), Custom: goal.Custom})
				return func() { done(unknownResult(urn)) }
			}
			result := m.registrar.register(t, n)
			if !n.custom() {
				m.answers.Add(Resource{Result: result})
			}
			return func() { done(result) }
		})
	})
	if !accepted {
		done(unknownResult(urn))
	}
}

func (m *monitor) RegisterOutputs(urn resource.URN, outputs resource.Value) {
	m.unlessEnded(func() {
		if urn == m.info.Root {
			m.rootOutputs = &outputs
			return
		}
		if err := m.outputs.record(urn, outputs); err != nil {
			m.status.stopProgram(&StepError{URN: urn, Err: err})
			return
		}
		m.answers.SetRegistered(urn, m.secrecy.markDeclared(outputs, false))
	})
}

func (m *monitor) Invoke(call Call, done func(resource.Value, error)) {
	work := func(t *task) func() {
		t.ready()
		var result resource.Value
		err := catchPanic(func() (err error) {
			result, err = m.invoker.invoke(call)
			return err
		})
		if err != nil {
			err = m.secrecy.scrub(err)
		}
		return func() { done(result, err) }
	}
	if !m.unlessEnded(func() { m.submit(work) }) {
		done(resource.Null(), ErrStopped)
	}
}

func (m *monitor) Lookup(urn resource.URN) (Resource, bool) {
	n := m.graph.answeredNode(urn)
	if n == nil || !n.custom() {
		return m.answers.Lookup(urn)
	}
	return Resource{Result: resultOf(urn, m.graph.usableRecord(n)), Custom: true}, true
}

func (m *monitor) SkippedCallback() { m.skipped.callback.Store(true) }

func (m *monitor) MarkSecret(v resource.Value) { m.secrecy.known.Add(v.AsSecret()) }

func (m *monitor) MarkUntracked(v resource.Value) { m.secrecy.readInPlainCode(v) }

func (m *monitor) Log(severity event.Severity, urn resource.URN, message string) {
	m.events.emit(event.Event{Kind: event.Log, Severity: severity, URN: urn, Message: message})
	if severity == event.Error {
		m.status.programFailed.Store(true)
		m.status.fail(fmt.Errorf("the program logged an error: %s", m.secrecy.known.Scrub(message)))
	}
}
