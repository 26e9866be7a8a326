package auto

import (
	"context"
	"path/filepath"

	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/guardrails"
	"github.com/cairn/cairn/engine/auto/internal/links"
	"github.com/cairn/cairn/engine/auto/internal/lostfile"
	"github.com/cairn/cairn/engine/auto/internal/operation"
	"github.com/cairn/cairn/engine/auto/internal/protection"
	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/auto/internal/stackfile"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
)

// This file joins a Stack to the internal packages that do its work.

// session is a stack during one call: its file as it stood at the start, and its key, which opens on first use.
type session struct {
	stored *state.Stack
	file   *project.StackFile
	key    *stackkey.Key
	config *stackconfig.Config
}

// open reads the stack file, and nothing from the backend.
func (s *Stack) open(ctx context.Context) (*session, error) {
	file, err := s.location().Load()
	if err != nil {
		return nil, err
	}
	stored := s.stored()
	key, err := stackkey.New(ctx, stackkey.Options{
		Stored: stored, File: file, EditFile: s.editFile, Getenv: s.workspace().ownEnv().Get,
	})
	if err != nil {
		return nil, err
	}
	config := stackconfig.New(s.Project.file, file, key, s.environmentsOf(ctx, file))
	return &session{stored: stored, file: file, key: key, config: config}, nil
}

// openWithState is open for a call that takes no lock. The state's secrets are sealed.
func (s *Stack) openWithState(ctx context.Context) (*session, *state.Snapshot, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	sealed, err := open.stored.Load(ctx)
	return open, sealed, err
}

// openLocked is open for a change of the given kind. The caller releases the change.
func (s *Stack) openLocked(
	ctx context.Context, kind string, options EditOptions, events event.Sink,
) (*session, *change.Change, error) {
	if err := s.workspace().writable(); err != nil {
		return nil, nil, err
	}
	open, err := s.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	setting, err := protection.Read(s.location(), open.file)
	if err != nil {
		return nil, nil, err
	}
	c, err := change.Begin(ctx, change.Options{
		Stored: open.stored, File: open.file, Key: open.key, Protection: setting, Checkout: s.Project.checkout(),
		Kind: kind, Message: options.Message, Confirm: options.Confirm,
		Wait: s.workspace().options.LockTimeout, Events: events,
	})
	return open, c, err
}

// begin is openLocked for a change that needs no config, and sends no events.
func (s *Stack) begin(ctx context.Context, kind string, options EditOptions) (*change.Change, error) {
	_, c, err := s.openLocked(ctx, kind, options, nil)
	return c, err
}

// editFile changes the stack file, and keeps it from hiding that an earlier one was lost.
func (s *Stack) editFile(edit func(*project.StackFile) error) error {
	if err := s.workspace().writable(); err != nil {
		return err
	}
	guard := lostfile.Guard{Location: s.location(), Stored: s.stored()}
	locks := filepath.Join(s.workspace().folders.Cache, "locks")
	return s.location().Edit(locks, func(file *project.StackFile) error {
		// Some edits have no context. Every request to the backend has a deadline of its own.
		return guard.Edit(context.Background(), file, edit)
	})
}

func (s *Stack) workspace() *Workspace { return s.Project.workspace }

func (s *Stack) ref() state.Ref { return state.Ref{Project: s.Project.Name, Name: s.Name} }

func (s *Stack) id() stackkey.StackID { return stackkey.StackID{Backend: s.store.URL(), Ref: s.ref()} }

func (s *Stack) access() *secrets.Access { return s.workspace().operator.AccessTo(s.id()) }

func (s *Stack) stored() *state.Stack { return s.store.WithSecrets(s.access()).Stack(s.ref()) }

func (s *Stack) location() stackfile.Location {
	return stackfile.Location{Project: s.Project.file, Stack: s.ref(), Override: s.configFile}
}

func (s *Stack) environmentsOf(ctx context.Context, file *project.StackFile) stackconfig.Environments {
	return stackconfig.Attach(ctx, file, func() *environment.Store {
		return s.workspace().environments(s.store, s.access())
	})
}

// newRunner returns what takes a stack through the engine during one call.
func newRunner(s *Stack, open *session) *operation.Runner {
	w := s.workspace()
	assembler := newAssembler(s, open)
	return &operation.Runner{
		Stored: open.stored, File: open.file, Key: open.key,
		Assembler: assembler,
		Loader: operation.Loader{
			Assembler: assembler, Config: open.config, Env: w.env, EnvWith: w.Environ,
			Build:           func(ctx context.Context) (language.Program, error) { return buildProgram(ctx, s) },
			ProgramWarnings: func() []string { return s.Project.runtime().Warnings(s.Project.forLanguage(nil)) },
		},
		Guardrails: guardrailsOf(s),
		LostFile:   lostfile.Guard{Location: s.location(), Stored: open.stored},
		Links:      links.Graph{Store: s.store},
		Batch:      s.batch,
		Checkout:   s.Project.checkout(),
		RunProgram: w.options.RunProgram,
		Observer:   w.options.Observe,
		Log:        w.options.Log,
	}
}

func newAssembler(s *Stack, open *session) *operation.Assembler {
	w := s.workspace()
	accessTo := func(other state.Ref) *secrets.Access {
		return w.operator.AccessTo(stackkey.StackID{Backend: s.store.URL(), Ref: other})
	}
	return &operation.Assembler{
		Project: s.Project.file, Stored: open.stored, Key: open.key,
		GoProgram: s.program, Languages: w.languages,
		Providers: s.Project.providers(), Host: w.options.Host, Parallel: w.options.Parallel,
		NewReader: func() *links.Reader {
			return &links.Reader{Graph: links.Graph{Store: s.store}, Stack: s.ref(), Batch: s.batch, AccessTo: accessTo}
		},
		Log:                 w.options.Log,
		CredentialVariables: w.ownEnv().Credentials(),
		CredentialTexts:     func() []string { return credentialTexts(w.ownEnv(), s.access()) },
	}
}

func guardrailsOf(s *Stack) guardrails.Source {
	w := s.workspace()
	return guardrails.Source{
		Project: s.Project.file, Stack: s.ref(), Prices: w.prices(), Languages: w.languages,
		Extra: w.options.PolicyPacks, Dir: w.options.Dir, Env: w.env,
	}
}
