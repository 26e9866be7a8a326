package auto

import (
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine"
)

// The errors to test for with errors.Is.
var (
	// ErrReadOnly refuses a change in a read-only workspace.
	ErrReadOnly = errors.New("changes are disabled in read-only mode")
	// ErrNoProject says that there is no such project.
	ErrNoProject = errors.New("no Cairn.yaml or Pulumi.yaml here or in a folder above; change folder, or pass --cwd")
	// ErrNoStack says that a stack does not exist, or that none is selected.
	ErrNoStack = errors.New("no such stack")
	// ErrStale says that a plan or drift report no longer fits the state, program or config.
	ErrStale = engine.ErrStale
	// ErrStopped ends a run that was interrupted, or stopped by its operator.
	ErrStopped = engine.ErrStopped
	// ErrPolicy is wrapped by the error of a preview or a deploy that a mandatory policy blocks.
	ErrPolicy = engine.ErrPolicy
)

type (
	// OpenError refuses a change while an interrupted deploy's operations are unsettled. See Stack.Investigate.
	OpenError = engine.OpenError
	// SurpriseError stops a run at a step that its plan does not cover.
	SurpriseError = engine.SurpriseError
	// StepError is one resource's failure.
	StepError = engine.StepError
)

// Lock says who is changing a stack.
type Lock struct {
	User, Host string
	// Kind is that of the Update that is being made.
	Kind  string
	PID   int
	Since time.Time
	// Done of Total steps have ended.
	Done, Total int
}

func (l Lock) String() string {
	return fmt.Sprintf("%s@%s (%s, process %d, since %s)", l.User, l.Host, l.Kind, l.PID, l.Since.Format(time.DateTime+" MST"))
}

// LockedError says that someone else is changing the stack.
type LockedError struct {
	Stack string
	Lock  Lock
}

func (e *LockedError) Error() string {
	return fmt.Sprintf("%s is locked by %s; wait for it with --lock-timeout, or run `cairn cancel` if that run is dead", e.Stack, e.Lock)
}

// WaitError says, within Each, that a stack was held back by another that failed.
type WaitError struct {
	// Stack is the one that failed.
	Stack string
}

func (e *WaitError) Error() string { return "it waits for " + e.Stack + ", which failed" }

// KeyError says that the stack's secrets key cannot be had. Its message names the next step.
type KeyError struct {
	Stack string
	// NeedsPassphrase says that Stack.Unlock can help.
	NeedsPassphrase bool
	// New says that the stack has no key yet, so that the passphrase is being chosen.
	New bool
	Err error
}

func (e *KeyError) Error() string { return e.Err.Error() }
func (e *KeyError) Unwrap() error { return e.Err }

// ProtectedError refuses a change to a protected stack whose name was not confirmed.
type ProtectedError struct {
	// Stack is the name to confirm.
	Stack string
	// why is set if the stack file no longer speaks of protection.
	why string
}

func (e *ProtectedError) Error() string {
	text := fmt.Sprintf("the stack %s is protected; to change it, pass --confirm %[1]s", e.Stack)
	if e.why != "" {
		text += ". " + e.why
	}
	return text
}

// described is an error with its own words, which errors.Is takes for its kind.
type described struct {
	kind    error
	message string
}

func describedAs(kind error, format string, args ...any) error {
	return &described{kind: kind, message: fmt.Sprintf(format, args...)}
}

func (e *described) Error() string { return e.message }
func (e *described) Unwrap() error { return e.kind }
