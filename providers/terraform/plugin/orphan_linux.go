package plugin

import (
	"os"
	"syscall"
)

// isolated puts a provider beyond the terminal's Ctrl-C, and has the kernel kill it when Cairn dies.
func isolated() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func killWithCairn(*os.Process) (release func(), err error) { return func() {}, nil }
