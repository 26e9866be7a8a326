package cmd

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

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/debuglog"
)

// debugLog is the log by which a failure is traced. It goes to the file that the user names, or else to standard
// error, or while the console has that, to a new file.
type debugLog struct {
	// log is nil if none was asked for. own is log for this package, with the environment's credentials masked.
	log, own *slog.Logger
	began    time.Time
	stderr   io.Writer

	mu   sync.Mutex
	file *os.File
	// unnamed says that Cairn chose the file, and so must say where it is.
	unnamed bool
	failure error
}

func debugFlags(flags *pflag.FlagSet) {
	flags.Bool("debug", false, "log what Cairn does to standard error")
	flags.String("debug-log", "", "add the debug log to this `file`")
	flags.Bool("debug-providers", false, "add the providers' own logs to the debug log")
}

// start opens the log if a flag or a variable asks for one. inDir finds a file that the user named.
func (d *debugLog) start(c *cobra.Command, env auto.Env, stderr io.Writer, inDir func(string) string) error {
	wanted, _ := c.Flags().GetBool("debug")
	providers, _ := c.Flags().GetBool("debug-providers")
	path, _ := c.Flags().GetString("debug-log")
	path = cmp.Or(path, env.Get("CAIRN_DEBUG_LOG"))
	switch value := env.Get("CAIRN_DEBUG"); strings.ToLower(strings.TrimSpace(value)) {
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
		file, err := os.OpenFile(inDir(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return fmt.Errorf("the debug log: %w", err)
		}
		d.file = file
	}
	level := slog.LevelDebug
	if providers {
		level = auto.LevelProviderLogs
	}
	d.began, d.stderr = time.Now(), stderr
	d.log = slog.New(slog.NewTextHandler(d, &slog.HandlerOptions{Level: level, ReplaceAttr: nameLevel}))
	// The command's arguments are left out, since one of them may be a secret.
	d.own = debuglog.Scrubbed(d.log, debuglog.CredentialsIn(env)).With("command", c.CommandPath())
	d.introduce("command started")
	return nil
}

func (d *debugLog) introduce(message string) {
	d.own.Debug(message, "version", auto.Version(), "platform", runtime.GOOS+"/"+runtime.GOARCH)
}

func nameLevel(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key == slog.LevelKey && attr.Value.Any() == auto.LevelProviderLogs {
		attr.Value = slog.StringValue("PROVIDER")
	}
	return attr
}

// leaveScreen moves a log that would draw over the console to a new file in dir.
func (d *debugLog) leaveScreen(dir string) error {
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
	d.file, d.unnamed = file, true
	d.mu.Unlock()
	d.introduce("console opened")
	return nil
}

func (d *debugLog) Write(line []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.file == nil {
		return d.stderr.Write(line)
	}
	n, err := d.file.Write(line)
	d.failure = cmp.Or(d.failure, err)
	return n, err
}

// end logs the command's outcome. A log that could not be written is told of, but fails no command.
func (d *debugLog) end(outcome error) {
	if d.log == nil {
		return
	}
	attrs := []any{"took", time.Since(d.began)}
	if outcome != nil {
		attrs = append(attrs, "error", outcome)
	}
	d.own.Debug("command ended", attrs...)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.file == nil {
		return
	}
	if err := cmp.Or(d.failure, d.file.Close()); err != nil {
		fmt.Fprintln(d.stderr, "warning: the debug log is incomplete:", err)
	}
	if d.unnamed {
		fmt.Fprintln(d.stderr, "The debug log is in", d.file.Name())
	}
}
