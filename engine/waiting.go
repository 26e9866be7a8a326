package engine

import (
	"context"
	"time"
)

// idleGrace is how long every task must have been waiting before waitUntil gives up. The engine cannot see whether
// the program is about to declare something, or is itself waiting for one of those tasks.
const idleGrace = 500 * time.Millisecond

// waitFor waits for another task to let go of something.
func (t *task) waitFor(freed <-chan struct{}) {
	defer t.stall()()
	<-freed
}

// stall counts t as waiting, until resume is called.
func (t *task) stall() (resume func()) {
	t.ready()
	s := t.scheduler
	count := func(delta int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stalled += delta
		s.wake()
	}
	count(+1)
	return func() { count(-1) }
}

// waitUntil waits for a condition that other tasks bring about, and reports whether they did. It gives up once the run
// is idle, since the condition may depend on t itself. The condition is tested after each task, and each call of signal.
func (s *scheduler) waitUntil(ctx context.Context, t *task, condition func() bool) bool {
	defer t.stall()()
	for {
		changed, idle := s.watch()
		if condition() {
			return true
		}
		var giveUp <-chan time.Time
		if idle {
			giveUp = time.After(idleGrace)
		}
		select {
		case <-changed:
		case <-giveUp:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// watch returns a channel that the next change closes, and whether every started task is waiting now.
func (s *scheduler) watch() (changed <-chan struct{}, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed, s.workers <= s.stalled
}

// signal makes the tasks in waitUntil test their conditions again.
func (s *scheduler) signal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wake()
}

// wake is signal for a caller that holds the scheduler's lock.
func (s *scheduler) wake() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}
