package tui

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

func TestPreferences(t *testing.T) {
	w, dir := pendingChain(t), t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "themes"), 0o700))
	start := func(theme, keyMap string) *session {
		check(t, os.WriteFile(filepath.Join(dir, "themes", "mine.yaml"), []byte(theme), 0o600))
		check(t, os.WriteFile(filepath.Join(dir, "keys.yaml"), []byte(keyMap), 0o600))
		return open(t, w.workspace(), Options{Preferences: Preferences{Theme: "mine", Dir: dir}}, 120, 30)
	}

	s := start("colors:\n  accent: 201\n", "stack:\n  preview: ctrl+p\n").sees("ctrl+p preview")
	if !strings.Contains(s.m.View(), "38;5;201") {
		t.Error("the theme's accent is not on screen")
	}
	s.press("p").sees("Stacks").press("ctrl+p").sees("~3").press("?").sees("ctrl+p Preview the program's changes")

	s = start("colors:\n  accent: mauve\n", "\nstack:\n  preview: j\n")
	problems := s.m.ui.dialogs.top().(*popup).body
	if !strings.Contains(problems[0].String(), "mine.yaml:2:") ||
		!strings.Contains(problems[1].String(), "keys.yaml:3:") {
		t.Errorf("the faults are reported as %v", problems)
	}
	s.sees("A preference could not be used").press("enter", "p").sees("~3")
}

func TestEveryScreenFollowsResizes(t *testing.T) {
	w := pendingChain(t)
	w.meddle("dev-one", "size", "odd")
	s := w.console(80, 24)
	for _, key := range []string{"i", "?", "esc", "d", "z", "esc", "esc", "1", ":", "esc", "4", "5", "c", "esc", "p", "l", "j", "w", "esc", "a", "esc", "s", "y", "A"} {
		s.press(key)
		for _, size := range [][2]int{{1, 1}, {minWidth, minHeight}, {200, 60}, {41, 50}, {twoPanes, minHeight}, {80, 24}} {
			s.m.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			s.settle()
			if size[0] >= minWidth {
				s.isRectangular()
			}
		}
	}
	s.sees("✓ Deployed")
}

func TestMouse(t *testing.T) {
	s := pendingChain(t).console(120, 30)
	on := func(button tea.MouseButton, text string) *session {
		lines := strings.Split(s.text(), "\n")
		y := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
		before, _, _ := strings.Cut(lines[y], text)
		s.m.Update(tea.MouseMsg{X: len([]rune(before)), Y: y, Button: button, Action: tea.MouseActionPress})
		return s.settle()
	}
	on(tea.MouseButtonLeft, "not checked").sees("[Resources]")
	on(tea.MouseButtonLeft, "two").sees("fake.Thing two")
	on(tea.MouseButtonWheelUp, "three").sees("Stack shop-dev")
	on(tea.MouseButtonLeft, "History").sees("[History]")
	on(tea.MouseButtonLeft, "esc back").sees("Stacks")
}

func TestASlowProviderFreezesNoKeyAndAnIdleConsoleSchedulesNothing(t *testing.T) {
	w := pendingChain(t)
	reached, release := w.block(fake.Plan, "three")
	s := w.console(80, 24)
	s.send(0, keyNamed("p"))
	<-reached
	s.await("Planning").await("2 × size")
	s.send(0, keyNamed("?"))
	s.sees("Keys")
	s.send(0, keyNamed("esc"))
	release()
	s.settle().sees("3 × size").until("the last tick", func() bool { return !s.m.renderer.ticking })
	if s.m.ui.canvas.animated || s.m.ui.jobs.Busy() {
		t.Error("the idle console still has work scheduled")
	}
}

func TestNotices(t *testing.T) {
	w := newWorld(t)
	s := w.console(80, 24).sees("No projects here", "cairn demo")

	w.program("shop", "thing(\"one\");\nnull.size;")
	w.write("broken/Cairn.yaml", "name: [\n")
	w.stack("shop/dev")
	s.press("R").sees("broken ✗").find("dev")
	s.press("p").sees("The program failed", "index.js:3", "> 3 │ null.size;", "e open index.js:3").press("e")
	if len(s.editors) != 1 || s.editors[0][2] != "+3" {
		t.Errorf("the editor ran as %q", s.editors)
	}

	w.program("shop", `thing("one");`)
	s.press("p")
	w.up("shop/dev")
	s.press("a", "y").sees("The deploy did not start", "p preview again").press("p").sees("No changes")
}

func TestARenameShowsItsAlias(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("old", { name: "fixed", size: "small" });`)
	w.up("shop/dev")
	w.program("shop", `thing("new", { name: "fixed", size: "small" });`)
	w.console(120, 30).press("p").
		sees("renamed to new?", "renamed from old?", "This looks like a rename", `aliases: [{ name: "old" }]`)
}

func TestAPassphraseIsAskedForOnlyWhenItIsNeeded(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("db", { token: config.requireSecret("token") });`)
	plainEnv := w.options.Env[:1:1]
	w.options.Env = append(plainEnv, "CAIRN_PASSPHRASE=open sesame")
	check(t, w.stack("shop/dev").SetConfig(t.Context(), auto.ConfigValue{Key: "token", Value: "first-token", Secret: true}))
	w.up("shop/dev")

	w.options.Env = plainEnv
	s := w.console(120, 30).press("1", "j").sees("token ••••••").press("4", "5").sees("token •••••• secret")
	s.press("p").sees("This needs the stack's key", "U enter the passphrase")
	s.press("U", "wrong", "enter").sees("Unlock shop / dev", "✗ that is not this stack's passphrase").
		misses("wrong ", "CAIRN_PASSPHRASE")
	s.press("open sesame", "enter").sees("No changes")

	s.press("5", "c")
	s.send(0, tea.KeyMsg{Type: tea.KeyRunes, Paste: true, Runes: []rune("-----BEGIN\r\tbody\r-----END\r")})
	s.sees("(3 lines)").press("enter").misses("BEGIN")
	if got := must(s.m.workspace.listedStacks()[0].GetConfig(t.Context(), "token", false)); !got.Identical(resource.String("-----BEGIN\n\tbody\n-----END").AsSecret()) {
		t.Errorf("the pasted secret was stored as %q", got.Text())
	}
}

func TestADeployAsksForItsKeyBeforeAnyStep(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("plain"); thing("db", { generate: true });`)
	plainEnv := w.options.Env[:1:1]
	w.options.Env = append(plainEnv, "CAIRN_PASSPHRASE=open sesame")
	project := must(w.workspace().Projects())[0]
	must(project.CreateStack(t.Context(), "dev", auto.CreateOptions{SecretsProvider: "passphrase"}))

	w.options.Env = plainEnv
	s := w.console(80, 24).press("p", "a", "y").sees("Unlock shop / dev")
	w.wantLive("dev-plain", "name", "absent")
	s.press("open sesame", "enter").sees("✓ Deployed", "2/2")
}

func TestASavedPlanStopsAtASurprise(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("web", { size: pulumi.runtime.isDryRun() ? "small" : "huge" });`)
	st := w.stack("shop/dev")
	var file bytes.Buffer
	check(t, st.SavePlan(t.Context(), must(st.Preview(t.Context(), auto.PreviewOptions{})), &file))
	start := &Start{Stack: st, Up: auto.UpOptions{Plan: must(st.LoadPlan(t.Context(), &file))}}
	open(t, w.workspace(), Options{Start: start}, 120, 30).sees("Saved plan", `"small"`).press("a", "y").
		sees("size differs").misses("y apply")
	w.wantLive("dev-web", "size", "absent")
}

func TestOpeningOnAnOperation(t *testing.T) {
	w := pendingChain(t)
	start := func(start Start) *session {
		start.Stack = w.stack("shop/dev")
		return open(t, w.workspace(), Options{Start: &start}, 80, 24)
	}

	if left := start(Start{}).
		sees("[Review]", "~3").scrollback(); !strings.Contains(left, "shop/dev: previewed, and not applied  ~3") {
		t.Errorf("a preview leaves %q", left)
	}
	start(Start{Step: plan.StepDestructive}).sees("Apply to shop / dev?").press("n", "esc").sees("Stacks", "dev")

	s := start(Start{Step: plan.StepAll}).sees("Step 1 of 3").press("y", "q").sees("Stopped")
	if err := s.m.workspace.scrollback.last(s.m.options.Start.Stack).err; !errors.Is(err, auto.ErrStopped) {
		t.Errorf("stopping ends with %v", err)
	}
	w.wantSizes("large", "small", "small")

	w.meddle("dev-one", "size", "odd")
	if s := start(Start{RefreshOnly: true, Yes: true}); !s.m.ui.exit.requested ||
		!strings.Contains(s.scrollback(), "refresh #3 succeeded") {
		t.Errorf("refresh --yes left %q", s.scrollback())
	}
	if s := start(Start{Yes: true, Up: auto.UpOptions{Message: "ship it"}}); !s.m.ui.exit.requested ||
		must(w.stack("shop/dev").History(t.Context(), false))[0].Message != "ship it" {
		t.Errorf("up --yes left %q", s.scrollback())
	}
	w.wantSizes("large", "large", "large")
}

func TestAnothersLockIsToldOnce(t *testing.T) {
	w := pendingChain(t)
	reached, release := w.block(fake.Update, "one")
	other, ended := w.stack("shop/dev"), make(chan error)
	go func() {
		_, err := other.Up(t.Context(), auto.UpOptions{})
		ended <- err
	}()
	<-reached
	s := w.console(120, 30).press("p").sees("Locked by operator", "This preview may not hold").
		misses("is being changed")
	s.press("a", "y").sees("The stack is locked", "Held by operator").misses("Locked by")
	release()
	check(t, <-ended)
}

func TestOnlyTheHomeFolderIsShortened(t *testing.T) {
	home := filepath.FromSlash("/kim")
	w := &workspace{homeDir: home}
	elsewhere := filepath.FromSlash("/srv/kim/infra")
	for place, want := range map[string]string{filepath.Join(home, "infra"): filepath.Join("~", "infra"), elsewhere: elsewhere} {
		if got := w.shorten(place); got != want {
			t.Errorf("%s is shortened to %s", place, got)
		}
	}
}
