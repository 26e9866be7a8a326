package engine

import (
	"sync/atomic"

	"github.com/cairn/cairn/state/resource"
)

// skippedCode tracks whether a part of the program did not run. A record that was not declared is deleted only if no
// such part could have declared it.
//
// For example, `bucket.id.apply(id => new Policy(...))` does not run while the bucket's id is unknown. The policy's
// record is then undeclared, and must stay.
type skippedCode struct {
	// blind is Stack.BlindToCallbacks.
	blind bool
	// callback says that the program skipped a callback because its value was unknown.
	callback atomic.Bool
	// resultWithheld says that a resource was answered with unknowns because it failed or was left out.
	resultWithheld atomic.Bool
	// anyPart says that there is no telling which part did not run, as when the program awaits a value that never comes.
	anyPart atomic.Bool
}

// noteResultWithheld is called when a resource that failed or was left out is answered with unknowns.
func (c *skippedCode) noteResultWithheld() {
	c.resultWithheld.Store(true)
	c.noteUnknownGiven()
}

// noteUnknownGiven is called when the program gets an unknown that even up will not fill in.
func (c *skippedCode) noteUnknownGiven() {
	if c.blind {
		c.callback.Store(true)
		c.anyPart.Store(true)
	}
}

// mayDeclare reports whether a part of the program that did not run could declare a record. targeted says that --target
// names the record.
func (c *skippedCode) mayDeclare(record *resource.Record, targeted bool) bool {
	switch {
	case record.Status == resource.Replaced || record.URN.IsDefaultProvider():
		return false
	case c.anyPart.Load():
		return true
	case !c.callback.Load():
		return false
	case record.InApply:
		return true
	default:
		// A callback that waits for a failed or excluded resource never runs, not even in up, and any resource may have
		// been moved into it. Only one that --target names is known to be unwanted.
		return c.resultWithheld.Load() && !targeted
	}
}
