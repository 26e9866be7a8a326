package engine

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// errUnconfigured says that a provider cannot be started, because a preview does not know all of its config.
var errUnconfigured = errors.New("the provider's configuration is not known yet")

// pool opens each distinct provider configuration once, when it is first needed.
type pool struct {
	host   providers.Host
	config map[string]resource.Value
	// settings holds what the program gives some explicit providers today.
	settings Settings
	events   *emitter

	byRecord onceMap[*resource.Record, providers.Provider]
	bySetup  onceMap[string, providers.Provider]

	mu     sync.Mutex
	opened []providers.Provider
}

// forgetFailures lets the providers that could not be started be tried again.
func (p *pool) forgetFailures() {
	p.bySetup.forgetFailures()
	p.byRecord.forgetFailures()
}

// defaults returns a package's settings in the stack's config.
func (p *pool) defaults(pkg string) resource.Value {
	fields := map[string]resource.Value{}
	for key, value := range p.config {
		if name, ok := strings.CutPrefix(key, pkg+":"); ok {
			fields[name] = value
		}
	}
	return resource.Map(fields)
}

// get returns the provider of a configuration's record.
func (p *pool) get(ctx context.Context, record *resource.Record) (providers.Provider, error) {
	if record == nil {
		return nil, errors.New("its record names no provider")
	}
	if record.Inputs.HasUnknown() {
		return nil, errUnconfigured
	}
	return p.byRecord.get(record, func() (providers.Provider, error) {
		setup := p.current(ctx, record)
		parts := []string{setup.Package, string(setup.Kind), setup.Version, setup.Config.Reveal().String()}
		key := strings.Join(parts, "\x00")
		return p.bySetup.get(key, func() (providers.Provider, error) { return p.open(ctx, setup) })
	})
}

// current prefers today's stack config to a default provider's recorded one, as long as both point to the same
// place. Drift checks and destroys then work after a credential has been rotated.
func (p *pool) current(ctx context.Context, record *resource.Record) providers.Setup {
	recorded := providers.SetupOf(record)
	if settings, found := p.settings[record]; found {
		recorded.Config = settings
	}
	if !record.URN.IsDefaultProvider() {
		return recorded
	}
	want := recorded
	want.Config = p.defaults(want.Package)
	if want.Config.IsEmpty() || want.Config.Equal(recorded.Config) {
		return recorded
	}
	today, err := p.host.Resolve(ctx, want)
	if err != nil {
		return recorded
	}
	for _, anchor := range today.Anchors {
		if !today.Config.Field(anchor).Equal(recorded.Config.Field(anchor)) {
			return recorded
		}
	}
	return today
}

func (p *pool) open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	// A stop ends the start-up, but must not reach a provider that is running steps.
	starting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	setup.Warn = func(urn resource.URN, message string) { p.events.warn(urn, "%s", message) }
	provider, err := p.host.Open(starting, setup)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.opened = append(p.opened, provider)
	return provider, nil
}

// each calls f on every open provider at once.
func (p *pool) each(f func(providers.Provider) error) error {
	p.mu.Lock()
	opened := p.opened
	p.mu.Unlock()
	errs := make([]error, len(opened))
	var wg sync.WaitGroup
	for i, provider := range opened {
		wg.Go(func() { errs[i] = f(provider) })
	}
	wg.Wait()
	return errors.Join(errs...)
}

func (p *pool) close() error { return p.each(providers.Provider.Close) }
