package state

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// explain adds the last good version to a DamagedError, and returns any other error as it is.
func (s *Stack) explain(ctx context.Context, err error) error {
	damaged, ok := errors.AsType[*DamagedError](err)
	if !ok || damaged.Ref != s.ref || damaged.repairable {
		return err
	}
	h, headErr := s.readAnyHead(ctx)
	if headErr != nil {
		h, headErr = s.headFromHistory(ctx)
	}
	if headErr == nil {
		if good, _, err := s.lastGood(ctx, h); err == nil {
			damaged.LastGood, damaged.repairable = good.lastVersion(), true
		}
	}
	return err
}

var errNoGoodVersion = errors.New("no version in history can be read; restore the state from a backup")

func isDamage(err error) bool { return errors.As(err, new(*DamagedError)) }

// lastGood returns the newest version whose state reads. Before its first version a stack is empty, which counts.
func (s *Stack) lastGood(ctx context.Context, h *head) (*head, *Snapshot, error) {
	if h.Last == nil {
		return h, &Snapshot{Lineage: h.Lineage}, nil
	}
	numbers, err := s.versionNumbers(ctx, h)
	if err != nil {
		return nil, nil, err
	}
	for _, n := range numbers {
		version, err := s.readVersion(ctx, h, n)
		var snapshot *Snapshot
		if err == nil {
			snapshot, err = s.loadCheckpoint(ctx, version)
		}
		if !isDamage(err) && !errors.Is(err, ErrNotFound) {
			return version, snapshot, err
		}
	}
	return nil, nil, errNoGoodVersion
}

// Repair makes the last good state of a damaged stack its current one, as a new version, with as much of the log as
// can be read without a gap. What is damaged is left in place. It returns nil if nothing is damaged.
func (s *Stack) Repair(ctx context.Context) (*Update, error) {
	_, err := s.Load(ctx)
	damage, ok := errors.AsType[*DamagedError](err)
	if !ok {
		return nil, err
	}
	if err := s.repairHead(ctx); err != nil {
		return nil, err
	}
	l, err := s.acquire(ctx, LockOptions{Kind: "repair"})
	if err != nil {
		return nil, err
	}
	u, err := l.repair(damage)
	return u, errors.Join(err, l.Unlock())
}

// repairHead rebuilds a head that is missing or does not read. A damaged one is kept in the stack's folder.
func (s *Stack) repairHead(ctx context.Context) error {
	if _, err := s.readAnyHead(ctx); !isDamage(err) && !errors.Is(err, ErrNotFound) {
		return err
	}
	damaged, version, err := s.bucket.get(ctx, s.headKey())
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	h, err := s.headFromHistory(ctx)
	if err != nil {
		return err
	}
	if len(damaged) > 0 {
		if err := s.bucket.overwrite(ctx, h.folder()+"damaged-head-"+shortID(), damaged); err != nil {
			return err
		}
	}
	h.version = version
	_, err = s.writeHead(ctx, *h)
	return err
}

func (l *Lock) repair(damage *DamagedError) (*Update, error) {
	h := l.current()
	good, snapshot, err := l.stack.lastGood(l.ctx, h)
	if err != nil {
		return nil, err
	}
	fold := NewFold(snapshot)
	var lost []string
	if h.Log != "" {
		if _, err := l.stack.sealLog(l.ctx, h); err != nil {
			return nil, err
		}
		batches, err := l.stack.readableBatches(l.ctx, h)
		if err != nil {
			return nil, err
		}
		lost = salvage(fold, batches)
	}
	message := fmt.Sprintf("went back to version %d and %d later entries, since %s was damaged",
		good.lastVersion(), fold.serial-snapshot.Serial, damage.Object)
	if len(lost) > 0 {
		message += ". The journal after the damage names these resources, " +
			"which state now lacks: " + strings.Join(lost, ", ")
	}
	// Jump the serial past any that the lost entries had, so that a plan saved against them is stale.
	const pastAnyLog = 1 << 32
	fold.serial = max(fold.serial, h.Serial, h.Logged) + pastAnyLog
	return l.commit(commit{snapshot: fold.Snapshot(), update: Update{Message: message}, writer: &l.holder})
}
