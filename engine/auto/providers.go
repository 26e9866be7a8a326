package auto

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/terraform/install"
)

// Provider is a Terraform provider that a project uses.
type Provider struct {
	// Name is the package's, as in config keys: "aws".
	Name   string `json:"name"`
	Source string `json:"source"`
	// Constraint is what the project file asks for. Version is empty if only the registry can say.
	Constraint string `json:"constraint,omitempty"`
	Version    string `json:"version,omitempty"`
	Pinned     bool   `json:"pinned"`
	// Unsigned says that its registry lists no signing key for it, so that it is pinned by checksum alone.
	Unsigned bool `json:"unsigned,omitempty"`
	// Path is the executable, and empty if the provider is not installed.
	Path string `json:"path,omitempty"`
	// Problem says why the provider that was found cannot be used.
	Problem string `json:"problem,omitempty"`
}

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
	return p.eachProvider(ctx, ProviderOptions{}, func(in *install.Installer, want install.Want, found *Provider) (install.Binary, error) {
		binary, err := in.Locate(ctx, want)
		if err != nil && !errors.Is(err, install.ErrNotInstalled) {
			found.Problem = err.Error()
		}
		return binary, nil
	})
}

// InstallProviders does now what a run would do on first use. Those that were installed come beside an error.
func (p *Project) InstallProviders(ctx context.Context, options ProviderOptions) ([]Provider, error) {
	return p.eachProvider(ctx, options, func(in *install.Installer, want install.Want, _ *Provider) (install.Binary, error) {
		return in.Ensure(ctx, want)
	})
}

// LockProviders pins providers afresh, and accepts the builds that are found now.
func (p *Project) LockProviders(ctx context.Context, options ProviderOptions) ([]Provider, error) {
	if err := p.workspace.writable(); err != nil {
		return nil, err
	}
	return p.eachProvider(ctx, options, func(in *install.Installer, want install.Want, _ *Provider) (install.Binary, error) {
		return in.Lock(ctx, want, options.Upgrade)
	})
}

func (p *Project) eachProvider(ctx context.Context, options ProviderOptions, act func(*install.Installer, install.Want, *Provider) (install.Binary, error)) ([]Provider, error) {
	packages, err := p.providerNames(ctx, options.Names)
	if err != nil {
		return nil, err
	}
	installer, host := p.installer(serial(options.Events)), p.host(nil)
	providers := []Provider{}
	for _, name := range packages {
		want, err := host.Want(name)
		if err != nil {
			return providers, err
		}
		found := Provider{Name: name, Constraint: want.Version}
		binary, err := act(installer, want, &found)
		if err != nil {
			return providers, err
		}
		pins, err := installer.Pins()
		if err != nil {
			return providers, err
		}
		found.Source, found.Version, found.Path = cmp.Or(binary.Source, want.Source), binary.Version, binary.Path
		found.Unsigned = binary.Unsigned
		found.Pinned = slices.ContainsFunc(pins, func(pin *install.Pin) bool { return pin.Source == found.Source && pin.Version == found.Version })
		providers = append(providers, found)
	}
	return providers, nil
}
