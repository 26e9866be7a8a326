package bundler

import (
	"errors"
	"path/filepath"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/userfile"
)

// maxBuildErrors is how many of a program's syntax and import errors are shown at once.
const maxBuildErrors = 5

// buildError turns what esbuild and its plugins reported into the program's error.
func buildError(files *sourceFiles, messages []esbuild.Message) error {
	for _, m := range messages {
		switch m.Detail.(type) {
		case limitError, entryError:
			return &event.ProgramError{Message: m.Text}
		}
	}
	var faults []error
	for _, m := range messages[:min(len(messages), maxBuildErrors)] {
		faults = append(faults, buildFault(files, m))
	}
	if len(faults) == 1 {
		return faults[0]
	}
	return errors.Join(faults...)
}

func buildFault(files *sourceFiles, m esbuild.Message) *event.ProgramError {
	unreadable, _ := m.Detail.(*userfile.Error)
	fault := &event.ProgramError{Message: m.Text}
	if unreadable == nil && m.Location != nil && !IsGlue(m.Location.File) {
		// esbuild reads package.json itself, and takes a wrong encoding there for wrong syntax.
		text, err := files.read(filepath.Join(files.dir, m.Location.File))
		unreadable, _ = errors.AsType[*userfile.Error](err)
		fault.Source = resource.Position{File: m.Location.File, Line: m.Location.Line, Column: m.Location.Column + 1}
		fault.Excerpt = Excerpt(text, m.Location.Line)
	}
	if unreadable != nil {
		at := resource.Position{File: unreadable.Path, Line: unreadable.Line}
		return &event.ProgramError{Message: unreadable.Message, Source: at}
	}
	if path, ok := strings.CutPrefix(m.Text, `Could not resolve "`); ok && !strings.HasPrefix(path, ".") {
		fault.Message += ": it is not in node_modules; install the project's packages"
	}
	return fault
}
