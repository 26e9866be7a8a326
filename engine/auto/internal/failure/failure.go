// Package failure has the errors that several parts of the API return.
package failure

import (
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/spelling"
)

// OfKind returns an error with its own message, for which errors.Is(err, kind) is true.
func OfKind(kind error, format string, args ...any) error {
	return &kindError{kind: kind, message: fmt.Sprintf(format, args...)}
}

type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

// DidYouMean returns a hint to put after a name that was not found, as in " (did you mean prod?)". It is empty if no
// known name is near.
func DidYouMean(name string, known []string) string {
	if near := spelling.Nearest(name, known); len(near) > 0 {
		return " (" + spelling.DidYouMean(near[0]) + ")"
	}
	return ""
}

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

// LockOf describes the holder of a stack's lock.
func LockOf(h state.Holder) Lock {
	return Lock{User: h.User, Host: h.Host, Kind: h.Kind, PID: h.PID, Since: h.Since, Done: h.Done, Total: h.Total}
}

func (l Lock) String() string {
	since := l.Since.Format(time.DateTime + " MST")
	return fmt.Sprintf("%s@%s (%s, process %d, since %s)", l.User, l.Host, l.Kind, l.PID, since)
}

// LockedError says that someone else is changing the stack.
type LockedError struct {
	Stack string
	Lock  Lock
}

func (e *LockedError) Error() string {
	const advice = "wait for it with --lock-timeout, or run `cairn cancel` if that run is dead"
	return fmt.Sprintf("%s is locked by %s; %s", e.Stack, e.Lock, advice)
}

// Locked returns the *LockedError of a stack that holder has locked.
func Locked(stack state.Ref, holder state.Holder) error {
	return &LockedError{Stack: stack.String(), Lock: LockOf(holder)}
}

// ExplainLock turns the backend's error for a held lock into a *LockedError, and returns any other as it is.
func ExplainLock(stack state.Ref, err error) error {
	if locked, ok := errors.AsType[*state.LockedError](err); ok {
		return Locked(stack, locked.Holder)
	}
	return err
}
