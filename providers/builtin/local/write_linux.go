package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// createAtomically makes a file that has no name until it is complete, so a kill leaves nothing. It returns
// errors.ErrUnsupported where the file system cannot, or /proc is missing.
func createAtomically(path string, fill func(*os.File) error) error {
	draft, err := os.OpenFile(filepath.Dir(path), os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		return errors.ErrUnsupported
	}
	defer draft.Close()
	if err := fill(draft); err != nil {
		return err
	}
	unnamed := fmt.Sprintf("/proc/self/fd/%d", draft.Fd())
	err = unix.Linkat(unix.AT_FDCWD, unnamed, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
	switch {
	case errors.Is(err, fs.ErrExist):
		return &fs.PathError{Op: "create", Path: path, Err: err}
	case err != nil:
		return errors.ErrUnsupported
	}
	return nil
}
