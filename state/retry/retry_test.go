package retry

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

var errBusy = errors.New("busy")

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		policy      Policy
		least, most time.Duration
	}{
		"the zero policy": {Policy{}, 0, 0},
		"tries":           {Policy{Tries: 3, FirstPause: time.Second, LongestPause: time.Second}, time.Second, 3 * time.Second},
		"time":            {Policy{For: time.Minute, FirstPause: time.Second, LongestPause: time.Second}, time.Minute, 62 * time.Second},
		"contended":       {Contended(), 20 * time.Second, 45 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				err := c.policy.On(t.Context(), errBusy, func() error { return errBusy })
				took := time.Since(start)
				if !errors.Is(err, errBusy) || took < c.least || took > c.most {
					t.Fatalf("got %v after %s", err, took)
				}
			})
		})
	}
}

func TestAnotherErrorEndsTheTries(t *testing.T) {
	results := []error{errBusy, errBusy, errors.ErrUnsupported, nil}
	err := Contended().On(t.Context(), errBusy, func() error {
		next := results[0]
		results = results[1:]
		return next
	})
	if !errors.Is(err, errors.ErrUnsupported) || len(results) != 1 {
		t.Fatalf("got %v, with %d results left", err, len(results))
	}
}

func TestTheContextEndsAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		policy := Policy{Tries: 2, FirstPause: time.Hour, LongestPause: time.Hour}
		if err := policy.On(ctx, errBusy, func() error { return errBusy }); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v", err)
		}
	})
}

func TestAPauseThatIsAskedForIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		err := Policy{Tries: 3}.On(t.Context(), errBusy, func() error { return After(time.Minute, errBusy) })
		if took := time.Since(start); !errors.Is(err, errBusy) || took != 2*time.Minute {
			t.Fatalf("got %v after %s", err, took)
		}
	})
}
