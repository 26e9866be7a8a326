//go:build unix && !linux

package plugin

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// isolated puts a provider beyond the terminal's Ctrl-C.
func isolated() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killWithCairn has a provider killed when Cairn dies. These systems have no call for that, so a shell waits on a pipe
// that only Cairn holds open.
func killWithCairn(provider *os.Process) (release func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", `read line || kill -s KILL -- "-$0"`, strconv.Itoa(provider.Pid))
	watcher.SysProcAttr = isolated()
	pipe, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	return func() {
		_, _ = pipe.Write([]byte("\n"))
		_ = watcher.Wait()
	}, nil
}
