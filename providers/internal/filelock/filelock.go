// Package filelock lets processes that share a cache take turns at writing a path.
package filelock

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Do runs f while no other goroutine or process does so for the same path. The lock lives in the cache folder, so
// nothing is left beside the path.
func Do(ctx context.Context, cache, path string, f func() error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	dir := filepath.Join(cache, "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	held := flock.New(filepath.Join(dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(path)))))
	if _, err := held.TryLockContext(ctx, 25*time.Millisecond); err != nil {
		return err
	}
	defer held.Close()
	return f()
}
