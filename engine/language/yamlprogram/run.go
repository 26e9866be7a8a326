package yamlprogram

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// run is one execution of a template. Each declaration has a goroutine, which holds turn except while it waits, so
// the program's state needs no other lock and independent resources are registered in the order of the file.
type run struct {
	// ctx ends at the first failure.
	ctx      context.Context
	cancel   context.CancelFunc
	monitor  engine.Monitor
	info     engine.Info
	options  Options
	template *template
	file     string

	// entries describes each type and function by its token, and by the token as typed.
	entries map[string]*names.Entry

	turn    sync.Mutex
	running sync.WaitGroup
	results map[string]*result
	// membersAnswered has a channel for each component, which is closed once all its members have been answered.
	membersAnswered map[resource.URN]chan struct{}
	// references holds the stacks that fn::stackReference has read.
	references map[string]*result
	failure    error
}

// result is what became of one declaration.
type result struct {
	done  chan struct{}
	value resource.Value
	// answer is a resource's.
	answer engine.Result
	// undecided says that a resource could not be declared, because what it is made from is unknown.
	undecided bool
}

// errUndecided leaves a declaration out of this run, along with all that needs it.
var errUndecided = errors.New("the declaration depends on an unknown")

func (r *run) execute() error {
	// History seals a program that has made a secret, which must hold even if this one fails before it gets there.
	_ = r.template.walk(func(e *expr) error {
		if e.Kind == expression.Call && strings.EqualFold(e.Function, "secret") {
			r.monitor.MarkSecret(e.Items[0].Value)
		}
		return nil
	})
	if err := r.check(); err != nil {
		return err
	}
	r.results, r.references = map[string]*result{}, map[string]*result{}
	r.membersAnswered = map[resource.URN]chan struct{}{}
	for _, d := range r.template.declarations {
		r.results[d.Key] = &result{done: make(chan struct{})}
	}
	for _, d := range r.template.declarations {
		r.turn.Lock()
		r.running.Go(func() {
			defer r.turn.Unlock()
			r.settle(d)
		})
	}
	r.running.Wait()
	if r.failure != nil {
		return r.failure
	}
	r.turn.Lock()
	defer r.turn.Unlock()
	outputs, err := expression.Evaluate(r.template.outputs, r)
	if err != nil {
		return err
	}
	if outputs.IsNull() {
		outputs = resource.Map(nil)
	}
	r.monitor.RegisterOutputs(r.info.Root, r.Operand(outputs))
	return nil
}

// wait gives up the turn until ready is closed or the run is told to stop.
func (r *run) wait(ready <-chan struct{}) error {
	select {
	case <-ready:
		return r.ctx.Err()
	default:
	}
	r.turn.Unlock()
	defer r.turn.Lock()
	select {
	case <-ready:
	case <-r.ctx.Done():
	}
	return r.ctx.Err()
}

// settle gives a declaration its value. After the first failure nothing more is declared.
func (r *run) settle(d *declaration) {
	own := r.results[d.Key]
	defer close(own.done)
	err := r.awaitPrerequisites(d)
	if err == nil {
		switch d.section {
		case configSection:
			own.value, err = r.configValue(d)
		case variableSection:
			own.value, err = expression.Evaluate(d.expr, r)
		case resourceSection:
			own.answer, err = r.register(d)
			own.value = engine.Reference(own.answer.URN)
		}
	}
	switch {
	case errors.Is(err, errUndecided):
		own.value, own.undecided = resource.Unknown(), true
		r.monitor.SkippedCallback()
	case err != nil:
		r.fail(err)
	}
}

func (r *run) fail(err error) {
	if r.failure == nil {
		r.failure = err
		r.cancel()
	}
}

func (r *run) awaitPrerequisites(d *declaration) error {
	for _, needed := range r.template.prerequisites(d) {
		if err := r.wait(r.results[needed.Key].done); err != nil {
			return err
		}
		if r.results[needed.Key].undecided && r.failure == nil {
			return errUndecided
		}
	}
	return r.failure
}
