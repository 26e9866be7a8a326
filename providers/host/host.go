// Package host is the providers.Host of a real project. It lists the kinds of provider, and hands each package to the
// driver of one of them.
package host

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/builtin"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform"
)

// Drivers lists the kinds of provider. A package goes to the first that serves it.
func Drivers() []driver.Factory {
	return []driver.Factory{
		builtin.New,
		terraform.New,
	}
}

// Host implements providers.Host. It holds no process itself, and needs no closing.
type Host struct {
	drivers []driver.Driver
}

// New returns a project's Host. It touches neither disk nor network.
func New(project driver.Project) *Host { return NewWith(project, Drivers()) }

// NewWith is New with another list of drivers.
func NewWith(project driver.Project, factories []driver.Factory) *Host {
	h := &Host{}
	for _, factory := range factories {
		h.drivers = append(h.drivers, factory(project))
	}
	return h
}

// Resolve implements providers.Host.
func (h *Host) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	d, err := h.driverFor(want)
	if err != nil {
		return want, err
	}
	setup, err := d.Resolve(ctx, want)
	setup.Kind = d.Kind()
	return setup, err
}

// Open implements providers.Host.
func (h *Host) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	d, err := h.driverFor(setup)
	if err != nil {
		return nil, err
	}
	return d.Open(ctx, setup)
}

// Package returns what a program imports as "@cairn/provider/<name>".
func (h *Host) Package(ctx context.Context, name string) (*names.Package, error) {
	describer, err := firstServing[driver.Describer](h, name)
	if err != nil {
		return nil, err
	}
	return describer.Describe(ctx, name)
}

// Installer returns what downloads and pins a package's provider.
func (h *Host) Installer(pkg string) (driver.Installer, error) {
	return firstServing[driver.Installer](h, pkg)
}

// driverFor keeps to the kind that a record names, because only that kind can read what it stored of an object.
func (h *Host) driverFor(setup providers.Setup) (driver.Driver, error) {
	if setup.Kind == "" {
		return firstServing[driver.Driver](h, setup.Package)
	}
	for _, d := range h.drivers {
		if d.Kind() == setup.Kind {
			return d, nil
		}
	}
	return nil, fmt.Errorf("state has the %s provider as one of the kind %q, which this Cairn cannot run: upgrade Cairn",
		setup.Package, setup.Kind)
}

// firstServing returns the first driver that serves a package and implements T.
func firstServing[T any](h *Host, pkg string) (T, error) {
	for _, d := range h.drivers {
		if found, ok := d.(T); ok && d.Serves(pkg) {
			return found, nil
		}
	}
	var none T
	return none, driver.NotServed(pkg)
}
