package state

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/state/backend"
)

// How long a request may go without any part of an answer.
const (
	longestSilence = 20 * time.Second
	// Once the run has been interrupted, someone is waiting for it to end. A result that cannot be written in this
	// time goes to the rescue file.
	silenceAfterInterrupt = 5 * time.Second
	// silenceOfDeadStore applies after an interrupt, if the request before got no answer either.
	silenceOfDeadStore = time.Second
	// slowestPerByte lengthens these for a write, since nothing is heard while its body waits in the network's buffers.
	slowestPerByte = 10 * time.Microsecond
	// sendingAfterInterrupt caps that extra time after an interrupt. For a checkpoint of 50 MB it would be 500 seconds.
	sendingAfterInterrupt = 15 * time.Second
)

var errSilent = errors.New("the backend did not answer")

type interruptKey struct{}

// WithInterrupt returns a context that remembers ctx's end as "the interrupt", even through context.WithoutCancel.
// Results must be recorded after an interrupt too, so requests for that go on, but they wait only briefly for a store
// that is silent or failing.
func WithInterrupt(ctx context.Context) context.Context {
	if ctx.Done() == nil {
		return ctx
	}
	return context.WithValue(ctx, interruptKey{}, ctx.Done())
}

// afterInterrupt returns a context for requests that must be made even after ctx has ended.
func afterInterrupt(ctx context.Context) context.Context {
	return context.WithoutCancel(WithInterrupt(ctx))
}

func interruptOf(ctx context.Context) <-chan struct{} {
	interrupt, _ := ctx.Value(interruptKey{}).(<-chan struct{})
	return interrupt
}

func interrupted(ctx context.Context) bool {
	select {
	case <-interruptOf(ctx):
		return true
	default:
		return false
	}
}

// attempt makes one request that sends size bytes, and ends it with errSilent if the store stops answering.
func (b bucket) attempt(ctx context.Context, size int, request func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	heard := make(chan struct{}, 1)
	go b.watch(ctx, cancel, heard, time.Duration(size)*slowestPerByte)
	err := request(backend.WithProgress(ctx, func() {
		select {
		case heard <- struct{}{}:
		default:
		}
	}))
	cause := context.Cause(ctx)
	if err != nil && errors.Is(cause, errSilent) {
		b.silent.Store(true)
		return cause
	}
	if cause == nil {
		b.silent.Store(false)
	}
	return err
}

// watch cancels a request that has been silent for too long. It returns when ctx ends.
func (b bucket) watch(ctx context.Context, cancel func(error), heard <-chan struct{}, sending time.Duration) {
	limit := longestSilence + sending
	lastHeard := time.Now()
	interrupt := interruptOf(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-heard:
			lastHeard = time.Now()
		case <-interrupt:
			interrupt = nil
			sending = min(sending, sendingAfterInterrupt)
			limit = silenceAfterInterrupt + sending
			if b.silent.Load() {
				limit = silenceOfDeadStore + sending
			}
		case <-time.After(time.Until(lastHeard.Add(limit))):
			cancel(fmt.Errorf("%w for %s", errSilent, time.Since(lastHeard).Round(time.Second)))
			return
		}
	}
}
