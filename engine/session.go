package engine

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// session is what every operation on a stack needs: its records, its providers, its secrets and its watcher.
type session struct {
	stack   Stack
	ledger  *ledger
	pool    *pool
	secrecy *secrecy
	// identities says which records stand for one object.
	identities *identities
	// slots has room for as many provider calls as may run at once.
	slots chan struct{}

	emitting sync.Mutex
	tracer   *tracer
}

func newSession(stack Stack, journal state.Journal) *session {
	stack.Snapshot = cmp.Or(stack.Snapshot, &state.Snapshot{})
	if stack.Parallel <= 0 {
		stack.Parallel = DefaultParallel
	}
	s := &session{
		stack:   stack,
		ledger:  newLedger(stack.Snapshot, journal),
		pool:    newPool(stack.Host, stack.Config),
		secrecy: newSecrecy(stack),
		tracer:  newTracer(stack),
		slots:   make(chan struct{}, stack.Parallel),
	}
	s.pool.warn = func(urn resource.URN, message string) { s.warn(urn, "%s", message) }
	s.pool.settings = stack.Settings
	for _, settings := range stack.Settings {
		s.secrecy.known.Add(settings)
	}
	s.identities = &identities{session: s}
	return s
}

func (s *session) close() {
	defer s.tracer.end()
	if err := s.pool.close(); err != nil {
		s.warn("", "a provider did not shut down cleanly: %v", err)
	}
}

func (s *session) emit(e event.Event) {
	if s.stack.Events == nil && s.tracer == nil {
		return
	}
	if e.Change != nil {
		e.URN = e.Change.URN
	}
	e.Message = s.secrecy.known.Scrub(e.Message)
	s.emitting.Lock()
	defer s.emitting.Unlock()
	e.Time = time.Now()
	s.tracer.note(e)
	if s.stack.Events != nil {
		s.stack.Events(e)
	}
}

func (s *session) warn(urn resource.URN, format string, args ...any) {
	s.emit(event.Event{Kind: event.Log, Severity: event.Warning, URN: urn, Message: fmt.Sprintf(format, args...)})
}

// inSlot makes a provider call that changes nothing, once there is room for it.
func inSlot[T any](ctx context.Context, s *session, call func() (T, error)) (T, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
		return call()
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
