package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cairn/cairn/state"
)

// status says whether a run is still going, and collects the errors that it will end with.
type status struct {
	// ctx ends when the run stops starting things. Calls that change objects use uncancelled instead.
	ctx context.Context
	// halt ends ctx. The caller sees to it that an error says why.
	halt    context.CancelFunc
	secrecy *secrecy
	// programFailed says that the program threw or logged an error. No further step starts, and nothing is deleted.
	programFailed atomic.Bool

	mu   sync.Mutex
	errs []error
}

func newStatus(ctx context.Context, secrecy *secrecy) *status {
	ctx, halt := context.WithCancel(ctx)
	return &status{ctx: ctx, halt: halt, secrecy: secrecy}
}

func (s *status) stopped() bool { return s.ctx.Err() != nil }

// mayStartSteps is false once the run has been stopped or its program has failed.
func (s *status) mayStartSteps() bool { return !s.stopped() && !s.programFailed.Load() }

// uncancelled returns the context for calls that change objects. No stop ends it, since their results must be recorded.
func (s *status) uncancelled() context.Context { return context.WithoutCancel(s.ctx) }

// fail makes the run end with an error, but lets it go on. A write that the store refuses fails every step that was
// running, and is told once.
func (s *status) fail(err error) {
	err = s.secrecy.hideName(err)
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.errs, func(known error) bool { return state.Repeats(err, known) }) {
		return
	}
	if isRefusedWrite(err) {
		s.errs = slices.DeleteFunc(s.errs, isRefusedWrite)
	}
	s.errs = append(s.errs, err)
}

func isRefusedWrite(err error) bool {
	_, refused := errors.AsType[*state.WriteError](err)
	return refused
}

// stop fails the run, and starts nothing more.
func (s *status) stop(err error) {
	s.fail(err)
	s.halt()
}

// stopProgram is stop for an error that is the program's own.
func (s *status) stopProgram(err error) {
	s.programFailed.Store(true)
	s.stop(err)
}

func (s *status) err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.errs...)
}
