package state

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// A log that has lost its end looks like one whose writer was killed earlier, so its length is kept in other places:
//
//   - The head's Logged is brought up to date by each heartbeat, and when the lock is freed.
//   - On a disk, each batch is also added to a copy of the log, once it is durable in the log itself. The copy is
//     never synced, so it costs little. It may be behind the log, and is never ahead of a sound one.

func (h *head) logCopyFile() string { return h.folder() + "log-copies/" + h.Log + framesSuffix }

// getIfThere returns nil for an object that is missing.
func (s *Stack) getIfThere(ctx context.Context, key string) ([]byte, error) {
	data, _, err := s.bucket.get(ctx, key)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("read %s: %w", s.store.locate(key), err)
	}
	return data, nil
}

// checkAgainstCopy fails if a log has fewer batches than its copy. The copy must have been read first, since a
// writer may be adding to both.
func checkAgainstCopy(log, logCopy []byte) error {
	if bytes.HasPrefix(log, logCopy) {
		return nil
	}
	kept, _ := splitFrames(log, true)
	written, _ := splitFrames(logCopy, true)
	if len(kept) < len(written) {
		return fmt.Errorf("it is cut short: %d lines were written, and %d are left", len(written), len(kept))
	}
	return nil
}

// warnOfTornEnd returns a note for the operator if a log ends in the middle of a line and has no copy to say why.
func (s *Stack) warnOfTornEnd(ctx context.Context, h *head) []string {
	if s.store.disk == nil {
		return nil
	}
	if logCopy, _ := s.getIfThere(ctx, h.logCopyFile()); len(logCopy) > 0 {
		return nil
	}
	if log, _ := s.getIfThere(ctx, h.logFile()); len(log) == 0 || bytes.HasSuffix(log, []byte("\n")) {
		return nil
	}
	return []string{fmt.Sprintf("%s ends in the middle of a line. A full disk or a loss of power does that, and loses "+
		"nothing. If the file was cut later, objects that the run made may be missing from state.",
		s.store.locate(h.logFile()))}
}

// readableBatches returns every batch that still reads in a log or its copy, in order. There may be gaps.
func (s *Stack) readableBatches(ctx context.Context, h *head) ([]batch, error) {
	keys := []string{h.logFile(), h.logCopyFile()}
	if s.store.disk == nil {
		names, err := s.bucket.names(ctx, h.logFolder(), framesSuffix)
		if err != nil {
			return nil, err
		}
		keys = nil
		for _, name := range names {
			keys = append(keys, h.logFolder()+name+framesSuffix)
		}
	}
	parts, err := inParallel(len(keys), requestsAtOnce, func(i int) ([]byte, error) { return s.getIfThere(ctx, keys[i]) })
	if err != nil {
		return nil, err
	}
	bySerial := map[uint64]batch{}
	for _, part := range parts {
		for line := range bytes.Lines(part) {
			payloads, err := splitFrames(line, false)
			if err != nil {
				continue
			}
			if b, err := decodeBatch(payloads[0]); err == nil && !b.sealed {
				bySerial[b.serial] = b
			}
		}
	}
	var batches []batch
	for _, serial := range slices.Sorted(maps.Keys(bySerial)) {
		batches = append(batches, bySerial[serial])
	}
	return batches, nil
}

// salvage applies batches up to the first missing one. It returns the names of the resources that only later batches
// have, so that the operator can be told what is lost.
func salvage(fold *Fold, batches []batch) (lost []string) {
	for len(batches) > 0 && batches[0].applyTo(fold) == nil {
		batches = batches[1:]
	}
	for _, r := range recordsIn(batches) {
		known := fold.Record(r.Instance) != nil || fold.isOpen(r.Instance)
		if r.Managed() && !known && !slices.Contains(lost, r.URN.Name()) {
			lost = append(lost, r.URN.Name())
		}
	}
	return lost
}

func recordsIn(batches []batch) []*resource.Record {
	var records []*resource.Record
	for _, b := range batches {
		for _, e := range b.entries {
			records = append(records, e.Put...)
			if e.Operation != nil {
				records = append(records, e.Operation.Record)
			}
		}
	}
	return slices.DeleteFunc(records, unnamed)
}
