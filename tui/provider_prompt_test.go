//go:build unix

package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/tui/internal/tmux"
)

// askForCode is a credential_process. It asks once on the terminal, in the way that ASK names, and then remembers.
const askForCode = `#!/bin/sh
if ! test -s code; then
  case $ASK in
  hidden) exec 3<>/dev/tty; stty -echo <&3; printf 'MFA code: ' >&3; read -r code <&3; stty echo <&3 ;;
  stderr) printf 'MFA code: ' >&2; read -r code </dev/tty ;;
  *) printf 'MFA code: ' >/dev/tty; read -r code </dev/tty ;;
  esac
  printf %s "$code" >code
fi
test "$(cat code)" = 314159 && echo '{"Version": 1, "AccessKeyId": "testing", "SecretAccessKey": "testing"}'
`

// testProviderPrompts has the real aws provider run a credential_process, on the real binary.
func testProviderPrompts(t *testing.T, binary string) {
	plugins := testbed.Providers(t, "aws")
	_, moto := testbed.Moto(t)
	moto = slices.DeleteFunc(moto, func(entry string) bool { return strings.Contains(entry, "ACCESS_KEY") })
	home := t.TempDir()

	start := func(t *testing.T, name, ask, term, args string) (terminal *tmux.Terminal, see func(string) string) {
		dir := t.TempDir()
		for file, text := range map[string]string{
			"Cairn.yaml": "name: app\n",
			"index.ts":   `import * as aws from "@pulumi/aws"; new aws.sns.Topic("alerts");`,
			"ask":        askForCode,
			"aws.ini":    "[default]\ncredential_process = ./ask\n",
		} {
			check(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o755))
		}
		env := append(slices.Clone(moto), "PATH="+os.Getenv("PATH"), "CAIRN_HOME="+home, "CAIRN_PROVIDER_PATH="+plugins,
			"AWS_CONFIG_FILE="+filepath.Join(dir, "aws.ini"), "ASK="+ask, "TERM="+term, "CAIRN_PASSPHRASE=for-the-test")
		create := exec.Command(binary, "-C", dir, "stack", "init", name)
		create.Env = env
		check(t, create.Run())
		script := `trap : INT; "$0" -C "$1" ` + args + `; echo "exit $?"; read -r _`
		terminal = must(tmux.Start(120, 40, env, "sh", "-c", script, binary, dir))
		t.Cleanup(terminal.Close)
		return terminal, func(text string) string {
			t.Helper()
			screen, err := terminal.AwaitText(text)
			check(t, err)
			return screen
		}
	}
	answer := func(t *testing.T, terminal *tmux.Terminal) {
		for _, key := range []string{"31415x", "BSpace", "9", "Enter"} {
			check(t, terminal.Press(key))
		}
	}

	t.Run("in the console", func(t *testing.T) {
		terminal, see := start(t, "console", "tty", "xterm-256color", "up")
		see("The aws provider is using the terminal")
		see("MFA code:")
		answer(t, terminal)
		see("a apply")
		check(t, terminal.Press("q"))
		see("exit ")
		see("MFA code: 314159")
	})
	t.Run("in plain output, with a hidden answer", func(t *testing.T) {
		terminal, see := start(t, "plain", "hidden", "dumb", "up")
		see("MFA code:")
		answer(t, terminal)
		see("[y/N]")
		check(t, terminal.Press("y"))
		check(t, terminal.Press("Enter"))
		if screen := see("exit 0"); strings.Contains(screen, "31415") {
			t.Errorf("the answer shows:\n%s", screen)
		}
	})
	t.Run("interrupted, with the question on standard error", func(t *testing.T) {
		terminal, see := start(t, "interrupted", "stderr", "xterm-256color", "preview")
		see("MFA code:")
		check(t, terminal.Press("C-c"))
		see("exit 1")
	})
}
