package state

import (
	"errors"
	"slices"
	"sync"
	"time"
)

// journal orders a lock's entries and commits them in groups: while one batch is being written the next gathers.
type journal struct {
	mu   sync.Mutex
	wake sync.Cond
	// fold has every entry that was accepted, durable or not.
	fold    *Fold
	pending []pendingEntry
	writing bool
	// Entries up to durable are in the backend, and those up to settled have been written, rescued or given up.
	durable, settled uint64
	err              error
}

type pendingEntry struct {
	encoded []byte
	// started is when the operation that the entry closes began.
	started time.Time
}

var errUnlocked = errors.New("the stack has been unlocked")

// Append returns once e, and every entry before it, is durable.
func (l *Lock) Append(e Entry) error {
	serial, err := l.enqueue(e)
	if err != nil {
		return err
	}
	return l.journal.wait(serial)
}

// Queue puts e in order without waiting. A failure is reported by a later Append or Sync.
func (l *Lock) Queue(e Entry) {
	if _, err := l.enqueue(e); err != nil {
		l.journal.fail(err)
	}
}

// Sync returns once every entry so far is durable.
func (l *Lock) Sync() error {
	j := &l.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	for serial := j.fold.serial; j.settled < serial; {
		j.wake.Wait()
	}
	return j.err
}

// OpenKey makes sure that secrets can be sealed, making the stack's key if it has none.
func (l *Lock) OpenKey() error {
	_, err := l.key.forState("")
	return err
}

func (j *journal) wait(serial uint64) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	for j.settled < serial {
		j.wake.Wait()
	}
	if serial <= j.durable {
		return nil
	}
	return j.err
}

func (j *journal) durableSerial() uint64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.durable
}

func (j *journal) fail(err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err == nil {
		j.err = err
	}
}

// enqueue adds an entry to the next batch. After a failed write it refuses a Begin, and still accepts results, which go
// to the rescue file.
func (l *Lock) enqueue(e Entry) (serial uint64, err error) {
	enc := encoder{crypter: l.key}
	if !slices.Contains(e.Put, nil) { // which Apply refuses
		enc.entry(e)
	}
	if enc.err != nil {
		return 0, enc.err
	}
	j := &l.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err != nil && (e.Kind == Begin || errors.Is(j.err, errUnlocked)) {
		return 0, j.err
	}
	started := j.fold.open[e.Instance].item.Started
	if err := j.fold.Apply(e); err != nil {
		return 0, errors.Join(j.err, err)
	}
	if e.Kind == Begin {
		l.rescue.reserve()
	}
	j.pending = append(j.pending, pendingEntry{enc.out, started})
	if !j.writing {
		j.writing = true
		go l.drain()
	}
	return j.fold.serial, nil
}

// drain writes batches until none is left. Only one runs at a time.
func (l *Lock) drain() {
	j := &l.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	for len(j.pending) > 0 {
		entries, serial, err := j.pending, j.settled, j.err
		j.pending = nil
		j.mu.Unlock()
		if err == nil {
			err = l.writeBatch(serial, entries)
		}
		if err != nil {
			err = l.rescue.save(err, serial, entries)
		}
		j.mu.Lock()
		j.settled += uint64(len(entries))
		if err == nil {
			j.durable = j.settled
		} else {
			j.err = err
		}
		j.wake.Broadcast()
	}
	j.writing = false
}

func batchFrame(serial uint64, entries []pendingEntry) []byte {
	encoded := make([][]byte, len(entries))
	for i, e := range entries {
		encoded[i] = e.encoded
	}
	return encodeBatch(serial, encoded)
}

// writeBatch starts a log if need be. The head names a log only once it has a batch, so a run that changes nothing
// writes none, and an empty log is always damage.
func (l *Lock) writeBatch(serial uint64, entries []pendingEntry) error {
	if l.log != nil {
		return l.log.append(l.ctx, batchFrame(serial, entries))
	}
	l.log = &logWriter{stack: l.stack, at: head{Data: l.current().Data, Log: shortID()}}
	if err := l.log.append(l.ctx, batchFrame(serial, entries)); err != nil {
		return err
	}
	return l.swap(func(h *head) { h.Log, h.Writer = l.log.at.Log, l.holder })
}
