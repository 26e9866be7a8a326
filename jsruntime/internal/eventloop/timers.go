package eventloop

import (
	"slices"
	"time"

	"github.com/cairn/cairn/state/resource"
)

// Timer is a task that becomes ready at a set time. JavaScript holds it as an opaque handle.
type Timer struct {
	due  time.Time
	task func()
	// background says that Drain need not wait for this timer.
	background bool
	// unrefAt is where the program's own code called unref, if it did.
	unrefAt resource.Position
}

// StartTimer makes a task ready after a delay.
func (l *Loop) StartTimer(delay time.Duration, task func()) *Timer {
	t := &Timer{due: time.Now().Add(delay), task: task}
	at := len(l.timers)
	for at > 0 && l.timers[at-1].due.After(t.due) {
		at--
	}
	l.timers = slices.Insert(l.timers, at, t)
	return t
}

// CancelTimer stops a timer that is not yet due.
func (l *Loop) CancelTimer(t *Timer) {
	l.timers = slices.DeleteFunc(l.timers, func(other *Timer) bool { return other == t })
}

// RefTimer makes Drain wait for a timer, as it does at first.
func (l *Loop) RefTimer(t *Timer) { t.background = false }

// UnrefTimer lets Drain return before a timer is due. at is the place in the program that asked for that, if any.
func (l *Loop) UnrefTimer(t *Timer, at resource.Position) { t.background, t.unrefAt = true, at }

// UnrefPlaces returns where the program called unref on the timers that have yet to run.
func (l *Loop) UnrefPlaces() []resource.Position {
	var places []resource.Position
	for _, t := range l.timers {
		if t.unrefAt.File != "" {
			places = append(places, t.unrefAt)
		}
	}
	return places
}
