package nodejs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/providers/builtin/command"
)

// pipeGrace is how long a child's own children may keep its output open after it has ended.
const pipeGrace = 2 * time.Second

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

// newChild reads what sdk/host/process.d.ts says of a command. The child is stopped when ctx ends.
func newChild(ctx context.Context, vm *jsvm.VM, workDir string, spec *goja.Object) *child {
	c := &child{
		ctx:     ctx,
		file:    spec.Get("file").String(),
		dir:     resolve(workDir, spec.Get("cwd").String()),
		env:     []string{},
		timeout: time.Duration(spec.Get("timeout").ToInteger()) * time.Millisecond,
	}
	c.stdout.limit = spec.Get("maxBuffer").ToInteger()
	c.stderr.limit = c.stdout.limit
	vm.Check(errors.Join(
		vm.ExportTo(spec.Get("args"), &c.args),
		vm.ExportTo(spec.Get("env"), &c.env),
		vm.ExportTo(spec.Get("input"), &c.input),
	))
	c.input = bytes.Clone(c.input)
	return c
}

// executable searches the child's own PATH, where exec would search this process's.
func (c *child) executable() (string, error) {
	folders := []string{""}
	if filepath.Base(c.file) == c.file {
		folders = []string{"/usr/bin", "/bin"}
		for _, pair := range c.env {
			key, value, _ := strings.Cut(pair, "=")
			if key == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(key, "PATH") {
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

// run waits for the process. It does not touch the runtime, so any goroutine may call it.
func (c *child) run() {
	path, err := c.executable()
	c.status, c.failure = -1, err
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(c.ctx, cmp.Or(c.timeout, time.Duration(1<<63-1)))
	defer cancel()
	c.stdout.stop, c.stderr.stop = cancel, cancel
	cmd := exec.CommandContext(ctx, path, c.args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = c.dir, c.env, pipeGrace
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.input), &c.stdout, &c.stderr
	err = command.RunIsolated(cmd)
	c.timedOut = err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded)
	if cmd.ProcessState != nil {
		c.status = cmd.ProcessState.ExitCode()
	} else if !c.timedOut {
		c.failure = err
	}
}

func (c *child) result(vm *jsvm.VM) goja.Value {
	result := jsvm.Bindings{
		"stdout": vm.NewArrayBuffer(c.stdout.data.Bytes()),
		"stderr": vm.NewArrayBuffer(c.stderr.data.Bytes()),
		"status": c.status,
	}
	switch {
	case c.failure != nil:
		result["error"] = systemError(vm, c.failure, "spawn", c.file)
	case c.timedOut:
		result["stopped"] = "ETIMEDOUT"
	case c.stdout.overflow || c.stderr.overflow:
		result["stopped"] = "ENOBUFS"
	}
	return vm.Object(result)
}
