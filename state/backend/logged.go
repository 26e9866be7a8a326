package backend

import (
	"context"
	"io"
	"log/slog"
	"time"
)

// Logged returns b with each request written to log, without its data. A Disk stays one. If log is nil or takes no
// debug records, it returns b itself.
func Logged(b Backend, log *slog.Logger) Backend {
	if log == nil || !log.Enabled(context.Background(), slog.LevelDebug) {
		return b
	}
	if disk, ok := b.(Disk); ok {
		return loggedDisk{logged{b, log}, disk}
	}
	return logged{b, log}
}

type logged struct {
	next Backend
	log  *slog.Logger
}

// note marks the failures that the caller will try again, so the log shows retries too.
func (l logged) note(request, key string, began time.Time, err error, more ...any) {
	attrs := append([]any{"request", request, "key", key, "took", time.Since(began)}, more...)
	if err != nil {
		attrs = append(attrs, "error", err, "transient", IsTransient(err))
	}
	l.log.Debug("backend request", attrs...)
}

func (l logged) Get(ctx context.Context, key string) ([]byte, Version, error) {
	began := time.Now()
	data, version, err := l.next.Get(ctx, key)
	l.note("get", key, began, err, "bytes", len(data))
	return data, version, err
}

func (l logged) Put(ctx context.Context, key string, data []byte, when Condition) (Version, error) {
	began := time.Now()
	version, err := l.next.Put(ctx, key, data, when)
	l.note("put", key, began, err, "bytes", len(data), "conditional", when != Condition{})
	return version, err
}

func (l logged) Delete(ctx context.Context, key string) error {
	began := time.Now()
	err := l.next.Delete(ctx, key)
	l.note("delete", key, began, err)
	return err
}

func (l logged) List(ctx context.Context, folder string) ([]string, error) {
	began := time.Now()
	keys, err := l.next.List(ctx, folder)
	l.note("list", folder, began, err, "found", len(keys))
	return keys, err
}

func (l logged) Folders(ctx context.Context, folder string) ([]string, error) {
	began := time.Now()
	names, err := l.next.Folders(ctx, folder)
	l.note("list folders", folder, began, err, "found", len(names))
	return names, err
}

type loggedDisk struct {
	logged
	disk Disk
}

func (l loggedDisk) TryLock(key string) (io.Closer, error) {
	began := time.Now()
	lock, err := l.disk.TryLock(key)
	l.note("lock", key, began, err)
	return lock, err
}

func (l loggedDisk) Locked(key string) (bool, error) { return l.disk.Locked(key) }

func (l loggedDisk) RemoveAll(folder string) error {
	began := time.Now()
	err := l.disk.RemoveAll(folder)
	l.note("remove", folder, began, err)
	return err
}

func (l loggedDisk) Create(key string) (io.WriteCloser, error) {
	began := time.Now()
	file, err := l.disk.Create(key)
	l.note("create", key, began, err)
	if err != nil {
		return nil, err
	}
	return loggedFile{WriteCloser: file, key: key, backend: l.logged}, nil
}

func (l loggedDisk) CreateUnsynced(key string) (io.WriteCloser, error) {
	began := time.Now()
	file, err := l.disk.CreateUnsynced(key)
	l.note("create", key, began, err)
	return file, err
}

type loggedFile struct {
	io.WriteCloser
	key     string
	backend logged
}

func (f loggedFile) Write(data []byte) (int, error) {
	began := time.Now()
	n, err := f.WriteCloser.Write(data)
	f.backend.note("append", f.key, began, err, "bytes", n)
	return n, err
}
