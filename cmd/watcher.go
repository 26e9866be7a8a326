package cmd

import (
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
)

// watcher prints a run's events as they come, one line each.
type watcher struct {
	log *printer
	// quiet leaves out steps, and debug adds the program's debug messages.
	quiet, debug bool
	// tracker is nil until the deploy begins.
	tracker *progress.Tracker
	// said holds the messages of the preview, which the deploy, running the program again, does not repeat.
	said map[string]bool
	// logs holds the messages and policy findings, for JSON output.
	logs []event.Event
}

func newWatcher(log *printer) *watcher { return &watcher{log: log, said: map[string]bool{}} }

// messages prints the logs, warnings and downloads of a run that has no steps.
func (a *app) messages() event.Sink { return newWatcher(a.err).event }

func (w *watcher) beginDeploy(approved *auto.Plan) {
	var expected []*plan.Change
	if approved != nil {
		expected = approved.Changes
	}
	w.tracker = progress.NewTracker(expected)
}

// first reports whether a message is news.
func (w *watcher) first(message string) bool {
	if w.tracker != nil {
		return !w.said[message]
	}
	w.said[message] = true
	return true
}

func (w *watcher) event(e event.Event) {
	switch e.Kind {
	case event.Log:
		w.message(e)
	case event.Policy:
		v := e.Violation
		e.Severity, e.URN, e.Message = event.Warning, v.URN, fmt.Sprintf("policy %s/%s (%s): %s", v.Pack, v.Policy, v.Level, v.Message)
		// The plan lists the rest, which need no action.
		if v.Level == plan.Mandatory || v.Level == plan.Advisory {
			w.message(e)
		}
	case event.Progress:
		if !w.said[e.Message] {
			w.said[e.Message] = true
			w.log.sayf("Downloading %s", e.Message)
		}
	default:
		if w.tracker == nil {
			return
		}
		if row := w.tracker.Apply(e); row != nil && row.Change.Role == plan.Object && !w.quiet {
			w.step(e, row)
		}
	}
}

func (w *watcher) message(e event.Event) {
	text := e.Message
	if e.URN != "" {
		text = e.URN.Name() + ": " + text
	}
	if e.Severity == event.Debug && !w.debug || !w.first(string(e.URN)+text) {
		return
	}
	switch w.logs = append(w.logs, e); e.Severity {
	case event.Warning:
		w.log.warn(text)
	case event.Error:
		w.log.labelled(span(progress.Removed, "error: "), text)
	default:
		w.log.say(text)
	}
}

// verb spells an operation as it is running, and when it is done.
func verb(op plan.Op) (running, done string) {
	stem := strings.TrimSuffix(string(op), "e")
	return stem + "ing", stem + "ed"
}

func (w *watcher) step(e event.Event, row *progress.Row) {
	c, glyph := row.Change, progress.Glyph(row.Change.Op)
	running, done := verb(e.Phase)
	if c.Retain && e.Phase == plan.Delete {
		running, done = "forgetting", "forgot"
	}
	var what, note progress.Span
	switch {
	case e.Kind == event.Started:
		what = muted(running)
	case e.Kind == event.Finished:
		ended, total := w.tracker.Steps()
		what, note = span(glyph.Tone, "%s", done), span(progress.Muted, "  %s  [%d/%d]", progress.Elapsed(row.Elapsed(time.Now())), ended, total)
	case e.Kind == event.Failed:
		what = span(progress.Removed, "failed")
	case e.Kind == event.Held && c.Op != plan.Same && c.Held != plan.Failed && c.Held != plan.Excluded && c.Held != plan.Stopped:
		what, note = span(progress.Warning, "held"), progress.Span{Text: "  " + progress.HoldText(c), Tone: progress.Muted}
	default:
		return
	}
	what.Text = fmt.Sprintf("%-9s ", what.Text)
	w.log.line(plain("  "), glyph, plain(" "), what, strong(c.URN.Name()), muted("  "+c.URN.Type().Short()), note)
}
