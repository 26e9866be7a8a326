package state

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/retry"
)

const (
	// requestsAtOnce is how many reads or deletes run side by side.
	requestsAtOnce = 32
	// readerPatience is how long a request is retried by a caller that holds no lock, and so has no results to lose.
	readerPatience = 3 * time.Second
	// leastTries is how often a request is tried, even if the first try took longer than the patience allows.
	leastTries = 3
)

// bucket is a backend with retries and deadlines. As long as the backend answers, it can tell whether a write happened.
type bucket struct {
	backend  backend.Backend
	patience time.Duration
	// silent says that the latest request got no answer. All copies of a bucket share it.
	silent *atomic.Bool
}

// retry makes a request that sends size bytes, and makes it again after a failure that may pass.
func (b bucket) retry(ctx context.Context, size int, request func(context.Context) error) error {
	policy := retry.Policy{
		Tries: leastTries, For: b.patience,
		FirstPause: 20 * time.Millisecond, LongestPause: 3 * time.Second,
	}
	if b.silent.Load() { // an earlier request has already waited through its tries
		policy.Tries = 1
	}
	started := time.Now()
	return policy.Do(ctx, func() (bool, error) {
		err := b.attempt(ctx, size, request)
		if interrupted(ctx) {
			return backend.IsTransient(err) && time.Since(started) < silenceAfterInterrupt, err
		}
		return backend.IsTransient(err) || errors.Is(err, errSilent), err
	})
}

// retryOnConflict runs a read and a conditional write until no other writer gets between them.
func retryOnConflict(ctx context.Context, object string, try func() error) error {
	err := retry.Contended().On(ctx, backend.ErrConflict, try)
	if errors.Is(err, backend.ErrConflict) {
		return fmt.Errorf("every write of %s was refused as out of date. Either another writer never pauses, or the "+
			"store's conditional writes do not work, which `cairn login` checks", object)
	}
	return err
}

func (b bucket) get(ctx context.Context, key string) (data []byte, version backend.Version, err error) {
	err = b.retry(ctx, 0, func(ctx context.Context) (err error) {
		data, version, err = b.backend.Get(ctx, key)
		return err
	})
	return data, version, err
}

// put writes an object. If a write succeeds and its reply is lost, the retry conflicts with that very write, so put
// reads the object back after a conflict and compares the bytes. For that to work, each conditional write must hold
// bytes that no other writer would send, unless it does not matter who wrote them.
func (b bucket) put(
	ctx context.Context, key string, data []byte, when backend.Condition,
) (version backend.Version, err error) {
	err = b.retry(ctx, len(data), func(ctx context.Context) (err error) {
		version, err = b.backend.Put(ctx, key, data, when)
		return err
	})
	if !errors.Is(err, backend.ErrConflict) {
		return version, err
	}
	stored, version, readErr := b.get(ctx, key)
	switch {
	case readErr == nil && bytes.Equal(stored, data):
		return version, nil
	case readErr == nil || errors.Is(readErr, ErrNotFound):
		return "", err
	default:
		return "", fmt.Errorf("read back %s: %w", key, readErr)
	}
}

func (b bucket) overwrite(ctx context.Context, key string, data []byte) error {
	_, err := b.put(ctx, key, data, backend.Condition{})
	return err
}

func (b bucket) delete(ctx context.Context, keys ...string) error {
	_, err := inParallel(len(keys), requestsAtOnce, func(i int) (struct{}, error) {
		return struct{}{}, b.retry(ctx, 0, func(ctx context.Context) error { return b.backend.Delete(ctx, keys[i]) })
	})
	return err
}

// names lists the keys in a folder that end with suffix, sorted and without folder or suffix. Asking for a suffix
// leaves out temporary files.
func (b bucket) names(ctx context.Context, folder, suffix string) ([]string, error) {
	var names []string
	err := b.retry(ctx, 0, func(ctx context.Context) error {
		keys, err := b.backend.List(ctx, folder)
		names = names[:0]
		for _, key := range keys {
			if name, ok := strings.CutSuffix(strings.TrimPrefix(key, folder), suffix); ok {
				names = append(names, name)
			}
		}
		return err
	})
	slices.Sort(names)
	return names, err
}

// folders lists the names of the folders directly inside one.
func (b bucket) folders(ctx context.Context, folder string) (names []string, err error) {
	err = b.retry(ctx, 0, func(ctx context.Context) (err error) {
		names, err = b.backend.Folders(ctx, folder)
		return err
	})
	return names, err
}
