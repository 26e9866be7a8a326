//go:build unix

package command

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
)

// The test runs itself as the process to be killed. The command and its child hold a pipe, which closes when both have
// died.
func TestACommandDiesWithThisProcess(t *testing.T) {
	const asVictim = "CAIRN_TEST_VICTIM"
	if os.Getenv(asVictim) != "" {
		cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", `sleep 120 && echo outlived & wait`)
		cmd.Stdout = os.Stdout
		wait, err := startWatched(cmd)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println("started")
		t.Fatal(wait())
	}
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), asVictim+"=1")
	pipe, err := victim.StdoutPipe()
	if err == nil {
		err = victim.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	first, _ := output.ReadString('\n')
	_ = victim.Process.Kill()
	rest, _ := io.ReadAll(output)
	_ = victim.Wait()
	if first != "started\n" || len(rest) > 0 {
		t.Errorf("the command printed %q, and then %q", first, rest)
	}
}
