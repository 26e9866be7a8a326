package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// journal keeps state in memory, verifies it after every entry, and can lose what was not yet durable.
type journal struct {
	t     testing.TB
	start *state.Snapshot
	// watch sees each entry with the state before and after it.
	watch func(before, after *state.Snapshot, entry state.Entry)
	noKey error

	mu      sync.Mutex
	fold    *state.Fold
	now     *state.Snapshot
	entries []state.Entry
	durable int
	dead    error
}

func newJournal(t testing.TB, start *state.Snapshot) *journal {
	return &journal{t: t, start: start, now: start, fold: state.NewFold(start)}
}

func (j *journal) Queue(entry state.Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.dead != nil {
		return
	}
	before, err := j.now, j.fold.Apply(entry)
	j.entries, j.now = append(j.entries, entry), j.fold.Snapshot()
	if err = errors.Join(err, state.Verify(j.now)); err != nil {
		j.t.Errorf("after entry %d (%s): %v", len(j.entries), entry.Kind, err)
	}
	if j.watch != nil {
		j.watch(before, j.now, entry)
	}
}

func (j *journal) Sync() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.dead == nil {
		j.durable = len(j.entries)
	}
	return j.dead
}

func (j *journal) Append(entry state.Entry) error {
	j.Queue(entry)
	return j.Sync()
}

func (j *journal) OpenKey() error { return j.noKey }

func (j *journal) kill(err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.dead = err
}

func (j *journal) current() (*state.Snapshot, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.now, j.dead
}

// stored returns what a later run finds: the durable entries, and up to extra of those after them.
func (j *journal) stored(extra int) *state.Snapshot {
	fold := state.NewFold(j.start)
	for _, entry := range j.entries[:min(j.durable+extra, len(j.entries))] {
		if err := fold.Apply(entry); err != nil {
			j.t.Errorf("replaying: %v", err)
		}
	}
	return fold.Snapshot()
}

// world is a stack on a fake cloud.
type world struct {
	t     *testing.T
	cloud *fake.Cloud
	// host serves the cloud, and may be replaced by one that wraps it.
	host    providers.Host
	state   *state.Snapshot
	config  map[string]resource.Value
	policy  engine.Policy
	slots   int
	noKey   error
	blind   bool
	journal *journal
	events  []event.Event

	mu sync.Mutex
	// calls lists the last up's changes to the cloud, as "create a".
	calls []string
	// before and after script the cloud, by the same spelling.
	before, after map[string]func() error
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, state: &state.Snapshot{Lineage: "test"}, before: map[string]func() error{}, after: map[string]func() error{}}
	script := func(hooks map[string]func() error, call string) error {
		if hook := hooks[call]; hook != nil {
			return hook()
		}
		return nil
	}
	spell := func(call fake.Call) string { return strings.TrimSpace(fmt.Sprint(call.Method, " ", call.URN.Name())) }
	w.cloud = &fake.Cloud{
		Before: func(call fake.Call) error { return script(w.before, spell(call)) },
		After: func(call fake.Call) error {
			w.mu.Lock()
			w.calls = append(w.calls, spell(call))
			w.mu.Unlock()
			return script(w.after, spell(call))
		},
	}
	w.host = w.cloud
	t.Cleanup(func() {
		if n := w.cloud.Running(); n != 0 {
			t.Errorf("%d providers were left running", n)
		}
	})
	return w
}

func (w *world) stack() engine.Stack {
	w.events = nil
	return engine.Stack{
		Project:          "shop",
		Name:             "dev",
		Config:           w.config,
		Snapshot:         w.state,
		Host:             w.host,
		Policy:           w.policy,
		Parallel:         w.slots,
		BlindToCallbacks: w.blind,
		Events:           func(e event.Event) { w.events = append(w.events, e) },
	}
}

// writing runs f with a fresh journal, and keeps what it made durable.
func (w *world) writing(f func(*journal)) {
	w.calls, w.journal = nil, newJournal(w.t, w.state)
	w.journal.noKey = w.noKey
	f(w.journal)
	w.state = w.journal.stored(0)
}

func (w *world) preview(program engine.Program, options engine.Options) *plan.Plan {
	w.t.Helper()
	p, err := engine.Preview(w.t.Context(), w.stack(), program, options)
	if err != nil {
		w.t.Fatalf("preview: %v", err)
	}
	return p
}

func (w *world) try(ctx context.Context, program engine.Program, deploy engine.Deploy) (outcome *engine.Outcome, err error) {
	w.writing(func(j *journal) { outcome, err = engine.Up(ctx, w.stack(), j, program, deploy) })
	return outcome, err
}

// up previews and applies, with every surprise an error. It checks that the cloud saw exactly the given calls.
func (w *world) up(program engine.Program, calls ...string) *plan.Plan {
	w.t.Helper()
	return w.upWith(program, engine.Options{}, calls...)
}

func (w *world) upWith(program engine.Program, options engine.Options, calls ...string) *plan.Plan {
	w.t.Helper()
	p := w.preview(program, options)
	if _, err := w.try(w.t.Context(), program, engine.Deploy{Plan: p, Mode: plan.Saved}); err != nil {
		w.t.Fatalf("up: %v", err)
	}
	w.wantCalls(calls...)
	return p
}

// seed deploys a starting point.
func (w *world) seed(program engine.Program) {
	w.t.Helper()
	if _, err := w.try(w.t.Context(), program, engine.Deploy{}); err != nil {
		w.t.Fatalf("up: %v", err)
	}
}

func (w *world) wantCalls(want ...string) {
	w.t.Helper()
	if !slices.Equal(w.calls, want) {
		w.t.Fatalf("the cloud saw %q, want %q", w.calls, want)
	}
}

func (w *world) wantWarning(part string) {
	w.t.Helper()
	for _, e := range w.events {
		if e.Severity == event.Warning && strings.Contains(e.Message, part) {
			return
		}
	}
	w.t.Errorf("no warning has %q", part)
}

func (w *world) record(name string) *resource.Record {
	for _, record := range w.state.Records {
		if record.URN.Name() == name && record.Status != resource.Replaced {
			return record
		}
	}
	return nil
}

func (w *world) tamper(name, key string, value any) {
	object, _ := w.cloud.Get(w.record(name).ID.Text())
	object.Properties = object.Properties.With(key, resource.From(value))
	w.cloud.Put(object)
}

func changeOf(t *testing.T, changes []*plan.Change, name string) *plan.Change {
	t.Helper()
	for _, change := range changes {
		if change.URN.Name() == name {
			return change
		}
	}
	t.Fatalf("no change for %q", name)
	return nil
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func fail(message string) func() error { return func() error { return errors.New(message) } }

// script is a program that declares resources one after another.
type script func(d declarer)

func (s script) Run(_ context.Context, m engine.Monitor) error {
	s(declarer{m})
	return nil
}

type declarer struct{ engine.Monitor }

// inputs holds literals, Values, and Results, which stand for their id and add a dependency.
type inputs map[string]any

type option func(*engine.Goal)

func (in inputs) goal(name string, options ...option) engine.Goal {
	goal := engine.Goal{Type: fake.Type, Name: name, Custom: true, Inputs: resource.Map(nil), PropertyDependencies: map[string][]resource.URN{}}
	for key, value := range in {
		if from, ok := value.(engine.Result); ok {
			value, goal.PropertyDependencies[key] = from.ID, []resource.URN{from.URN}
		}
		goal.Inputs = goal.Inputs.With(key, resource.From(value))
	}
	for _, apply := range options {
		apply(&goal)
	}
	return goal
}

func (d declarer) thing(name string, in inputs, options ...option) engine.Result {
	return engine.Await(d, in.goal(name, options...))
}

func (d declarer) component(name string, options ...option) engine.Result {
	return d.thing(name, nil, append(options, func(g *engine.Goal) { g.Type, g.Custom = "shop:index:Group", false })...)
}

func (d declarer) provider(name string, in inputs) engine.Result {
	return d.thing(name, in, func(g *engine.Goal) { g.Type = resource.ProviderType("fake") })
}

func below(parent engine.Result) option { return func(g *engine.Goal) { g.Parent = parent.URN } }
func using(provider engine.Result) option {
	return func(g *engine.Goal) { g.Provider = provider.URN }
}
func formerly(alias engine.Alias) option {
	return func(g *engine.Goal) { g.Aliases = append(g.Aliases, alias) }
}
func protected(g *engine.Goal) { g.Protect = new(true) }

var nothing = script(func(declarer) {})
