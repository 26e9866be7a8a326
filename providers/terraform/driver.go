// Package terraform is the driver for Terraform's and OpenTofu's providers. It joins the packages below it: install
// finds a binary, plugin speaks its protocol, bridge translates for programs, and quirks knows particular providers.
package terraform

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/bridge"
	"github.com/cairn/cairn/providers/terraform/install"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// Driver implements driver.Driver, driver.Describer and driver.Installer.
//
// A project uses one source and version of each provider: those that its project and lock files choose. The version
// that a program names is that of Pulumi's package, and a record only says what ran before, so neither is followed.
type Driver struct {
	project   driver.Project
	installer *install.Installer

	mu       sync.Mutex
	binaries map[string]*binary
}

// binary is one package's executable, found at most once.
type binary struct {
	mu    sync.Mutex
	found install.Binary
}

// New is a driver.Factory.
func New(project driver.Project) driver.Driver {
	return &Driver{project: project, installer: install.New(project.Install), binaries: map[string]*binary{}}
}

// Kind implements driver.Driver.
func (*Driver) Kind() providers.Kind { return providers.Terraform }

// Serves is true of a package that has a source, in its name table or in the project file.
func (d *Driver) Serves(pkg string) bool {
	_, err := d.want(pkg)
	return err == nil
}

// Resolve implements providers.Host.
func (d *Driver) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	found, err := d.binary(ctx, want.Package)
	if err != nil {
		return want, err
	}
	want.Source, want.Version = found.Source, found.Version
	table := names.ByName(want.Package)
	if table != nil {
		want.Anchors = table.Anchors
	}
	want.Variables, err = bridge.AnchorVariables(table, want.Config, d.project.Env)
	if err != nil {
		return want, err
	}
	want.Config, err = bridge.Complete(table, want.Config, d.project.Env)
	return want, err
}

// Open implements providers.Host.
func (d *Driver) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	if _, err := os.Stat(d.project.Dir); err != nil {
		return nil, fmt.Errorf("the %s provider runs in the program's folder: %w; "+
			"make it, or check `main` in the project file", setup.Package, err)
	}
	found, err := d.binary(ctx, setup.Package)
	if err != nil {
		return nil, err
	}
	return bridge.Open(ctx, bridge.Options{
		Launch:   d.launch(setup.Package, found),
		Source:   found.Source,
		Version:  found.Version,
		Table:    names.ByName(setup.Package),
		Config:   setup.Config,
		AssetDir: filepath.Join(d.project.CacheDir, "assets"),
		Naming:   d.project.Naming,
		Warn:     setup.Warn,
	})
}

// Describe implements driver.Describer.
func (d *Driver) Describe(ctx context.Context, pkg string) (*names.Package, error) {
	found, schema, err := d.schema(ctx, pkg)
	if err != nil {
		return nil, err
	}
	return bridge.Derive(pkg, found.Source, found.Version, schema), nil
}

// Attributes returns how Terraform shows a type, and its provider's address.
func (d *Driver) Attributes(ctx context.Context, t resource.Type) (*bridge.Attributes, string, error) {
	pkg := t.Package()
	found, schema, err := d.schema(ctx, pkg)
	if err != nil {
		return nil, "", err
	}
	table := names.ByName(pkg)
	if table == nil || !table.Has(string(t)) {
		table = bridge.Derive(pkg, found.Source, found.Version, schema)
	}
	entry, err := table.Entry(string(t))
	if err != nil {
		return nil, "", err
	}
	attributes, err := bridge.AttributesOf(entry, schema)
	return attributes, found.Source, err
}

func (d *Driver) schema(ctx context.Context, pkg string) (install.Binary, *plugin.Schema, error) {
	found, err := d.binary(ctx, pkg)
	if err != nil {
		return found, nil, err
	}
	schema, err := plugin.LoadSchema(ctx, d.launch(pkg, found))
	return found, schema, err
}

// binary returns a package's executable, and installs it if need be.
func (d *Driver) binary(ctx context.Context, pkg string) (install.Binary, error) {
	d.mu.Lock()
	b := d.binaries[pkg]
	if b == nil {
		b = &binary{}
		d.binaries[pkg] = b
	}
	d.mu.Unlock()

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.found.Path != "" {
		return b.found, nil
	}
	want, err := d.want(pkg)
	if err != nil {
		return install.Binary{}, err
	}
	found, err := d.installer.Ensure(ctx, want)
	if err != nil {
		return install.Binary{}, err
	}
	// The provider runs in the program's folder, which a relative search path does not start in.
	found.Path, err = filepath.Abs(found.Path)
	if err != nil {
		return install.Binary{}, err
	}
	b.found = found
	return found, nil
}

func (d *Driver) launch(pkg string, found install.Binary) plugin.Launch {
	return plugin.Launch{
		Name:     pkg,
		Path:     found.Path,
		Dir:      d.project.Dir,
		Env:      d.project.Env,
		CacheDir: filepath.Join(d.project.CacheDir, "schemas"),
		Log:      d.project.Log,
		Terminal: d.project.Terminal,
	}
}
