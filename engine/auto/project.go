package auto

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/gitinfo"
	"github.com/cairn/cairn/engine/auto/internal/origin"
	"github.com/cairn/cairn/engine/auto/internal/selection"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// Project is a program and its project file.
type Project struct {
	Name, Dir, Description string
	// Err says why the project cannot be used, if it cannot. Name may then be that of its folder.
	Err error

	workspace *Workspace
	file      *project.Project
}

func (w *Workspace) load(path string) *Project {
	p := &Project{Dir: filepath.Dir(path), workspace: w}
	p.Name = filepath.Base(p.Dir)
	p.file, p.Err = project.Load(path)
	if p.Err == nil {
		p.Name, p.Description = p.file.Name, p.file.Description
		p.file.KnownRuntimes = w.languages.Settings()
	}
	return p
}

// Stacks lists the project's stacks by name. One whose head file is gone from the backend is among them, and reads as
// damaged.
func (p *Project) Stacks(ctx context.Context) ([]*Stack, error) {
	store, err := p.workspace.store(ctx, p)
	if err != nil {
		return nil, err
	}
	refs, err := store.List(ctx, p.Name)
	if err != nil {
		return nil, err
	}
	lost, err := store.Lost(ctx, p.Name)
	if err != nil {
		return nil, err
	}
	stacks := []*Stack{}
	for _, ref := range slices.Concat(refs, lost) {
		stacks = append(stacks, &Stack{Project: p, Name: ref.Name, store: store})
	}
	slices.SortFunc(stacks, func(a, b *Stack) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(stacks, func(a, b *Stack) bool { return a.Name == b.Name }), nil
}

// Stack returns one of the project's stacks, or ErrNoStack.
func (p *Project) Stack(ctx context.Context, name string) (*Stack, error) {
	store, err := p.workspace.store(ctx, p)
	if err != nil {
		return nil, err
	}
	wanted := state.Ref{Project: p.Name, Name: name}
	refs, err := store.List(ctx, p.Name)
	if err == nil && !slices.Contains(refs, wanted) {
		var lost []state.Ref
		lost, err = store.Lost(ctx, p.Name)
		refs = append(refs, lost...)
	}
	if err != nil {
		return nil, err
	}
	if slices.Contains(refs, wanted) {
		return &Stack{Project: p, Name: name, store: store}, nil
	}
	var known []string
	for _, ref := range refs {
		known = append(known, ref.Name)
	}
	return nil, failure.OfKind(ErrNoStack, "no stack named %q in project %s%s; `cairn stack init %s` creates it",
		name, p.Name, failure.DidYouMean(name, known), name)
}

// CreateOptions shapes a new stack.
type CreateOptions struct {
	// SecretsProvider makes the stack's key at once: "passphrase", an age recipient or a key service's URL. Without
	// it, the key is made when the first secret needs it.
	SecretsProvider string
	// NoSelect leaves the selected stack as it is.
	NoSelect bool
}

// CreateStack makes an empty stack and selects it. A stack file that exists already is kept, with its key.
func (p *Project) CreateStack(ctx context.Context, name string, options CreateOptions) (*Stack, error) {
	if err := errors.Join(p.workspace.writable(), project.CheckName("stack", name)); err != nil {
		return nil, err
	}
	store, err := p.workspace.store(ctx, p)
	if err != nil {
		return nil, err
	}
	s := &Stack{Project: p, Name: name, store: store}
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	err = open.stored.Create(ctx)
	if errors.Is(err, state.ErrExists) {
		return nil, failure.OfKind(err, "the stack %s already exists; `cairn stack select %s` selects it", s, name)
	}
	if err != nil {
		return nil, err
	}
	if provider := options.SecretsProvider; provider != "" && provider != "default" && open.key.InFile.IsZero() {
		if err := open.key.Make(provider); err != nil {
			removeErr := s.Remove(context.WithoutCancel(ctx), RemoveOptions{PreserveConfig: true, Confirm: name})
			return nil, errors.Join(open.key.Explain(err), removeErr)
		}
	}
	if err := origin.NoteNewStack(ctx, open.stored, open.file); err != nil || options.NoSelect {
		return s, err
	}
	return s, s.Select()
}

// Selected returns the name of the project's selected stack, or "".
func (p *Project) Selected() string { return p.selection().Get() }

// Unselect leaves the project with no selected stack.
func (p *Project) Unselect() error { return p.selection().Set("") }

func (p *Project) selection() selection.File {
	return selection.Of(p.workspace.folders.Data, p.Dir, p.Name)
}

func (p *Project) checkout() gitinfo.Checkout {
	return gitinfo.Checkout{Dir: p.Dir, Env: p.workspace.env}
}

// InlineProject returns a project that needs no project file, for stacks whose program comes from Stack.WithSource or
// Stack.WithProgram. Options.Dir is its folder, and holds its stack files, so each such project needs its own.
func (w *Workspace) InlineProject(name string) (*Project, error) {
	if err := project.CheckName("project", name); err != nil {
		return nil, err
	}
	file, err := project.Inline(w.options.Dir, name)
	if err != nil {
		return nil, err
	}
	file.KnownRuntimes = w.languages.Settings()
	return &Project{Name: name, Dir: file.Dir(), workspace: w, file: file}, nil
}
