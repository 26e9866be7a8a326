package jsruntime_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// fixtures is every test project's "./fake".
const fixtures = `
import * as pulumi from "@pulumi/pulumi";
export class Thing extends pulumi.CustomResource {
  readonly revision!: pulumi.Output<number>;
  constructor(name: string, args: any = {}, opts?: pulumi.CustomResourceOptions) {
    super("fake:index:Thing", name, { name: undefined, revision: undefined, password: undefined, absent: undefined, ...args }, opts);
  }
}
export class Provider extends pulumi.ProviderResource {
  constructor(name: string, args: any = {}) { super("fake", name, args); }
}
export class Group extends pulumi.ComponentResource {
  constructor(name: string, opts?: pulumi.ComponentResourceOptions) { super("test:index:Group", name, {}, opts); }
}`

// header is on one line, so that a test's program starts on line 1.
const header = `import * as pulumi from "@pulumi/pulumi"; import { Thing, Provider, Group } from "./fake"; `

// stack runs programs through the real engine, on a fake cloud, with state in memory.
type stack struct {
	t       testing.TB
	cloud   *fake.Cloud
	host    providers.Host
	config  map[string]resource.Value
	options jsruntime.Options
	bundle  *jsruntime.Bundle
	// prepare, if set, runs before each engine operation.
	prepare func()

	mu    sync.Mutex
	fold  *state.Fold
	logs  []string
	goals map[string]engine.Goal
}

func newStack(t testing.TB) *stack {
	s := &stack{t: t, cloud: &fake.Cloud{}, fold: state.NewFold(nil), config: map[string]resource.Value{}, goals: map[string]engine.Goal{}}
	s.host, s.options.Dir = s.cloud, t.TempDir()
	s.write("fake.ts", fixtures)
	return s
}

func (s *stack) write(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.options.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *stack) build() *stack {
	s.t.Helper()
	var err error
	s.bundle, err = jsruntime.Build(s.options.Dir, "")
	if err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s *stack) program(source string) *stack {
	s.t.Helper()
	s.write("index.ts", header+source)
	return s.build()
}

func (s *stack) Append(e state.Entry) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fold.Apply(e)
}

func (s *stack) Queue(e state.Entry) {
	if err := s.Append(e); err != nil {
		s.t.Error(err)
	}
}

func (*stack) Sync() error    { return nil }
func (*stack) OpenKey() error { return nil }

func (s *stack) log(e event.Event) {
	if e.Kind == event.Log {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.logs = append(s.logs, fmt.Sprintf("%s: %s", e.Severity, e.Message))
	}
}

func (s *stack) engineStack() engine.Stack {
	if s.prepare != nil {
		s.prepare()
	}
	return engine.Stack{Organization: "org", Project: "site", Name: "dev", Config: s.config, Snapshot: s.fold.Snapshot(), Host: s.host, Events: s.log}
}

// Run is the stack's program, with its goals noted by name.
func (s *stack) Run(ctx context.Context, m engine.Monitor) error {
	return s.bundle.Program(s.options).Run(ctx, recorder{m, s})
}

type recorder struct {
	engine.Monitor
	stack *stack
}

func (r recorder) Register(goal engine.Goal, done func(engine.Result)) {
	r.stack.goals[goal.Name] = goal
	r.Monitor.Register(goal, done)
}

func (s *stack) tryUp() (*engine.Outcome, error) {
	return engine.Up(s.t.Context(), s.engineStack(), s, s, engine.Deploy{})
}

// up returns the stack's outputs.
func (s *stack) up() resource.Value {
	s.t.Helper()
	outcome, err := s.tryUp()
	if err != nil {
		s.t.Fatal(err)
	}
	return outcome.Outputs
}

func (s *stack) preview() *plan.Plan {
	s.t.Helper()
	p, err := engine.Preview(s.t.Context(), s.engineStack(), s, engine.Options{})
	if err != nil {
		s.t.Fatal(err)
	}
	return p
}

// fault runs up, which must fail in the program.
func (s *stack) fault() *event.ProgramError {
	s.t.Helper()
	_, err := s.tryUp()
	fault, ok := errors.AsType[*event.ProgramError](err)
	if !ok {
		s.t.Fatalf("got %v, want a program error", err)
	}
	return fault
}

// steps lists what a plan does to real objects, as "op name".
func steps(p *plan.Plan) string {
	var list []string
	for _, c := range p.Changes {
		if c.Role == plan.Object && c.Op != plan.Same {
			list = append(list, fmt.Sprintf("%s %s", c.Op, c.URN.Name()))
		}
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}

func wantJSON(t testing.TB, got resource.Value, want string) {
	t.Helper()
	parsed, err := resource.ParseJSON(want)
	if err != nil {
		t.Fatal(err)
	}
	if got.String() != parsed.String() {
		t.Errorf("got  %s\nwant %s", got, parsed)
	}
}

func wantEqual[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func wantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}
