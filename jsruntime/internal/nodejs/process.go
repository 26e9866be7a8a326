package nodejs

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// Process is the program's own process, as Node's process and child_process modules show it.
type Process struct {
	VM      *jsvm.VM
	Loop    *eventloop.Loop
	WorkDir string
	// Environ and Credentials are as in jsruntime.Options.
	Environ, Credentials []string
	// CredentialRead is told of each credential's value that the program reads.
	CredentialRead func(value string)
	// ErrorHere returns an error at the place in the program that is running.
	ErrorHere func(message string) error
	// ProviderContext stops the children of dynamic providers. The loop's context stops all others.
	ProviderContext context.Context

	// children counts the processes that run in the background.
	children int
	// emit emits an event on process. It is nil until the program listens for beforeExit or exit.
	emit goja.Value
}

// Bindings returns the module host/process.
func (p *Process) Bindings() jsvm.Bindings {
	return jsvm.Bindings{
		"environ":     append([]string{}, p.Environ...),
		"platform":    strings.Replace(runtime.GOOS, "windows", "win32", 1),
		"arch":        strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
		"pid":         os.Getpid(),
		"cpus":        runtime.NumCPU(),
		"hostname":    os.Hostname,
		"credentials": append([]string{}, p.Credentials...),
		"expose": func(text string) string {
			p.CredentialRead(text)
			return text
		},
		"exit": func(code int) {
			// Even a clean exit leaves the rest of the program undeclared, which must not read as deleted.
			p.VM.Interrupt(p.ErrorHere(fmt.Sprintf("the program called process.exit(%d) before its end", code)))
		},
		"onEnd": func(emit goja.Value) { p.emit = emit },
		"runSync": func(spec *goja.Object) goja.Value {
			c := p.newChild(spec)
			c.run()
			return c.result(p.VM)
		},
		"run": p.runInBackground,
	}
}

func (p *Process) newChild(spec *goja.Object) *child {
	ctx := p.Loop.Context()
	if p.Loop.Scope() == eventloop.InProvider {
		// A step that has started is allowed to finish, whatever becomes of the program.
		ctx = p.ProviderContext
	}
	return newChild(ctx, p.VM, p.WorkDir, spec)
}

func (p *Process) runInBackground(spec *goja.Object, done goja.Value) {
	c := p.newChild(spec)
	answer := p.Loop.Request()
	finish := p.Loop.Callback(p.Loop.Scope(), func() { p.VM.Invoke(done, c.result(p.VM)) })
	p.children++
	go func() {
		c.run()
		answer(func() {
			p.children--
			finish()
		})
	}()
}

// HasChildren reports whether a process that was started in the background is still running.
func (p *Process) HasChildren() bool { return p.children > 0 }

// Drain drains the loop, and emits beforeExit. As in Node, that comes again after a listener has started something.
func (p *Process) Drain() error {
	err := p.Loop.Drain()
	waits := -1
	for err == nil && p.emit != nil && waits != p.Loop.Counts().Waits {
		waits = p.Loop.Counts().Waits
		p.Loop.Later(func() { p.emitEvent("beforeExit", 0) })
		err = p.Loop.Drain()
	}
	return err
}

// EmitExit emits exit, unless the run was cancelled, and returns what a listener threw. As in Node, nothing that a
// listener starts is waited for.
func (p *Process) EmitExit(failed bool) error {
	if p.emit == nil || p.Loop.Context().Err() != nil {
		return nil
	}
	code := 0
	if failed {
		code = 1
	}
	return p.VM.Catch(func() { p.emitEvent("exit", code) })
}

func (p *Process) emitEvent(name string, code int) {
	p.VM.Invoke(p.emit, p.VM.ToValue(name), p.VM.ToValue(code))
}
