// Package backends opens the stores that hold state, each one once.
package backends

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/backend"
	azureblob "github.com/cairn/cairn/state/backend/azure"
	"github.com/cairn/cairn/state/backend/gcs"
	"github.com/cairn/cairn/state/backend/s3"
)

// drivers has the backends besides file://, by URL scheme. The schemes are Pulumi's.
func drivers() map[string]backend.Opener {
	return map[string]backend.Opener{"s3": s3.Open, "gs": gcs.Open, "azblob": azureblob.Open}
}

// AbsoluteURL starts a relative file:// URL at the folder base, and leaves any other alone.
func AbsoluteURL(url, base string) string {
	path, local := strings.CutPrefix(url, "file://")
	if !local || filepath.IsAbs(path) || strings.IndexAny(path, "/~") == 0 {
		return url
	}
	return strings.TrimSuffix(state.FileURL(base), "/") + "/" + path
}

// Pool holds the stores that a workspace has opened. It is safe for concurrent use.
type Pool struct {
	options func() state.Options

	mu     sync.Mutex
	stores map[storeKey]*state.Store
}

type storeKey struct {
	url  string
	keep int
}

// NewPool returns an empty pool. Options is called for each store that is opened, and need not set Keep or Drivers.
func NewPool(options func() state.Options) *Pool {
	return &Pool{options: options, stores: map[storeKey]*state.Store{}}
}

// Store returns the store at an absolute URL. Keep is how many versions its stacks keep in history.
func (p *Pool) Store(ctx context.Context, url string, keep int) (*state.Store, error) {
	key := storeKey{url: url, keep: keep}
	p.mu.Lock()
	defer p.mu.Unlock()
	if store := p.stores[key]; store != nil {
		return store, nil
	}
	store, err := p.open(ctx, key)
	if err != nil {
		return nil, err
	}
	p.stores[key] = store
	return store, nil
}

// OpenChecked opens a store that the operator has just named, and proves that it can hold state. It is not pooled.
func (p *Pool) OpenChecked(ctx context.Context, url string) (*state.Store, error) {
	store, err := p.open(ctx, storeKey{url: url})
	if err != nil {
		return nil, err
	}
	return store, store.Check(ctx)
}

func (p *Pool) open(ctx context.Context, key storeKey) (*state.Store, error) {
	options := p.options()
	options.Keep = key.keep
	options.Drivers = drivers()
	return state.Open(context.WithoutCancel(ctx), key.url, options)
}

// Clear forgets every store.
func (p *Pool) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.stores)
}
