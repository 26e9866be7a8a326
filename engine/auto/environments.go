package auto

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/environment/source"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
)

// Environments returns the named environments in the backend that Backend names.
func (w *Workspace) Environments(ctx context.Context) (*environment.Store, error) {
	p, err := w.Project()
	if errors.Is(err, ErrNoProject) {
		p, err = &Project{file: &project.Project{}}, nil
	}
	if err != nil {
		return nil, err
	}
	store, err := w.store(ctx, p)
	if err != nil {
		return nil, err
	}
	return w.environments(store, w.operator.Asking("the environment")), nil
}

func (w *Workspace) environments(store *state.Store, access *secrets.Access) *environment.Store {
	return &environment.Store{
		Documents: store.Documents(), Access: access, Sources: source.All(w.ownEnv().Get),
		User: w.user(), Host: hostname(), ReadOnly: w.writable(),
	}
}

// Environ returns the workspace's variables with an environment's laid over them, in clear. Cairn's own
// credentials are left out. The environment's `files` last until the workspace is closed.
func (w *Workspace) Environ(opened *environment.Opened) ([]string, error) {
	own, err := opened.Environ(func() (dir string, err error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.scratch == "" {
			w.scratch, err = os.MkdirTemp("", "cairn-env-")
		}
		return w.scratch, err
	})
	return slices.Concat(w.env, own), err
}

// Environments lists the environments in the stack's file, the weakest first.
func (s *Stack) Environments() (names []string, err error) {
	file, err := s.location().Load()
	if err != nil {
		return nil, err
	}
	listing, err := stackconfig.ReadListing(file)
	return listing.Names, err
}

// SetEnvironments replaces the list in the stack's file, once it has checked that the environments can be read
// together. It refuses a file whose `environment` holds more than names, such as `values`.
func (s *Stack) SetEnvironments(ctx context.Context, names []string) error {
	return s.editFile(func(file *project.StackFile) error {
		if err := stackconfig.SetListing(file, names); err != nil {
			return err
		}
		_, err := s.environmentsOf(ctx, file).Masked()
		return err
	})
}
