package tui

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/tui/keys"
)

// pendingChain deploys three resources, each after the last, and leaves an update of each pending.
func pendingChain(t *testing.T) *world {
	w := newWorld(t)
	w.program("shop", `
let last;
for (const name of ["one", "two", "three"]) last = thing(name, { size: config.require("size") }, { dependsOn: last ? [last] : [] });`)
	w.up("shop/dev", "size=small")
	w.configure("shop/dev", "size=large")
	return w
}

func (w *world) wantSizes(sizes ...string) {
	w.tb.Helper()
	for i, name := range []string{"one", "two", "three"} {
		w.wantLive("dev-"+name, "size", sizes[i])
	}
}

func TestAPromptIgnoresKeysTypedAheadOrHeld(t *testing.T) {
	w := pendingChain(t)
	s := w.console(80, 24).press("p", "a").sees("Apply to shop / dev?")
	s.send(readingTime/2, keyNamed("y"))
	for range 50 {
		s.send(repeatGap/4, keyNamed("y"))
	}
	s.settle().sees("Apply to shop / dev?", "Ignored a key")

	// A key held at step 1 repeats for the first time when step 2 has long been on screen.
	s.press("esc", "s", "y").sees("Step 2 of 3")
	s.send(500*time.Millisecond, keyNamed("y"))
	s.send(repeatGap/4, keyNamed("y"))
	waited := false
	s.m.ui.jobs.After(2*repeatGap, func() { waited = true })
	s.until("the first repeat to be dropped", func() bool { return waited && s.idle() }).sees("Step 2 of 3")
	w.wantSizes("large", "small", "small")

	// The same delay with no repeat behind it is a deliberate press.
	s.press("y").sees("Step 3 of 3")
	s.send(500*time.Millisecond, keyNamed("y"))
	s.await("✓ Deployed")
	w.wantSizes("large", "large", "large")
}

func everyKey() []string {
	var all []string
	for _, section := range keys.Sections() {
		for _, b := range keys.Default().In(section.Name) {
			all = append(all, b.Keys[0])
		}
	}
	return all
}

func TestNoSingleKeyChangesAnything(t *testing.T) {
	w := pendingChain(t)
	w.meddle("dev-one", "size", "odd")
	must(w.stack("shop/dev").CheckDrift(t.Context(), auto.DriftOptions{}))
	workspace, file := w.workspace(), w.read("shop/Cairn.dev.yaml")
	for _, way := range [][]string{nil, {"1", "j"}, {"p"}, {"3"}, {"4"}, {"5"}} {
		pressed := map[string]bool{}
		for _, key := range everyKey() {
			if !pressed[key] {
				pressed[key] = true
				s := open(t, workspace, Options{}, 80, 24).press(way...).press(key).isRectangular()
				check(t, s.m.ui.jobs.Close())
			}
		}
	}
	w.wantSizes("odd", "small", "small")
	for _, u := range must(w.stack("shop/dev").History(t.Context(), false)) {
		if u.Version > 1 && u.Result != "stopped" {
			t.Errorf("a key made version %d, a %s", u.Version, u.Kind)
		}
	}
	if w.read("shop/Cairn.dev.yaml") != file {
		t.Error("a key changed the stack file")
	}
}

func TestReadOnlyRefusesEveryChange(t *testing.T) {
	w := pendingChain(t)
	w.meddle("dev-one", "size", "odd")
	w.options.ReadOnly = true
	s := w.console(120, 30).sees("READ-ONLY")
	for _, way := range [][]string{{"c"}, {"F"}, {"X"}, {"p", "a"}, {"s"}, {"d", "r"}, {"a"}, {"z"}, {"4", "r"}, {"5", "c"}, {"s"}, {"x"}} {
		s.press(way...).sees("read-only, so nothing can be changed")
		if s.m.ui.dialogs.top() != nil {
			t.Fatalf("%v opened a dialog", way)
		}
	}
	s.press("3").sees(`"odd"`).misses("revert to code")
}

func TestControlBytesAndWideTextStayText(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `
console.warn("log \x1b]0;title\x07");
thing("日本語\x1b[2J\r👍", { "key\x1b[1m": "value\x1b[31m\u202e" });`)
	w.intercept(func(call fake.Call) error {
		if call.Method == fake.Create {
			return errors.New("provider \x1b[5m\nsecond line")
		}
		return nil
	})
	w.stack("shop/dev")
	s := w.console(130, 30).press("p").sees(`日本語\x1b[2J\r👍`, `"value\x1b[31m\u202e"`, `log \x1b]0;title\a`)
	s.press("a", "y").sees(`provider \x1b[5m`, "second line").press("q", "o").sees(`provider \x1b[5m`)
	if left := s.scrollback(); strings.ContainsAny(left, "\x1b\r") || !strings.Contains(left, "failed") {
		t.Errorf("the scrollback has %q", left)
	}
}

func TestInterruptLetsTheRunningStepFinish(t *testing.T) {
	w := pendingChain(t)
	reached, release := w.block(fake.Update, "two")
	s := w.console(80, 24)
	s.held = true
	s.press("p", "a", "y")
	<-reached
	s.press("q").sees("Stop the deploy and quit?").press("n", "ctrl+c").sees("Stopping after the running steps")
	release()
	s.held = false
	s.settle().sees("Stopped", "2/3", "Every finished step is recorded")
	w.wantSizes("large", "large", "small")
	s.press("p").sees("~1", "2 unchanged")
}

// faulty is the console with a bug: it panics at the message that it is told to.
type faulty struct {
	*model
	fault <-chan struct{}
}

func (f faulty) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	select {
	case <-f.fault:
		panic("a planted fault")
	default:
		_, cmd := f.model.Update(msg)
		return f, cmd
	}
}

// watcher is a terminal that calls seen when some text is written to it.
type watcher struct {
	bytes.Buffer
	text string
	seen func()
}

func (w *watcher) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte(w.text)) {
		w.seen()
	}
	return w.Buffer.Write(data)
}

func TestAPanicRestoresTheTerminalAndLosesNoStep(t *testing.T) {
	for _, where := range []string{"Update", "a job"} {
		w := pendingChain(t)
		reached, release := w.block(fake.Update, "two")
		st, fault := w.stack("shop/dev"), make(chan struct{})
		in, keyboard := io.Pipe()
		out := &watcher{text: "Waiting for the running steps"}
		m := newModel(context.Background(), w.workspace(), Options{In: in, Out: out, Start: &Start{Stack: st, Yes: true}})
		// The step is released only once the console has asked the deploy to stop.
		out.seen = func() { context.AfterFunc(m.ui.jobs.Context(), release) }
		go func() {
			<-reached
			if where == "Update" {
				close(fault)
				m.ui.jobs.Post(func() {})
			} else {
				m.ui.jobs.Post(func() { m.ui.jobs.Start(func(context.Context) { panic("a planted fault") }) })
			}
		}()
		err := m.show(context.Background(), faulty{m, fault})
		check(t, keyboard.Close())

		if err == nil || !strings.Contains(err.Error(), "panic") {
			t.Errorf("a panic in %s gave %v", where, err)
		}
		_, restored, _ := strings.Cut(out.String(), "\x1b[?1049l")
		if !strings.Contains(restored, "shop/dev: update #2 stopped") {
			t.Errorf("after a panic in %s the terminal got %q", where, out.String())
		}
		w.wantSizes("large", "large", "small")
		if left := plan.Count(must(st.Preview(t.Context(), auto.PreviewOptions{})).Changes); left[plan.Update] != 1 ||
			must(st.Summary(t.Context())).Open > 0 {
			t.Errorf("after a panic in %s, state lacks a step: %v", where, left)
		}
	}
}
