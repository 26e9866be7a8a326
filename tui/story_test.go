package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/providers/fake"
)

// monorepo deploys ten projects of four stacks each.
func monorepo(tb testing.TB) *world {
	w := newWorld(tb)
	for p := range 10 {
		project := fmt.Sprintf("team%d", p)
		w.program(project, `thing("web", { name: pulumi.getProject() + "-" + pulumi.getStack(), size: "small" });`)
		for _, stack := range []string{"dev", "qa", "staging", "prod"} {
			w.up(project + "/" + stack)
		}
	}
	return w
}

func TestScanFortyStacksAndRevertAcceptOrSnooze(t *testing.T) {
	w := monorepo(t)
	w.meddle("team1-prod", "size", "huge")
	w.meddle("team4-qa", "size", "large")
	w.meddle("team7-dev", "size", "medium")
	released := make(chan struct{})
	w.intercept(func(call fake.Call) error {
		if call.Method == fake.Read && call.URN.Project() == "team9" && call.URN.Stack() == "prod" {
			<-released
			return errors.New("throttled")
		}
		return nil
	})

	s := w.console(120, 30).sees("10 projects · 40 stacks", "not checked")
	s.send(0, keyNamed("d"))
	s.await("scanned 39/40").await("3 in 3 stacks")
	s.send(0, keyNamed("esc"))
	s.sees("Stacks", "scanned 39/40")
	close(released)
	s.settle().sees("≠ 1 new", "✓ clean")

	s.press("D").find("team9").sees("unread", "throttled").misses("revert to code")
	s.find("team1").sees(`size "small" "small" "huge"`, "Declared at index.js:1")
	s.press("r").sees("Revert to code", `"huge" → "small"`).press("a", "y").sees("✓ Deployed")
	w.wantLive("team1-prod", "size", "small")

	s.press("esc").misses("team1 / prod").find("team4")
	s.press("a").sees(`"small" → "large"`, "index.js:1 still disagrees").press("y").sees("Stored in state").
		misses("team4 / qa")
	w.wantLive("team4-qa", "size", "large")
	if report := must(w.stack("team4/qa").CheckDrift(t.Context(), auto.DriftOptions{})); len(report.Drifted()) > 0 {
		t.Fatal("the accepted value is not in state")
	}

	s.find("team7").press("z", "enter", "enter", "enter").sees("needs a resource and a reason")
	s.press("tab", "load test", "enter", "enter", "3d", "enter").sees("snoozed 3d", "load test")
	if file := w.read("team7/Cairn.dev.yaml"); !strings.Contains(file, "load test") {
		t.Fatalf("the snooze is not in the stack file:\n%s", file)
	}
	s.press("z").misses("snoozed 3d").sees("≠ web")
}

func TestReviewThreeHundredChangesOnOneSmallScreen(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `
const Thing = (...args) => class extends pulumi.CustomResource {};
const orders = new (Thing())("fake:index:Thing", "orders", { name: "orders", zone: config.require("zone") });
const dns = new (Thing())("fake:index:Thing", "orders-dns", { name: "dns", zoneTarget: orders.id });
new (Thing())("fake:index:Thing", "orders-check", { name: "check", zoneRecord: dns.id });
for (let i = 0; i < 297; i++) thing("bucket-" + i, { tags: { team: config.require("team") } });
for (let i = 0; i < 5; i++) thing("steady-" + i);`)
	w.up("shop/dev", "zone=a", "team=web")
	w.configure("shop/dev", "zone=b", "team=shop")

	s := w.console(80, 24).press("p")
	s.sees("~297 ±3", "[x] ± orders", "└ ± orders-dns", "└ ± orders-check", `[x] ~ 297 × tags.team "web" → "shop"`,
		"5 unchanged")
	s.misses("bucket-", "out of view")
	s.press("enter").sees("replace: deleted first", `zone "a" → "b" forces replace`, "Takes with it", "orders-dns").
		press("esc")

	s.press("j", "j", "w").
		sees("Why orders-check is replaced", "zoneRecord cannot be changed in place, and comes from orders-dns",
			"zoneTarget cannot be changed in place, and comes from orders", `zone "a" → "b"`)
	s.press("j", "j").sees("open index.js:3").press("e")
	if want := []string{"vi", "-n", "+3", filepath.Join(s.m.workspace.Root(), "shop", "index.js")}; len(s.editors) != 1 || !slices.Equal(s.editors[0], want) {
		t.Fatalf("the editor ran as %q, want %q", s.editors, want)
	}

	s.press("esc", "j", "l").sees("bucket-0").press("G").sees("3 destructive out of view")
}

func TestUntickChangesAndApplyTheRest(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("site", { size: "small" }); thing("old-cache");`)
	w.up("shop/dev")
	w.program("shop", `
thing("site", { size: "large" });
const queue = thing("queue");
thing("worker", { reads: queue.id });
thing("logs");`)

	s := w.console(80, 24).press("p").sees("+3 ~1 -1")
	s.press("space").sees("[ ] - old-cache")
	s.find("queue").press("space").
		sees("[ ] + queue", "[·] + worker", "held back by queue", "That also leaves out worker.", "+1 ~1")
	s.find("worker").press("space").sees("worker is held back by queue")
	s.press(":", "apply the").sees("cairn up --exclude").press("esc")

	w.program("shop", `thing("site", { size: "enormous" });`)
	s.await("Source changed")
	s.press("a").sees("1 to create", "1 to update", "3 changes left out").press("y").sees("✓ Deployed")
	w.wantLive("dev-site", "size", "large")
	w.wantLive("dev-logs", "name", "dev-logs")
	w.wantLive("dev-old-cache", "name", "dev-old-cache")
	w.wantLive("dev-queue", "name", "absent")
	w.wantLive("dev-worker", "name", "absent")
	if left := s.scrollback(); !strings.Contains(left, "shop/dev: update #2 succeeded") ||
		!strings.Contains(left, "+ logs") {
		t.Fatalf("the scrollback has:\n%s", left)
	}
}

func TestStepSkipPauseRetryAndMeetASurprise(t *testing.T) {
	w := newWorld(t)
	const chain = `
let last;
for (const name of ["one", "two", "three", "four", "five"]) {
    const size = name === "five" && !pulumi.runtime.isDryRun() ? config.get("actual") : undefined;
    last = thing(name, { size: size ?? config.require("size") }, { dependsOn: last ? [last] : [] });
}`
	w.program("shop", chain)
	w.up("shop/dev", "size=small")
	w.configure("shop/dev", "size=large", "actual=huge")

	s := w.console(100, 30).press("p", "s").
		sees("Step 1 of 5", "update fake.Thing one", `"small" → "large"`, "waiting for one")
	s.press("n").sees("Step 2 of 5", "skipped")

	reached, release := w.block(fake.Update, "two")
	s.held = true
	s.press("A")
	<-reached
	s.await("updating").press("p").sees("Paused")
	s.press("esc").sees("paused 1/5").press("enter")
	release()
	s.await("2/5").sees("Paused")
	w.wantLive("dev-three", "size", "small")

	var attempts atomic.Int32
	w.intercept(func(call fake.Call) error {
		if call.Method == fake.Update && call.URN.Name() == "four" && attempts.Add(1) == 1 {
			return errors.New("quota exceeded")
		}
		return nil
	})
	s.held = false
	s.press("p").sees("✗ Failed", "quota exceeded", "r retry")
	s.press("r").sees("Surprise", "size differs from the preview", `"large" → "huge"`)
	w.wantLive("dev-five", "size", "small")
	s.press("y").sees("✓ Deployed", "5/5", "1 skipped")
	for name, size := range map[string]string{"one": "small", "two": "large", "three": "large", "four": "large", "five": "huge"} {
		w.wantLive("dev-"+name, "size", size)
	}
}

func TestCreateAStackAndKeepASecret(t *testing.T) {
	const secret = "correct-horse-4711"
	w := newWorld(t)
	w.program("shop", `thing("db", { size: config.require("size"), token: config.requireSecret("token") });`)

	s := w.console(120, 30).sees("no stacks yet")
	s.press("c", "no/good", "enter").sees("New stack in shop", "✗", "no/good")
	s.press("ctrl+u", "qa", "enter").sees("qa*", "never deployed")
	if selected := w.stack("shop/qa").Project.Selected(); selected != "qa" {
		t.Fatalf("the selected stack is %q", selected)
	}
	s.press("p").sees("The program failed", "size")
	s.press("5").sees("No config").press("a", "size", "enter", "smal", "enter").sees(`size "smal"`)
	s.press("c", "l", "enter").sees(`size "small"`)
	s.press("s", "token", "enter", secret).misses(secret).press("enter").sees("token •••••• secret").misses(secret)
	if strings.Contains(w.read("shop/Cairn.qa.yaml"), secret) {
		t.Fatal("the stack file has the secret in clear")
	}

	s.press("p").sees("token ••••••").misses(secret).press("a", "y").sees("✓ Deployed").misses(secret)
	w.wantLive("qa-db", "token", secret)
	s.press("1", "j").sees("token ••••••").misses(secret)
	s.press("5").find("token").press("v").sees(secret)
	s.press("k").misses(secret).sees("Used by", "db fake.Thing size")
	s.press("j").misses(secret).press("u").sees("What uses token", "db fake.Thing token index.js:1")
	s.press("esc", "v", "tab", "5").misses(secret)
	s.press("x", "y").misses("token")
}

func TestCompareUpdatesAndStacksAndRollBack(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("web", { size: config.require("size") });`)
	w.up("shop/prod", "size=small")
	w.up("shop/prod", "size=medium")
	w.up("shop/staging", "size=tiny")
	w.program("shop", `thing("web", { size: config.require("size") }); thing("cache");`)
	w.up("shop/prod", "size=large")

	s := w.console(120, 30).press("4").sees("#3", "size=large", "Since #2", "+ cache")
	s.press("space", "G", "c").sees("#1 → #3", `size "small" → "large"`, "only in #3").press("esc")
	s.press("=", "stag", "enter").sees("shop/prod → shop/staging", `size "large" → "tiny"`, "only in shop/prod").
		press("esc")

	s.press("r").sees("Roll back to #1", "- cache", "cannot bring everything back")
	s.press("a").sees("Roll shop / prod back to #1?", "cache is newer than version 1").press("y").sees("✓ Deployed")
	w.wantLive("prod-web", "size", "small")
	w.wantLive("prod-cache", "name", "absent")
	s.press("4").sees("#4 rollback")
}

func TestSeeWhoHoldsALockAndRecoverFromAKilledDeploy(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("named"); for (const name of ["made", "lost"]) new pulumi.CustomResource("fake:index:Thing", name, { anonymous: true, tone: name });`)
	st := w.stack("shop/dev")

	// The deploy is held with three creates in flight, of which two have taken effect.
	reached, release := w.block(fake.Create, "lost")
	made, released, ended := make(chan string, 2), make(chan struct{}), make(chan error, 1)
	w.cloud.After = func(call fake.Call) error {
		if call.URN.Name() != "lost" {
			made <- call.URN.Name()
			<-released
		}
		return nil
	}
	go func() {
		_, err := st.Up(context.Background(), auto.UpOptions{})
		ended <- err
	}()
	t.Cleanup(func() {
		close(released)
		release()
		check(t, <-ended)
	})
	<-reached
	<-made
	<-made

	s := w.console(120, 30).sees("locked by operator").press("L").
		sees("Held by operator", "Doing update", fmt.Sprintf("process %d", os.Getpid()))
	s.press("dev", "enter").sees("The lock was not broken")

	// A copy of the state at this moment is what a killed process leaves: the journal as written, and no lock.
	home := t.TempDir()
	check(t, os.CopyFS(home, os.DirFS(auto.Env(w.options.Env).Get("CAIRN_HOME"))))
	w.options.Env = append(w.options.Env, "CAIRN_HOME="+home)
	w.intercept(nil)
	objects := w.cloud.Objects()
	id := objects[slices.IndexFunc(objects, func(o fake.Object) bool { return o.Properties.Field("tone").Text() == "made" })].ID

	s = w.console(120, 30).sees("interrupted").press("enter").sees("A deploy was interrupted with 3 steps in flight")
	s.press("p").sees("A deploy was interrupted").misses("cut off").press("o").sees("an earlier run was cut off").
		press("esc")
	s.press("!").sees("1 of 3 decided", "was creating: it exists", "yours to decide")
	s.find("made").press("a", "no-such-id", "enter").sees("✗").press("ctrl+u", id, "enter").sees("2 of 3 decided")
	s.find("lost").press("f").sees("3 of 3 decided")
	s.press("s").sees("Settle 3 steps").press("y").sees("Settled", "No preview yet").misses("interrupted", "cut off")
	s.press("p").sees("[x] + lost", "2 unchanged").press("a", "y").sees("✓ Deployed")
	if n := len(w.cloud.Objects()); n != 3 {
		t.Fatalf("there are %d objects, want 3", n)
	}
}

func TestRefreshAndDestroyAProtectedStack(t *testing.T) {
	w := newWorld(t)
	w.program("shop", `thing("web", { size: "small" }); thing("db");`)
	w.write("shop/Cairn.prod.yaml", "protected: true\n")
	w.up("shop/prod")
	w.meddle("prod-web", "size", "large")

	s := w.console(80, 24).press("F").sees("PROTECTED", "Refresh shop / prod?", `"small" → "large"`, "Type prod")
	s.press("y", "enter").sees(`That is not "prod"`)
	s.press("ctrl+u", "prod", "enter").sees("Stored in state", "No drift")
	s.press("4").sees("#2 refresh")

	s.press("X").sees("Destroy", "[x] - web", "[x] - db")
	s.press("a").sees("Destroy shop / prod?").press("esc")
	s.press("s").sees("Type prod").press("esc")
	w.wantLive("prod-db", "name", "prod-db")
	s.press("a", "prod", "enter").sees("✓ Destroyed")
	if left := w.cloud.Objects(); len(left) > 0 {
		t.Fatalf("left after the destroy: %v", left)
	}
	s.press("1").sees("No resources")
}
