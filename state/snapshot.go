package state

import (
	"time"

	"github.com/cairn/cairn/state/resource"
)

// Snapshot is a stack's state at one point. Once shared, it is never changed.
type Snapshot struct {
	// Lineage is random, and stays with the stack for life. Serial grows with every entry.
	Lineage string
	Serial  uint64
	// Records come after everything that their edges lead to.
	Records []*resource.Record
	// Open lists the operations that began and never ended, oldest first.
	Open []Operation
}

// Action is what an operation asks of a provider.
type Action string

// The actions. Their names are those of Pulumi's pending operations.
const (
	Creating Action = "creating"
	Updating Action = "updating"
	Deleting Action = "deleting"
)

// Operation is a provider call that may change a real object. A record has at most one open, under its instance.
type Operation struct {
	Action Action
	// Record is the record as it would stand afterwards, without the provider's results: for a create or update it
	// has the proposal's inputs and the new edges. For a delete it is the existing record.
	Record *resource.Record
	// Replaces is the record that a create supersedes, and that becomes Replaced when the create commits.
	Replaces resource.Instance
	// Recreate says that a delete is the first half of a replace, so that the record stays, as Awaiting.
	Recreate bool
	Started  time.Time
}

// EntryKind says what an Entry does.
type EntryKind string

// The kinds of entry.
const (
	// Begin opens Operation, which must be durable before the provider is called.
	Begin EntryKind = "begin"
	// Commit applies Put and Remove, and closes the operation open on Instance, if one is named. Without one it
	// records what needed no provider call: components, outputs, options, a refresh, an edit of state.
	Commit EntryKind = "commit"
	// Abort closes the operation open on Instance, and changes no record.
	Abort EntryKind = "abort"
)

// Entry is one atomic change to state. State verifies after every entry.
type Entry struct {
	Kind      EntryKind
	Operation *Operation
	Instance  resource.Instance
	// Put adds records, or overwrites those with the same instance.
	Put    []*resource.Record
	Remove []resource.Instance
}

// Journal is the write side of a locked stack. It is safe for concurrent use, and takes no context: a result
// must be recorded even when the run has been interrupted. After one write fails, every later call fails.
type Journal interface {
	// Append returns once e, and every entry before it, is durable.
	Append(e Entry) error
	// Queue puts e in order without waiting. A failure is reported by a later Append or Sync.
	Queue(e Entry)
	// Sync returns once every entry so far is durable.
	Sync() error
	// OpenKey makes sure that secrets can be sealed, making the stack's key if it has none. It is quick once it
	// has succeeded, and its failure does not harm the journal.
	OpenKey() error
}
