package auto

import (
	"context"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// protection is what a stack's files say of its protection. The backend remembers it from each change, so a file that
// is lost, or comes from an older branch, does not lift it. Only `protected: false` in the stack's own file does.
type protection struct {
	stack *Stack
	// own is the stack's own file, even under --config-file.
	own            *project.StackFile
	inFile, lifted bool
}

func protectionOf(s *Stack) (protection, error) {
	file, err := s.loadFile()
	if err != nil {
		return protection{}, err
	}
	own := file
	if s.configFile != "" {
		if own, err = s.Project.file.LoadStack(s.Name); err != nil {
			return protection{}, err
		}
	}
	return protection{stack: s, own: own, inFile: file.Protected, lifted: liftsProtection(own)}, nil
}

func liftsProtection(file *project.StackFile) bool {
	var said *bool
	return file.Decode("protected", &said) == nil && said != nil && !*said
}

func (p protection) holds(remembered state.Settings) bool {
	return p.inFile || remembered.Protected && !p.lifted
}

// toRemember leaves out what only a --config-file says: that protects the runs that use it, and no others.
func (p protection) toRemember(remembered state.Settings) bool {
	return p.own.Protected || remembered.Protected && !p.lifted
}

func (p protection) confirmedBy(name string) bool {
	return name == p.stack.Name || name == p.stack.String()
}

func (p protection) check(remembered state.Settings, confirm string) error {
	if !p.holds(remembered) || p.confirmedBy(confirm) {
		return nil
	}
	return &ProtectedError{Stack: p.stack.Name, why: p.explain()}
}

// explain says where protection comes from that no file asks for. It does not advise a line for a file that is lost,
// since a file of only that line would deploy the stack with no config.
func (p protection) explain() string {
	switch {
	case p.inFile:
		return ""
	case isBlank(p.own) && p.stack.configFile == "":
		return "The backend remembers that, though the stack file " + p.own.Path() + " is missing or empty"
	}
	return "Its stack file does not say so, but the backend remembers; to lift that, write `protected: false` in " +
		p.own.Path()
}

// CheckConfirm is CheckConfirmContext for a caller that has no context.
func (s *Stack) CheckConfirm(confirm string) error {
	return s.CheckConfirmContext(context.Background(), confirm)
}

// CheckConfirmContext returns a *ProtectedError if the stack is protected and confirm is not its name. Every change
// checks this itself; a front end calls it to ask for the name first.
func (s *Stack) CheckConfirmContext(ctx context.Context, confirm string) error {
	p, err := protectionOf(s)
	if err != nil {
		return err
	}
	var remembered state.Settings
	if !p.inFile && !p.lifted && !p.confirmedBy(confirm) {
		if remembered, err = s.stored().Settings(ctx); err != nil {
			return err
		}
	}
	return p.check(remembered, confirm)
}
