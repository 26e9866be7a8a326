package jsruntime

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// unfinished returns an error if the loop is idle while the program still waits for something that the engine must be
// told. Taking that for the end would delete whatever the program had yet to declare.
func (r *run) unfinished() error {
	stuck := func(at place, reason string) error {
		fault := r.bundle.faultAt(at, engine.ErrUnfinished.Error()+": "+reason)
		fault.Cause = engine.ErrUnfinished
		return fault
	}
	all := r.resources.all
	for _, d := range all {
		if !d.fired {
			const why = "They wait for a promise that nothing will resolve, or for the resource itself"
			return stuck(d.place, fmt.Sprintf("%s never got its inputs. %s", d, why))
		}
	}
	if r.loop.Counts().Suspended > 0 {
		reason := "it waits for a promise that nothing will resolve"
		if len(all) > 0 {
			last := all[len(all)-1]
			reason += fmt.Sprintf(". The last resource that it declared is %s, at %s", last, last.place.Position)
		}
		return stuck(place{}, reason)
	}
	if r.collector.pending > 0 {
		return stuck(place{}, "it waits for an Output that nothing will resolve")
	}
	return nil
}

// warnOfIdleWork names the code that a finished program has left waiting. That is no error, since the loser of a race
// ends so too, but what the code would have declared is deleted, as it is by Pulumi.
//
// Four things keep code waiting without failing the run: a promise, a deferred Output, an Output that waits for itself
// and a background timer.
func (r *run) warnOfIdleWork() {
	var warnings []string
	add := func(at resource.Position, problem string) {
		if at.File != "" {
			problem = at.String() + ": " + problem
		}
		if r.engine.skipped {
			problem += ", perhaps for want of a value that is not known yet"
		}
		warnings = append(warnings, problem+". Any resource that it declares counts as removed")
	}
	for s := range r.loop.Subscriptions() {
		at := r.callStack.placeOf(&s.Caller).Position
		add(at, "this ."+s.Method+" callback never ran, because its promise never settled")
	}
	waitsForDeferral := false
	for _, d := range r.outputModule.deferrals {
		if len(d.output.waiters) > 0 {
			waitsForDeferral = true
			add(d.place.Position, "the code that waits for this deferredOutput never ran, because it was never resolved")
		}
	}
	if r.outputs.waitingCallbacks > 0 && !waitsForDeferral {
		// Finding the place of every apply would cost more than the apply does, so this warning has none.
		add(resource.Position{}, "an apply callback never ran, because its Output waits for itself")
	}
	for _, at := range r.loop.UnrefPlaces() {
		add(at, "this timer's callback never ran, because unref let the program end first")
	}
	slices.Sort(warnings)
	for _, warning := range slices.Compact(warnings) {
		r.engine.Log(event.Warning, "", warning)
	}
}
