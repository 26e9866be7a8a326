//go:build !linux

package local

import (
	"errors"
	"os"
)

func createUnseen(string, func(*os.File) error) error { return errors.ErrUnsupported }
