package auto

import (
	"errors"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/batch"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/protection"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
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

// The errors to test for with errors.As.
type (
	// OpenError refuses a change while an interrupted deploy's operations are unsettled. See Stack.Investigate.
	OpenError = engine.OpenError
	// SurpriseError stops a run at a step that its plan does not cover.
	SurpriseError = engine.SurpriseError
	// StepError is one resource's failure.
	StepError = engine.StepError
	// LockedError says that someone else is changing the stack.
	LockedError = failure.LockedError
	// WaitError says, within Each, that a stack was held back by another that failed.
	WaitError = batch.WaitError
	// KeyError says that the stack's secrets key cannot be had. If NeedsPassphrase is set, Stack.Unlock can help.
	KeyError = stackkey.Error
	// ProtectedError refuses a change to a protected stack whose name was not confirmed.
	ProtectedError = protection.Error
)
