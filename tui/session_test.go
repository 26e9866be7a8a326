package tui

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"filippo.io/age"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/keys"
)

const patience = 2 * time.Minute

// prelude is the first line of every test program, so that line 2 is the program's own first.
const prelude = `import * as pulumi from "@pulumi/pulumi"; const config = new pulumi.Config(); ` +
	`const thing = (name, inputs = {}, options) => new pulumi.CustomResource("fake:index:Thing", name, { name: pulumi.getStack() + "-" + name, ...inputs }, options);` + "\n"

// world is a workspace with the real engine, runtime and state, and a cloud in memory.
type world struct {
	tb      testing.TB
	options auto.Options
	cloud   *fake.Cloud

	mu     sync.Mutex
	before func(fake.Call) error
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func newWorld(tb testing.TB) *world {
	w := &world{tb: tb, cloud: &fake.Cloud{}}
	w.cloud.Before = func(call fake.Call) error {
		w.mu.Lock()
		before := w.before
		w.mu.Unlock()
		if before == nil {
			return nil
		}
		return before(call)
	}
	w.options = auto.Options{Dir: tb.TempDir(), Host: w.cloud, Env: []string{
		"CAIRN_HOME=" + tb.TempDir(), "CAIRN_IDENTITY=" + must(age.GenerateX25519Identity()).String(), "USER=operator",
	}}
	w.write("Cairn.workspace.yaml", "")
	return w
}

// intercept runs ahead of each provider call from now on.
func (w *world) intercept(before func(fake.Call) error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.before = before
}

// block holds one resource's call until release, and closes reached when it arrives.
func (w *world) block(method fake.Method, name string) (reached chan struct{}, release func()) {
	reached, released := make(chan struct{}), make(chan struct{})
	arrive, release := sync.OnceFunc(func() { close(reached) }), sync.OnceFunc(func() { close(released) })
	w.intercept(func(call fake.Call) error {
		if call.Method == method && call.URN.Name() == name {
			arrive()
			<-released
		}
		return nil
	})
	w.tb.Cleanup(release)
	return reached, release
}

func (w *world) write(name, text string) {
	path := filepath.Join(w.options.Dir, name)
	check(w.tb, os.MkdirAll(filepath.Dir(path), 0o755))
	check(w.tb, os.WriteFile(path, []byte(text), 0o644))
}

func (w *world) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(w.options.Dir, name))))
}

func (w *world) program(project, source string) {
	w.write(project+"/Cairn.yaml", "name: "+project+"\nruntime: nodejs\n")
	w.write(project+"/index.js", prelude+strings.TrimPrefix(source, "\n"))
}

func (w *world) workspace() *auto.Workspace {
	workspace := must(auto.Open(context.Background(), w.options))
	w.tb.Cleanup(func() { _ = workspace.Close() })
	return workspace
}

// stack returns "project/stack", creating it if need be.
func (w *world) stack(ref string) *auto.Stack {
	workspace := w.workspace()
	if st, err := workspace.Stack(context.Background(), ref); err == nil {
		return st
	}
	project, name, err := workspace.Resolve(ref)
	check(w.tb, err)
	return must(project.CreateStack(context.Background(), name, auto.CreateOptions{NoSelect: true}))
}

// configure sets values, each given as key=value.
func (w *world) configure(ref string, pairs ...string) {
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		check(w.tb, w.stack(ref).SetConfig(context.Background(), auto.ConfigValue{Key: key, Value: value}))
	}
}

func (w *world) up(ref string, config ...string) {
	w.tb.Helper()
	w.configure(ref, config...)
	st := w.stack(ref)
	_, err := st.Up(context.Background(), auto.UpOptions{Confirm: st.Name, Message: strings.Join(config, " ")})
	check(w.tb, err)
}

func (w *world) object(name string) (fake.Object, bool) {
	for _, object := range w.cloud.Objects() {
		if object.Properties.Field("name").Text() == name {
			return object, true
		}
	}
	return fake.Object{}, false
}

func (w *world) meddle(name, property, value string) {
	object, _ := w.object(name)
	object.Properties = object.Properties.With(property, resource.String(value))
	w.cloud.Put(object)
}

// wantLive checks one property of a real object. An object that does not exist has the value "absent".
func (w *world) wantLive(name, property, want string) {
	w.tb.Helper()
	got := "absent"
	if object, ok := w.object(name); ok {
		got = object.Properties.Field(property).Text()
	}
	if got != want {
		w.tb.Fatalf("the live %s has %s %q, want %q", name, property, got, want)
	}
}

// session is the console under a test's fingers. Its clock moves only when told to.
type session struct {
	tb  testing.TB
	m   *model
	now time.Time
	// held says that the test is holding a deploy up, so that it counts as idle while it runs.
	held    bool
	editors [][]string
}

func (w *world) console(width, height int) *session {
	return open(w.tb, w.workspace(), Options{}, width, height)
}

func open(tb testing.TB, w *auto.Workspace, o Options, width, height int) *session {
	o.Env = append(auto.Env{"TERM=xterm-256color", "EDITOR=vi -n"}, o.Env...)
	s := &session{tb: tb, m: newModel(context.Background(), w, o), now: time.Now()}
	s.m.ui.clock.now = func() time.Time { return s.now }
	s.m.ui.editor.execute = func(cmd *exec.Cmd, _ tea.ExecCallback) tea.Cmd {
		s.editors = append(s.editors, cmd.Args)
		return nil
	}
	tb.Cleanup(func() { check(tb, s.m.ui.jobs.Close()) })
	s.m.Init()
	s.m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return s.settle()
}

// idle says that every job has reported, and that every deploy has ended or waits for the operator.
func (s *session) idle() bool {
	return !s.m.ui.jobs.Busy() &&
		(s.held || !slices.ContainsFunc(s.m.workspace.deploying(), func(d *deploy) bool { return d.question == nil }))
}

// until delivers what jobs report until a condition holds.
func (s *session) until(what string, holds func() bool) *session {
	s.tb.Helper()
	deadline := time.After(patience)
	for {
		if taken := s.m.ui.jobs.Take(); len(taken) > 0 {
			s.m.Update(taken)
			continue
		}
		if holds() {
			return s
		}
		select {
		case <-s.m.ui.jobs.Posted():
		case <-s.m.ui.jobs.Context().Done():
			s.tb.Fatalf("a job failed: %v", s.m.ui.jobs.Close())
		case <-deadline:
			s.tb.Fatalf("gave up waiting for %s:\n%s", what, s.text())
		}
	}
}

func (s *session) settle() *session {
	s.tb.Helper()
	return s.until("the console to be idle", s.idle)
}

func (s *session) await(text string) *session {
	s.tb.Helper()
	return s.until(fmt.Sprintf("%q", text), func() bool { return s.shows(text) })
}

func keyNamed(name string) tea.KeyMsg {
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if key := (tea.KeyMsg{Type: t}); t != tea.KeyRunes && keys.Name(key) == name {
			if t == tea.KeySpace {
				key.Runes = []rune{' '}
			}
			return key
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// send delivers a key after a pause, and waits for nothing.
func (s *session) send(pause time.Duration, key tea.KeyMsg) {
	s.now = s.now.Add(pause)
	s.m.Update(key)
}

// press presses keys as one who reads each prompt first. A word that is not a key's name is typed.
func (s *session) press(names ...string) *session {
	s.tb.Helper()
	for _, name := range names {
		var pause time.Duration
		if s.m.input.guard.active() {
			pause = repeatDelay
		}
		s.send(pause, keyNamed(name))
		s.settle()
	}
	return s
}

// find puts the cursor on the first row that matches.
func (s *session) find(text string) *session {
	s.tb.Helper()
	return s.press("/", text, "esc")
}

func (s *session) text() string { return ansi.Strip(s.m.View()) }

// shows looks for text on one line of the screen, taking any run of spaces as one.
func (s *session) shows(text string) bool {
	for line := range strings.Lines(s.text()) {
		if strings.Contains(strings.Join(strings.Fields(line), " "), text) {
			return true
		}
	}
	return false
}

func (s *session) sees(texts ...string) *session {
	s.tb.Helper()
	return s.wants(true, texts)
}

func (s *session) misses(texts ...string) *session {
	s.tb.Helper()
	return s.wants(false, texts)
}

func (s *session) wants(shown bool, texts []string) *session {
	s.tb.Helper()
	for _, text := range texts {
		if s.shows(text) != shown {
			s.tb.Fatalf("%q on screen: want %v\n%s", text, shown, s.text())
		}
	}
	return s.isRectangular()
}

func (s *session) isRectangular() *session {
	s.tb.Helper()
	lines := strings.Split(s.text(), "\n")
	if len(lines) != s.m.ui.canvas.height ||
		slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) != s.m.ui.canvas.width }) {
		s.tb.Fatalf("the frame is not %d×%d:\n%s", s.m.ui.canvas.width, s.m.ui.canvas.height, s.text())
	}
	return s
}

// scrollback closes the console, and returns the summary that it leaves.
func (s *session) scrollback() string {
	check(s.tb, s.m.ui.jobs.Close())
	var out strings.Builder
	s.m.workspace.scrollback.print(&out, nil)
	return out.String()
}
