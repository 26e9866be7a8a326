// Package exit turns a command's outcome into the process's exit code.
package exit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/cmd/internal/cli/output"
)

// Code is an exit code. As an error, it ends a command that has already printed all that it has to say.
type Code int

func (c Code) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// The exit codes besides 0.
const (
	Failure Code = 1
	// Changes means drift, or with --detailed-exitcode a preview that has changes.
	Changes Code = 2
)

// Report prints whatever err holds besides a Code, and returns the code to end with.
func Report(stderr *output.Printer, err error) Code {
	code, _ := errors.AsType[Code](err)
	isCode := func(part error) bool { return errors.Is(part, code) }
	unreported := slices.DeleteFunc(output.SplitErrors(err), isCode)
	if len(unreported) > 0 {
		stderr.Report(errors.Join(unreported...))
		return Failure
	}
	return code
}
