package auto

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Stack is one deployment of a project, with its own config and state. It holds no state itself: every call reads
// what is stored.
type Stack struct {
	Project *Project
	Name    string

	store *state.Store
	// program or source, if set, stands in for the project's files.
	program engine.Program
	source  string
	// configFile, if set, stands in for the stack's own file.
	configFile string
	// batch is set while the stack runs together with others.
	batch *batch
}

// String returns "project/stack".
func (s *Stack) String() string { return s.Project.Name + "/" + s.Name }

func (s *Stack) ref() state.Ref { return state.Ref{Project: s.Project.Name, Name: s.Name} }

func (s *Stack) stored() *state.Stack { return s.store.WithSecrets(s.access()).Stack(s.ref()) }

func (s *Stack) workspace() *Workspace { return s.Project.workspace }

// WithProgram returns the stack with a program written in Go, such as an engine.Func, in place of the project's
// files. History cannot keep such a program, so its updates cannot be rolled back to.
func (s *Stack) WithProgram(program engine.Program) *Stack {
	with := *s
	with.program, with.source = program, ""
	return &with
}

// WithSource returns the stack with JavaScript or TypeScript text in place of the project's files.
func (s *Stack) WithSource(source string) *Stack {
	with := *s
	with.program, with.source = nil, source
	return &with
}

// WithConfigFile returns the stack with another file, given by its absolute path, in place of its own. A stack that
// its own file protects stays protected.
func (s *Stack) WithConfigFile(path string) *Stack {
	with := *s
	with.configFile = path
	return &with
}

func (s *Stack) loadFile() (*project.StackFile, error) {
	own, err := s.Project.file.LoadStack(s.Name)
	if err != nil || s.configFile == "" {
		return own, err
	}
	file, err := s.Project.file.LoadStackFile(s.configFile)
	if err == nil {
		file.Protected = file.Protected || own.Protected
	}
	return file, err
}

// Select makes s the stack that commands in its project's folder use by default.
func (s *Stack) Select() error { return s.Project.choose(s.Name) }

// Summary is what a list of stacks shows of one.
type Summary struct {
	// Resources counts the records in state.
	Resources int
	// Outputs has its secrets sealed.
	Outputs resource.Value
	// Last is nil if the stack has no history.
	Last *Update
	// Lock is nil if the stack is free.
	Lock *Lock
	// Open counts the operations in flight. With no Lock, they were left by an interrupted deploy.
	Open int
	// Protected says that a change needs the stack's name as its Confirm.
	Protected bool
	// Accent is the colour that the stack file asks for.
	Accent string
	Drift  DriftSummary
	// Reads lists the stacks whose outputs the last deploy read.
	Reads []Reference
}

// Summary reads no resources, and needs no key.
func (s *Stack) Summary(ctx context.Context) (*Summary, error) {
	file, err := s.loadFile()
	if err != nil {
		return nil, err
	}
	stored, err := s.stored().Summary(ctx)
	if err != nil {
		return nil, s.explain(err)
	}
	protection, err := protectionOf(s)
	if err != nil {
		return nil, err
	}
	summary := &Summary{
		Resources: stored.Resources, Outputs: stored.Outputs, Open: stored.Open,
		Protected: protection.holds(stored.Settings), Accent: file.Accent,
	}
	if stored.Last != nil {
		summary.Last = updateOf(stored.Last)
	}
	if stored.Holder != nil {
		summary.Lock = new(lockOf(*stored.Holder))
	}
	// A report that cannot be read counts as none: the next check writes it afresh.
	report, _ := s.storedDrift(ctx, file.Snoozes)
	summary.Drift = report.Summary()
	summary.Reads, err = s.references(ctx)
	return summary, err
}

func lockOf(h state.Holder) Lock {
	return Lock{User: h.User, Host: h.Host, Kind: h.Kind, PID: h.PID, Since: h.Since, Done: h.Done, Total: h.Total}
}

// explain turns the errors of state into this package's.
func (s *Stack) explain(err error) error {
	if locked, ok := errors.AsType[*state.LockedError](err); ok {
		return &LockedError{Stack: s.String(), Lock: lockOf(locked.Holder)}
	}
	return err
}

// Snapshot returns the stack's state with its secrets sealed. It needs no key, and is safe beside a deploy.
func (s *Stack) Snapshot(ctx context.Context) (*state.Snapshot, error) { return s.stored().Load(ctx) }

func outputsOf(snapshot *state.Snapshot) resource.Value {
	for _, r := range snapshot.Records {
		if r.URN.Type() == resource.StackType && r.Outputs.Kind() == resource.KindMap {
			return r.Outputs
		}
	}
	return resource.Map(nil)
}

// Outputs returns the stack's outputs, a map. With reveal its secrets are opened, which the audit log notes; they
// stay marked, so that they print masked until Value.Reveal is called.
func (s *Stack) Outputs(ctx context.Context, reveal bool) (resource.Value, error) {
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return resource.Value{}, err
	}
	outputs := outputsOf(snapshot)
	if !reveal || !outputs.HasSealed() {
		return outputs, nil
	}
	open, err := s.open(ctx)
	if err != nil {
		return resource.Value{}, err
	}
	if outputs, err = state.OpenValue(outputs, open.key); err != nil {
		return resource.Value{}, open.explain(err)
	}
	if err := s.noteReveal(ctx, "outputs"); err != nil {
		return resource.Value{}, err
	}
	return outputs, nil
}

// RemoveOptions shapes the removal of a stack.
type RemoveOptions struct {
	// Force removes a stack that still has resources, which then belong to no stack.
	Force bool
	// PreserveConfig keeps the stack file.
	PreserveConfig bool
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
}

// Remove deletes the stack's state, history and stack file. It deletes no resource.
func (s *Stack) Remove(ctx context.Context, options RemoveOptions) error {
	change, err := s.begin(ctx, "remove", EditOptions{Confirm: options.Confirm}, nil)
	if err != nil {
		return err
	}
	defer change.release()
	if snapshot := change.lock.Snapshot(); !options.Force && len(snapshot.Records)+len(snapshot.Open) > 0 {
		return fmt.Errorf("%s still has resources; run `cairn destroy` first, or pass --force to forget them and leave them running", s)
	}
	if err := change.lock.Remove(); err != nil {
		return err
	}
	if s.Project.Selected() == s.Name {
		err = s.Project.Unselect()
	}
	if !options.PreserveConfig {
		if removeErr := os.Remove(change.file.Path()); !errors.Is(removeErr, fs.ErrNotExist) {
			err = errors.Join(err, removeErr)
		}
	}
	return err
}
