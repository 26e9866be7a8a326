package state

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// rescued is the content of one file.
type rescued struct {
	rescueNote
	batch
}

func readRescued(data []byte) (r rescued, err error) {
	payloads, err := splitFrames(data, true)
	if err != nil && !errors.Is(err, errEmpty) {
		return r, err
	}
	for i := 0; i+1 < len(payloads); i += 2 {
		var note rescueNote
		b, err := decodeBatch(payloads[i+1])
		if err := cmp.Or(err, json.Unmarshal(payloads[i], &note)); err != nil {
			return r, err
		}
		if i == 0 {
			r.Writer, r.serial = note.Writer, b.serial
		}
		r.entries, r.Started = append(r.entries, b.entries...), append(r.Started, note.Started...)
	}
	if len(r.Started) != len(r.entries) {
		return r, errors.New("its notes do not match its entries")
	}
	return r, nil
}

// mergedRescue is the state with every rescue file applied. The files stay until that state is durable.
type mergedRescue struct {
	snapshot *Snapshot
	// writer made the snapshot's latest entry.
	writer Holder
	notes  []string
	// used files are removed, and unused ones set aside for the operator.
	used, unused []string
}

// files lists the stack's rescue files, oldest first.
func (r *rescue) files() (paths []string, err error) {
	if r.folder == "" {
		return nil, nil
	}
	files, err := os.ReadDir(r.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("look for rescued results: %w", err)
	}
	for _, file := range files {
		if strings.HasSuffix(file.Name(), rescueSuffix) {
			paths = append(paths, filepath.Join(r.folder, file.Name()))
		}
	}
	return paths, nil
}

// HasRescued reports whether this machine holds results that the backend would not take. Taking the lock takes them in.
func (s *Stack) HasRescued(ctx context.Context) (bool, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return false, err
	}
	paths, err := newRescue(s.store.options.RescueDir, h, Holder{}).files()
	return slices.ContainsFunc(paths, func(path string) bool {
		data, err := os.ReadFile(path)
		return err != nil || len(data) > 0 && data[0] != 0 // a killed run leaves only its reserve
	}), err
}

func (r *rescue) mergeInto(snapshot *Snapshot, writer Holder) (*mergedRescue, error) {
	t := &mergedRescue{snapshot: snapshot, writer: writer}
	paths, err := r.files()
	for _, path := range paths {
		if err := t.takeFile(path); err != nil {
			return nil, fmt.Errorf("read the rescued results in %s: %w. To go on without them, move that file away",
				path, err)
		}
	}
	return t, err
}

func (t *mergedRescue) takeFile(path string) error {
	inUse := rescueLock(path)
	if free, err := inUse.TryLock(); !free {
		return err
	}
	defer inUse.Close()
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	r, err := readRescued(data)
	if err != nil {
		return err
	}
	before, lost := t.snapshot.Serial, []string(nil)
	if before == r.serial || before > r.serial && t.writer.ID == r.Writer.ID || len(r.entries) == 0 {
		err = t.resume(r)
	} else {
		lost = t.merge(r)
	}
	if t.snapshot.Serial != before {
		t.notes = append(t.notes, "Took in the results that an earlier run could not write to the backend.")
	}
	if len(lost) == 0 {
		t.used = append(t.used, path)
		return err
	}
	t.unused = append(t.unused, path)
	t.notes = append(t.notes, fmt.Sprintf("The stack has changed since an earlier run failed to record %s. "+
		"Those results are kept in %s; "+
		"check the resources with `cairn drift`, and `cairn import` any that state lacks.",
		strings.Join(lost, ", "), path+".unused"))
	return err
}

// resume applies a rescue file to a state that nobody else has written since. The log may hold the file's first entries
// already, if a write succeeded and only its reply was lost.
func (t *mergedRescue) resume(r rescued) error {
	skip := t.snapshot.Serial - r.serial
	if len(r.entries) == 0 || skip > uint64(len(r.entries)) {
		return nil
	}
	fold := NewFold(t.snapshot)
	for _, e := range r.entries[skip:] {
		if err := fold.Apply(e); err != nil {
			return err
		}
	}
	// The engine was told that these failed, so it never called the provider.
	for _, e := range r.entries {
		if e.Kind == Begin && e.Operation != nil && fold.isOpen(e.Operation.Record.Instance) {
			if err := fold.Apply(Entry{Kind: Abort, Instance: e.Operation.Record.Instance}); err != nil {
				return err
			}
		}
	}
	t.snapshot, t.writer = fold.Snapshot(), r.Writer
	return nil
}

// merge applies, to a state that has moved on, the results of operations that are still open. It returns the names
// of the resources whose results it could not apply.
func (t *mergedRescue) merge(r rescued) (lost []string) {
	for i, e := range r.entries {
		if e.Instance == "" {
			continue
		}
		fold := NewFold(t.snapshot)
		if op, open := fold.open[e.Instance]; open && op.item.Started.Equal(r.Started[i]) && fold.Apply(e) == nil {
			if merged := fold.Snapshot(); Verify(merged) == nil {
				// The state is now a mix of two writers' entries, so a later file must be merged too, and not resumed.
				t.snapshot, t.writer = merged, r.Writer
				t.writer.ID = shortID()
				continue
			}
		}
		if j := slices.IndexFunc(e.Put, func(put *resource.Record) bool { return put.Instance == e.Instance }); j >= 0 {
			lost = append(lost, e.Put[j].URN.Name())
		}
	}
	return lost
}

func (t *mergedRescue) discard() error {
	var failures []error
	for _, path := range t.used {
		failures = append(failures, os.Remove(path))
	}
	for _, path := range t.unused {
		failures = append(failures, os.Rename(path, path+".unused"))
	}
	for _, path := range slices.Concat(t.used, t.unused) {
		_ = os.Remove(rescueLock(path).Path())
	}
	return errors.Join(failures...)
}
