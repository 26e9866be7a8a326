// Package file keeps state in a folder on this machine. Its files and folders are private to the user.
package file

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/cairn/cairn/state/backend"
)

const (
	lockSuffix = ".lock"
	// versionedSize is the largest object whose version is worth a hash. Only heads and documents are swapped.
	versionedSize = 16 << 20
)

// Folder is a backend.Disk rooted at a path.
type Folder string

func (f Folder) path(key string) string { return filepath.Join(string(f), filepath.FromSlash(key)) }

func version(data []byte) backend.Version {
	if len(data) > versionedSize {
		return "unversioned"
	}
	sum := sha256.Sum256(data)
	return backend.Version(hex.EncodeToString(sum[:]))
}

// Get reads an object.
func (f Folder) Get(_ context.Context, key string) ([]byte, backend.Version, error) {
	if info, err := os.Stat(f.path(key)); err == nil {
		if err := backend.CheckSize(info.Size()); err != nil {
			return nil, "", err
		}
	}
	data, err := os.ReadFile(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", backend.ErrNotFound
	}
	return data, version(data), err
}

// Put writes an object by atomic rename.
func (f Folder) Put(ctx context.Context, key string, data []byte, when backend.Condition) (backend.Version, error) {
	path := f.path(key)
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return "", err
	}
	if when != (backend.Condition{}) {
		turn := flock.New(filepath.Join(filepath.Dir(path), "swap"+lockSuffix))
		if _, err := turn.TryLockContext(ctx, time.Millisecond); err != nil {
			return "", err
		}
		defer turn.Close()
		if err := f.check(ctx, key, when); err != nil {
			return "", err
		}
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		if runtime.GOOS == "windows" { // which cannot replace a file while a reader has it open
			return "", backend.Transient(err)
		}
		return "", err
	}
	return version(data), syncFolder(filepath.Dir(path))
}

func (f Folder) check(ctx context.Context, key string, when backend.Condition) error {
	_, current, err := f.Get(ctx, key)
	switch {
	case err != nil && !errors.Is(err, backend.ErrNotFound):
		return err
	case current != when.Match:
		return backend.ErrConflict
	}
	return nil
}

// Delete removes an object.
func (f Folder) Delete(_ context.Context, key string) error {
	if err := os.Remove(f.path(key)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// List returns the keys below a folder.
func (f Folder) List(_ context.Context, folder string) ([]string, error) {
	var keys []string
	root := f.path(folder) + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err == nil && !entry.IsDir() && !strings.HasSuffix(path, lockSuffix):
			keys = append(keys, folder+filepath.ToSlash(strings.TrimPrefix(path, root)))
		}
		return err
	})
	return keys, err
}

// Folders returns the names of the folders inside one.
func (f Folder) Folders(_ context.Context, folder string) ([]string, error) {
	entries, err := os.ReadDir(f.path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// RemoveAll removes a folder with everything in it, lock files too.
func (f Folder) RemoveAll(folder string) error { return os.RemoveAll(f.path(folder)) }

// TryLock holds two OS locks. Writers compete for the first. Only the winner takes the second, which is the one
// that Locked probes, so a probe never makes a writer think that the stack is taken.
func (f Folder) TryLock(key string) (io.Closer, error) {
	if err := makeFolder(filepath.Dir(f.path(key))); err != nil {
		return nil, err
	}
	held := heldLock{turn: flock.New(f.path(key) + lockSuffix), presence: f.presence(key)}
	won, err := held.turn.TryLock()
	if err != nil {
		return nil, err
	}
	if !won {
		return nil, backend.ErrConflict
	}
	if err := held.presence.Lock(); err != nil {
		return nil, errors.Join(err, held.turn.Close())
	}
	return held, nil
}

func (f Folder) presence(key string) *flock.Flock {
	return flock.New(f.path(key) + "-alive" + lockSuffix)
}

type heldLock struct{ turn, presence *flock.Flock }

func (l heldLock) Close() error { return errors.Join(l.presence.Close(), l.turn.Close()) }

// Locked reports whether a living process holds the lock.
func (f Folder) Locked(key string) (bool, error) {
	probe := f.presence(key)
	defer probe.Close()
	free, err := probe.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !free, err
}

// Create makes a file to append to.
func (f Folder) Create(key string) (io.WriteCloser, error) {
	path := f.path(key)
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syncFolder(filepath.Dir(path)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return syncedFile{file}, nil
}

// CreateUnsynced makes a file to append to, and leaves it to the OS to write it out.
func (f Folder) CreateUnsynced(key string) (io.WriteCloser, error) {
	path := f.path(key)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	return file, nil
}

type syncedFile struct{ file *os.File }

func (s syncedFile) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	if err != nil {
		return n, err
	}
	return n, s.file.Sync()
}

func (s syncedFile) Close() error { return s.file.Close() }

// makeFolder is os.MkdirAll, made durable: a synced file is lost all the same if the folder above it is.
func makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(filepath.Dir(dir))
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder, and renames with write-through instead
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
