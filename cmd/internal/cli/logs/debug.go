// Package logs opens and closes the logs that a command can be asked for: the debug log and the event log.
package logs

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/debuglog"
)

// Debug is the log for tracing a failure. It goes to the file that the user names, or else to standard
// error. While the console has the screen, a new file takes the place of standard error.
type Debug struct {
	// log is nil if none was asked for.
	log *slog.Logger
	// masked is log with the environment's credentials masked, for this package's own entries.
	masked *slog.Logger
	began  time.Time
	stderr io.Writer

	mu   sync.Mutex
	file *os.File
	// fileChosen says that Cairn chose the file, and so must say where it is.
	fileChosen bool
	writeErr   error
}

// AddDebugFlags adds the flags that Debug.Start reads.
func AddDebugFlags(flags *pflag.FlagSet) {
	flags.Bool("debug", false, "log what Cairn does to standard error")
	flags.String("debug-log", "", "add the debug log to this `file`")
	flags.Bool("debug-providers", false, "add the providers' own logs to the debug log")
}

// Start opens the log if a flag or a variable asks for one.
func (d *Debug) Start(c *cobra.Command, proc *process.Process) error {
	wanted, _ := c.Flags().GetBool("debug")
	providers, _ := c.Flags().GetBool("debug-providers")
	path, _ := c.Flags().GetString("debug-log")
	path = cmp.Or(path, proc.Env.Get("CAIRN_DEBUG_LOG"))
	value := proc.Env.Get("CAIRN_DEBUG")
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "", "0", "false":
	case "1", "true":
		wanted = true
	case "providers":
		providers = true
	default:
		return fmt.Errorf("CAIRN_DEBUG must be 1, 0 or providers, not %q; CAIRN_DEBUG_LOG names a file", value)
	}
	if !wanted && !providers && path == "" {
		return nil
	}
	if path != "" {
		file, err := os.OpenFile(proc.Path(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return fmt.Errorf("the debug log: %w", err)
		}
		d.file = file
	}
	level := slog.LevelDebug
	if providers {
		level = auto.LevelProviderLogs
	}
	d.began = time.Now()
	d.stderr = proc.Err.Writer
	d.log = slog.New(slog.NewTextHandler(d, &slog.HandlerOptions{Level: level, ReplaceAttr: nameLevel}))
	// The command's arguments are left out, since one of them may be a secret.
	d.masked = debuglog.Scrubbed(d.log, debuglog.CredentialsIn(proc.Env)).With("command", c.CommandPath())
	d.logVersion("command started")
	return nil
}

// Logger returns the log, or nil if none was asked for.
func (d *Debug) Logger() *slog.Logger { return d.log }

func (d *Debug) logVersion(message string) {
	d.masked.Debug(message, "version", auto.Version(), "platform", runtime.GOOS+"/"+runtime.GOARCH)
}

func nameLevel(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key == slog.LevelKey && attr.Value.Any() == auto.LevelProviderLogs {
		attr.Value = slog.StringValue("PROVIDER")
	}
	return attr
}

// LeaveScreen moves a log that would draw over the console to a new file in dir.
func (d *Debug) LeaveScreen(dir string) error {
	if d.log == nil || d.file != nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("the debug log: %w", err)
	}
	file, err := os.CreateTemp(dir, time.Now().Format("20060102-150405")+"-*.log")
	if err != nil {
		return fmt.Errorf("the debug log: %w", err)
	}
	d.mu.Lock()
	d.file, d.fileChosen = file, true
	d.mu.Unlock()
	d.logVersion("console opened")
	return nil
}

func (d *Debug) Write(line []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.file == nil {
		return d.stderr.Write(line)
	}
	n, err := d.file.Write(line)
	d.writeErr = cmp.Or(d.writeErr, err)
	return n, err
}

// End logs the command's outcome. A log that could not be written gets a warning, but fails no command.
func (d *Debug) End(outcome error) {
	if d.log == nil {
		return
	}
	attrs := []any{"took", time.Since(d.began)}
	if outcome != nil {
		attrs = append(attrs, "error", outcome)
	}
	d.masked.Debug("command ended", attrs...)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.file == nil {
		return
	}
	if err := cmp.Or(d.writeErr, d.file.Close()); err != nil {
		fmt.Fprintln(d.stderr, "warning: the debug log is incomplete:", err)
	}
	if d.fileChosen {
		fmt.Fprintln(d.stderr, "The debug log is in", d.file.Name())
	}
}
