// Package retry is how Cairn tries something again: with a growing pause, up to a limit, and only while a context lasts.
package retry

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Policy bounds the tries of one job. The job is given up once both Tries and For are used up, so the zero Policy
// makes one try.
type Policy struct {
	Tries int
	For   time.Duration
	// The pauses grow from FirstPause to LongestPause. Each is varied by up to half, so that rivals fall out of step.
	FirstPause, LongestPause time.Duration
}

// Contended is the policy for a write that another writer may get in front of. It lasts about half a minute.
func Contended() Policy {
	return Policy{Tries: 70, FirstPause: 5 * time.Millisecond, LongestPause: 500 * time.Millisecond}
}

var errAgain = errors.New("try again")

// After returns err with the pause that a server has asked for, which Do takes in place of its own.
func After(pause time.Duration, err error) error { return pauseError{err, pause} }

type pauseError struct {
	error
	pause time.Duration
}

func (e pauseError) Unwrap() error { return e.error }

// Do calls try for as long as it asks for another turn, and returns its last error. If ctx ends between two tries,
// Do returns the context's cause.
func (p Policy) Do(ctx context.Context, try func() (again bool, err error)) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = p.FirstPause
	pauses.MaxInterval = p.LongestPause
	deadline := time.Now().Add(p.For)
	tries := 0
	var last error
	_, err := backoff.Retry(ctx, func() (none struct{}, _ error) {
		var again bool
		again, last = try()
		tries++
		if again && (tries < p.Tries || time.Now().Before(deadline)) {
			if asked, ok := errors.AsType[pauseError](last); ok {
				return none, &backoff.RetryAfterError{Duration: asked.pause}
			}
			return none, errAgain
		}
		return none, nil
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return err
	}
	return last
}

// On is Do for a job that is tried again when it fails with one kind of error.
func (p Policy) On(ctx context.Context, kind error, try func() error) error {
	return p.Do(ctx, func() (bool, error) {
		err := try()
		return errors.Is(err, kind), err
	})
}
