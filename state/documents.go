package state

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/state/backend"
)

const documentSuffix = ".doc"

// Documents holds small named things beside state, such as drift results. They need no lock, and are stored as
// given: each carries its own format version and seals its own secrets. A name is a path such as "env/prod".
type Documents struct {
	bucket bucket
	folder func(context.Context) (string, error)
}

// Documents returns the documents that belong to the whole backend.
func (s *Store) Documents() Documents {
	return Documents{s.bucket, func(context.Context) (string, error) { return prefix + "documents/", nil }}
}

// Documents returns the stack's documents, which follow it through a rename or a move.
func (s *Stack) Documents() Documents {
	return Documents{s.bucket, func(ctx context.Context) (string, error) {
		if seen, ok := s.store.folders.Load(s.ref); ok && time.Since(seen.(cachedFolder).at) < folderCacheLifetime {
			return seen.(cachedFolder).folder + "documents/", nil
		}
		h, err := s.readHead(ctx)
		if err != nil {
			return "", err
		}
		return h.folder() + "documents/", nil
	}}
}

// cachedFolder remembers a stack's data folder, so that a remote backend is not asked for the head before each
// document. It expires soon, since another process may remove the stack and create a new one of that name.
type cachedFolder struct {
	folder string
	at     time.Time
}

const folderCacheLifetime = 2 * time.Second

// cacheFolder remembers the folder of a head that was just read or written. With nil it forgets the folder.
func (s *Stack) cacheFolder(h *head) {
	if h == nil || h.MovedTo != nil || s.store.disk != nil {
		s.store.folders.Delete(s.ref)
	} else {
		s.store.folders.Store(s.ref, cachedFolder{h.folder(), time.Now()})
	}
}

func (d Documents) path(ctx context.Context, name string) (string, error) {
	for part := range strings.SplitSeq(name, "/") {
		if err := checkName("document", part); err != nil {
			return "", err
		}
	}
	folder, err := d.folder(ctx)
	return folder + name, err
}

// Get returns a document, or ErrNotFound.
func (d Documents) Get(ctx context.Context, name string) ([]byte, error) {
	path, err := d.path(ctx, name)
	if err != nil {
		return nil, err
	}
	data, _, err := d.bucket.get(ctx, path+documentSuffix)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// Put stores a document, whatever was there.
func (d Documents) Put(ctx context.Context, name string, data []byte) error {
	path, err := d.path(ctx, name)
	if err != nil {
		return err
	}
	return d.bucket.overwrite(ctx, path+documentSuffix, data)
}

// Change stores what the function makes of a document, which is nil if there is none. The function runs again if
// another writer gets in first.
func (d Documents) Change(ctx context.Context, name string, change func(old []byte) ([]byte, error)) error {
	path, err := d.path(ctx, name)
	if err != nil {
		return err
	}
	return retryOnConflict(ctx, name, func() error {
		data, version, err := d.bucket.get(ctx, path+documentSuffix)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		if data, err = change(data); err != nil {
			return err
		}
		_, err = d.bucket.put(ctx, path+documentSuffix, data, backend.Condition{Absent: version == "", Match: version})
		return err
	})
}

// Delete removes a document, if it is there.
func (d Documents) Delete(ctx context.Context, name string) error {
	path, err := d.path(ctx, name)
	if err != nil {
		return err
	}
	return d.bucket.delete(ctx, path+documentSuffix)
}

// List returns the full names of the documents below a folder such as "env", or of all if it is empty, in order.
func (d Documents) List(ctx context.Context, folder string) ([]string, error) {
	root, err := d.folder(ctx)
	if err != nil {
		return nil, err
	}
	if folder != "" {
		folder = strings.TrimSuffix(folder, "/") + "/"
	}
	names, err := d.bucket.names(ctx, root+folder, documentSuffix)
	for i, name := range names {
		names[i] = folder + name
	}
	return names, err
}
