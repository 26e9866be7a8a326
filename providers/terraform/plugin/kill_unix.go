//go:build unix

package plugin

import (
	"os"
	"syscall"
)

// killTree kills a provider's process group.
func killTree(provider *os.Process) {
	_ = syscall.Kill(-provider.Pid, syscall.SIGKILL)
}
