package progress

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// marked spells lines, with the changed words in «».
func marked(lines []styled.Line) string {
	var b strings.Builder
	for _, line := range lines {
		for _, span := range line {
			if span.Tone == styled.AddedWord || span.Tone == styled.RemovedWord {
				span.Text = "«" + span.Text + "»"
			}
			b.WriteString(span.Text)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func change(name string, op plan.Op, needs ...*plan.Change) *plan.Change {
	urn := resource.NewURN("dev", "shop", "", "fake:index:Thing", name)
	c := &plan.Change{Key: plan.Key(urn), URN: urn, Op: op, Role: plan.Object}
	for _, needed := range needs {
		c.Dependencies = append(c.Dependencies, needed.URN)
	}
	return c
}

func TestDifferences(t *testing.T) {
	secret := func(text string) resource.Value { return resource.String(text).AsSecret() }
	cases := []struct {
		name          string
		before, after any
		want          string
	}{
		{"scalar", false, true, "~ v  false → true\n"},
		{"text that looks like a number", 1, "1", "~ v  1 → \"1\"\n"},
		{"unknown", "old", resource.Unknown(), "~ v  \"old\" → (after apply)\n"},
		{"checksums", strings.Repeat("a", 64), strings.Repeat("b", 64), "~ v  aaaaaaaaaaaa… → bbbbbbbbbbbb…\n"},
		{
			"an asset",
			nil,
			map[string]any{resource.SignatureKey: resource.AssetSignature, "path": "a.js"},
			"+ v.path  \"a.js\"\n",
		},
		{"control bytes", "a", "\x1b[2J", `~ v  "a" → "\x1b[2J"` + "\n"},
		{"a plain value becomes a secret", "open", secret("hidden"), "~ v  •••••• → •••••• (changed)\n"},
		{"a secret document is not opened", secret(`{"a":1}`), secret(`{"a":2}`), "~ v  •••••• → •••••• (changed)\n"},
		{"a secret masks its own leaf", nil, []any{"user", secret("hidden")}, "+ v  [\"user\", ••••••]\n"},
		{"JSON", `{"Action":["get"]}`, `{"Action":["list","get"]}`, "~ v  (JSON)\n    + Action[0]  \"list\"\n"},
		{"YAML", "a: 1\nb:\n  c: on\n", "b:\n  c: off\na: 1\n", "~ v  (YAML)\n    ~ b.c  \"on\" → \"off\"\n"},
		{
			"YAML whose comments change too",
			"#cloud-config\na: 1\n",
			"b: 0\na: 2\n",
			"~ v\n    - #cloud-config\n    - a: «1»\n    + b: 0\n    + a: «2»\n",
		},
		{
			"lines",
			"1\n2\n3\n4\nwait 30s\n",
			"1\n2\n3\n4\nwait 90s\n",
			"~ v\n      … 2 unchanged\n      3\n      4\n    - wait «30s»\n    + wait «90s»\n",
		},
		{"line ends", "x\ny\n", "x\r\ny", "~ v\n    - x\n    + x«\\r»\n      y\n    - (final newline)\n"},
	}
	for _, c := range cases {
		diffs := resource.Diff(resource.From(map[string]any{"v": c.before}), resource.From(map[string]any{"v": c.after}))
		if diff := cmp.Diff(c.want, marked(Differences(diffs))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestDiffPutsTheCauseFirstAndFoldsUnknownOutputs(t *testing.T) {
	c := change("db", plan.Replace)
	c.Inputs = resource.From(map[string]any{"target": resource.Unknown(), "zone": "b"})
	c.Reasons = []plan.Reason{{Cause: plan.ByProperty, Path: resource.Keys("zone")}}
	c.Diffs = resource.Diff(
		resource.From(map[string]any{"arn": "x", "id": "x", "port": 1, "target": "t", "zone": "a"}),
		c.Inputs.With("arn", resource.Unknown()).With("id", resource.Unknown()).With("port", resource.Unknown()))
	want := `~ zone    "a" → "b"  forces replace
~ target  "t" → (after apply)
  known after apply: arn, id, port
`
	if diff := cmp.Diff(want, marked(Diff(c))); diff != "" {
		t.Error(diff)
	}
}

func TestWhyWalksUpstreamAndEndsOnACycle(t *testing.T) {
	db := change("db", plan.Replace)
	dns := change("dns", plan.Replace)
	db.Source = resource.Position{File: "db.ts", Line: 18}
	db.Diffs = []resource.Difference{{Path: resource.Keys("zone"), Old: resource.String("a"), New: resource.String("b")}}
	db.Reasons = []plan.Reason{{Cause: plan.ByProperty, Path: resource.Keys("zone")}}
	db.TakenBy = dns.URN
	dns.Reasons = []plan.Reason{{Cause: plan.ByOption, Path: resource.Keys("target"), Upstream: []resource.URN{db.URN}}}
	want := `± dns  fake.Thing
  target is listed in replaceOnChanges, and comes from db
  ± db  fake.Thing  db.ts:18
    zone cannot be changed in place
    ~ zone  "a" → "b"
`
	if diff := cmp.Diff(want, marked(Why(dns, NewTracker([]*plan.Change{db, dns}).Change))); diff != "" {
		t.Error(diff)
	}
}

func TestFoldJoinsOnlyIdenticalUpdates(t *testing.T) {
	edit := func(name string, op plan.Op, after resource.Value) *plan.Change {
		c := change(name, op)
		c.Diffs = []resource.Difference{
			{Path: resource.Keys("etag"), Old: resource.String(name), New: resource.Unknown()},
			{Path: resource.Keys("team"), Old: resource.String("web"), New: after},
		}
		return c
	}
	shop := resource.String("shop")
	var got []string
	for _, group := range Fold([]*plan.Change{
		edit("a", plan.Update, shop), edit("b", plan.Replace, shop), edit("c", plan.Replace, shop),
		edit("d", plan.Update, shop),
		edit("e", plan.Update, resource.String("ops")), edit("f", plan.Update, shop.AsSecret()),
		edit("g", plan.Update, shop.AsSecret()),
	}) {
		got = append(got, fmt.Sprint(group[0].URN.Name(), len(group)))
	}
	if want := []string{"a2", "b1", "c1", "e1", "f1", "g1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTrackerFollowsAReplaceThroughAFailure(t *testing.T) {
	db := change("db", plan.Replace)
	web := change("web", plan.Update, db)
	unticked := change("old", plan.Delete)
	unticked.Held = plan.Excluded
	tracker := NewTracker([]*plan.Change{db, web, unticked, change("idle", plan.Same)})
	start := time.Now()
	tracker.Apply(event.Event{Kind: event.Held, Change: unticked})
	for i, step := range []struct {
		kind    event.Kind
		phase   event.Phase
		want    Status
		blocked bool
	}{
		{event.Planned, "", Waiting, true},
		{event.Started, plan.Delete, Running, true},
		{event.Finished, plan.Delete, Halfway, true},
		{event.Started, plan.Create, Running, true},
		{event.Failed, plan.Create, Failed, false},
		{event.Started, plan.Create, Running, true},
		{event.Finished, plan.Create, Done, false},
	} {
		row := tracker.Apply(
			event.Event{Kind: step.kind, Phase: step.phase, Change: db, Time: start.Add(time.Duration(i) * time.Second)},
		)
		blocked := len(tracker.WaitingFor(tracker.Row(web.Key))) > 0
		if row.Status != step.want || blocked != step.blocked {
			t.Fatalf(
				"after event %d: status %d and blocked %v, want %d and %v",
				i,
				row.Status,
				blocked,
				step.want,
				step.blocked,
			)
		}
	}
	if spent := tracker.Row(db.Key).Elapsed(start); spent != 3*time.Second {
		t.Errorf("providers worked for %v, want 3s", spent)
	}
	if ended, total := tracker.Steps(); ended != 1 || total != 2 {
		t.Errorf("%d of %d steps ended, want 1 of 2", ended, total)
	}
	tracker.End(false)
	if tracker.Count(Skipped) != 1 || tracker.Count(Waiting) != 0 {
		t.Error("a step still waits after the end")
	}
}

func TestTree(t *testing.T) {
	var got []string
	for _, b := range Tree([]string{"c<b", "a<", "b<a", "d<a", "e<missing"}, func(edge string) (id, parent string) {
		id, parent, _ = strings.Cut(edge, "<")
		return id, parent
	}) {
		got = append(got, fmt.Sprintf("%c depth %d size %d", b.Item[0], b.Depth, b.Size))
	}
	want := []string{"a depth 0 size 3", "b depth 1 size 1", "c depth 2 size 0", "d depth 1 size 0", "e depth 0 size 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
