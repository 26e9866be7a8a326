package auto

import (
	"context"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/batch"
	"github.com/cairn/cairn/engine/auto/internal/drift"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/links"
	"github.com/cairn/cairn/engine/auto/internal/operation"
	"github.com/cairn/cairn/engine/auto/internal/origin"
	"github.com/cairn/cairn/engine/auto/internal/protection"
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
	batch *batch.Batch
}

// String returns "project/stack".
func (s *Stack) String() string { return s.Project.Name + "/" + s.Name }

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

// Select makes s the stack that commands in its project's folder use by default.
func (s *Stack) Select() error { return s.Project.selection().Set(s.Name) }

type (
	// Lock says who is changing a stack.
	Lock = failure.Lock
	// Reference is a stack whose outputs another reads.
	Reference = links.Reference
)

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
	file, err := s.location().Load()
	if err != nil {
		return nil, err
	}
	stored, err := s.stored().Summary(ctx)
	if err != nil {
		return nil, failure.ExplainLock(s.ref(), err)
	}
	setting, err := protection.Read(s.location(), file)
	if err != nil {
		return nil, err
	}
	summary := &Summary{
		Resources: stored.Resources, Outputs: stored.Outputs, Open: stored.Open,
		Protected: setting.Protects(stored.Settings), Accent: file.Accent,
	}
	if stored.Last != nil {
		summary.Last = history.UpdateOf(stored.Last)
	}
	if stored.Holder != nil {
		summary.Lock = new(failure.LockOf(*stored.Holder))
	}
	// A report that cannot be read counts as none: the next check writes it afresh.
	report, _ := drift.Store{Stack: s.stored()}.Last(ctx, file.Snoozes)
	summary.Drift = report.Summary()
	summary.Reads, err = links.Graph{Store: s.store}.ReadBy(ctx, s.ref())
	return summary, err
}

// Snapshot returns the stack's state with its secrets sealed. It needs no key, and is safe beside a deploy.
func (s *Stack) Snapshot(ctx context.Context) (*state.Snapshot, error) { return s.stored().Load(ctx) }

// Outputs returns the stack's outputs, a map. With reveal its secrets are opened, which the audit log notes; they
// stay marked, so that they print masked until Value.Reveal is called.
func (s *Stack) Outputs(ctx context.Context, reveal bool) (resource.Value, error) {
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return resource.Value{}, err
	}
	outputs := operation.OutputsOf(snapshot)
	if !reveal || !outputs.HasSealed() {
		return outputs, nil
	}
	open, err := s.open(ctx)
	if err != nil {
		return resource.Value{}, err
	}
	if outputs, err = open.key.OpenValue(outputs); err != nil {
		return resource.Value{}, err
	}
	if err := history.NoteReveal(ctx, open.stored, "outputs"); err != nil {
		return resource.Value{}, err
	}
	return outputs, nil
}

// Readers lists the stacks of the same backend whose last deploy read this one's outputs.
func (s *Stack) Readers(ctx context.Context) ([]string, error) {
	return links.Graph{Store: s.store}.Readers(ctx, s.ref())
}

// FromPulumi reports whether the stack was made beside a stack file of Pulumi's, so that Pulumi may hold resources
// for a stack that is empty here.
func (s *Stack) FromPulumi(ctx context.Context) bool { return origin.IsFromPulumi(ctx, s.stored()) }

// MoveInCommand returns the shell command that brings this stack's state over from Pulumi.
func (s *Stack) MoveInCommand() string { return origin.MoveInCommand(s.Name) }
