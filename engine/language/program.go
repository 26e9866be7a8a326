package language

import (
	"context"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
)

// Program is a program that has been built. It does not change, and may serve many operations at once.
// Embed ProgramDefaults, and write Digest, Files, Prepare and FitTo.
type Program interface {
	// Digest identifies the program's code, wherever the project lies. A saved plan pins it.
	Digest() string
	// Files lists the program's own sources, relative to the project's folder and with forward slashes.
	Files() []string
	// Bundle returns the whole program for history to keep; Digest is its SHA-256. A program that runs from its files
	// has none, and its versions cannot be rolled back to.
	Bundle() (data []byte, exists bool)
	// Prepare readies the program for one operation.
	Prepare(op Operation) Prepared
	// Lint runs the program against the trace's stand-ins. Trace.Run serves a language with no findings of its own.
	Lint(ctx context.Context, p Project, trace *lint.Trace) error

	// FitTo returns the program as it must run on a stack. That is the program itself, unless an earlier release ran
	// the language differently and the stack may still hold the results.
	FitTo(ctx context.Context, stack Deployed) (Program, error)
	// HistoryDetails returns what history should note of a deploy, for a later FitTo to read. Complete says that the
	// deploy succeeded and left no change out.
	HistoryDetails(complete bool) map[string]string
}

// Prepared is a program that is ready for the engine.
type Prepared struct {
	Program engine.Program
	// Providers take the place of the Runtime's own for their packages, and may call into the running program.
	Providers map[string]providers.Provider
	// BlindToCallbacks says that the program never calls Monitor.SkippedCallback and never sets Goal.InApply. See
	// engine.Stack for what follows.
	BlindToCallbacks bool
}

// Deployed is a stack that a program is about to run on.
type Deployed struct {
	// Name is "project/stack".
	Name   string
	Stored *state.Stack
	// OpenTrials reads and unseals the stack's state, for previews that nobody sees.
	OpenTrials func() (TrialPreview, error)
	Warn       func(message string)
}

// TrialPreview previews a program on a stack, with no events and no policies.
type TrialPreview func(Program) (*plan.Plan, error)
