package logs

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/eventlog"
)

// Events is the file that --event-log names.
type Events struct {
	path string
	file *os.File
	log  *eventlog.Log
}

// AddFlags adds --event-log.
func (l *Events) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&l.path, "event-log", "", "stream the events of every run to this `file`, as lines of JSON")
}

// Observe makes a workspace send its events to the log, if one was asked for. It opens the file before anything
// runs, so that a bad path changes nothing.
func (l *Events) Observe(proc *process.Process, options *auto.Options) error {
	if l.path == "" {
		return nil
	}
	if l.log == nil {
		file, err := os.OpenFile(proc.Path(l.path), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return fmt.Errorf("--event-log: %w", err)
		}
		l.file = file
		l.log = eventlog.New(file)
	}
	options.Observe = func(stack, run string) event.Sink {
		l.log.Begin(stack, run)
		return func(e event.Event) { l.log.Write(stack, e) }
	}
	return nil
}

// End logs the command's outcome and returns it, or else a failure to write the log.
func (l *Events) End(outcome error) error {
	if l.log == nil {
		return outcome
	}
	failure := outcome
	if errors.Is(outcome, exit.Changes) {
		failure = nil
	}
	if err := errors.Join(l.log.End(failure), l.file.Close()); err != nil {
		return errors.Join(failure, fmt.Errorf("the event log is incomplete: %w", err))
	}
	return outcome
}
