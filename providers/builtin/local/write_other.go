//go:build !linux

package local

import (
	"errors"
	"os"
)

func createAtomically(string, func(*os.File) error) error { return errors.ErrUnsupported }
