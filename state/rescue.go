package state

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	rescueSuffix = ".rescue"
	// rescueReserve is set aside before the first provider call, since the fault may be that this very disk is full.
	rescueReserve = 1 << 20
)

// rescue saves on this machine the entries that the backend would not take. The file is a log in which a
// rescueNote comes before each batch; the zero bytes after the last one read as a torn tail.
type rescue struct {
	// folder is empty if there is nowhere to save.
	folder string
	holder Holder

	opening sync.Once
	file    *os.File
	// inUse keeps the next holder from taking in a file that is still growing.
	inUse *flock.Flock
	saved int64
	err   error
}

type rescueNote struct {
	Writer Holder `json:"writer"`
	// Started has, for each entry, when the operation that it closes began.
	Started []time.Time `json:"started"`
}

func newRescue(dir string, h *head, holder Holder) *rescue {
	if dir == "" {
		return &rescue{}
	}
	return &rescue{folder: filepath.Join(dir, h.Data), holder: holder}
}

func rescueLock(path string) *flock.Flock { return flock.New(path + ".lock") }

// reserve sets disk space aside for the file. If that fails, the deploy still goes ahead.
func (r *rescue) reserve() {
	if r.folder != "" {
		r.opening.Do(func() {
			r.err = r.open()
			if r.err == nil {
				_, _ = r.file.WriteAt(make([]byte, rescueReserve), 0)
			}
		})
	}
}

func (r *rescue) open() (err error) {
	if err := os.MkdirAll(r.folder, 0o700); err != nil {
		return err
	}
	path := filepath.Join(r.folder, r.holder.Since.Format("20060102T150405.000000Z-")+r.holder.ID+rescueSuffix)
	r.inUse = rescueLock(path)
	if err := r.inUse.Lock(); err != nil {
		return err
	}
	r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err
}

// save writes entries to the rescue file. It returns the error that the journal reports from now on.
func (r *rescue) save(cause error, serial uint64, entries []pendingEntry) error {
	if earlier, ok := errors.AsType[*WriteError](cause); ok {
		cause = earlier.Err
	}
	r.reserve()
	if r.folder == "" {
		return &WriteError{Err: cause}
	}
	if r.err == nil {
		r.err = r.write(serial, entries)
	}
	if r.err != nil {
		return &WriteError{Err: cause}
	}
	return &WriteError{Err: cause, Rescue: r.file.Name()}
}

func (r *rescue) write(serial uint64, entries []pendingEntry) error {
	note := rescueNote{Writer: r.holder}
	for _, e := range entries {
		note.Started = append(note.Started, e.started)
	}
	frames, err := marshalFrame(note)
	if err != nil {
		return err
	}
	n, err := r.file.WriteAt(append(frames, batchFrame(serial, entries)...), r.saved)
	r.saved += int64(n)
	return cmp.Or(err, r.file.Sync())
}

func (r *rescue) close() {
	if r.file != nil {
		if r.saved == 0 {
			defer os.Remove(r.folder) // if nothing else is in it
			defer os.Remove(r.file.Name())
		} else {
			_ = r.file.Truncate(r.saved)
		}
		_ = r.file.Close()
	}
	if r.inUse != nil {
		_ = r.inUse.Close()
		_ = os.Remove(r.inUse.Path())
	}
}
