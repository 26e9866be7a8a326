package state

import (
	"errors"
	"fmt"

	"github.com/cairn/cairn/state/backend"
)

// Errors to test for with errors.Is.
var (
	// ErrNotFound is a stack, version, artifact or document that does not exist.
	ErrNotFound = backend.ErrNotFound
	ErrExists   = errors.New("already exists")
	// ErrFenced means that this writer's lock has been cancelled.
	ErrFenced = errors.New("the stack's lock was cancelled by someone else")
)

// DamagedError is stored state that cannot be trusted. It is never read as an empty stack.
type DamagedError struct {
	Ref Ref
	// Object is where the damage is.
	Object string
	Err    error
	// LastGood is the newest history version that still reads, or 0.
	LastGood int
	// repairable says that a repair can help even if LastGood is 0, as when a stack's first run was killed.
	repairable bool
}

func (e *DamagedError) Error() string {
	text := fmt.Sprintf("the state of %s is damaged: %s: %v", e.Ref, e.Object, e.Err)
	if e.LastGood == 0 && e.repairable {
		return text + ". `cairn stack repair` keeps what can still be read of the stack's first run"
	}
	if e.LastGood == 0 {
		return text + ". No earlier version can be read; restore it from a backup"
	}
	return fmt.Sprintf("%s. The last good version is %d; `cairn stack repair` goes back to it", text, e.LastGood)
}

func isHeadMissing(err error) bool {
	damaged, ok := errors.AsType[*DamagedError](err)
	return ok && errors.Is(damaged.Err, errHeadMissing)
}

// LockedError says who holds a stack.
type LockedError struct {
	Ref    Ref
	Holder Holder
	// local says that the holder is a running process on this machine.
	local bool
}

func (e *LockedError) Error() string {
	next := "Wait with --lock-timeout, or if that run is gone free the lock with `cairn cancel`"
	if e.local {
		next = "That process is running: wait with --lock-timeout, or stop it, which frees the lock"
	}
	return fmt.Sprintf("%s is locked by %s. %s", e.Ref, e.Holder, next)
}

// WriteError is a journal write that the backend refused.
type WriteError struct {
	Err error
	// Rescue is the local file that holds the results that could not be written, if they could be saved.
	Rescue string
}

func (e *WriteError) Error() string {
	if e.Rescue == "" {
		return fmt.Sprintf("state could not be written: %v. "+
			"Once that is fixed, `cairn recover` settles the steps that were running", e.Err)
	}
	return fmt.Sprintf("state could not be written: %v. The results are saved in %s; "+
		"once that is fixed, run `cairn recover` on this machine", e.Err, e.Rescue)
}

func (e *WriteError) Unwrap() error { return e.Err }

// Repeats reports whether err adds nothing to an earlier error: it is part of that one, or another refused write that
// names no new rescue file.
func Repeats(err, earlier error) bool {
	refused, _ := errors.AsType[*WriteError](err)
	known, _ := errors.AsType[*WriteError](earlier)
	if errors.Is(earlier, err) {
		return true
	}
	return refused != nil && known != nil && (refused.Rescue == "" || refused.Rescue == known.Rescue)
}
