package driver

import (
	"context"
	"net/http"

	"github.com/cairn/cairn/providers"
)

// Installer is a Driver whose providers are downloaded and pinned. Its methods are the `cairn provider` commands.
type Installer interface {
	// Locate says where a package's provider is. It downloads and pins nothing.
	Locate(ctx context.Context, pkg string) (Status, error)
	// Install does what a run does on first use.
	Install(ctx context.Context, pkg string) (Status, error)
	// Lock pins the build that is found now. With upgrade, it first chooses the newest allowed version.
	Lock(ctx context.Context, pkg string, upgrade bool) (Status, error)
}

// Status says how the provider of one package stands on this machine.
type Status struct {
	Kind   providers.Kind
	Source string
	// Constraint is what the project file asks for. Version is empty if only a registry can say.
	Constraint, Version string
	// Pinned says that the lock file has this version.
	Pinned bool
	// Unsigned says that its publisher has no signing key, so that it is pinned by checksum alone.
	Unsigned bool
	// Path is the executable, and empty if the provider is not installed.
	Path string
	// Problem says why the provider that was found cannot be used.
	Problem string
}

// InstallOptions say where to look for providers, and where to keep and pin them.
type InstallOptions struct {
	// Paths are local mirrors, searched before any download.
	Paths []string
	// Cache is the folder for downloads and remembered hashes. Projects and processes may share it.
	Cache string
	// LockFile is the project's lock file. Without one nothing is pinned.
	LockFile string
	// Client makes requests. Nil means one that honours the system's proxy and certificate settings.
	Client *http.Client
	// Progress, if set, hears of downloads, from any goroutine.
	Progress func(Progress)
	// Warn, if set, hears of a provider that is unsigned, or pinned outside its constraint.
	Warn func(message string)
}

// Progress says how far a download has come. The last report of each has Finished set, even if it failed.
type Progress struct {
	Source, Version string
	// Done and Total are bytes. Total is zero or less if the server does not say.
	Done, Total int64
	Finished    bool
}
