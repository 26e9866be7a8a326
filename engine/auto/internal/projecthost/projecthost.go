// Package projecthost finds, installs, pins and starts the providers of one project.
package projecthost

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/providers/lockfile"
)

// Providers says where a project's providers come from.
type Providers struct {
	Project *project.Project
	// Env is the variables that a provider gets outside any stack's run.
	Env []string
	// SearchPath lists the folders that are looked in before the registry is asked.
	SearchPath []string
	CacheDir   string
	Log        *slog.Logger
	// Terminal is as in auto.Options.
	Terminal func(use func(terminal *os.File))
}

// Host returns the providers for work outside any stack's run, such as reading a schema. Events hears of downloads, and
// may be nil.
func (p Providers) Host(events event.Sink) *host.Host {
	return p.HostWith(events, driver.Project{Env: p.Env})
}

// HostWith returns the providers for a run, given the options that are the run's own.
func (p Providers) HostWith(events event.Sink, options driver.Project) *host.Host {
	options.Declared = map[string]driver.Declared{}
	for name, provider := range p.Project.Providers {
		options.Declared[name] = driver.Declared{Source: provider.Source, Version: provider.Version}
	}
	options.Dir = p.Project.WorkDir()
	options.CacheDir = p.CacheDir
	options.Install = p.installOptions(events)
	options.Log = cmp.Or(options.Log, p.Log)
	options.Terminal = p.Terminal
	return host.New(options)
}

func (p Providers) installOptions(events event.Sink) driver.InstallOptions {
	options := driver.InstallOptions{
		Paths:    p.SearchPath,
		Cache:    filepath.Join(p.CacheDir, "providers"),
		LockFile: filepath.Join(p.Project.Dir(), lockfile.Name),
		Progress: func(at driver.Progress) { sendProgress(events, at) },
	}
	if events != nil {
		options.Warn = func(message string) { sinks.Warn(events, message) }
	}
	return options
}

func sendProgress(events event.Sink, at driver.Progress) {
	if events == nil {
		return
	}
	if at.Finished {
		at.Total = at.Done
	}
	events(event.Event{
		Kind: event.Progress, Time: time.Now(), Message: at.Source + " " + at.Version, Done: at.Done, Total: at.Total,
	})
}
