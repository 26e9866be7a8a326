package cmd

import (
	"errors"
	"fmt"
	"os"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/eventlog"
)

// eventLog is the file that --event-log names.
type eventLog struct {
	path string
	file *os.File
	log  *eventlog.Log
}

// observeEvents opens the log before anything runs, so that a bad path changes nothing.
func (a *app) observeEvents(options *auto.Options) (err error) {
	l := &a.events
	if l.path == "" {
		return nil
	}
	if l.log == nil {
		if l.file, err = os.OpenFile(a.path(l.path), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
			return fmt.Errorf("--event-log: %w", err)
		}
		l.log = eventlog.New(l.file)
	}
	options.Observe = func(stack, run string) event.Sink {
		l.log.Begin(stack, run)
		return func(e event.Event) { l.log.Write(stack, e) }
	}
	return nil
}

// end logs the command's outcome and returns it, or else a failure to write the log.
func (l *eventLog) end(outcome error) error {
	if l.log == nil {
		return outcome
	}
	failure := outcome
	if errors.Is(outcome, exitChanges) {
		failure = nil
	}
	if err := errors.Join(l.log.End(failure), l.file.Close()); err != nil {
		return errors.Join(failure, fmt.Errorf("the event log is incomplete: %w", err))
	}
	return outcome
}
