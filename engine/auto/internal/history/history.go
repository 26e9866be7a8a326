// Package history reads a stack's earlier versions, and notes in its audit log that a secret was shown.
package history

import (
	"context"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/walk"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// UnkeptProgram is the detail of an update whose program had no bundle for history to keep. Its value is the program's
// runtime.
const UnkeptProgram = "unkeptProgram"

// Update is one version in a stack's history.
type Update struct {
	Version int
	// Kind is "update", "destroy", "refresh", "rollback", "import", "recover", or the name of an edit of state.
	Kind string
	// Result is "succeeded", "failed", "stopped" or "interrupted".
	Result                                   string
	User, Message, Commit, Repository, Error string
	// Dirty says that the files differed from Commit.
	Dirty          bool
	Started, Ended time.Time
	Counts         plan.Counts
	// Bundle is the digest of the program that ran, if history keeps it.
	Bundle string
	// Config is the map that the program saw, with its secrets sealed.
	Config resource.Value
}

// UpdateOf returns a stored update in the form that the API promises.
func UpdateOf(u *state.Update) *Update {
	counts := plan.Counts{}
	for op, n := range u.Counts {
		counts[plan.Op(op)] = n
	}
	return &Update{
		Version: u.Version, Kind: u.Kind, Result: string(u.Result), User: u.User, Message: u.Message, Commit: u.Commit,
		Repository: u.Repository, Error: u.Error, Dirty: u.Dirty, Started: u.Started, Ended: u.Finished, Counts: counts,
		Bundle: u.Bundle, Config: u.Config,
	}
}

// List returns a stack's versions, newest first, with their secrets sealed.
func List(ctx context.Context, stored *state.Stack) ([]Update, error) {
	all, err := stored.History(ctx, 0)
	var updates []Update
	for _, u := range all {
		updates = append(updates, *UpdateOf(u))
	}
	return updates, err
}

// OpenConfigs opens the secrets of each update's config in place. One that the key can no longer open stays sealed.
func OpenConfigs(updates []Update, key state.Crypter) {
	for i, u := range updates {
		updates[i].Config = walk.MapSecrets(u.Config, func(sealed resource.Value) resource.Value {
			if opened, err := state.OpenValue(sealed, key); err == nil {
				return opened
			}
			return sealed
		})
	}
}

// SnapshotAt returns the sealed state of a version. Version 0 is now.
func SnapshotAt(ctx context.Context, stored *state.Stack, version int) (*state.Snapshot, error) {
	if version == 0 {
		return stored.Load(ctx)
	}
	_, snapshot, err := stored.Version(ctx, version)
	return snapshot, err
}

// LastDeploy returns the last update, up to the given version, that ran a program or destroyed the stack.
func LastDeploy(ctx context.Context, stored *state.Stack, version int) (deploy Update, found bool, err error) {
	updates, err := List(ctx, stored)
	for _, u := range updates {
		if u.Version > version {
			continue
		}
		switch u.Kind {
		case "update", "rollback", "destroy":
			return u, true, nil
		case "damaged":
			return Update{}, false, fmt.Errorf(
				"cannot tell which program version %d of %s had, since version %d is damaged: %s",
				version, stored.Ref(), u.Version, u.Error)
		}
	}
	return Update{}, false, err
}

// NoteReveal writes to the audit log that secrets are about to be shown. If it fails, they must not be.
func NoteReveal(ctx context.Context, stored *state.Stack, what string) error {
	if err := stored.Record(ctx, "reveal", what); err != nil {
		return fmt.Errorf("a secret is shown only once the audit log says so: %w", err)
	}
	return nil
}
