package view

import (
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
)

// Watcher prints a run's events as they come, one line each.
type Watcher struct {
	Log *output.Printer
	// HideSteps leaves out each step's progress.
	HideSteps bool
	// Debug adds the program's debug messages.
	Debug bool

	// tracker is nil until the deploy begins.
	tracker *progress.Tracker
	// seen holds the messages of the preview, which the deploy, running the program again, does not repeat.
	seen     map[string]bool
	messages []event.Event
}

// NewWatcher returns a Watcher for a preview.
func NewWatcher(log *output.Printer) *Watcher { return &Watcher{Log: log, seen: map[string]bool{}} }

// Messages prints the logs, warnings and downloads of a run that has no steps.
func Messages(log *output.Printer) event.Sink { return NewWatcher(log).Event }

// LogOf returns stderr with a stack's name before each line, for stacks that run together.
func LogOf(stderr *output.Printer, s *auto.Stack) *output.Printer {
	return stderr.WithPrefix(layout.Muted("[" + s.String() + "] "))
}

// Printed returns the messages and policy findings that were printed, for JSON and Markdown output.
func (w *Watcher) Printed() []event.Event { return w.messages }

// BeginPreview undoes BeginDeploy, for a run that previews again.
func (w *Watcher) BeginPreview() { w.tracker = nil }

// BeginDeploy starts the printing of steps. approved is nil if there was no preview.
func (w *Watcher) BeginDeploy(approved *auto.Plan) {
	var expected []*plan.Change
	if approved != nil {
		expected = approved.Changes
	}
	w.tracker = progress.NewTracker(expected)
}

// isNew reports whether a message is to be printed: a deploy does not repeat its preview's.
func (w *Watcher) isNew(message string) bool {
	if w.tracker != nil {
		return !w.seen[message]
	}
	w.seen[message] = true
	return true
}

// Event is an event.Sink.
func (w *Watcher) Event(e event.Event) {
	switch e.Kind {
	case event.Log:
		w.message(e)
	case event.Policy:
		v := e.Violation
		e.Severity = event.Warning
		e.URN = v.URN
		e.Message = fmt.Sprintf("policy %s/%s (%s): %s", v.Pack, v.Policy, v.Level, v.Message)
		// The plan lists the rest, which need no action.
		if v.Level == plan.Mandatory || v.Level == plan.Advisory {
			w.message(e)
		}
	case event.Progress:
		if !w.seen[e.Message] {
			w.seen[e.Message] = true
			w.Log.Sayf("Downloading %s", e.Message)
		}
	default:
		if w.tracker == nil {
			return
		}
		if row := w.tracker.Apply(e); row != nil && row.Change.Role == plan.Object && !w.HideSteps {
			w.step(e, row)
		}
	}
}

func (w *Watcher) message(e event.Event) {
	text := e.Message
	if e.URN != "" {
		text = e.URN.Name() + ": " + text
	}
	if e.Severity == event.Debug && !w.Debug || !w.isNew(string(e.URN)+text) {
		return
	}
	w.messages = append(w.messages, e)
	switch e.Severity {
	case event.Warning:
		w.Log.Warn(text)
	case event.Error:
		w.Log.SayError(text)
	default:
		w.Log.Say(text)
	}
}

func presentTense(op plan.Op) string { return strings.TrimSuffix(string(op), "e") + "ing" }

func pastTense(op plan.Op) string { return strings.TrimSuffix(string(op), "e") + "ed" }

func (w *Watcher) step(e event.Event, row *progress.Row) {
	c, glyph := row.Change, progress.Glyph(row.Change.Op)
	running, done := presentTense(e.Phase), pastTense(e.Phase)
	if c.Retain && e.Phase == plan.Delete {
		running, done = "forgetting", "forgot"
	}
	var what, note styled.Span
	switch {
	case e.Kind == event.Started:
		what = layout.Muted(running)
	case e.Kind == event.Finished:
		ended, total := w.tracker.Steps()
		what = layout.Spanf(glyph.Tone, "%s", done)
		note = layout.Spanf(styled.Muted, "  %s  [%d/%d]", progress.Elapsed(row.Elapsed(time.Now())), ended, total)
	case e.Kind == event.Failed:
		what = layout.Spanf(styled.Removed, "failed")
	case e.Kind == event.Held && holdIsWorthPrinting(c):
		what = layout.Spanf(styled.Warning, "held")
		note = styled.Span{Text: "  " + progress.HoldText(c), Tone: styled.Muted}
	default:
		return
	}
	what.Text = fmt.Sprintf("%-9s ", what.Text)
	w.Log.Line(layout.Plain("  "), glyph, layout.Plain(" "), what,
		layout.Strong(c.URN.Name()), layout.Muted("  "+c.URN.Type().Short()), note)
}

// holdIsWorthPrinting is false for a failure, which has a line already, and for what the operator excluded or stopped.
func holdIsWorthPrinting(c *plan.Change) bool {
	return c.Op != plan.Same && c.Held != plan.Failed && c.Held != plan.Excluded && c.Held != plan.Stopped
}
