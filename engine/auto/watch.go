package auto

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/notify"
	"github.com/cairn/cairn/engine/plan"
)

// Scan is one stack's drift check.
type Scan struct {
	Stack *Stack
	// Report is nil if the check failed. Err may also be a failure to notify.
	Report *DriftReport
	Err    error
	// Notified says that a message was sent.
	Notified bool
}

// ScanOptions shapes a drift check of many stacks.
type ScanOptions struct {
	Scope plan.Scope
	// Hook, if set, is told of drift as by Notify. It needs an empty Scope.
	Hook *notify.Hook
	// Events, if set, gives the Sink for each stack's check.
	Events func(*Stack) event.Sink
	// Timeout, if set, ends one stack's check, so that a provider that hangs cannot hold up a watch for ever.
	Timeout time.Duration
}

// ScanDrift checks stacks together. One that fails does not stop the rest.
func ScanDrift(ctx context.Context, stacks []*Stack, options ScanOptions) []Scan {
	scans := make([]Scan, len(stacks))
	byName := map[string]*Scan{}
	for i, s := range slices.Backward(stacks) { // of two with one name, Each runs the first
		scans[i].Stack = s
		byName[s.String()] = &scans[i]
	}
	errs := Each(ctx, stacks, EachOptions{Order: Unordered}, func(ctx context.Context, s *Stack) error {
		return scanStack(ctx, s, options, byName[s.String()])
	})
	for i, err := range errs {
		scans[i].Err = err
	}
	return scans
}

func scanStack(ctx context.Context, s *Stack, options ScanOptions, into *Scan) (err error) {
	if options.Hook != nil && options.Scope.Partial() {
		return errors.New("a check of some resources cannot tell whether drift has cleared, so it cannot notify")
	}
	check := DriftOptions{Scope: options.Scope}
	if options.Events != nil {
		check.Events = options.Events(s)
	}
	limited := ctx
	if options.Timeout > 0 {
		var cancel func()
		limited, cancel = context.WithTimeout(ctx, options.Timeout)
		defer cancel()
	}
	into.Report, err = s.CheckDrift(limited, check)
	timedOut := ctx.Err() == nil && limited.Err() != nil
	if err != nil && timedOut {
		return fmt.Errorf("the check took more than %s", options.Timeout)
	}
	if err == nil && options.Hook != nil {
		into.Notified, err = s.Notify(ctx, options.Hook, into.Report)
	}
	return err
}

// WatchOptions shapes a watch.
type WatchOptions struct {
	ScanOptions
	// Interval is the time from the start of one scan to the start of the next. Scans never overlap.
	Interval time.Duration
	// Scanned gets each round's results, and the error of listing the stacks.
	Scanned func([]Scan, error)
}

// Watch scans at once and then at every interval, until ctx ends. It lists the stacks afresh each time.
func Watch(ctx context.Context, list func(context.Context) ([]*Stack, error), options WatchOptions) error {
	if options.Interval <= 0 {
		return errors.New("a watch needs an interval above zero")
	}
	ticker := time.NewTicker(options.Interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		stacks, err := list(ctx)
		scans := ScanDrift(ctx, stacks, options.ScanOptions)
		if options.Scanned != nil && ctx.Err() == nil {
			options.Scanned(scans, err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	return nil
}
