package env

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/state/resource"
)

func (cmds Commands) run() *cobra.Command {
	var attached bool
	c := &cobra.Command{
		Use:   "run NAME -- COMMAND [ARGUMENT...]",
		Short: "Run a command with an environment's variables and files",
		Long: "The environment's secrets are masked in what the command prints, line by line. " +
			"Its exit code is passed on.",
		Args: cmdline.Takes(2, cmdline.Unlimited),
	}
	c.RunE = cmds.onRevision(func(ctx context.Context, e target) error {
		opened, err := e.store.Open(ctx, e.ref, true)
		if err != nil {
			return err
		}
		child, err := cmds.childIn(ctx, opened, e.args)
		if err != nil {
			return err
		}
		if !attached && opened.Values.HasSecret() {
			known := &resource.SecretTexts{}
			known.Add(opened.Values)
			stdout := &maskingWriter{to: child.Stdout, known: known}
			stderr := &maskingWriter{to: child.Stderr, known: known}
			defer stdout.flush()
			defer stderr.flush()
			child.Stdout = stdout
			child.Stderr = stderr
		}
		return runChild(cmds.Proc, child)
	})
	c.Flags().BoolVarP(&attached, "interactive", "i", false, "give the command the terminal itself, and mask nothing")
	return c
}

// childIn returns a command with an environment's variables, on this process's streams.
func (cmds Commands) childIn(ctx context.Context, opened *environment.Opened, words []string) (*exec.Cmd, error) {
	w, err := cmds.Open.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	variables, err := w.Environ(opened)
	if err != nil {
		return nil, err
	}
	child := exec.Command(words[0], words[1:]...)
	// The command is the user's own, and may be Cairn itself, so it keeps the credentials that their shell set.
	child.Env = append(cmds.Proc.Env.Credentials(), variables...)
	child.Dir = cmds.Proc.Dir
	child.Stdin = cmds.Proc.In
	child.Stdout = cmds.Proc.Out.Writer
	child.Stderr = cmds.Proc.Err.Writer
	return child, nil
}

// runChild passes signals on to the child, and returns its exit code.
func runChild(proc *process.Process, child *exec.Cmd) error {
	release := proc.TakeScreen()
	defer release()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP, os.Interrupt)
	defer close(signals)
	defer signal.Stop(signals)
	// What the child leaves running in the background may hold its output open.
	child.WaitDelay = time.Second
	if err := child.Start(); err != nil {
		return err
	}
	go func() {
		for s := range signals {
			// A terminal sends Ctrl-C to the child too, which must not get it twice.
			fromTerminal := s == os.Interrupt && (proc.InputIsTerminal() || proc.Err.Terminal)
			if !fromTerminal {
				_ = child.Process.Signal(s)
			}
		}
	}()
	err := child.Wait()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitCodeOf(failure)
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// exitCodeOf follows shells, in which a child that a signal killed ends with 128 plus the signal's number.
func exitCodeOf(failure *exec.ExitError) exit.Code {
	if status, ok := failure.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exit.Code(128 + int(status.Signal()))
	}
	return exit.Code(failure.ExitCode())
}

// maskingWriter masks secrets. It holds back the last, unfinished line, in which a secret may be only half written.
type maskingWriter struct {
	to      io.Writer
	known   *resource.SecretTexts
	pending []byte
}

func (m *maskingWriter) Write(data []byte) (int, error) {
	end := bytes.LastIndexAny(data, "\r\n") + 1
	if end == 0 {
		m.pending = append(m.pending, data...)
		return len(data), nil
	}
	_, err := io.WriteString(m.to, m.known.Scrub(string(m.pending)+string(data[:end])))
	m.pending = append(m.pending[:0], data[end:]...)
	return len(data), err
}

func (m *maskingWriter) flush() { _, _ = io.WriteString(m.to, m.known.Scrub(string(m.pending))) }
