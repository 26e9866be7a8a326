package auto

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/cairn/cairn/engine/auto/internal/backends"
	"github.com/cairn/cairn/state"
)

// CheckBackend proves that a backend can be written and read, and that it honours conditional writes. It returns the
// URL in a form that means the same from any folder.
func (w *Workspace) CheckBackend(ctx context.Context, url string) (string, error) {
	store, err := w.checkedStore(ctx, url)
	if err != nil {
		return "", err
	}
	return store.URL(), nil
}

// checkedStore opens a backend that the operator has just named, and proves that it can hold state.
func (w *Workspace) checkedStore(ctx context.Context, url string) (*state.Store, error) {
	if err := w.writable(); err != nil {
		return nil, err
	}
	return w.stores.OpenChecked(ctx, backends.AbsoluteURL(url, w.options.Dir))
}

// Backend returns the URL of state for the project around Options.Dir, or for projects that name none.
func (w *Workspace) Backend() string {
	p, _ := w.Project()
	return w.backendOf(p)
}

// backendOf returns the URL of a project's state. The project may be nil.
func (w *Workspace) backendOf(p *Project) string {
	if url := w.env.First("CAIRN_BACKEND_URL", "PULUMI_BACKEND_URL"); url != "" {
		return backends.AbsoluteURL(url, w.options.Dir)
	}
	if p != nil && p.file != nil && p.file.Backend != "" {
		return backends.AbsoluteURL(p.file.Backend, p.Dir)
	}
	return backends.AbsoluteURL(cmp.Or(w.options.Backend, state.FileURL(w.folders.Data)), w.options.Dir)
}

// store returns the backend that holds a project's stacks.
func (w *Workspace) store(ctx context.Context, p *Project) (*state.Store, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	return w.stores.Store(ctx, w.backendOf(p), p.file.KeepHistory)
}

func (w *Workspace) storeOptions() state.Options {
	return state.Options{
		RescueDir: filepath.Join(w.folders.Data, "rescue"),
		User:      w.user(), Host: hostname(), Getenv: w.env.Get, Log: w.options.Log,
	}
}
