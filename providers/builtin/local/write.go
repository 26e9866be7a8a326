package local

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// write puts a whole file at path or none. The mode is set before the content takes its place, so that a secret is
// never open to others.
func write(path string, data []byte, mode fs.FileMode, fresh bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	fill := func(draft *os.File) error {
		_, err := draft.Write(data)
		return errors.Join(err, draft.Chmod(mode), draft.Sync())
	}
	if fresh {
		if err := createAtomically(path, fill); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	removeTempFile(path)
	draft, err := os.OpenFile(tempPathOf(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer removeTempFile(path)
	if err := errors.Join(fill(draft), draft.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(draft.Name(), path)
}

// tempPathOf gives a path the same temporary file every time, so that the next run can remove one left by a kill.
func tempPathOf(path string) string {
	return filepath.Join(filepath.Dir(path), fmt.Sprintf(".cairn-%.8x", sha256.Sum256([]byte(filepath.Base(path)))))
}

func removeTempFile(path string) {
	_ = os.Remove(tempPathOf(path)) // usually there is none
}
