// Package host is the providers.Host of a real project. It serves each package with a built-in provider, one that
// its caller supplies, or a Terraform provider.
package host

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/builtin/command"
	"github.com/cairn/cairn/providers/builtin/local"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/providers/terraform/bridge"
	"github.com/cairn/cairn/providers/terraform/install"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/tty"
	"github.com/cairn/cairn/state/resource"
)

// Options describes the project that a Host serves.
type Options struct {
	// Dir is the program's working directory, and absolute. Providers run in it, and relative paths start in it.
	Dir string
	// Env is the providers' environment.
	Env []string
	// Secrets, which may be nil, are masked in what providers print, before any of it is cut.
	Secrets *resource.SecretTexts
	// Log and Terminal are as in plugin.Launch.
	Log      *slog.Logger
	Terminal tty.Lender
	// CacheDir holds schemas, and assets while a provider reads them.
	CacheDir  string
	Installer *install.Installer
	// Declared is the project file's list of providers, by package.
	Declared map[string]Declared
	// Naming is the stack's rules for automatic names, or nil.
	Naming *naming.Rules
	// Extra serves packages that neither Cairn's built-ins nor Terraform's providers do.
	Extra map[string]Factory
}

// Declared is one entry under providers: in a project file. For a package that Cairn knows, either part may be empty.
type Declared struct{ Source, Version string }

// Factory opens a provider that runs inside Cairn.
type Factory func(context.Context, providers.Setup) (providers.Provider, error)

// Host implements providers.Host. It holds no process itself, and needs no closing.
//
// A project uses one version of each provider: the one that its project and lock files choose. The version that a
// program names is that of Pulumi's package, and the one in a record is history, so neither is followed.
type Host struct {
	options Options

	mu       sync.Mutex
	binaries map[string]*binary
}

// binary is one package's executable, found at most once.
type binary struct {
	mu    sync.Mutex
	found install.Binary
}

// New returns a Host. It touches neither disk nor network.
func New(options Options) *Host {
	return &Host{options: options, binaries: map[string]*binary{}}
}

// inProcess returns the factory of a package that needs no binary, or nil.
func (h *Host) inProcess(pkg string) Factory {
	var open func() providers.Provider
	switch pkg {
	case names.LocalPackage:
		open = func() providers.Provider { return local.New(h.options.Dir) }
	case names.CommandPackage:
		open = func() providers.Provider { return command.New(h.options.Dir, h.options.Env, h.options.Secrets) }
	default:
		return h.options.Extra[pkg]
	}
	return func(context.Context, providers.Setup) (providers.Provider, error) { return open(), nil }
}

// Resolve implements providers.Host.
func (h *Host) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	if h.inProcess(want.Package) != nil {
		want.Version = ""
		return want, nil
	}
	found, err := h.binary(ctx, want.Package)
	if err != nil {
		return want, err
	}
	table := names.ByName(want.Package)
	if want.Version = found.Version; table != nil {
		want.Anchors = table.Anchors
	}
	if want.Variables, err = bridge.AnchorVariables(table, want.Config, h.options.Env); err != nil {
		return want, err
	}
	want.Config, err = bridge.Complete(table, want.Config, h.options.Env)
	return want, err
}

// Open implements providers.Host.
func (h *Host) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	if open := h.inProcess(setup.Package); open != nil {
		return open(ctx, setup)
	}
	if _, err := os.Stat(h.options.Dir); err != nil {
		return nil, fmt.Errorf("the %s provider runs in the program's folder: %w; make it, or check `main` in the project file", setup.Package, err)
	}
	found, err := h.binary(ctx, setup.Package)
	if err != nil {
		return nil, err
	}
	return bridge.Open(ctx, bridge.Options{
		Launch: h.launch(setup.Package, found), Source: found.Source, Version: found.Version,
		Table: names.ByName(setup.Package), Config: setup.Config, AssetDir: filepath.Join(h.options.CacheDir, "assets"),
		Naming: h.options.Naming, Warn: setup.Warn,
	})
}

// Schema returns the schema of a package's Terraform provider, installing the provider if need be.
func (h *Host) Schema(ctx context.Context, pkg string) (*plugin.Schema, error) {
	found, err := h.binary(ctx, pkg)
	if err != nil {
		return nil, err
	}
	return plugin.LoadSchema(ctx, h.launch(pkg, found))
}

// Package returns what a program imports as "@cairn/provider/<name>".
func (h *Host) Package(ctx context.Context, name string) (*names.Package, error) {
	schema, err := h.Schema(ctx, name)
	if err != nil {
		return nil, err
	}
	found, err := h.binary(ctx, name)
	return bridge.Derive(name, found.Source, found.Version, schema), err
}

// Want says which Terraform provider serves a package.
func (h *Host) Want(pkg string) (install.Want, error) {
	declared, table := h.options.Declared[pkg], names.ByName(pkg)
	want := install.Want{Source: declared.Source, Version: declared.Version}
	if table != nil {
		if want.Source = cmp.Or(want.Source, table.Source); want.Source == table.Source {
			want.Default = table.Version
		}
	}
	if want.Source == "" {
		return want, fmt.Errorf("there is no provider for the package %q: give its Terraform provider's source under providers: in the project file", pkg)
	}
	return want, nil
}

func (h *Host) binary(ctx context.Context, pkg string) (install.Binary, error) {
	h.mu.Lock()
	b := h.binaries[pkg]
	if b == nil {
		b = &binary{}
		h.binaries[pkg] = b
	}
	h.mu.Unlock()

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.found.Path != "" {
		return b.found, nil
	}
	want, err := h.Want(pkg)
	if err != nil {
		return install.Binary{}, err
	}
	found, err := h.options.Installer.Ensure(ctx, want)
	if err == nil {
		// The provider runs in the program's folder, which a relative search path does not start in.
		found.Path, err = filepath.Abs(found.Path)
	}
	if err == nil {
		b.found = found
	}
	return found, err
}

func (h *Host) launch(pkg string, found install.Binary) plugin.Launch {
	return plugin.Launch{
		Name: pkg, Path: found.Path, Dir: h.options.Dir, Env: h.options.Env, CacheDir: filepath.Join(h.options.CacheDir, "schemas"),
		Log: h.options.Log, Terminal: h.options.Terminal,
	}
}
