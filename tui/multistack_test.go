package tui

import (
	"errors"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/providers/fake"
)

// joined has app/prod, which is protected and reads net/prod, and docs/prod, which reads nothing. None is deployed.
func joined(t *testing.T) *world {
	w := newWorld(t)
	w.program("net", `const vpc = thing("vpc", { size: "small" }); export const size = vpc.size, id = vpc.id;`)
	w.program("app", `const net = new pulumi.StackReference("net/prod");
thing("logs", { size: "small" }); thing("web", { size: net.getOutput("size"), network: net.getOutput("id") });`)
	w.program("docs", `thing("site", { size: "small" });`)
	for _, ref := range []string{"net/prod", "app/prod", "docs/prod"} {
		w.stack(ref)
	}
	w.write("app/Cairn.prod.yaml", "protected: true\n")
	return w
}

func (s *session) choose(refs ...string) *session {
	for _, ref := range refs {
		s.find(ref).press("space")
	}
	return s
}

func TestDeployAndDestroyStacksThatReadOneAnother(t *testing.T) {
	w := joined(t)
	s := w.console(120, 30).choose("app/prod", "net/prod").sees("preview 2 stacks")
	s.press("p").sees("Changes in 2 stacks", "app / prod ◆ +3 ready", "net / prod +2 ready", "+ web").
		misses("docs / prod")
	s.press("enter").sees("[Review]", "[x] + logs").press("space", "esc", "a").sees("app / prod has unticked changes")
	s.press("enter", "space", "esc", "a").sees("Apply to 2 stacks?", "3 to create", "2 to create")
	s.press("y").sees("Protected. Type prod").press("esc").sees("Changes in 2 stacks")
	w.wantLive("prod-vpc", "size", "absent")

	s.press("a", "y", "prod", "enter").sees("✓ Deployed 2 stacks")
	w.wantLive("prod-web", "size", "small")
	w.wantLive("prod-site", "size", "absent")
	s.press("p").sees("app / prod ◆ ✓ no changes").misses("apply all")

	w.program("net", `const vpc = thing("vpc", { size: "large" }); export const size = vpc.size, id = vpc.id;`)
	s.press("p").sees("~ web").press("a", "y", "prod", "enter").sees("✓ Deployed 2 stacks")
	w.wantLive("prod-web", "size", "large")

	s.press("esc", "X").sees("Destroy 2 stacks", "- web", "- logs", "- vpc")
	s.press(":", "apply").sees("cairn destroy -s prod -C app && cairn destroy -s prod -C net").press("esc")
	w.intercept(func(call fake.Call) error {
		if _, read := w.object("prod-web"); read && call.Method == fake.Delete && call.URN.Name() == "vpc" {
			return errors.New("in use")
		}
		return nil
	})
	s.press("a").sees("Destroy 2 stacks?", "3 destructive").press("y", "prod", "enter").sees("✓ Destroyed 2 stacks")
	w.wantLive("prod-vpc", "size", "absent")
}

func TestAFailedStackHoldsBackOnlyItsReaders(t *testing.T) {
	w := joined(t)
	w.intercept(func(call fake.Call) error {
		if call.Method == fake.Create && call.URN.Name() == "vpc" {
			return errors.New("over quota")
		}
		return nil
	})
	s := w.console(80, 24).choose("app/prod", "docs/prod", "net/prod")
	s.press("p", ":", "apply").sees("cairn up --all").press("esc", "a", "y", "prod")
	s.held = true
	s.press("enter").await("▶ waits for your answer").await("docs / prod +2 ✓ Deployed").sees("Waiting for its turn")
	s.press("enter").sees("over quota", "retry")
	s.held = false
	s.press("q", "esc").sees("2 of 3 stacks did not finish", "app / prod ◆ ○ held back")
	w.wantLive("prod-logs", "size", "absent")
	w.wantLive("prod-site", "size", "small")
	if text := s.scrollback(); !strings.Contains(text, "app/prod: not applied: it waits for net/prod, which failed") {
		t.Fatalf("the summary does not say what was held back:\n%s", text)
	}
}

func TestInterruptingManyStacksRecordsWhatRunsAndStartsNoOther(t *testing.T) {
	w := joined(t)
	reached, release := w.block(fake.Create, "vpc")
	workspace := w.workspace()
	starts := []*Start{
		{Stack: must(workspace.Stack(t.Context(), "app/prod")), Up: auto.UpOptions{Confirm: "prod"}},
		{Stack: must(workspace.Stack(t.Context(), "net/prod"))},
	}
	s := open(t, workspace, Options{Many: starts}, 120, 30)
	s.held = true
	s.press("a", "y").sees("Deploying 2 stacks")
	<-reached
	s.press("q").sees("Stop the deploy and quit?").press("ctrl+c").await("app / prod ◆ ■ Stopped")
	release()
	s.held = false
	s.settle().sees("did not finish").scrollback()
	w.wantLive("prod-logs", "size", "absent")
	if summary := must(starts[1].Stack.Summary(t.Context())); summary.Resources == 0 || summary.Open > 0 ||
		summary.Lock != nil {
		t.Fatalf("the running step was not recorded: %+v", summary)
	}
	if err := s.m.workspace.scrollback.errorOf(starts, false); !errors.Is(err, auto.ErrStopped) {
		t.Fatalf("the command ends with %v", err)
	}
}

func TestReadOnlyPreviewsAProjectAndAppliesNothing(t *testing.T) {
	w := joined(t)
	w.stack("net/dev")
	w.options.ReadOnly = true
	s := w.console(80, 24).find("net/dev").press("h", "p").sees("Changes in 2 stacks", "net / dev +2 ready")
	s.press(":", "program's").sees("cairn preview -s 'net/*'").press("esc", "a").sees("The console is read-only")
}

func TestASurpriseInOneOfManyStacksIsAskedAboutWhileTheOthersGoOn(t *testing.T) {
	w := joined(t)
	w.program("net", `export const size = thing("vpc", { size: pulumi.runtime.isDryRun() ? "small" : "huge" }).size;`)
	s := w.console(120, 30).choose("docs/prod", "net/prod").press("p", "a", "y")
	s.sees("net / prod +2 ▶ waits for your answer", "docs / prod +2 ✓ Deployed", "enter answer")
	s.press("y").sees("waits for your answer")
	w.wantLive("prod-vpc", "size", "absent")

	s.press("enter").sees("Surprise", `"small" → "huge"`).press("y", "esc").sees("✓ Deployed 2 stacks")
	w.wantLive("prod-vpc", "size", "huge")
}

func TestAFailedPreviewIsNamedOnItsReaders(t *testing.T) {
	w := joined(t)
	w.program("net", `throw new Error("no such zone");`)
	s := w.console(120, 30).choose("app/prod", "docs/prod", "net/prod").press("p")
	s.sees("app / prod ◆ ○ held back by net/prod", "It waits for net/prod, which failed.", "✗ index.js:2: no such zone")
	s.press("a").sees("Apply to 1 stack?", "Left out").press("y").sees("2 of 3 stacks did not finish")
	w.wantLive("prod-site", "size", "small")
}
