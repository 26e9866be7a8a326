package auto

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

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

func updateOf(u *state.Update) *Update {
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

// History lists the stack's versions, newest first. Without reveal it needs no key. With it, the secrets of each
// config are opened where the key still can, and the rest stay sealed.
func (s *Stack) History(ctx context.Context, reveal bool) ([]Update, error) {
	stored, err := s.stored().History(ctx, 0)
	updates := convert(stored, func(u *state.Update) Update { return *updateOf(u) })
	if err != nil || !reveal {
		return updates, err
	}
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	for i, u := range updates {
		updates[i].Config, _ = replaceSecrets(u.Config, func(sealed resource.Value) (resource.Value, error) {
			if opened, err := state.OpenValue(sealed, open.key); err == nil {
				return opened, nil
			}
			return sealed, nil
		})
	}
	if open.key.Used() {
		if err := s.noteReveal(ctx, "history"); err != nil {
			return nil, err
		}
	}
	return updates, nil
}

// programAt returns the last version up to the given one that ran a program or destroyed the stack, or nil.
func (s *Stack) programAt(ctx context.Context, version int) (*Update, error) {
	updates, err := s.History(ctx, false)
	at := slices.IndexFunc(updates, func(u Update) bool {
		return u.Version <= version && slices.Contains([]string{"update", "rollback", "destroy", "damaged"}, u.Kind)
	})
	if at < 0 {
		return nil, err
	}
	if damaged := updates[at]; damaged.Kind == "damaged" {
		return nil, fmt.Errorf("cannot tell which program version %d of %s had, since version %d is damaged: %s",
			version, s, damaged.Version, damaged.Error)
	}
	return &updates[at], nil
}
