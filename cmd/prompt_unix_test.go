//go:build unix

package cmd

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// dialogue runs cairn on a terminal too plain for the console. Each question is followed by its answer, which is
// typed once the question shows. It returns all that was shown, and whether the command succeeded.
func dialogue(t *testing.T, dir, args string, exchanges ...string) (string, bool) {
	t.Helper()
	command := exec.Command("cairn", strings.Fields(args)...)
	command.Dir = dir
	command.Env = []string{
		"TERM=dumb", "PATH=" + os.Getenv("PATH"), "CAIRN_HOME=" + filepath.Join(dir, ".home"),
		"CAIRN_PASSPHRASE=opensesame",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(dir, "no-bus"), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
	var shown []byte
	for from, chunk := 0, make([]byte, 4096); ; {
		n, err := terminal.Read(chunk)
		shown = append(shown, chunk[:n]...)
		if err != nil {
			break
		}
		if len(exchanges) > 0 && bytes.Contains(shown[from:], []byte(exchanges[0])) {
			_, _ = terminal.WriteString(exchanges[1])
			from, exchanges = len(shown), exchanges[2:]
		}
	}
	succeeded := command.Wait() == nil
	if len(exchanges) > 0 {
		t.Fatalf("cairn %s never asked %q:\n%s", args, exchanges[0], shown)
	}
	return string(shown), succeeded
}

func TestQuestionsOnAPlainTerminal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("Cairn.yaml", "name: app\n")
	write("index.ts", `import * as local from "@cairn/local";
const a = new local.File("a", { path: "a.txt", content: "a" });
new local.File("b", { path: "b.txt", content: "b" }, { dependsOn: a });`)
	dialogue(t, dir, "stack init dev")

	for _, c := range []struct {
		args      string
		exchanges []string
		succeeds  bool
		files     string
		protect   bool
	}{
		{args: "up", exchanges: []string{"[y/N]", "\n"}},
		{args: "up", exchanges: []string{"[y/N]", "\x03"}},
		{args: "up --step", exchanges: []string{"1 dependent), r run", "what\n", "q stop:", "y\n", "q stop:", "n\n"},
			succeeds: true, files: "a"},
		{args: "up", exchanges: []string{"[y/N]", "y\n"}, succeeds: true, files: "ab"},
		{args: "destroy --yes", protect: true, exchanges: []string{"type dev", "y\n"}, files: "ab"},
		{args: "destroy --step=destructive",
			exchanges: []string{"type dev", "dev\n", "q stop:", "y\n", "q stop:", "q\n"}, files: "a"},
	} {
		if c.protect {
			write("Cairn.dev.yaml", "protected: true\n")
		}
		shown, succeeded := dialogue(t, dir, c.args, c.exchanges...)
		files := ""
		for _, name := range []string{"a", "b"} {
			if _, err := os.Stat(filepath.Join(dir, name+".txt")); err == nil {
				files += name
			}
		}
		if succeeded != c.succeeds || files != c.files {
			t.Fatalf("cairn %s with %q: succeeded %v, and left the files %q:\n%s", c.args, c.exchanges, succeeded,
				files, shown)
		}
	}
}
