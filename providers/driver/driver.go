// Package driver is the contract between a project's host and each kind of provider, such as Terraform's plugins.
//
// To add a kind, implement Driver in a new package, and list its Factory in host.Drivers.
package driver

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/providers/tty"
	"github.com/cairn/cairn/state/resource"
)

// Factory returns a kind's driver for one project. Every run calls it, so it must touch neither disk nor network.
type Factory func(Project) Driver

// Driver finds and starts the providers of one kind. It is safe for concurrent use, holds no process itself, and needs
// no closing.
//
// Its Resolve sets Version and Source, and the host sets Kind. Resolve and Open may be asked about a package that the
// driver no longer serves, for the sake of a record that it served before.
type Driver interface {
	providers.Host
	// Kind names the driver in records and in the lock file, so it can never change.
	Kind() providers.Kind
	// Serves reports whether this kind has a provider for a package. It touches neither disk nor network.
	Serves(pkg string) bool
}

// Describer is a Driver whose providers say what classes they have.
type Describer interface {
	// Describe returns the classes and functions in the schema of a package's provider, which it may install.
	Describe(ctx context.Context, pkg string) (*names.Package, error)
}

// Project is what every driver is told of the project that it serves.
type Project struct {
	// Dir is the program's working directory, and absolute. Providers run in it, and relative paths start in it.
	Dir string
	// Env is the providers' environment.
	Env []string
	// Secrets, which may be nil, are masked in what providers print, before any of it is cut.
	Secrets *resource.SecretTexts
	// Log is the debug log, or nil.
	Log *slog.Logger
	// Terminal lends the operator's terminal to a provider that asks a question. It may be nil.
	Terminal tty.Lender
	// CacheDir holds schemas, and assets while a provider reads them.
	CacheDir string
	// Declared is the project file's list of providers, by package.
	Declared map[string]Declared
	// Naming is the stack's rules for automatic names, or nil.
	Naming  *naming.Rules
	Install InstallOptions
}

// Declared is one entry under providers: in a project file. For a package that Cairn knows, either part may be empty.
type Declared struct{ Source, Version string }

// NotServed returns the error for a package that has no provider.
func NotServed(pkg string) error {
	return fmt.Errorf("there is no provider for the package %q: "+
		"give its Terraform provider's source under providers: in the project file", pkg)
}
