package markdown_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/markdown"
	"github.com/cairn/cairn/state/resource"
)

func urn(name string) resource.URN {
	return resource.NewURN("prod", "shop", "", "aws:s3/bucket:Bucket", name)
}

func change(op plan.Op, name, key string, before, after any) *plan.Change {
	c := &plan.Change{Key: plan.Key(urn(name)), URN: urn(name), Op: op, Role: plan.Object}
	if key != "" {
		c.Diffs = []resource.Difference{{Path: resource.Keys(key), Old: resource.From(before), New: resource.From(after)}}
	}
	return c
}

func TestPreview(t *testing.T) {
	orders := change(plan.Replace, "orders", "zone", "a", "b")
	orders.DeleteFirst = true
	orders.Reasons = []plan.Reason{{Cause: plan.ByProperty, Path: resource.Keys("zone")}}
	logs := change(plan.Create, "logs", "token", nil, resource.String("hunter22").AsSecret())
	logs.Violations = []plan.Violation{
		{Pack: "base", Policy: "tags", Level: plan.Mandatory, URN: logs.URN, Message: "needs an owner"},
	}
	got := markdown.Previews(markdown.Preview{
		Stack: "shop/prod", Err: errors.New("blocked by base/tags"), Blocked: true,
		Plan: &plan.Plan{Changes: []*plan.Change{
			logs, change(plan.Update, "a", "team", "web", "shop"), change(plan.Update, "b", "team", "web", "shop"),
			change(plan.Same, "quiet", "", nil, nil), orders, change(plan.Delete, "cache", "", nil, nil),
		}},
		Cost: &cost.Report{
			After:     7,
			Delta:     7,
			Resources: []*cost.Change{{Key: logs.Key, After: &cost.Estimate{Monthly: 7, Lines: []cost.Line{{Monthly: 7}}}}},
		},
	})
	want := strings.ReplaceAll(
		`## Preview of 'shop/prod': **blocked by policy**; **1 to delete**, **1 to replace**, 2 to update, 1 to create

Estimated cost: '$7.00/mo (+$7.00/mo)'

**Policy**

'''diff
- mandatory: base/tags, on logs
      needs an owner
'''

**Destructive changes**

'''diff
- delete cache (aws.s3.Bucket)
- replace orders (aws.s3.Bucket) · deleted first, then created
      why: zone cannot be changed in place
      ~ zone  "a" → "b"  forces replace
'''

**Other changes**

'''diff
! update 2 alike: a, b
      ~ team  "web" → "shop"
+ create logs (aws.s3.Bucket)
      + token  ••••••
'''
`,
		"'",
		"`",
	)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestALargePreviewFitsAndNamesEveryDelete(t *testing.T) {
	var previews []markdown.Preview
	for stack := range 200 {
		p := &plan.Plan{}
		for i := range 50 {
			p.Changes = append(p.Changes, change(plan.Create, fmt.Sprint("新", i), "text", nil, strings.Repeat("長", 500)))
		}
		p.Changes = append(p.Changes, change(plan.Delete, fmt.Sprintf("old-%d", stack), "", nil, nil))
		previews = append(previews, markdown.Preview{Stack: fmt.Sprint("s", stack), Plan: p})
	}
	got := markdown.Previews(previews[:150]...)
	for stack := range 150 {
		if !strings.Contains(got, fmt.Sprintf("- delete old-%d ", stack)) {
			t.Fatalf("the delete of stack %d is missing", stack)
		}
	}
	for _, got := range []string{got, markdown.Previews(append(previews, previews...)...)} {
		if len(got) > markdown.MaxSize || !strings.Contains(got, "Cut to fit") || strings.Count(got, "\n```")%2 != 0 {
			t.Errorf("%d bytes, ending %q", len(got), got[len(got)-200:])
		}
	}
}

func TestUsersTextStaysInCode(t *testing.T) {
	const markup = "x\n```\n@everyone <img src=x> \x1b[2J"
	reports := []string{
		markdown.Previews(markdown.Preview{Stack: "s", Err: errors.New(markup), Warnings: []string{markup},
			Plan: &plan.Plan{Changes: []*plan.Change{change(plan.Update, markup, markup, "a\nb", markup)}}}),
		markdown.Drifts(
			markdown.Drift{Stack: "s", Resources: []plan.Drift{{URN: urn(markup), Status: plan.Unread, Error: markup}}},
		),
	}
	for _, report := range reports {
		inside := false
		for line := range strings.Lines(report) {
			trimmed := strings.TrimLeft(line, " ")
			if strings.HasPrefix(trimmed, "```") && len(line)-len(trimmed) < 4 {
				inside = !inside
			}
			if strings.Contains(line, "\x1b") || !inside && strings.Contains(line, "@everyone") {
				t.Errorf("%q got out in:\n%s", line, report)
			}
		}
	}
}

func TestDrift(t *testing.T) {
	got := markdown.Drifts(
		markdown.Drift{Stack: "shop/dev"},
		markdown.Drift{Stack: "shop/test", Err: errors.New("no key")},
		markdown.Drift{Stack: "shop/prod", Resources: []plan.Drift{
			{URN: urn("web"), Status: plan.Changed, Properties: []plan.DriftProperty{
				{Path: resource.Keys("port"), State: resource.Int(8080), Live: resource.Int(80)},
				{Path: resource.Keys("key"), State: resource.String("old").AsSecret(), Live: resource.String("hunter22")},
			}},
			{URN: urn("uploads"), Status: plan.Gone},
		}})
	rest := got
	for _, want := range []string{
		"1 gone, 1 changed; **1 of 3", "- no key", "- uploads", "! web", "8080 → 80", "no drift", "shop/dev",
	} {
		var found bool
		_, rest, found = strings.Cut(rest, want)
		if !found || strings.Contains(got, "hunter22") {
			t.Fatalf("%q is missing or out of order, or a secret shows:\n%s", want, got)
		}
	}
}

func TestTheRootAndComponentsAreCountedAndNamed(t *testing.T) {
	root := change(plan.Create, "shop-prod", "url", nil, "x")
	group := change(plan.Delete, "group", "", nil, nil)
	root.Role, group.Role = plan.Root, plan.Component
	got := markdown.Previews(
		markdown.Preview{
			Stack: "s",
			Plan:  &plan.Plan{Changes: []*plan.Change{root, group, change(plan.Create, "a", "", nil, nil)}},
		},
	)
	for _, want := range []string{"**1 to delete**, 2 to create", "+ create shop-prod", "- delete group", "+ create a"} {
		if !strings.Contains(got, want) || strings.Contains(got, "Destructive") || strings.Count(got, "url") != 1 {
			t.Fatalf("want %q, the output once and nothing destructive:\n%s", want, got)
		}
	}
}
