package auto

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/projecthost"
	"github.com/cairn/cairn/engine/event"
)

// Provider is a provider that a project uses.
type Provider = projecthost.Provider

// ProviderOptions shapes InstallProviders and LockProviders.
type ProviderOptions struct {
	// Names are packages. None means all that the project imports or lists.
	Names []string
	// Upgrade makes LockProviders choose the newest allowed versions.
	Upgrade bool
	// Events hears the progress of downloads.
	Events event.Sink
}

// Providers lists the providers that the project imports or lists. It downloads and pins nothing.
func (p *Project) Providers(ctx context.Context) ([]Provider, error) {
	packages, err := p.providerNames(ctx, nil)
	if err != nil {
		return nil, err
	}
	return p.providers().List(ctx, packages)
}

// InstallProviders does now what a run would do on first use. Those that were installed come beside an error.
func (p *Project) InstallProviders(ctx context.Context, options ProviderOptions) ([]Provider, error) {
	packages, err := p.providerNames(ctx, options.Names)
	if err != nil {
		return nil, err
	}
	return p.providers().Install(ctx, packages, options.Events)
}

// LockProviders pins providers afresh, and accepts the builds that are found now.
func (p *Project) LockProviders(ctx context.Context, options ProviderOptions) ([]Provider, error) {
	if err := p.workspace.writable(); err != nil {
		return nil, err
	}
	packages, err := p.providerNames(ctx, options.Names)
	if err != nil {
		return nil, err
	}
	return p.providers().Lock(ctx, packages, options.Upgrade, options.Events)
}

// providerNames returns the names that were given, or else those of the packages that the project uses or lists.
func (p *Project) providerNames(ctx context.Context, given []string) ([]string, error) {
	if p.Err != nil || len(given) > 0 {
		return given, p.Err
	}
	found, err := p.runtime().Packages(ctx, p.forLanguage(nil))
	found = slices.AppendSeq(found, maps.Keys(p.file.Providers))
	slices.Sort(found)
	return slices.Compact(found), err
}

func (p *Project) providers() projecthost.Providers {
	w := p.workspace
	return projecthost.Providers{
		Project: p.file, Env: w.env, SearchPath: filepath.SplitList(w.env.Get("CAIRN_PROVIDER_PATH")),
		CacheDir: w.folders.Cache, Log: w.options.Log, Terminal: w.options.Terminal,
	}
}
