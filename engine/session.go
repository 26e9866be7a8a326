package engine

import (
	"cmp"

	"github.com/cairn/cairn/state"
)

// session is what every operation on a stack starts with: its records, its providers, its secrets and its watcher.
type session struct {
	stack      Stack
	ledger     *ledger
	pool       *pool
	secrecy    *secrecy
	events     *emitter
	slots      slots
	identities *identities
	reader     *reader
}

func newSession(stack Stack, journal state.Journal) *session {
	stack.Snapshot = cmp.Or(stack.Snapshot, &state.Snapshot{})
	if stack.Parallel <= 0 {
		stack.Parallel = DefaultParallel
	}
	s := &session{
		stack:   stack,
		ledger:  newLedger(stack.Snapshot, journal),
		secrecy: newSecrecy(stack),
		slots:   make(slots, stack.Parallel),
	}
	for _, settings := range stack.Settings {
		s.secrecy.known.Add(settings)
	}
	s.events = &emitter{sink: stack.Events, tracer: newTracer(stack), secrets: s.secrecy.known}
	s.pool = &pool{host: stack.Host, config: stack.Config, settings: stack.Settings, events: s.events}
	s.identities = &identities{ledger: s.ledger, pool: s.pool}
	s.reader = &reader{
		ledger: s.ledger, pool: s.pool, secrecy: s.secrecy, events: s.events, slots: s.slots, identities: s.identities,
	}
	return s
}

func (s *session) close() {
	defer s.events.tracer.end()
	if err := s.pool.close(); err != nil {
		s.events.warn("", "a provider did not shut down cleanly: %v", err)
	}
}
