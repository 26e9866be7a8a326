package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/retry"
)

// Holder says who has a stack's lock.
type Holder struct {
	ID   string `json:"id"`
	User string `json:"user,omitempty"`
	Host string `json:"host,omitempty"`
	PID  int    `json:"pid,omitempty"`
	// Kind is what the holder is doing, such as "update".
	Kind string `json:"kind,omitempty"`
	// Since and Heartbeat are by the holder's clock.
	Since     time.Time `json:"since"`
	Heartbeat time.Time `json:"heartbeat"`
	// Done and Total count the holder's steps, as of its last heartbeat.
	Done  int `json:"done,omitempty"`
	Total int `json:"total,omitempty"`
}

func (h Holder) String() string {
	if h.ID == "" {
		return "another process"
	}
	ago := func(t time.Time) time.Duration { return max(0, time.Since(t).Round(time.Second)) }
	return fmt.Sprintf("%s@%s (pid %d, %s for %s, last seen %s ago)",
		cmp.Or(h.User, "someone"), cmp.Or(h.Host, "an unknown host"),
		h.PID, cmp.Or(h.Kind, "working"), ago(h.Since), ago(h.Heartbeat))
}

// LockOptions shapes a lock.
type LockOptions struct {
	// Kind says what the lock is for, such as "update".
	Kind string
	// Key seals what is written. If it is nil, the backend's copy of the stack's key does.
	Key *Key
	// Wait is how long to wait for another holder, and Waiting, if set, is told of each one.
	Wait    time.Duration
	Waiting func(Holder)
}

// Lock is the right to write a stack, and its Journal. The journal's methods are safe for concurrent use; the others
// must not run beside them. None takes a context, since what has happened must be recorded after an interrupt too.
type Lock struct {
	stack  *Stack
	ctx    context.Context
	holder Holder
	key    *Key
	// osLock is the file lock that keeps other writers out of a local folder. The head then only says who holds it.
	osLock   io.Closer
	snapshot *Snapshot
	notes    []string

	journal journal
	log     *logWriter
	rescue  *rescue

	headMu sync.Mutex
	head   *head

	progress atomic.Pointer[[2]int]
	// stopHeartbeat returns once the heartbeat has ended.
	stopHeartbeat func()
	cleaningUp    sync.WaitGroup
	released      bool
}

var _ Journal = (*Lock)(nil)

// Lock takes the stack's lock, or fails with a LockedError. If the last run was interrupted, Lock first records its
// results as a version.
func (s *Stack) Lock(ctx context.Context, options LockOptions) (*Lock, error) {
	l, err := s.acquire(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := l.recover(); err != nil {
		return nil, errors.Join(s.explain(ctx, err), l.Unlock())
	}
	return l, nil
}

// acquire takes the lock without reading the state.
func (s *Stack) acquire(ctx context.Context, options LockOptions) (*Lock, error) {
	var l *Lock
	told := "none"
	policy := retry.Policy{For: options.Wait, FirstPause: 20 * time.Millisecond, LongestPause: time.Second}
	err := policy.Do(ctx, func() (_ bool, err error) {
		l, err = s.tryAcquire(ctx, options)
		locked, isLocked := errors.AsType[*LockedError](err)
		if isLocked && options.Wait > 0 && options.Waiting != nil && told != locked.Holder.ID {
			told = locked.Holder.ID
			options.Waiting(locked.Holder)
		}
		return isLocked, err
	})
	return l, err
}

func (h *head) lockKey() string { return h.folder() + "writer" }

func (s *Stack) tryAcquire(ctx context.Context, options LockOptions) (*Lock, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, err
	}
	l := s.newLock(ctx, options)
	if disk := s.store.disk; disk != nil {
		l.osLock, err = disk.TryLock(h.lockKey())
		if errors.Is(err, backend.ErrConflict) {
			return nil, &LockedError{Ref: s.ref, Holder: *cmp.Or(h.Lock, &Holder{}), local: true}
		} else if err != nil {
			return nil, fmt.Errorf("lock %s: %w", s.ref, err)
		}
	}
	l.head, err = l.stack.swapHead(l.ctx, h, func(next *head) error {
		switch {
		case next.Data != h.Data:
			return fmt.Errorf("stack %s was replaced while it was being locked; try again", s.ref)
		case next.Lock != nil && next.Lock.ID != l.holder.ID && l.osLock == nil:
			return &LockedError{Ref: s.ref, Holder: *next.Lock}
		}
		next.Lock, next.MovedTo = new(l.holder), nil
		return nil
	})
	if errors.Is(err, errSilent) {
		err = fmt.Errorf("lock %s: %w. If the lock was taken all the same, `cairn cancel` frees it", s.ref, err)
	}
	if err != nil {
		return nil, errors.Join(err, l.closeOSLock())
	}
	l.rescue = newRescue(s.store.options.RescueDir, l.head, l.holder)
	l.key.reset(l.head.Keys)
	l.startHeartbeat()
	return l, nil
}

func (s *Stack) newLock(ctx context.Context, options LockOptions) *Lock {
	now := time.Now().UTC()
	retrying := *s
	retrying.bucket.patience = s.store.options.Patience
	l := &Lock{
		stack: &retrying,
		ctx:   afterInterrupt(ctx),
		key:   options.Key,
		holder: Holder{
			ID: shortID(), User: s.store.options.User, Host: s.store.options.Host, PID: os.Getpid(),
			Kind: options.Kind, Since: now, Heartbeat: now,
		},
	}
	if l.key == nil {
		l.key = s.Key(ctx, KeyFile{})
	}
	l.journal.wake.L = &l.journal.mu
	l.journal.fold = NewFold(nil)
	return l
}

// holder returns who has the lock. On a disk, a holder that died has lost it whatever the head says.
func (s *Stack) holder(h *head) (*Holder, error) {
	if h.Lock == nil || s.store.disk == nil {
		return h.Lock, nil
	}
	if alive, err := s.store.disk.Locked(h.lockKey()); !alive {
		return nil, err
	}
	return h.Lock, nil
}

func (l *Lock) current() *head {
	l.headMu.Lock()
	defer l.headMu.Unlock()
	return l.head
}

// swap changes the head, provided that the lock is still this one.
func (l *Lock) swap(change func(*head)) error { return l.swapOn(l.ctx, l.stack, change) }

func (l *Lock) swapOn(ctx context.Context, stack *Stack, change func(*head)) error {
	l.headMu.Lock()
	defer l.headMu.Unlock()
	h, err := stack.swapHead(ctx, l.head, func(h *head) error {
		if h.Lock == nil || h.Lock.ID != l.holder.ID {
			return ErrFenced
		}
		change(h)
		if h.Log != "" {
			h.Logged = max(h.Logged, l.journal.durableSerial())
		}
		return nil
	})
	if errors.Is(err, ErrNotFound) || isHeadMissing(err) {
		return ErrFenced
	} else if err == nil {
		l.head = h
	}
	return err
}

func (l *Lock) startHeartbeat() {
	ctx, cancel := context.WithCancel(l.ctx)
	var running sync.WaitGroup
	l.stopHeartbeat = func() { cancel(); running.Wait() }
	// A beat that fails is not worth waiting for, since the next one is as good.
	quickToFail := l.stack.store.Stack(l.stack.ref)
	running.Go(func() {
		for beats := time.Tick(l.stack.store.options.Heartbeat); ; {
			select {
			case <-ctx.Done():
				return
			case <-beats:
			}
			holder := l.holder
			holder.Heartbeat = time.Now().UTC()
			if progress := l.progress.Load(); progress != nil {
				holder.Done, holder.Total = progress[0], progress[1]
			}
			if err := l.swapOn(ctx, quickToFail, func(h *head) { h.Lock = &holder }); errors.Is(err, ErrFenced) {
				l.journal.fail(err)
				return
			}
		}
	})
}

// SetProgress says how far the holder has got. Others see it after the next heartbeat.
func (l *Lock) SetProgress(done, total int) { l.progress.Store(&[2]int{done, total}) }

// Snapshot returns the state as it was when the lock was taken, with its secrets sealed.
func (l *Lock) Snapshot() *Snapshot { return l.snapshot }

// Notes tells the operator which results of an interrupted run were recovered, and which were not.
func (l *Lock) Notes() []string { return l.notes }

// Unlock frees the stack, and does nothing a second time. Entries that no Finish followed stay in the log, and the
// next holder records them as an interrupted update.
func (l *Lock) Unlock() error {
	stack := l.stack
	if l.Sync() != nil { // the backend has already had its time
		stack = stack.store.Stack(stack.ref)
	}
	return l.release(func() error {
		err := l.swapOn(l.ctx, stack, func(h *head) { h.Lock = nil })
		if err == nil || errors.Is(err, ErrFenced) || l.osLock != nil {
			return nil
		}
		return fmt.Errorf("the lock on %s could not be freed: %w. Run `cairn cancel` once the backend is back",
			stack.ref, err)
	})
}

// release stops the journal and the heartbeat, calls last, and frees the file lock.
func (l *Lock) release(last func() error) error {
	if l.released {
		return nil
	}
	l.released = true
	defer l.cleaningUp.Wait()
	l.stopHeartbeat()
	l.journal.mu.Lock()
	l.journal.err = errUnlocked
	l.journal.mu.Unlock()
	if l.log != nil {
		l.log.close()
	}
	l.rescue.close()
	return errors.Join(last(), l.closeOSLock())
}

func (l *Lock) closeOSLock() error {
	if l.osLock == nil {
		return nil
	}
	return l.osLock.Close()
}

// Cancel frees the lock and fences its holder, whose next write fails. It returns that holder, or nil if the stack
// was free. On a disk it refuses while the holder's process lives, since stopping that process frees the lock.
func (s *Stack) Cancel(ctx context.Context) (*Holder, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, err
	}
	holder, err := s.holder(h)
	if holder == nil {
		return nil, err
	}
	if s.store.disk != nil {
		return nil, &LockedError{Ref: s.ref, Holder: *holder, local: true}
	}
	h, err = s.swapHead(ctx, h, func(h *head) error {
		if h.Lock == nil || h.Lock.ID != holder.ID {
			return errUnchanged
		}
		h.Lock = nil
		return nil
	})
	if err == nil && h.Log != "" && h.Writer.ID == holder.ID {
		_, err = s.sealLog(ctx, h)
	}
	if err != nil {
		return nil, err
	}
	return holder, s.Record(ctx, "cancel", "freed the lock of "+holder.String())
}
