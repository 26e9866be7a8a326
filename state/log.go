package state

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/cairn/cairn/state/backend"
)

// A log is a series of frames, one for each batch of entries. On a disk it is one file. In an object store each frame
// is a numbered object, a segment, written only if that number is free. To stop a writer for good, the next holder of
// the lock writes a "seal" under the next number.

// batch is one frame of a log or rescue file.
type batch struct {
	// serial is that of the state before the first entry.
	serial  uint64
	entries []Entry
	sealed  bool
}

func encodeBatch(serial uint64, entries [][]byte) []byte {
	e := &encoder{}
	e.frame(func() {
		e.intField("serial", int64(serial))
		listField(e, "entries", entries, func(entry []byte) { e.out = append(e.out, entry...) })
	})
	return e.out
}

func encodeSeal() []byte {
	var e encoder
	e.frame(func() { e.flagField("sealed", true) })
	return e.out
}

func decodeBatch(payload []byte) (b batch, err error) {
	d := newDecoder(payload)
	d.object(func(key string) {
		switch key {
		case "serial":
			b.serial = d.uint()
		case "entries":
			b.entries = readList(d, d.entry)
		case "sealed":
			b.sealed = d.bool()
		default:
			d.value()
		}
	})
	return b, d.end()
}

func (b batch) applyTo(fold *Fold) error {
	if !b.sealed && b.serial != fold.serial {
		return fmt.Errorf("follows entry %d, but the state is at entry %d", b.serial, fold.serial)
	}
	for _, e := range b.entries {
		if err := fold.Apply(e); err != nil {
			return err
		}
	}
	return nil
}

// replayFrames folds in every batch up to the first fault.
func replayFrames(fold *Fold, data []byte, allowTornEnd bool) error {
	payloads, damage := splitFrames(data, allowTornEnd)
	for i, payload := range payloads {
		b, err := decodeBatch(payload)
		if err == nil {
			err = b.applyTo(fold)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return damage
}

// isLog reports whether a name below a stack's folder is part of a log.
func isLog(name string) bool { return strings.HasPrefix(name, "logs/") }

func (h *head) logFile() string { return h.folder() + "logs/" + h.Log + framesSuffix }

func (h *head) logFolder() string { return h.folder() + "logs/" + h.Log + "/" }

func (h *head) segmentKey(n int) string {
	return fmt.Sprintf("%s%08d%s", h.logFolder(), n, framesSuffix)
}

// lastSegment returns the highest slot in use. A listing made beside a writer may have gaps below it.
func (s *Stack) lastSegment(ctx context.Context, h *head) (int, error) {
	names, err := s.bucket.names(ctx, h.logFolder(), framesSuffix)
	last := 0
	for _, name := range names {
		n, _ := strconv.Atoi(name)
		last = max(last, min(n, 2*len(names)))
	}
	return last, err
}

// replay folds in the log that a head names, and fails if any of it has been lost.
func (s *Stack) replay(ctx context.Context, h *head, fold *Fold) error {
	replay, key := s.replaySegments, h.logFolder()
	if s.store.disk != nil {
		replay, key = s.replayFile, h.logFile()
	}
	if err := replay(ctx, h, fold); err != nil {
		return err
	}
	if fold.serial < h.Logged {
		return s.unreadable(key, fmt.Errorf("it is cut short: it had reached entry %d, and now ends at %d",
			h.Logged, fold.serial))
	}
	return nil
}

func (s *Stack) replayFile(ctx context.Context, h *head, fold *Fold) error {
	logCopy, err := s.getIfThere(ctx, h.logCopyFile())
	if err != nil {
		return err
	}
	log, err := s.getNamed(ctx, h.logFile())
	if err != nil {
		return err
	}
	if err := cmp.Or(replayFrames(fold, log, true), checkAgainstCopy(log, logCopy)); err != nil {
		return s.unreadable(h.logFile(), err)
	}
	return nil
}

func (s *Stack) replaySegments(ctx context.Context, h *head, fold *Fold) error {
	last, err := s.lastSegment(ctx, h)
	if err != nil {
		return err
	}
	keys := h.segmentKeys(last + 1)
	parts, readErr := inParallel(len(keys), requestsAtOnce, func(i int) ([]byte, error) { return s.getNamed(ctx, keys[i]) })
	for i, part := range parts {
		if part == nil && readErr != nil {
			return readErr
		}
		if err := replayFrames(fold, part, false); err != nil {
			return s.unreadable(keys[i], err)
		}
	}
	return nil
}

func (h *head) segmentKeys(count int) []string {
	keys := make([]string, count)
	for i := range keys {
		keys[i] = h.segmentKey(i)
	}
	return keys
}

// sealLog stops all further writes to a log, and returns the objects that may be deleted once the log is in a
// checkpoint. The seal itself must stay: without it, a writer that was only stalled could go on writing to a log that
// nobody reads.
func (s *Stack) sealLog(ctx context.Context, h *head) (unused []string, err error) {
	if s.store.disk != nil {
		return []string{h.logFile(), h.logCopyFile()}, nil
	}
	err = retryOnConflict(ctx, s.store.locate(h.logFolder()), func() error {
		last, err := s.lastSegment(ctx, h)
		if err != nil {
			return err
		}
		data, _, err := s.bucket.get(ctx, h.segmentKey(last))
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		if bytes.Equal(data, encodeSeal()) {
			unused = h.segmentKeys(last)
			return nil
		}
		// A writer that is still at work wins this race until its next heartbeat tells it to stop.
		unused = h.segmentKeys(last + 1)
		_, err = s.bucket.put(ctx, h.segmentKey(last+1), encodeSeal(), backend.Condition{Absent: true})
		return err
	})
	return unused, err
}

// logWriter appends to one log. Only the journal's writer uses it.
type logWriter struct {
	stack *Stack
	// at names the log.
	at     head
	file   io.WriteCloser
	frames int
	// copy is nil if the log's copy could not be made, or a write to it has failed.
	copy io.WriteCloser
}

func (w *logWriter) append(ctx context.Context, frame []byte) (err error) {
	if disk := w.stack.store.disk; disk == nil {
		_, err = w.stack.bucket.put(ctx, w.at.segmentKey(w.frames), frame, backend.Condition{Absent: true})
		if errors.Is(err, backend.ErrConflict) {
			err = ErrFenced
		}
	} else {
		if w.file == nil {
			w.file, err = disk.Create(w.at.logFile())
			if err != nil {
				return err
			}
			w.copy, _ = disk.CreateUnsynced(w.at.logCopyFile()) // a deploy is not refused for want of a spare
		}
		if _, err = w.file.Write(frame); err == nil {
			w.addToCopy(frame)
		}
	}
	w.frames++
	return err
}

func (w *logWriter) addToCopy(frame []byte) {
	if w.copy == nil {
		return
	}
	if _, err := w.copy.Write(frame); err != nil {
		w.closeCopy()
	}
}

func (w *logWriter) closeCopy() {
	if w.copy != nil {
		_ = w.copy.Close()
		w.copy = nil
	}
}

// close returns the objects that the log is made of.
func (w *logWriter) close() []string {
	if w.file == nil {
		return w.at.segmentKeys(w.frames)
	}
	_ = w.file.Close() // every write has been synced
	w.closeCopy()
	return []string{w.at.logFile(), w.at.logCopyFile()}
}
