package engine

import (
	"context"
	"log/slog"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
)

// tracer writes a run to the debug log: its events, with none of their values, and how long each step took. It is
// nil when there is no log.
type tracer struct {
	log     *slog.Logger
	began   time.Time
	started map[plan.Key]time.Time
}

func newTracer(stack Stack) *tracer {
	if stack.Log == nil || !stack.Log.Enabled(context.Background(), slog.LevelDebug) {
		return nil
	}
	stack.Log.Debug("engine started",
		"records", len(stack.Snapshot.Records), "serial", stack.Snapshot.Serial, "parallel", stack.Parallel)
	return &tracer{log: stack.Log, began: time.Now(), started: map[plan.Key]time.Time{}}
}

func (t *tracer) end() {
	if t != nil {
		t.log.Debug("engine ended", "took", time.Since(t.began))
	}
}

// note takes events one at a time.
func (t *tracer) note(e event.Event) {
	if t == nil {
		return
	}
	var attrs []any
	add := func(key, value string) {
		if value != "" {
			attrs = append(attrs, key, value)
		}
	}
	add("urn", string(e.URN))
	add("phase", string(e.Phase))
	add("severity", string(e.Severity))
	if e.Change != nil {
		add("op", string(e.Change.Op))
		add("held", string(e.Change.Held))
		add("took", t.time(e))
	}
	if e.Drift != nil {
		add("status", string(e.Drift.Status))
		add("error", e.Drift.Error)
	}
	if e.Violation != nil {
		add("violation", e.Violation.Message)
	}
	add("text", e.Message)
	t.log.Debug("event "+string(e.Kind), attrs...)
}

// time returns how long a step took if the event ends one, and otherwise "".
func (t *tracer) time(e event.Event) string {
	began, running := t.started[e.Change.Key]
	switch {
	case e.Kind == event.Started:
		t.started[e.Change.Key] = e.Time
	case running && (e.Kind == event.Finished || e.Kind == event.Failed):
		delete(t.started, e.Change.Key)
		return e.Time.Sub(began).String()
	}
	return ""
}
