package cmd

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

	"github.com/cairn/cairn/state/resource"
)

func (a *app) envRunCommand() *cobra.Command {
	var attached bool
	c := &cobra.Command{
		Use: "run NAME -- COMMAND [ARGUMENT...]", Short: "Run a command with an environment's variables and files", Args: takes(2, -1),
		Long: "The environment's secrets are masked in what the command prints, line by line. Its exit code is passed on.",
	}
	c.RunE = a.onEnvironment(true, func(ctx context.Context, e envCall) error {
		opened, err := e.Open(ctx, e.Ref, true)
		if err != nil {
			return err
		}
		environ, err := a.opened.Environ(opened)
		if err != nil {
			return err
		}
		// The command is the user's own, and may be Cairn itself, so it keeps the credentials that their shell set.
		environ = append(a.env.Credentials(), environ...)
		child := exec.Command(e.args[0], e.args[1:]...)
		child.Dir, child.Env, child.Stdin, child.Stdout, child.Stderr = a.dir, environ, a.in, a.out.Writer, a.err.Writer
		if !attached && opened.Values.HasSecret() {
			known := &resource.SecretTexts{}
			known.Add(opened.Values)
			out, log := &masking{to: child.Stdout, known: known}, &masking{to: child.Stderr, known: known}
			defer out.flush()
			defer log.flush()
			child.Stdout, child.Stderr = out, log
		}
		return a.runChild(child)
	})
	c.Flags().BoolVarP(&attached, "interactive", "i", false, "give the command the terminal itself, and mask nothing")
	return c
}

// runChild passes on requests to end, and the exit code. A terminal sends its own interrupt to the child.
func (a *app) runChild(child *exec.Cmd) error {
	a.onScreen.Store(true)
	defer a.onScreen.Store(false)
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
			if s != os.Interrupt || !isTerminal(a.in) && !a.err.terminal {
				_ = child.Process.Signal(s)
			}
		}
	}()
	err := child.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			return exitCode(128 + int(status.Signal()))
		}
		return exitCode(exit.ExitCode())
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// masking holds back the last, unfinished line, in which a secret may be only half written.
type masking struct {
	to      io.Writer
	known   *resource.SecretTexts
	pending []byte
}

func (m *masking) Write(data []byte) (int, error) {
	end := bytes.LastIndexAny(data, "\r\n") + 1
	if end == 0 {
		m.pending = append(m.pending, data...)
		return len(data), nil
	}
	_, err := io.WriteString(m.to, m.known.Scrub(string(m.pending)+string(data[:end])))
	m.pending = append(m.pending[:0], data[end:]...)
	return len(data), err
}

func (m *masking) flush() { _, _ = io.WriteString(m.to, m.known.Scrub(string(m.pending))) }
