package auto

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/state"
)

// checkedStore opens a backend that the operator has just named, and proves that it can hold state.
func (w *Workspace) checkedStore(ctx context.Context, url string) (*state.Store, error) {
	if err := w.writable(); err != nil {
		return nil, err
	}
	store, err := state.Open(context.WithoutCancel(ctx), absoluteURL(url, w.options.Dir), w.storeOptions(0))
	if err != nil {
		return nil, err
	}
	return store, store.Check(ctx)
}

// CheckBackend proves that a backend can be written and read, and that it honours conditional writes. It returns the
// URL in a form that means the same from any folder.
func (w *Workspace) CheckBackend(ctx context.Context, url string) (string, error) {
	store, err := w.checkedStore(ctx, url)
	if err != nil {
		return "", err
	}
	return store.URL(), nil
}

// Migrate moves the stack to another backend with its history, documents and audit log, and returns that backend's
// URL. The stack leaves this backend only once it is whole in the other. It needs no key.
func (s *Stack) Migrate(ctx context.Context, url string, options EditOptions) (string, error) {
	target, err := s.workspace().checkedStore(ctx, url)
	if err != nil {
		return "", err
	}
	c, err := s.begin(ctx, "migrate", options, nil)
	if err != nil {
		return "", err
	}
	defer c.release()
	if err := c.lock.CopyTo(ctx, target); err != nil {
		return "", err
	}
	if err := c.lock.Remove(); err != nil {
		return "", fmt.Errorf("%s is now in %s, but may still be in %s too: %w. Remove that copy with `cairn stack rm --force --preserve-config`",
			s, target.URL(), s.store.URL(), err)
	}
	return target.URL(), target.Stack(s.ref()).Record(context.WithoutCancel(ctx), "migrate", "moved here from "+s.store.URL())
}

// Backend returns the URL of state for the project around Options.Dir, or for projects that name none.
func (w *Workspace) Backend() string {
	p, _ := w.Project()
	return w.backendOf(p)
}

// backendOf returns the URL of a project's state. p may be nil.
func (w *Workspace) backendOf(p *Project) string {
	url, base := w.env.First("CAIRN_BACKEND_URL", "PULUMI_BACKEND_URL"), w.options.Dir
	if url == "" && p != nil && p.file != nil && p.file.Backend != "" {
		url, base = p.file.Backend, p.Dir
	}
	return absoluteURL(cmp.Or(url, w.options.Backend, state.FileURL(w.folders.Data)), base)
}

// absoluteURL starts a relative file:// URL at base, and leaves any other alone.
func absoluteURL(url, base string) string {
	if path, local := strings.CutPrefix(url, "file://"); local && !filepath.IsAbs(path) && strings.IndexAny(path, "/~") != 0 {
		return strings.TrimSuffix(state.FileURL(base), "/") + "/" + path
	}
	return url
}

// store returns the backend that holds a project's stacks.
func (w *Workspace) store(ctx context.Context, p *Project) (*state.Store, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	key := storeKey{url: w.backendOf(p), keep: p.file.KeepHistory}
	w.mu.Lock()
	defer w.mu.Unlock()
	if store := w.stores[key]; store != nil {
		return store, nil
	}
	store, err := state.Open(context.WithoutCancel(ctx), key.url, w.storeOptions(key.keep))
	if err != nil {
		return nil, err
	}
	w.stores[key] = store
	return store, nil
}

func (w *Workspace) storeOptions(keep int) state.Options {
	return state.Options{
		RescueDir: filepath.Join(w.folders.Data, "rescue"), Keep: keep, User: w.user(), Host: hostname(), Getenv: w.env.Get,
		Drivers: backendDrivers(), Log: w.options.Log,
	}
}
