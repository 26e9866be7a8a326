package engine

import (
	"context"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// Settings holds what some provider configurations are to be started with, in place of what their records say.
type Settings map[*resource.Record]resource.Value

// ProgramSettings returns the settings that the program gives the stack's explicit providers today. With those, a
// refresh or a destroy works after a credential has been rotated. A provider that would point somewhere else is left out.
//
// It runs the program as a preview that plans no object, and changes nothing. Beside an error it returns what it found.
func ProgramSettings(ctx context.Context, stack Stack, program Program) (Settings, error) {
	isExplicit := func(record *resource.Record) bool {
		return record.URN.Type().IsProvider() && !record.URN.IsDefaultProvider()
	}
	if stack.Snapshot == nil || !slices.ContainsFunc(stack.Snapshot.Records, isExplicit) {
		return nil, nil
	}

	silent := stack
	silent.Policy = nil
	silent.Events = func(e event.Event) {
		if e.Kind == event.Progress && stack.Events != nil {
			stack.Events(e)
		}
	}
	r := newRun(ctx, silent, nil, Deploy{ContinueOnError: true})
	r.scope.nothing = true
	defer r.status.halt()
	defer r.session.close()
	r.runProgram(program)

	settings := Settings{}
	for _, record := range stack.Snapshot.Records {
		today := r.session.ledger.get(record.Instance)
		if isExplicit(record) && today.Status != resource.Replaced && !today.Inputs.HasUnknown() {
			settings[record] = today.Inputs
		}
	}
	if ctx.Err() != nil {
		return settings, ErrStopped
	}
	return settings, r.status.err()
}

// withProgramSettings lets a run that reads its objects before its program starts do so with the program's settings.
func withProgramSettings(ctx context.Context, stack Stack, program Program) Stack {
	if program != nil {
		stack.Settings, _ = ProgramSettings(ctx, stack, program) // the run itself meets the same error, and reports it
	}
	return stack
}
