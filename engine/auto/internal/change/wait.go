package change

import (
	"context"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/retry"
)

// AwaitFree returns once nobody holds a stack's lock, or a *failure.LockedError after timeout.
func AwaitFree(ctx context.Context, stored *state.Stack, timeout time.Duration, events event.Sink) error {
	polling := retry.Policy{For: timeout, FirstPause: 250 * time.Millisecond, LongestPause: 500 * time.Millisecond}
	waitingFor := ""
	err := polling.Do(ctx, func() (bool, error) {
		summary, err := stored.Summary(ctx)
		if err != nil || summary.Holder == nil {
			return false, err
		}
		if timeout > 0 && summary.Holder.ID != waitingFor {
			waitingFor = summary.Holder.ID
			sayWaiting(events, *summary.Holder)
		}
		return true, failure.Locked(stored.Ref(), *summary.Holder)
	})
	if err != nil && ctx.Err() != nil {
		return engine.ErrStopped
	}
	return err
}

func sayWaiting(events event.Sink, holder state.Holder) {
	sinks.Log(events, event.Info, fmt.Sprintf("waiting for the lock held by %s", failure.LockOf(holder)))
}
