package state

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Remove deletes the stack with its history, whatever it holds, and ends the lock.
func (l *Lock) Remove() error {
	h := l.current()
	if err := l.swap(func(*head) {}); err != nil {
		return err
	}
	// Without its head the stack is gone, so a kill after this leaves only unused objects. The mark says that they
	// are not those of a stack that has lost its head.
	if err := l.stack.bucket.overwrite(l.ctx, h.abandonedKey(), []byte("removed\n")); err != nil {
		return err
	}
	if err := l.deleteHead(); err != nil {
		return err
	}
	disk := l.stack.store.disk
	names, err := l.stack.bucket.names(l.ctx, h.folder(), "")
	if err != nil {
		return err
	}
	var keys []string
	keepsLogs := false
	for _, name := range names {
		if isLog(name) && disk == nil { // what remains of logs is their seals, which a stalled writer must still meet
			keepsLogs = true
		} else if h.folder()+name != h.abandonedKey() {
			keys = append(keys, h.folder()+name)
		}
	}
	if err := l.stack.bucket.delete(l.ctx, keys...); err != nil || keepsLogs {
		return err
	}
	if disk != nil {
		return disk.RemoveAll(h.folder())
	}
	return l.stack.bucket.delete(l.ctx, h.abandonedKey())
}

func (l *Lock) deleteHead() error {
	defer l.stack.cacheFolder(nil)
	return l.release(func() error { return l.stack.bucket.delete(l.ctx, l.stack.headKey()) })
}

// Rename gives the stack a new name and the state that goes with it, as a new version, and ends the lock.
//
// The old head first names the new one, and counts as gone from the moment that the new one exists. After a kill
// the stack therefore has exactly one of the two names.
func (l *Lock) Rename(to Ref, s *Snapshot, u Update) error {
	target := l.stack.store.Stack(to)
	if err := target.checkAbsent(l.ctx); err != nil {
		return err
	}
	c, err := l.replacement(s, u)
	if err != nil {
		return err
	}
	next, err := l.prepare(c)
	if err != nil {
		return err
	}
	if err := l.swap(func(h *head) { h.MovedTo, next.Keys = &to, h.Keys }); err != nil {
		return err
	}
	next.Ref = to
	if err := target.createHead(l.ctx, next); err != nil {
		return err
	}
	_ = target.writeVersion(l.ctx, &next) // the next commit makes sure of it
	return l.deleteHead()
}

// CopyTo copies the stack to another store with its history, documents and audit log. It appears there only once
// it is whole.
func (l *Lock) CopyTo(ctx context.Context, to *Store) error {
	target := to.Stack(l.stack.ref)
	if err := target.checkAbsent(ctx); err != nil {
		return err
	}
	if err := l.Sync(); err != nil {
		return err
	}
	l.cleaningUp.Wait()
	h := *l.current()
	if h.Log != "" {
		return errors.New("a stack cannot be copied in the middle of an update")
	}
	names, err := l.stack.bucket.names(ctx, h.folder(), "")
	if err != nil {
		return err
	}
	if err := target.bucket.overwrite(ctx, h.abandonedKey(), []byte("being copied\n")); err != nil {
		return fmt.Errorf("copy %s to %s: %w", l.stack.ref, to.url, err)
	}
	const largeAtOnce = 8
	_, err = inParallel(len(names), largeAtOnce, func(i int) (none struct{}, err error) {
		if isLog(names[i]) || strings.HasPrefix(names[i], abandonedMark) {
			return none, nil
		}
		data, _, err := l.stack.bucket.get(ctx, h.folder()+names[i])
		if err != nil {
			return none, err
		}
		return none, target.bucket.overwrite(ctx, h.folder()+names[i], data)
	})
	if err == nil {
		_, err = target.loadCheckpoint(ctx, &h)
	}
	if err != nil {
		return fmt.Errorf("copy %s to %s: %w", l.stack.ref, to.url, err)
	}
	if err := target.createHead(ctx, h); err != nil {
		return err
	}
	_ = target.bucket.delete(ctx, h.abandonedKey()) // it stops counting with the next update anyway
	return nil
}
