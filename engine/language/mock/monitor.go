// Package mock stands in for the engine, so that tests and lint can run a program with no provider, state or key.
package mock

import (
	"maps"
	"slices"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// Monitor answers a program with stand-in values, and remembers what it declared. Its functions may be nil.
type Monitor struct {
	engine.NoComponents
	Run engine.Info
	// Registered and Invoked answer in place of the monitor, which offers them its own answer.
	Registered func(goal engine.Goal, standIn engine.Result, done func(engine.Result))
	Invoked    func(call engine.Call, standIn resource.Value, done func(resource.Value, error))
	Logged     func(event.Severity, string)

	answers engine.Answers

	mu      sync.Mutex
	goals   map[resource.URN]engine.Goal
	twice   []engine.Goal
	calls   []engine.Call
	outputs resource.Value
}

// Info implements engine.Monitor.
func (m *Monitor) Info() engine.Info { return m.Run }

// Register implements engine.Monitor.
func (m *Monitor) Register(goal engine.Goal, done func(engine.Result)) {
	urn := resource.NewURN(m.Run.Stack, m.Run.Project, goal.Parent, goal.Type, goal.Name)
	m.mu.Lock()
	if m.goals == nil {
		m.goals = map[resource.URN]engine.Goal{}
	}
	if _, seen := m.goals[urn]; seen {
		m.twice = append(m.twice, goal)
	}
	m.goals[urn] = goal
	m.mu.Unlock()
	answer := func(result engine.Result) {
		m.answers.Add(engine.Resource{Result: result, Custom: goal.Custom})
		done(result)
	}
	if m.Registered != nil {
		m.Registered(goal, standInResult(urn, goal), answer)
		return
	}
	answer(standInResult(urn, goal))
}

// Lookup implements engine.Monitor.
func (m *Monitor) Lookup(urn resource.URN) (engine.Resource, bool) { return m.answers.Lookup(urn) }

// Invoke implements engine.Monitor.
func (m *Monitor) Invoke(call engine.Call, done func(resource.Value, error)) {
	m.mu.Lock()
	m.calls = append(m.calls, call)
	m.mu.Unlock()
	if m.Invoked != nil {
		m.Invoked(call, standInReturn(call), done)
		return
	}
	done(standInReturn(call), nil)
}

// RegisterOutputs implements engine.Monitor.
func (m *Monitor) RegisterOutputs(urn resource.URN, outputs resource.Value) {
	m.answers.SetRegistered(urn, outputs)
	m.mu.Lock()
	defer m.mu.Unlock()
	if urn == m.Run.Root {
		m.outputs = outputs
	}
}

// Log implements engine.Monitor.
func (m *Monitor) Log(severity event.Severity, _ resource.URN, message string) {
	if m.Logged != nil {
		m.Logged(severity, message)
	}
}

// SkippedCallback implements engine.Monitor.
func (*Monitor) SkippedCallback() {}

// MarkSecret implements engine.Monitor.
func (*Monitor) MarkSecret(resource.Value) {}

// MarkUntracked implements engine.Monitor.
func (*Monitor) MarkUntracked(resource.Value) {}

// Record is what a program has asked of a Monitor.
type Record struct {
	Goals map[resource.URN]engine.Goal
	// Twice has each goal whose URN an earlier one had, which the engine would refuse.
	Twice []engine.Goal
	Calls []engine.Call
	// Outputs is the stack's.
	Outputs resource.Value
}

// Record returns what the program has asked so far.
func (m *Monitor) Record() Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Record{maps.Clone(m.goals), slices.Clone(m.twice), slices.Clone(m.calls), m.outputs}
}
