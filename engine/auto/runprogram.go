package auto

import (
	"context"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/state/resource"
)

// useProgramSettings gives an operation that runs no program the settings that the program has for its explicit
// providers today, if Options.RunProgram asks for that.
func useProgramSettings(ctx context.Context, o *session, r *run) error {
	if r.program != nil || !o.workspace().options.RunProgram {
		return nil
	}
	in, err := o.inputs(ctx, true, nil)
	if err != nil {
		return err
	}
	withProgram := o.wire(r.stack.Snapshot, in, true, r.stack.Events)
	withProgram.references.previewing = true
	r.stack.Settings, err = engine.ProgramSettings(ctx, withProgram.stack, withProgram.program)
	return err
}

// variableNames lists the variables that a stack's environments set.
func variableNames(values resource.Value) []string {
	var names []string
	for name := range values.Field(environment.VariablesKey).Fields() {
		names = append(names, name)
	}
	return names
}
