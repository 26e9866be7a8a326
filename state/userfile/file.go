// Package userfile reads the files that people write or save by hand. Every such file has a limit, and may be in
// UTF-8 or, behind a byte order mark, in UTF-16, as Notepad and PowerShell save it.
package userfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Error is a fault in a file. Line is 0 if the fault has no one place.
type Error struct {
	Path    string
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// Read returns the bytes of a file, and reads no further than the limit, which is a whole number of MiB.
func Read(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readWithin(file, limit, tooLarge(path, limit))
}

// ReadAll is Read for any reader, which a refusal calls what.
func ReadAll(r io.Reader, what string, limit int) ([]byte, error) {
	return readWithin(r, limit, fmt.Errorf("%s is larger than the limit of %d MiB", what, limit>>20))
}

// readWithin refuses a file by its size, since reading up to a high limit could itself use up the memory.
func readWithin(r io.Reader, limit int, refusal error) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > int64(limit) {
			return nil, refusal
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, refusal
	}
	return data, err
}

func tooLarge(path string, limit int) error {
	return &Error{Path: path, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", limit>>20)}
}
