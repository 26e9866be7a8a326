package engine

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

var (
	// ErrStopped is the error of a run that was interrupted, or that the operator stopped.
	ErrStopped = errors.New("stopped before the end")
	// ErrStale is wrapped by the error for a plan whose pins no longer hold.
	ErrStale = errors.New("the plan is out of date")
	// ErrProtected is wrapped by the error for a delete or replace of a protected resource.
	ErrProtected = errors.New("it is protected")
)

// StepError is a failure to plan or change one resource.
type StepError struct {
	URN    resource.URN
	Source resource.Position
	Err    error
}

func (e *StepError) Unwrap() error { return e.Err }

func (e *StepError) Error() string {
	if e.Source.File == "" {
		return fmt.Sprintf("%s: %v", label(e.URN), e.Err)
	}
	return fmt.Sprintf("%s: %s: %v", e.Source, label(e.URN), e.Err)
}

// SurpriseError stops a run at a step that was not approved. The step has not been applied.
type SurpriseError struct {
	Change   *plan.Change
	Surprise *plan.Surprise
}

func (e *SurpriseError) Error() string {
	return fmt.Sprintf("%s: stopped before an unapproved %s: %s; preview again to review it",
		label(e.Change.URN), e.Change.Op, e.Surprise.Message)
}

// OpenError refuses to change a stack whose last run ended in the middle of some steps.
type OpenError struct {
	Operations []state.Operation
}

func (e *OpenError) Error() string {
	var b strings.Builder
	b.WriteString("an earlier run was cut off in the middle of these steps:")
	for _, op := range e.Operations {
		fmt.Fprintf(&b, "\n  %s %s", op.Action, label(op.Record.URN))
	}
	b.WriteString("\nrun `cairn recover` to settle what happened")
	return b.String()
}

// errPanic is wrapped by the error that stands for a panic. It stops the run, whatever the options say.
var errPanic = errors.New("this is a bug in Cairn; run `cairn recover` if a step is left open")

// catchPanic turns a panic into an error, so that the steps which run beside it still end and are recorded.
func catchPanic(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", errPanic, cause, debug.Stack())
		}
	}()
	return f()
}

// label names a resource in a message.
func label(urn resource.URN) string { return fmt.Sprintf("%s %q", urn.Type().Short(), urn.Name()) }
