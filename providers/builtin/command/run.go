package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

const (
	// maxOutput bounds each stream, which is kept in state.
	maxOutput = 16 << 20
	// maxPassedOutput keeps an earlier output within what Linux allows one environment variable.
	maxPassedOutput = 127 << 10
	// backgroundWait is how long a process that a command left in the background may keep its streams open.
	backgroundWait = 2 * time.Second
)

var errStopped = errors.New("it was stopped")

// job is one run of a command.
type job struct {
	// previous holds the outputs of the resource's last command, if any.
	command, inputs, previous resource.Value
	timeout                   time.Duration
}

func (p *provider) workingDir(inputs resource.Value) string {
	dir := filepath.FromSlash(inputs.Field("dir").Text())
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(p.dir, dir)
}

// run returns a map of stdout and stderr. A command can print a secret in any form, so both are secret if it was
// given one.
func (p *provider) run(ctx context.Context, j job) (resource.Value, error) {
	if ctx.Err() != nil || p.running.Err() != nil {
		return resource.Null(), errors.New("the command was stopped before it started")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.running, func() { cancel(errStopped) })()
	if j.timeout > 0 {
		tooLong := func() { cancel(fmt.Errorf("it ran for longer than its timeout of %s", j.timeout)) }
		defer time.AfterFunc(j.timeout, tooLong).Stop()
	}
	overflow := func() { cancel(fmt.Errorf("it printed more than %d MiB; send its output to a file", maxOutput>>20)) }
	stdout := &capture{name: "stdout", overflow: overflow}
	stderr := &capture{name: "stderr", overflow: overflow}

	start := p.runLocal
	if !j.inputs.Field(connectionKey).IsNull() {
		start = p.runRemote
	}
	err := start(ctx, j, stdout, stderr)
	switch cause := context.Cause(ctx); {
	case !errors.Is(cause, errStopped) && !errors.Is(cause, context.Canceled):
		err = cmp.Or(cause, err)
	case err != nil:
		// Nobody knows how far it got. One that ended well just as the stop came has simply succeeded.
		err = fmt.Errorf("%w, so %w", errStopped, providers.ErrOutcomeUnknown)
	}
	previousIsSecret := j.previous.Field("stdout").IsSecret() || j.previous.Field("stderr").IsSecret()
	secret := givenSecret(j.inputs) || j.passesOutput() && previousIsSecret
	if err != nil {
		p.secrets.Add(j.inputs)
		p.secrets.Add(j.previous)
		printed := transcript(j.inputs.Field("logging").Text(), secret, p.secrets, stdout, stderr)
		return resource.Null(), fmt.Errorf("the command failed: %w%s", err, printed)
	}
	return resource.Map(map[string]resource.Value{
		"stdout": resource.String(stdout.String()).SecretIf(secret),
		"stderr": resource.String(stderr.String()).SecretIf(secret),
	}), nil
}

func (p *provider) runLocal(ctx context.Context, j job, stdout, stderr io.Writer) error {
	args := shell()
	if interpreter := j.inputs.Field("interpreter"); interpreter.Len() > 0 {
		args = nil
		for _, arg := range interpreter.Items() {
			args = append(args, arg.Text())
		}
	}
	cmd := exec.CommandContext(ctx, args[0], append(args[1:], j.command.Text())...)
	// Env is never nil, which would mean the process's own.
	cmd.Env = append(append([]string{}, p.env...), j.variables()...)
	cmd.Dir = p.workingDir(j.inputs)
	cmd.WaitDelay = backgroundWait
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(j.inputs.Field("stdin").Text()), stdout, stderr
	// Left to the start, a missing folder is reported as a missing shell.
	if _, err := os.Stat(cmd.Dir); err != nil {
		return fmt.Errorf("the command's folder: %w", err)
	}

	if err := RunIsolated(cmd); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// givenSecret reports whether a command can read a secret among its inputs. It cannot read its login.
func givenSecret(inputs resource.Value) bool { return inputs.Without(connectionKey).HasSecret() }

func (j job) passesOutput() bool {
	passes := j.inputs.Field("addPreviousOutputInEnv")
	return passes.IsNull() || passes.IsTrue()
}

// variables returns what a command gets beside its machine's own.
func (j job) variables() []string {
	var env []string
	for name, value := range j.inputs.Field("environment").Fields() {
		if !value.IsNull() {
			env = append(env, name+"="+value.Text())
		}
	}
	for _, stream := range []string{"stdout", "stderr"} {
		text := j.previous.Field(stream).Text()
		if j.passesOutput() && text != "" && len(text) <= maxPassedOutput && !strings.ContainsRune(text, 0) {
			env = append(env, "PULUMI_COMMAND_"+strings.ToUpper(stream)+"="+text)
		}
	}
	return env
}
