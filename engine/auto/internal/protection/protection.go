// Package protection decides whether a change needs the stack's name to be typed.
//
// The backend remembers protection from each change, so a stack file that is lost, or comes from an older branch, does
// not lift it. Only `protected: false` in the stack's own file does.
package protection

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/engine/auto/internal/stackfile"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// Error refuses a change to a protected stack whose name was not confirmed.
type Error struct {
	// Stack is the name to confirm.
	Stack string
	// why is set if only the backend says that the stack is protected.
	why string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("the stack %s is protected; to change it, pass --confirm %[1]s", e.Stack)
	if e.why != "" {
		text += ". " + e.why
	}
	return text
}

// Setting is what a stack's files say of its protection.
type Setting struct {
	stack state.Ref
	// own is the stack's own file, and overridden says that --config-file names another.
	own        *project.StackFile
	overridden bool
	// on is `protected: true` in either file, and lifted is `protected: false` in the stack's own.
	on, lifted bool
}

// Read returns the setting of a stack, given the file that it has loaded from at.
func Read(at stackfile.Location, file *project.StackFile) (Setting, error) {
	s := Setting{stack: at.Stack, own: file, overridden: at.Override != "", on: file.Protected}
	if s.overridden {
		var err error
		s.own, err = at.LoadOwn()
		if err != nil {
			return Setting{}, err
		}
	}
	var written *bool
	s.lifted = s.own.Decode("protected", &written) == nil && written != nil && !*written
	return s, nil
}

// Protects reports whether the stack is protected, given what the backend remembers.
func (s Setting) Protects(remembered state.Settings) bool {
	return s.on || remembered.Protected && !s.lifted
}

// ToRemember is Protects without what only a --config-file says. That protects the runs that use it, and no others.
func (s Setting) ToRemember(remembered state.Settings) bool {
	return s.own.Protected || remembered.Protected && !s.lifted
}

// Check returns an *Error if the stack is protected and confirm is not its name.
func (s Setting) Check(remembered state.Settings, confirm string) error {
	if !s.Protects(remembered) || s.confirmedBy(confirm) {
		return nil
	}
	return &Error{Stack: s.stack.Name, why: s.explain()}
}

// CheckStored is Check for a caller that holds no lock. It asks the backend only if the files leave the answer open.
func (s Setting) CheckStored(ctx context.Context, stored *state.Stack, confirm string) error {
	if s.on || s.lifted || s.confirmedBy(confirm) {
		return s.Check(state.Settings{}, confirm)
	}
	remembered, err := stored.Settings(ctx)
	if err != nil {
		return err
	}
	return s.Check(remembered, confirm)
}

func (s Setting) confirmedBy(name string) bool {
	return name == s.stack.Name || name == s.stack.String()
}

// explain says why a stack is protected though no file says so. If the file is lost it does not advise writing
// `protected: false`, since a file of only that line would deploy the stack with no config.
func (s Setting) explain() string {
	switch {
	case s.on:
		return ""
	case stackfile.IsBlank(s.own) && !s.overridden:
		return "The backend remembers that, though the stack file " + s.own.Path() + " is missing or empty"
	}
	return "Its stack file does not say so, but the backend remembers; to lift that, write `protected: false` in " +
		s.own.Path()
}
