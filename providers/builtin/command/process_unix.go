//go:build unix

package command

import (
	"fmt"
	"os/exec"
	"syscall"
)

func shell() []string { return []string{"/bin/sh", "-c"} }

// RunIsolated runs a command in a session of its own. The terminal's Ctrl-C then lets it finish, a prompt fails
// instead of drawing over the console, and a stop reaches its children. If this process dies first, so do they.
func RunIsolated(cmd *exec.Cmd) error {
	wait, err := startWatched(cmd)
	if err != nil {
		return err
	}
	return wait()
}

func startWatched(cmd *exec.Cmd) (wait func() error, err error) {
	// The watcher reads the command's process group, and then a line that releases it. Only the death of this process
	// closes the pipe in between.
	watcher := exec.Command("/bin/sh", "-c", `read -r group && { read -r _ || kill -s KILL -- "-$group"; }`)
	watcher.SysProcAttr, watcher.Env = &syscall.SysProcAttr{Setsid: true}, []string{}
	lifeline, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the shell that watches over it: %w", err)
	}
	dismiss := func() {
		_ = lifeline.Close()
		_ = watcher.Wait() // it fails when the command never started
	}

	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		dismiss()
		return nil, err
	}
	// A watcher that has been killed is no reason to fail the command.
	_, _ = fmt.Fprintln(lifeline, cmd.Process.Pid)
	return func() error {
		defer dismiss()
		err := cmd.Wait()
		_, _ = fmt.Fprintln(lifeline)
		return err
	}, nil
}
