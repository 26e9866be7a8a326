package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/cairn/cairn/state/resource"
)

// Components is the code of remote components: those that a program uses and does not contain, such as awsx in a YAML
// program. It is safe for concurrent use, and its methods may block until ctx ends.
type Components interface {
	// Serves reports whether a package's components and methods are these.
	Serves(pkg string) bool
	// Check explains why a type in such a package is not a component.
	Check(ctx context.Context, kind resource.Type) error
	// Construct registers the goal and its members with m, and returns once all have been answered. Before that it
	// calls ready, once, as soon as the component's outputs have settled.
	Construct(ctx context.Context, m Monitor, goal Goal, ready func(Resource)) error
	// CallMethod runs a method, which may use m as a program does.
	CallMethod(ctx context.Context, m Monitor, call MethodCall) (resource.Value, error)
}

// MethodCall is a call of a resource's method, such as "eks:index:Cluster/getKubeconfig". Its Args and its result may
// hold references and derived values.
type MethodCall struct {
	Call
	// Self is the resource, which must have been answered.
	Self resource.URN
}

// NoComponents is the Construct and CallMethod of a Monitor that has no Components. It refuses both by name.
type NoComponents struct{}

// Construct implements Monitor.
func (NoComponents) Construct(goal Goal, _ func(Resource), done func(error)) {
	done(fmt.Errorf("there are no components in the package %q, so %s cannot be made", goal.Type.Package(), goal.Type))
}

// CallMethod implements Monitor.
func (NoComponents) CallMethod(call MethodCall, done func(resource.Value, error)) {
	pkg := resource.Type(call.Token).Package()
	done(resource.Null(), fmt.Errorf("there are no methods in the package %q, so %s cannot be called", pkg, call.Token))
}

// WithComponents returns a program whose Monitor serves components. Their members go through the same Monitor as the
// program's own resources, so they get the same aliases, policies and mocks. A package that components does not serve
// is left to that Monitor, so calls of WithComponents can be nested.
func WithComponents(program Program, components Components) Program {
	return Func(func(ctx context.Context, m Monitor) error {
		componentCtx, cancel := context.WithCancel(ctx)
		served := &componentMonitor{Monitor: m, ctx: componentCtx, components: components}
		err := program.Run(ctx, served)
		unanswered := served.end()
		cancel()
		served.running.Wait()
		if err == nil && unanswered > 0 {
			return fmt.Errorf("%w: it returned while %d of its components or methods ran", ErrUnfinished, unanswered)
		}
		return err
	})
}

// componentMonitor runs each component and each method on a goroutine of its own.
type componentMonitor struct {
	Monitor
	ctx        context.Context
	components Components
	// constructed has the components that are ready. The Monitor below knows them too, but not their outputs.
	constructed Answers
	running     sync.WaitGroup

	mu         sync.Mutex
	unanswered int
	ended      bool
}

// start runs work, and then done with its error. Once the program has ended, done gets ErrStopped at once.
func (m *componentMonitor) start(work func() error, done func(error)) {
	m.mu.Lock()
	ended := m.ended
	if !ended {
		m.unanswered++
		m.running.Go(func() {
			err := catchPanic(work)
			m.mu.Lock()
			m.unanswered--
			m.mu.Unlock()
			done(err)
		})
	}
	m.mu.Unlock()
	if ended {
		done(ErrStopped)
	}
}

// end refuses further requests, and returns how many have not been answered.
func (m *componentMonitor) end() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ended = true
	return m.unanswered
}

func (m *componentMonitor) Construct(goal Goal, ready func(Resource), done func(error)) {
	if !m.components.Serves(goal.Type.Package()) {
		m.Monitor.Construct(goal, ready, done)
		return
	}
	m.start(func() error {
		wasReady := false
		err := m.components.Construct(m.ctx, m, goal, func(component Resource) {
			wasReady = true
			m.constructed.Add(component)
			ready(component)
		})
		if err == nil && !wasReady {
			return errors.New("the component ended without giving its outputs")
		}
		return err
	}, done)
}

func (m *componentMonitor) CallMethod(call MethodCall, done func(resource.Value, error)) {
	if !m.components.Serves(resource.Type(call.Token).Package()) {
		m.Monitor.CallMethod(call, done)
		return
	}
	var result resource.Value
	m.start(func() (err error) {
		if _, answered := m.Lookup(call.Self); !answered {
			return fmt.Errorf("%s is called on %s, which has not been registered", call.Token, label(call.Self))
		}
		result, err = m.components.CallMethod(m.ctx, m, call)
		return err
	}, func(err error) { done(result, err) })
}

func (m *componentMonitor) Lookup(urn resource.URN) (Resource, bool) {
	answered, found := m.Monitor.Lookup(urn)
	if component, isRemote := m.constructed.Lookup(urn); isRemote {
		component.Registered = answered.Registered
		return component, true
	}
	return answered, found
}
