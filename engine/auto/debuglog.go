package auto

import (
	"log/slog"

	"github.com/cairn/cairn/engine/debuglog"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// LevelProviderLogs is the level, below slog.LevelDebug, at which Options.Log gets the providers' own logs.
const LevelProviderLogs = plugin.LevelOwnLog

// withoutCredentials returns a logger that masks the credentials in a list of variables. It is never nil.
func withoutCredentials(log *slog.Logger, environ []string) *slog.Logger {
	if !debuglog.IsOn(log) {
		return slog.New(slog.DiscardHandler)
	}
	return debuglog.Scrubbed(log, debuglog.CredentialsIn(environ))
}

// runLog returns the log of one run, which also masks the run's variables and each secret that it meets.
func runLog(log *slog.Logger, stack string, environ []string, known *resource.SecretTexts) *slog.Logger {
	return debuglog.Scrubbed(withoutCredentials(log, environ), known).With("stack", stack)
}
