package state

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/formats"
)

// head is the one object of a stack that is ever changed, and only by a conditional swap. It is the lock, and points
// to the checkpoint and the log. A history version is the head as it stood at the end of an update.
type head struct {
	Ref
	// Data names the stack's folder, which a rename leaves where it is.
	Data    string `json:"data"`
	Lineage string `json:"lineage"`
	// Checkpoint is the state at Serial, and is empty for a stack that has never had any.
	Checkpoint string `json:"checkpoint,omitempty"`
	Serial     uint64 `json:"serial"`
	// Log, if set, holds at least one batch that follows the checkpoint.
	Log string `json:"log,omitempty"`
	// Logged is a serial that the log is known to have reached.
	Logged uint64 `json:"logged,omitempty"`

	Lock *Holder `json:"lock,omitempty"`
	// Writer is whoever made the latest entry.
	Writer   Holder       `json:"writer,omitzero"`
	Keys     secrets.Keys `json:"keys,omitzero"`
	MovedTo  *Ref         `json:"movedTo,omitempty"`
	Settings Settings     `json:"settings,omitzero"`

	Last      *storedUpdate `json:"last,omitempty"`
	Resources int           `json:"resources"`
	Open      int           `json:"open,omitempty"`
	// Outputs is left out when it is large.
	Outputs json.RawMessage `json:"outputs,omitempty"`
	// Needs lists the artifacts that the checkpoint's records name.
	Needs []string `json:"needs,omitempty"`

	// Nonce is random, so that no two writes of a head have the same bytes. An old ETag then never matches again, and
	// bucket.put can recognise its own write.
	Nonce   string `json:"nonce"`
	version backend.Version
}

func shortID() string { return strings.ToLower(rand.Text()[:16]) }

func (h *head) folder() string { return dataFolder + h.Data + "/" }

func (h *head) checkpointKey() string {
	return h.folder() + "checkpoints/" + h.Checkpoint + framesSuffix
}

func (h *head) lastVersion() int {
	if h.Last == nil {
		return 0
	}
	return h.Last.Version
}

func (s *Stack) headKey() string { return headsFolder + s.ref.String() + headSuffix }

func (s *Stack) notFound() error {
	return fmt.Errorf("stack %s: %w in %s", s.ref, ErrNotFound, s.store.url)
}

// readHead returns the stack's head. A rename that was killed may have left the old name's head behind; that counts as
// not found.
func (s *Stack) readHead(ctx context.Context) (*head, error) {
	h, err := s.readAnyHead(ctx)
	s.cacheFolder(h)
	if errors.Is(err, ErrNotFound) {
		return nil, s.missingHead(ctx)
	}
	if err != nil || h.MovedTo == nil {
		return h, s.explain(ctx, err)
	}
	switch moved, err := s.store.Stack(*h.MovedTo).readAnyHead(ctx); {
	case err == nil && moved.Data == h.Data:
		if h, err := s.readAnyHead(ctx); err == nil && h.Data == moved.Data {
			_ = s.bucket.delete(ctx, s.headKey()) // a reader may not be allowed to, and the next one tries again
		}
		return nil, s.notFound()
	case err != nil && !errors.Is(err, ErrNotFound):
		return nil, err
	}
	return h, nil
}

func (s *Stack) readAnyHead(ctx context.Context) (*head, error) {
	if err := s.ref.Check(); err != nil {
		return nil, err
	}
	h, err := s.readHeadAt(ctx, s.headKey())
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, s.notFound()
	case err == nil && h.Ref != s.ref && strings.EqualFold(h.String(), s.ref.String()):
		return nil, s.notFound() // the file system ignores case, and stack names do not
	}
	return h, err
}

func (s *Stack) readHeadAt(ctx context.Context, key string) (*head, error) {
	data, version, err := s.bucket.get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", s.store.locate(key), err)
	}
	h := &head{version: version}
	if _, err := unmarshalFrame(data, h); err != nil {
		return nil, s.unreadable(key, err)
	}
	// These become paths, and a shared backend is written by other people.
	for _, name := range []string{h.Data, "c" + h.Checkpoint, "l" + h.Log} {
		if strings.ContainsAny(name, `/\`) || strings.Trim(name, ".") == "" {
			return nil, s.unreadable(key, fmt.Errorf("%q is not a name that Cairn gives", name))
		}
	}
	return h, nil
}

// unreadable returns the error for an object that does not parse, or that is missing although a head names it.
func (s *Stack) unreadable(key string, err error) error {
	if newer, ok := errors.AsType[*formats.NewerError](err); ok {
		return formats.Check(s.store.locate(key), newer.Found, newer.Newest)
	}
	return &DamagedError{Ref: s.ref, Object: s.store.locate(key), Err: err}
}

// writeHead writes h over the version that it was read as, or creates it if it has none.
func (s *Stack) writeHead(ctx context.Context, h head) (*head, error) {
	h.Ref, h.Nonce = s.ref, shortID()
	data, err := marshalFrame(h)
	if err != nil {
		return nil, err
	}
	h.version, err = s.bucket.put(ctx, s.headKey(), data, backend.Condition{Absent: h.version == "", Match: h.version})
	if err != nil {
		return nil, err
	}
	s.cacheFolder(&h)
	return &h, nil
}

// createHead fails with ErrExists if the stack has a head.
func (s *Stack) createHead(ctx context.Context, h head) error {
	if err := s.checkAbsent(ctx); err != nil {
		return err
	}
	h.version, h.Lock, h.MovedTo = "", nil, nil
	_, err := s.writeHead(ctx, h)
	if errors.Is(err, backend.ErrConflict) {
		return s.exists()
	}
	return err
}

func (s *Stack) checkAbsent(ctx context.Context) error {
	switch _, err := s.readHead(ctx); {
	case err == nil:
		return s.exists()
	case errors.Is(err, ErrNotFound):
		return nil
	default:
		return err
	}
}

func (s *Stack) exists() error { return fmt.Errorf("stack %s %w in %s", s.ref, ErrExists, s.store.url) }

// errUnchanged tells swapHead that there is nothing to write.
var errUnchanged = errors.New("unchanged")

// swapHead reads the head, applies change to a copy and writes that back, starting again if another writer gets in
// first. If known is set, it saves the first read.
//
// The copy is shallow, so change must assign to its fields and not alter what they point to. After a lost reply, change
// may be given a head that it has changed already.
func (s *Stack) swapHead(ctx context.Context, known *head, change func(*head) error) (*head, error) {
	var result *head
	err := retryOnConflict(ctx, s.store.locate(s.headKey()), func() (err error) {
		current := known
		known = nil // after a conflict it is out of date
		if current == nil {
			if current, err = s.readHead(ctx); err != nil {
				return err
			}
		}
		next := *current
		err = change(&next)
		if errors.Is(err, errUnchanged) {
			result = current
			return nil
		}
		if err != nil {
			return err
		}
		result, err = s.writeHead(ctx, next)
		return err
	})
	return result, err
}
