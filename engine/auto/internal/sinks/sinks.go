// Package sinks sends and wraps events, and wraps the debug log. Every function accepts a nil Sink, which hears
// nothing.
package sinks

import (
	"log/slog"
	"sync"
	"time"

	"github.com/cairn/cairn/engine/debuglog"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// Log sends a message that does not come from the engine.
func Log(sink event.Sink, severity event.Severity, message string) {
	if sink != nil {
		sink(event.Event{Kind: event.Log, Time: time.Now(), Severity: severity, Message: message})
	}
}

// Warn sends a warning.
func Warn(sink event.Sink, message string) { Log(sink, event.Warning, message) }

// Scrubbed masks a run's secrets in the messages of a sender that does not go through the engine.
func Scrubbed(sink event.Sink, known *resource.SecretTexts) event.Sink {
	if sink == nil {
		return nil
	}
	return func(e event.Event) {
		e.Message = known.Scrub(e.Message)
		sink(e)
	}
}

// Serial keeps a Sink's promise of one event at a time, when the engine is not the only sender.
func Serial(sink event.Sink) event.Sink {
	if sink == nil {
		return nil
	}
	var mu sync.Mutex
	return func(e event.Event) {
		mu.Lock()
		defer mu.Unlock()
		sink(e)
	}
}

// LogWithoutCredentials returns a debug log that masks the credentials in a list of variables. It is never nil.
func LogWithoutCredentials(log *slog.Logger, environ []string) *slog.Logger {
	if !debuglog.IsOn(log) {
		return slog.New(slog.DiscardHandler)
	}
	return debuglog.Scrubbed(log, debuglog.CredentialsIn(environ))
}
