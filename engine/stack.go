package engine

import (
	"log/slog"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// DefaultParallel is how many provider calls run at once unless a Stack says otherwise.
const DefaultParallel = 16

// Stack is what the engine works on.
//
// In every operation, ending the context is a request to stop: nothing new starts, and steps that are running finish
// and are recorded. Control.Abort asks providers to cut those short.
type Stack struct {
	Organization, Project, Name string
	// Config is as in Info, with its secrets opened.
	Config map[string]resource.Value
	// Variables holds the variables that the program and providers get from environments. Its secrets are treated as
	// those of Config are.
	Variables resource.Value
	// Credentials are Cairn's own passphrases and identities, to be masked wherever they turn up.
	Credentials []string
	// Secrets, if set, is where the engine gathers each secret that it meets, for others that must mask text.
	Secrets *resource.SecretTexts
	// Snapshot has its secrets opened.
	Snapshot *state.Snapshot
	Host     providers.Host
	// Policy and Events may be nil.
	Policy   Policy
	Events   event.Sink
	Parallel int
	// Log, if set, gets every event at the debug level.
	Log *slog.Logger
	// FileVariables names the providers' variables that a file sets, such as an environment, and not the shell.
	FileVariables []string
	// Settings, if set, comes from ProgramSettings.
	Settings Settings
	// OldProgram says that the program is one from history, whose `protect: false` does not speak for today.
	OldProgram bool
	// BlindToCallbacks says that the program never calls Monitor.SkippedCallback or sets Goal.InApply, as when it runs in
	// another process. Once a failed or held step has given it an unknown, nothing that it left undeclared is deleted.
	BlindToCallbacks bool
}

// Options shapes a preview, or an up that has no plan.
type Options struct {
	Scope plan.Scope
	// Refresh reads every object first.
	Refresh bool
	// Seed determines automatic names. It is random unless an earlier plan's is given, to keep that plan's names.
	Seed []byte
}

// Deploy says how an up is approved and steered.
type Deploy struct {
	// Plan is what was approved, and its Scope and Refresh replace those of Options. If it is nil, every step runs.
	// Up checks the pins of state and providers; those of bundle and config are the caller's to check.
	Plan *plan.Plan
	Options
	Mode plan.Mode
	// Operator is asked about surprises in Review mode, about failed steps, and about the steps that Control says.
	// Without one, each such question is answered with Stop.
	Operator plan.Operator
	// Control may be nil.
	Control *Control
	// ContinueOnError goes on with whatever does not need a failed step. The run still fails.
	ContinueOnError bool
}

// Outcome is what an up did. It is returned beside an error too.
type Outcome struct {
	// Changes has every resource that the run reached. Those that were not carried out are Held.
	Changes []*plan.Change
	// Outputs is the stack's outputs, a map.
	Outputs resource.Value
	// Missing has the objects that a delete-first replace deleted, and that the run did not create again.
	Missing []resource.URN
}
