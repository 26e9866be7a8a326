// Package backend is the seam between state and the places that hold it. A backend only moves bytes; the locking
// and journal protocols are in package state.
package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// The answers that a backend must tell apart from other failures.
var (
	ErrNotFound = errors.New("not found")
	// ErrConflict means that a write's condition did not hold.
	ErrConflict = errors.New("changed by another writer")
)

// Version identifies one content of one object, such as an ETag.
type Version string

// Condition guards a write. The zero Condition always holds.
type Condition struct {
	// Absent holds if there is no such object.
	Absent bool
	// Match, if set, holds if the object has this version.
	Match Version
}

// Backend stores objects under keys, which are paths with forward slashes. Writes are atomic and durable, and
// every later read or listing sees them. A backend makes one attempt, and marks with Transient what is worth another.
type Backend interface {
	Get(ctx context.Context, key string) ([]byte, Version, error)
	Put(ctx context.Context, key string, data []byte, when Condition) (Version, error)
	// Delete succeeds if the object is already gone.
	Delete(ctx context.Context, key string) error
	// List returns every key below a folder, at any depth and in any order. The folder ends with a slash.
	List(ctx context.Context, folder string) ([]string, error)
	// Folders returns the names, with no slash, of the folders directly inside one, in any order.
	Folders(ctx context.Context, folder string) ([]string, error)
}

// Opener returns the backend that a URL names, without using it.
type Opener func(ctx context.Context, location *url.URL, getenv func(string) string) (Backend, error)

// Disk is a backend on this machine, where the OS knows whether a writer is alive and a log can be one file.
type Disk interface {
	Backend
	// TryLock takes a lock that ends with the process. It returns ErrConflict if another holds it.
	TryLock(key string) (io.Closer, error)
	// Locked reports whether anyone holds the lock, without getting in the way of TryLock.
	Locked(key string) (bool, error)
	// Create makes an object that grows. Each Write is durable when it returns.
	Create(key string) (io.WriteCloser, error)
	// CreateUnsynced is Create without the cost of durability. Its writes outlive the process, but may not outlive
	// a loss of power.
	CreateUnsynced(key string) (io.WriteCloser, error)
	// RemoveAll removes a folder and the locks in it.
	RemoveAll(folder string) error
}

type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

// Transient marks a failure that may pass. The request may or may not have taken effect.
func Transient(err error) error { return transientError{err} }

// IsTransient reports whether err has been marked by Transient.
func IsTransient(err error) bool { return errors.As(err, new(transientError)) }

type deniedError struct{ error }

func (e deniedError) Unwrap() error { return e.error }

// IsDenied reports whether err says that the user lacks permission for an object.
func IsDenied(err error) bool {
	return errors.As(err, new(deniedError)) || errors.Is(err, fs.ErrPermission)
}

// FromStatus classifies a failed HTTP request by its status.
func FromStatus(status int, err error) error {
	switch {
	case status == http.StatusPreconditionFailed:
		return ErrConflict
	case status == http.StatusForbidden:
		return deniedError{err}
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests:
		return Transient(err)
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		return Transient(err)
	default:
		return err
	}
}

// FromNetwork classifies a failure that came with no HTTP status.
func FromNetwork(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The URL's query may hold a token.
		if at, parseErr := url.Parse(failed.URL); parseErr == nil {
			err = fmt.Errorf("%s://%s: %w", at.Scheme, at.Host, failed.Err)
		}
		return Transient(err)
	}
	if errors.As(err, new(net.Error)) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Transient(err)
	}
	return err
}

// ReadBody reads and closes the body of a reply.
func ReadBody(ctx context.Context, body io.ReadCloser) ([]byte, error) {
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(progressReader{ctx, body}, maxObjectSize+1))
	if err != nil {
		return nil, Transient(err)
	}
	return data, CheckSize(int64(len(data)))
}

// maxObjectSize is several times the state of a stack at the engine's limits.
const maxObjectSize = 4 << 30

// CheckSize refuses to read an object of that many bytes, if it is past the limit.
func CheckSize(size int64) error {
	if size > maxObjectSize {
		return fmt.Errorf("it is larger than the limit of %d GiB for one file of state; restore it from a backup",
			maxObjectSize>>30)
	}
	return nil
}

// Prefix returns the folder that a bucket's URL names, which is empty or ends with a slash. It removes the "prefix"
// option from the query.
func Prefix(location *url.URL, query url.Values) string {
	folder := strings.Trim(path.Join(location.Path, query.Get("prefix")), "/")
	query.Del("prefix")
	if folder == "" {
		return ""
	}
	return folder + "/"
}

// UnlessGone turns ErrNotFound into success, for a Delete.
func UnlessGone(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
