package projecthost

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/sinks"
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

// List says where the providers of some packages are. It downloads and pins nothing.
func (p Providers) List(ctx context.Context, packages []string) ([]Provider, error) {
	installer := p.installer(nil)
	return p.each(packages, installer, func(want install.Want, found *Provider) (install.Binary, error) {
		binary, err := installer.Locate(ctx, want)
		if err != nil && !errors.Is(err, install.ErrNotInstalled) {
			found.Problem = err.Error()
		}
		return binary, nil
	})
}

// Install does what a run would do on first use. The providers that were installed come beside an error.
func (p Providers) Install(ctx context.Context, packages []string, events event.Sink) ([]Provider, error) {
	installer := p.installer(sinks.Serial(events))
	return p.each(packages, installer, func(want install.Want, _ *Provider) (install.Binary, error) {
		return installer.Ensure(ctx, want)
	})
}

// Lock pins the builds that are found now. With upgrade it chooses the newest allowed versions.
func (p Providers) Lock(ctx context.Context, packages []string, upgrade bool, events event.Sink) ([]Provider, error) {
	installer := p.installer(sinks.Serial(events))
	return p.each(packages, installer, func(want install.Want, _ *Provider) (install.Binary, error) {
		return installer.Lock(ctx, want, upgrade)
	})
}

// findBinary gets one provider's executable, and may add to its description.
type findBinary func(want install.Want, found *Provider) (install.Binary, error)

// each describes the provider of each package, and stops at the first error.
func (p Providers) each(packages []string, installer *install.Installer, find findBinary) ([]Provider, error) {
	declared := p.Host(nil)
	all := []Provider{}
	for _, name := range packages {
		want, err := declared.Want(name)
		if err != nil {
			return all, err
		}
		found := Provider{Name: name, Constraint: want.Version}
		binary, err := find(want, &found)
		if err != nil {
			return all, err
		}
		pins, err := installer.Pins()
		if err != nil {
			return all, err
		}
		found.Source = cmp.Or(binary.Source, want.Source)
		found.Version, found.Path, found.Unsigned = binary.Version, binary.Path, binary.Unsigned
		found.Pinned = slices.ContainsFunc(pins, func(pin *install.Pin) bool {
			return pin.Source == found.Source && pin.Version == found.Version
		})
		all = append(all, found)
	}
	return all, nil
}
