//go:build unix

package tui

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/cairn/cairn/tui/internal/tmux"
)

func TestTheRealBinaryInARealTerminal(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("this needs tmux")
	}
	dir, scratch := t.TempDir(), t.TempDir()
	binary := filepath.Join(dir, "cairn")
	if out, err := exec.Command("go", "build", "-o", binary, "../cmd/cairn").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	env := []string{"TERM=xterm-256color", "HOME=" + scratch, "TMPDIR=" + scratch, "PATH=" + os.Getenv("PATH")}

	t.Run("a command asks the terminal nothing", func(t *testing.T) {
		cmd := exec.Command(binary, "version")
		cmd.Env = env
		terminal := must(pty.Start(cmd))
		defer terminal.Close()
		out, _ := io.ReadAll(terminal) // it ends in EIO
		check(t, cmd.Wait())
		if len(out) == 0 || bytes.ContainsRune(out, '\x1b') {
			t.Errorf("cairn version wrote %q", out)
		}
	})

	t.Run("a provider asks a question", func(t *testing.T) { testProviderPrompts(t, binary) })

	t.Run("the demo is stepped through", func(t *testing.T) {
		editor := filepath.Join(dir, "editor")
		check(t, os.WriteFile(editor, []byte("#!/bin/sh\ntest -t 1 && echo \"editing $1 ${2##*/} on $TERM\"; read -r _\n"), 0o755))
		terminal := must(tmux.Start(120, 50, append(env, "EDITOR="+editor), "sh", "-c", `"$0" demo; echo "exit $?"; read -r _`, binary))
		defer terminal.Close()
		see := func(text string) {
			t.Helper()
			_, err := terminal.AwaitText(text)
			check(t, err)
		}
		// A prompt ignores a key that comes too soon after it, which on a busy machine any key may.
		press := func(key, then string) {
			t.Helper()
			for {
				check(t, terminal.Press(key))
				screen, err := terminal.Await(func(screen string) bool {
					return strings.Contains(screen, then) || strings.Contains(screen, "Ignored a key")
				})
				check(t, err)
				if strings.Contains(screen, then) {
					return
				}
				check(t, terminal.Press("F12"))
				_, err = terminal.Await(func(screen string) bool { return !strings.Contains(screen, "Ignored a key") })
				check(t, err)
			}
		}

		see("never deployed")
		press("p", "a apply")
		press("e", "editing +11 index.ts on xterm-256color")
		press("Enter", "8 × mode")
		must(terminal.Run("resize-window", "-x", "80", "-y", "50"))
		see("enter details")
		press("s", "Step 1 of 14")
		press("r", "delete cairn.local.File  legacy-cache")
		press("y", "✓ Deployed")
		live := must(filepath.Glob(filepath.Join(scratch, "*", "workspace", "app", "live", "dev", "releases", "*", "*")))
		if len(live) != 1 || !strings.HasSuffix(live[0], "1.5.0/manifest.json") {
			t.Errorf("the releases hold %q", live)
		}
		press("q", "exit 0")
		see("app/dev: update #3 succeeded")
		if left := must(os.ReadDir(scratch)); len(left) > 0 {
			t.Errorf("the demo left %v behind", left)
		}
	})
}
