// Package start holds the commands that a new user begins with: `cairn demo` and `cairn new`.
package start

import (
	"github.com/cairn/cairn/cmd/internal/cli/console"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc    *process.Process
	Prefs   *preferences.Preferences
	Ask     *prompt.Asker
	Open    *workspace.Opener
	Find    *workspace.Finder
	Console *console.Launcher
}
