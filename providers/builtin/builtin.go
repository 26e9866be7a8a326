// Package builtin is the driver for the providers that run inside Cairn, which are in the folders below it.
//
// The one in builtin/pulumi is not served from here. It reads other stacks, so each run supplies its own.
package builtin

import (
	"context"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/builtin/command"
	"github.com/cairn/cairn/providers/builtin/local"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/names"
)

// New is a driver.Factory.
func New(project driver.Project) driver.Driver {
	return packages{
		names.LocalPackage:   func() providers.Provider { return local.New(project.Dir) },
		names.CommandPackage: func() providers.Provider { return command.New(project.Dir, project.Env, project.Secrets) },
	}
}

// packages has the function that makes each package's provider.
type packages map[string]func() providers.Provider

func (packages) Kind() providers.Kind { return providers.Builtin }

func (p packages) Serves(pkg string) bool { return p[pkg] != nil }

// Resolve gives no version, since a built-in provider's is Cairn's own.
func (packages) Resolve(_ context.Context, want providers.Setup) (providers.Setup, error) {
	want.Version = ""
	return want, nil
}

func (p packages) Open(_ context.Context, setup providers.Setup) (providers.Provider, error) {
	if !p.Serves(setup.Package) {
		return nil, driver.NotServed(setup.Package)
	}
	return p[setup.Package](), nil
}
