// Command picture drives the real binary in tmux and saves its screen as SVG. With no arguments, from the
// repository's root, it makes the README's picture again.
//
// Each argument is a key by tmux's name (Enter, Escape, C-d), a word to type, or a file ending in .svg to save.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn/cairn/tui/internal/tmux"
)

type options struct {
	binary, command, env string
	width, height        int
	script               []string
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "", "a built cairn (default: build ./cmd/cairn)")
	flag.StringVar(&o.command, "command", "demo", "cairn's arguments")
	flag.StringVar(&o.env, "env", "", "more variables, such as 'NO_COLOR=1'")
	flag.IntVar(&o.width, "width", 128, "columns")
	flag.IntVar(&o.height, "height", 18, "rows")
	flag.Parse()
	o.script = flag.Args()
	if len(o.script) == 0 {
		o.script = []string{"p", "j", "docs/console.svg"}
	}
	if err := o.run(); err != nil {
		log.Fatal(err)
	}
}

func (o options) run() error {
	dir, err := os.MkdirTemp("", "cairn-picture")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := cmp.Or(o.binary, filepath.Join(dir, "cairn"))
	if o.binary == "" {
		if out, err := exec.Command("go", "build", "-o", binary, "./cmd/cairn").CombinedOutput(); err != nil {
			return fmt.Errorf("building cairn: %w\n%s", err, out)
		}
	}
	env := []string{
		"TERM=xterm-256color", "COLORTERM=truecolor", "HOME=" + dir, "TMPDIR=" + dir, "PATH=" + os.Getenv("PATH"),
	}
	env = append(env, strings.Fields(o.env)...)
	command := append([]string{binary}, strings.Fields(o.command)...)
	terminal, err := tmux.Start(o.width, o.height, env, command...)
	if err != nil {
		return err
	}
	defer terminal.Close()
	if _, err := terminal.AwaitText("╭"); err != nil {
		return err
	}
	for _, step := range o.script {
		if err := o.play(terminal, step); err != nil {
			return err
		}
	}
	return nil
}

func (o options) play(terminal *tmux.Terminal, step string) error {
	const stillness = 300 * time.Millisecond
	last, since := "", time.Now()
	_, err := terminal.Await(func(screen string) bool {
		if screen != last || strings.ContainsAny(screen, "◐◓◑◒") {
			last, since = screen, time.Now()
		}
		return time.Since(since) > stillness
	})
	if err != nil {
		return err
	}
	if !strings.HasSuffix(step, ".svg") {
		return terminal.Press(step)
	}
	screen, err := terminal.Run("capture-pane", "-p", "-e", "-N")
	if err != nil {
		return err
	}
	return os.WriteFile(step, []byte(render(screen, o.width, o.height)), 0o644)
}
