// Package process holds what the operating system gives a command: its streams, variables and working folder.
package process

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/userfile"
)

// Process is the surroundings of one command.
type Process struct {
	Env auto.Env
	In  io.Reader
	// Out takes results. Err takes progress, questions and errors.
	Out, Err *output.Printer
	// Dir is --cwd, and empty without it.
	Dir string
	// Abort is closed at the second signal. The first ends the command's context.
	Abort chan struct{}

	screenTaken atomic.Bool
}

// New returns a Process with the given variables and streams.
func New(env auto.Env, stdin io.Reader, stdout, stderr io.Writer) *Process {
	return &Process{
		Env:   env,
		In:    stdin,
		Out:   output.NewPrinter(stdout),
		Err:   output.NewPrinter(stderr),
		Abort: make(chan struct{}),
	}
}

// TakeScreen notes that the console or a child process has the terminal, until release is called.
func (p *Process) TakeScreen() (release func()) {
	p.screenTaken.Store(true)
	return func() { p.screenTaken.Store(false) }
}

// ScreenTaken reports whether printing would disturb the console or a child process.
func (p *Process) ScreenTaken() bool { return p.screenTaken.Load() }

// InputIsTerminal reports whether standard input is a terminal.
func (p *Process) InputIsTerminal() bool { return output.IsTerminal(p.In) }

// Path returns a file that the user named, relative to --cwd.
func (p *Process) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// ReadInput reads a file that the user named, or for "-" standard input, up to a limit in bytes. An error calls the
// input what, as in "the export".
func (p *Process) ReadInput(ctx context.Context, name, what string, limit int) ([]byte, error) {
	from := p.In
	if name != "-" {
		file, err := os.Open(p.Path(name))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	return Interruptibly(ctx, func() ([]byte, error) { return userfile.ReadAll(from, what, limit) })
}

// Interruptibly gives up on a read of standard input when ctx ends.
func Interruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := read()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, auto.ErrStopped
	}
}
