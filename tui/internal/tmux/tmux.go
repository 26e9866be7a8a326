// Package tmux runs a program in a real terminal, on a tmux server of its own, for tests and pictures.
package tmux

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// timeout bounds each wait for the screen.
	timeout = 2 * time.Minute
	// pollInterval is how often the screen is looked at. tmux gives no signal when it changes.
	pollInterval = 25 * time.Millisecond
	// pause is long enough that the console takes the next key for a deliberate one.
	pause = 250 * time.Millisecond
)

// Terminal is one tmux pane. It stays open after its program has ended.
type Terminal struct{ dir string }

// Start runs a command with exactly the given environment.
func Start(width, height int, env []string, command ...string) (*Terminal, error) {
	// A socket's path is short by necessity, so it cannot go in a test's folder.
	dir, err := os.MkdirTemp("", "tmux")
	if err != nil {
		return nil, err
	}
	t := &Terminal{dir: dir}
	args := []string{
		"start-server", ";", "set", "-g", "remain-on-exit", "on", ";", "set", "-g", "status", "off", ";",
		"new-session", "-d", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "env", "-i",
	}
	if _, err := t.Run(append(append(args, env...), command...)...); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Run runs a tmux command.
func (t *Terminal) Run(args ...string) (string, error) {
	server := []string{"-u", "-f", os.DevNull, "-S", filepath.Join(t.dir, "socket")}
	out, err := exec.Command("tmux", append(server, args...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("tmux %s: %w: %s", args[0], err, out)
	}
	return string(out), nil
}

// Press sends a key, by tmux's name for it, or types a word.
func (t *Terminal) Press(key string) error {
	time.Sleep(pause)
	_, err := t.Run("send-keys", "--", key)
	return err
}

// Await returns the screen's text once it passes a test.
func (t *Terminal) Await(passes func(screen string) bool) (string, error) {
	for deadline := time.Now().Add(timeout); ; time.Sleep(pollInterval) {
		screen, err := t.Run("capture-pane", "-p")
		if err != nil || passes(screen) {
			return screen, err
		}
		if time.Now().After(deadline) {
			return screen, fmt.Errorf("the screen stayed at:\n%s", screen)
		}
	}
}

// AwaitText returns the screen's text once it contains the given text.
func (t *Terminal) AwaitText(text string) (string, error) {
	return t.Await(func(screen string) bool { return strings.Contains(screen, text) })
}

// Close ends the server, and with it the program.
func (t *Terminal) Close() {
	_, _ = t.Run("kill-server") // it may never have started
	_ = os.RemoveAll(t.dir)
}
