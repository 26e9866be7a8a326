package command

import (
	"os/exec"
	"syscall"
)

func shell() []string { return []string{"cmd", "/C"} }

// RunIsolated keeps the console's Ctrl-C from a command, so that it can finish.
func RunIsolated(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd.Run()
}
