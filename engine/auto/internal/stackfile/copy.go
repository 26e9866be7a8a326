package stackfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// CopyFor copies the stack's own file for a stack of another name. It returns the copy's path, or "" if there is no
// file to copy.
func (l Location) CopyFor(name string) (string, error) {
	from := l.OwnPath()
	base := strings.Replace(filepath.Base(from), "."+l.Stack.Name+".", "."+name+".", 1)
	to := filepath.Join(filepath.Dir(from), base)
	// The other name may have a file under another spelling, such as Pulumi.prod.yml beside Cairn.prod.yaml.
	existing := l.Project.StackPath(name)
	if _, err := os.Lstat(existing); !errors.Is(err, fs.ErrNotExist) {
		if existing == to && isCopy(from, to) { // left by a rename that was killed
			return to, nil
		}
		return "", fmt.Errorf("%s is in the way; move it first", existing)
	}
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if target, err := os.Readlink(from); err == nil {
		return to, os.Symlink(target, to)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return "", err
	}
	if err := atomic.WriteFile(to, bytes.NewReader(data)); err != nil {
		return "", err
	}
	return to, os.Chmod(to, info.Mode())
}

// RemoveOriginal removes the stack's own file, given the path that CopyFor returned. It keeps a file that has been
// edited since, as by a `cairn config set` during the rename, because the copy lacks that edit.
func (l Location) RemoveOriginal(copyPath string) error {
	original := l.OwnPath()
	if !isCopy(original, copyPath) {
		return fmt.Errorf("the stack was renamed, but %s changed meanwhile; make that change in %s, and remove it",
			original, copyPath)
	}
	return os.Remove(original)
}

// isCopy reports whether to has the content of from, and would keep it once from is removed. It would not if it is a
// link to from, or the same file on a disk that ignores case.
func isCopy(from, to string) bool {
	fromInfo, fromErr := os.Lstat(from)
	toInfo, toErr := os.Lstat(to)
	if fromErr != nil || toErr != nil || os.SameFile(fromInfo, toInfo) {
		return false
	}
	fromTarget, _ := os.Readlink(from)
	toTarget, _ := os.Readlink(to)
	original, fromErr := os.ReadFile(from)
	copied, toErr := os.ReadFile(to)
	return fromErr == nil && toErr == nil && fromTarget == toTarget && bytes.Equal(original, copied)
}
