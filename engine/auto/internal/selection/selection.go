// Package selection remembers which stack is selected in a project's folder.
package selection

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/cairn/cairn/engine/auto/internal/digest"
)

type stored struct {
	Version int    `json:"version"`
	Stack   string `json:"stack"`
}

// File is the path of one project's selection.
type File string

// Of returns the file of the project in projectDir, below the user's data folder.
func Of(dataDir, projectDir, projectName string) File {
	if resolved, err := filepath.EvalSymlinks(projectDir); err == nil {
		projectDir = resolved
	}
	return File(filepath.Join(dataDir, "selected", digest.Short(projectDir, projectName)+".json"))
}

// Get returns the name of the selected stack, or "".
func (f File) Get() string {
	var chosen stored
	data, err := os.ReadFile(string(f))
	if err != nil || json.Unmarshal(data, &chosen) != nil {
		return ""
	}
	return chosen.Stack
}

// Set selects a stack, or with "" none.
func (f File) Set(stack string) error {
	data, err := json.Marshal(stored{Version: 1, Stack: stack})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(string(f), bytes.NewReader(data))
}
