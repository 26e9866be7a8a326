package jsruntime

import (
	"slices"

	"github.com/cairn/cairn/engine/event"
)

// deferral is an Output that deferredOutput made.
type deferral struct {
	output *output
	place  place
}

// warnOfIdleWork names the code that a finished program has left waiting. That is no error, since the loser of a race
// ends so too, but what the code would have declared is deleted, as it is by Pulumi.
//
// Only three things can keep code waiting without failing the run: a promise, a deferred Output and a background timer.
func warnOfIdleWork(r *run) {
	var warnings []string
	add := func(at place, problem string) {
		if at.File != "" {
			problem = at.String() + ": " + problem
		}
		if r.skipped {
			problem += ", perhaps for want of a value that is not known yet"
		}
		warnings = append(warnings, problem+". Any resource that it declares counts as removed")
	}
	for s := range r.subscriptions {
		add(r.framePlace(&s.frame), "this ."+s.method+" callback never ran, because its promise never settled")
	}
	for _, d := range r.deferrals {
		if len(d.output.waiters) > 0 {
			add(d.place, "the code that waits for this deferredOutput never ran, because it was never resolved")
		}
	}
	for _, t := range r.timers {
		if t.unreferencedAt.File != "" {
			add(t.unreferencedAt, "this timer's callback never ran, because unref let the program end first")
		}
	}
	slices.Sort(warnings)
	for _, warning := range slices.Compact(warnings) {
		r.monitor.Log(event.Warning, "", warning)
	}
}
