package jsruntime

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/providers/builtin/command"
	"github.com/cairn/cairn/state/resource"
)

// pipeGrace is how long a child's own children may keep its output open after it has ended.
const pipeGrace = 2 * time.Second

func (r *run) processBindings() bindings {
	return bindings{
		"environ":     append([]string{}, r.options.Environ...),
		"platform":    strings.Replace(runtime.GOOS, "windows", "win32", 1),
		"arch":        strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
		"pid":         os.Getpid(),
		"cpus":        runtime.NumCPU(),
		"hostname":    os.Hostname,
		"credentials": append([]string{}, r.options.Credentials...),
		"expose": func(text string) string {
			r.monitor.MarkUntracked(resource.String(text).AsSecret())
			return text
		},
		"exit": func(code int) {
			// Even a clean exit leaves the rest of the program undeclared, which must not read as deleted.
			r.vm.Interrupt(r.faultIn(r.frames(), fmt.Sprintf("the program called process.exit(%d) before its end", code)))
		},
		"onEnd":   func(emit goja.Value) { r.emitEnd = emit },
		"runSync": func(spec *goja.Object) goja.Value { return r.childResult(r.newChild(spec).run()) },
		"run": func(spec *goja.Object, done goja.Value) {
			c, answer, s := r.newChild(spec), r.request(), r.scope
			finish := r.callback(s, func() { r.invoke(done, r.childResult(c)) })
			r.children++
			go func() {
				c.run()
				answer(func() {
					r.children--
					finish()
				})
			}()
		},
	}
}

// finishProcess is finish with the events that Node has at a program's end. As there, beforeExit comes again after a
// listener has started something, and nothing that an exit listener starts is waited for.
func (r *run) finishProcess() error {
	err := r.drain()
	for waits := -1; err == nil && r.emitEnd != nil && waits != r.waits; {
		waits = r.waits
		r.later(func() { r.invoke(r.emitEnd, r.vm.ToValue("beforeExit"), r.vm.ToValue(0)) })
		err = r.drain()
	}
	if err == nil {
		err = r.finish()
	}
	if r.emitEnd == nil || r.ctx.Err() != nil {
		return err
	}
	code := 0
	if err != nil {
		code = 1
	}
	return cmp.Or(err, r.fault(r.call(func() { r.invoke(r.emitEnd, r.vm.ToValue("exit"), r.vm.ToValue(code)) })))
}

// child is a process that the program runs, with its output kept in memory.
type child struct {
	ctx            context.Context
	file, dir      string
	args, env      []string
	input          []byte
	timeout        time.Duration
	stdout, stderr limitedBuffer
	status         int
	timedOut       bool
	failure        error
}

// limitedBuffer stops its process when that writes more than the limit.
type limitedBuffer struct {
	data     bytes.Buffer
	limit    int64
	overflow bool
	stop     func()
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if int64(b.data.Len()+len(p)) > b.limit {
		b.overflow = true
		b.stop()
		return len(p), nil
	}
	return b.data.Write(p)
}

func (r *run) newChild(spec *goja.Object) *child {
	c := &child{
		ctx: r.ctx, file: spec.Get("file").String(), dir: r.resolve(spec.Get("cwd").String()), env: []string{},
		timeout: time.Duration(spec.Get("timeout").ToInteger()) * time.Millisecond,
	}
	if r.scope == inProvider {
		// A step that has started is allowed to finish, whatever becomes of the program.
		c.ctx = r.options.Dynamic.stopped
	}
	c.stdout.limit = spec.Get("maxBuffer").ToInteger()
	c.stderr.limit = c.stdout.limit
	r.check(errors.Join(r.vm.ExportTo(spec.Get("args"), &c.args), r.vm.ExportTo(spec.Get("env"), &c.env), r.vm.ExportTo(spec.Get("input"), &c.input)))
	c.input = bytes.Clone(c.input)
	return c
}

// executable searches the child's own PATH, where exec would search this process's.
func (c *child) executable() (string, error) {
	folders := []string{""}
	if filepath.Base(c.file) == c.file {
		folders = []string{"/usr/bin", "/bin"}
		for _, pair := range c.env {
			if key, value, _ := strings.Cut(pair, "="); key == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(key, "PATH") {
				folders = filepath.SplitList(value)
			}
		}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, c.file)
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.dir, path)
		}
		if found, err := exec.LookPath(path); err == nil {
			return found, nil
		}
	}
	return "", exec.ErrNotFound
}

func (c *child) run() *child {
	path, err := c.executable()
	if c.status, c.failure = -1, err; err != nil {
		return c
	}
	ctx, cancel := context.WithTimeout(c.ctx, cmp.Or(c.timeout, time.Duration(1<<63-1)))
	defer cancel()
	c.stdout.stop, c.stderr.stop = cancel, cancel
	cmd := exec.CommandContext(ctx, path, c.args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = c.dir, c.env, pipeGrace
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.input), &c.stdout, &c.stderr
	err = command.RunIsolated(cmd)
	if c.timedOut = err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded); cmd.ProcessState != nil {
		c.status = cmd.ProcessState.ExitCode()
	} else if !c.timedOut {
		c.failure = err
	}
	return c
}

func (r *run) childResult(c *child) goja.Value {
	result := bindings{"stdout": r.vm.NewArrayBuffer(c.stdout.data.Bytes()), "stderr": r.vm.NewArrayBuffer(c.stderr.data.Bytes()), "status": c.status}
	switch {
	case c.failure != nil:
		result["error"] = r.systemError(c.failure, "spawn", c.file)
	case c.timedOut:
		result["stopped"] = "ETIMEDOUT"
	case c.stdout.overflow || c.stderr.overflow:
		result["stopped"] = "ENOBUFS"
	}
	return r.object(result)
}
