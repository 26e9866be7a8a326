package projecthost

import (
	"context"

	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/driver"
)

// Provider is a provider that a project uses.
type Provider struct {
	// Name is the package's, as in config keys: "aws".
	Name string `json:"name"`
	// Kind is how it is run, as in the lock file: "terraform".
	Kind   string `json:"kind"`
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

// List says where the providers of some packages are. It downloads and pins nothing.
func (p Providers) List(ctx context.Context, packages []string) ([]Provider, error) {
	return p.each(packages, nil, func(installer driver.Installer, name string) (driver.Status, error) {
		return installer.Locate(ctx, name)
	})
}

// Install does what a run would do on first use. The providers that were installed come beside an error.
func (p Providers) Install(ctx context.Context, packages []string, events event.Sink) ([]Provider, error) {
	return p.each(packages, sinks.Serial(events), func(installer driver.Installer, name string) (driver.Status, error) {
		return installer.Install(ctx, name)
	})
}

// Lock pins the builds that are found now. With upgrade it chooses the newest allowed versions.
func (p Providers) Lock(ctx context.Context, packages []string, upgrade bool, events event.Sink) ([]Provider, error) {
	return p.each(packages, sinks.Serial(events), func(installer driver.Installer, name string) (driver.Status, error) {
		return installer.Lock(ctx, name, upgrade)
	})
}

// each runs a command on the provider of each package, and stops at the first error.
func (p Providers) each(
	packages []string, events event.Sink, command func(driver.Installer, string) (driver.Status, error),
) ([]Provider, error) {
	host := p.Host(events)
	all := []Provider{}
	for _, name := range packages {
		installer, err := host.Installer(name)
		if err != nil {
			return all, err
		}
		status, err := command(installer, name)
		if err != nil {
			return all, err
		}
		all = append(all, Provider{
			Name:       name,
			Kind:       string(status.Kind),
			Source:     status.Source,
			Constraint: status.Constraint,
			Version:    status.Version,
			Pinned:     status.Pinned,
			Unsigned:   status.Unsigned,
			Path:       status.Path,
			Problem:    status.Problem,
		})
	}
	return all, nil
}
