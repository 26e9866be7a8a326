// Package cmd is Cairn's command line. It holds the root command and the handling of signals. Each family of commands
// has a package in internal, and what the families share is in internal/cli.
//
// Results go to standard output; progress, questions and errors go to standard error.
package cmd

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state"
)

// Main runs the process's command line, and returns its exit code.
func Main() int {
	proc := process.New(os.Environ(), os.Stdin, os.Stdout, os.Stderr)
	unsetCredentials(proc.Env)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	watchSignals(proc, stop)
	ctx = state.WithInterrupt(ctx)

	shared := newServices(proc)
	err := rootCommand(shared, os.Args[1:]).ExecuteContext(ctx)
	err = shared.events.End(err)
	err = errors.Join(err, shared.open.Close())
	shared.debug.End(err)
	return int(exit.Report(proc.Err, err))
}

// unsetCredentials keeps Cairn's own credentials from the programs that libraries start with the process's
// environment, such as an S3 backend's credential_process.
func unsetCredentials(env auto.Env) {
	for _, entry := range env.Credentials() {
		name, _, _ := strings.Cut(entry, "=")
		_ = os.Unsetenv(name) // it fails only for a name that cannot have been set
	}
}
