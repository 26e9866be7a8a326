package terraform

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/lockfile"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/install"
)

// Locate implements driver.Installer.
func (d *Driver) Locate(ctx context.Context, pkg string) (driver.Status, error) {
	var problem string
	status, err := d.status(pkg, func(want install.Want) (install.Binary, error) {
		found, err := d.installer.Locate(ctx, want)
		if err != nil && !errors.Is(err, install.ErrNotInstalled) {
			problem = err.Error()
		}
		return found, nil
	})
	status.Problem = problem
	return status, err
}

// Install implements driver.Installer.
func (d *Driver) Install(ctx context.Context, pkg string) (driver.Status, error) {
	return d.status(pkg, func(want install.Want) (install.Binary, error) { return d.installer.Ensure(ctx, want) })
}

// Lock implements driver.Installer.
func (d *Driver) Lock(ctx context.Context, pkg string, upgrade bool) (driver.Status, error) {
	return d.status(pkg, func(want install.Want) (install.Binary, error) { return d.installer.Lock(ctx, want, upgrade) })
}

// status describes the binary that find returns for a package.
func (d *Driver) status(pkg string, find func(install.Want) (install.Binary, error)) (driver.Status, error) {
	want, err := d.want(pkg)
	if err != nil {
		return driver.Status{}, err
	}
	found, err := find(want)
	if err != nil {
		return driver.Status{}, err
	}
	pins, err := d.installer.Pins()
	if err != nil {
		return driver.Status{}, err
	}
	status := driver.Status{
		Kind:       d.Kind(),
		Source:     cmp.Or(found.Source, want.Source),
		Constraint: want.Version,
		Version:    found.Version,
		Unsigned:   found.Unsigned,
		Path:       found.Path,
	}
	status.Pinned = slices.ContainsFunc(pins, func(pin *lockfile.Pin) bool {
		return pin.Source == status.Source && pin.Version == status.Version
	})
	return status, nil
}

// want says which provider serves a package: the project file's choice, or else that of the package's name table.
func (d *Driver) want(pkg string) (install.Want, error) {
	declared := d.project.Declared[pkg]
	want := install.Want{Source: declared.Source, Version: declared.Version}
	if table := names.ByName(pkg); table != nil {
		want.Source = cmp.Or(want.Source, table.Source)
		if want.Source == table.Source { // a fork has versions of its own
			want.Default = table.Version
		}
	}
	if want.Source == "" {
		return want, driver.NotServed(pkg)
	}
	return want, nil
}
