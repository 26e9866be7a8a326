package yamlprogram

import (
	"context"
	"sync"
)

// scheduler gives each declaration a goroutine, and lets one run at a time. A goroutine holds the turn except while it
// waits. So the program's state needs no other lock, and independent resources are registered in the order of the file.
type scheduler struct {
	// ctx ends at the first failure.
	ctx     context.Context
	cancel  context.CancelFunc
	turn    sync.Mutex
	running sync.WaitGroup
	// failure is the first error. It is read and set during a turn.
	failure error
}

// start runs work in a turn of its own, which comes after that of all work started earlier.
func (s *scheduler) start(work func()) {
	s.turn.Lock()
	s.running.Go(func() {
		defer s.turn.Unlock()
		work()
	})
}

// watch fails the run if outcome gives an error. The returned channel is closed once that has been dealt with.
func (s *scheduler) watch(outcome <-chan error) <-chan struct{} {
	finished := make(chan struct{})
	s.running.Go(func() {
		defer close(finished)
		if err := <-outcome; err != nil {
			s.turn.Lock()
			defer s.turn.Unlock()
			s.fail(err)
		}
	})
	return finished
}

// finish waits for all that was started or watched, and returns the first failure.
func (s *scheduler) finish() error {
	s.running.Wait()
	return s.failure
}

// wait gives up the turn until ready is closed or the run is told to stop.
func (s *scheduler) wait(ready <-chan struct{}) error {
	select {
	case <-ready:
		return s.ctx.Err()
	default:
	}
	s.turn.Unlock()
	defer s.turn.Lock()
	select {
	case <-ready:
	case <-s.ctx.Done():
	}
	return s.ctx.Err()
}

// fail stops the run. The caller holds the turn.
func (s *scheduler) fail(err error) {
	if s.failure == nil {
		s.failure = err
		s.cancel()
	}
}
