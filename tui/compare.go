package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// comparison shows what differs between two versions of a stack, or two stacks. A nil row stands for the config.
type comparison struct {
	pane
	from, to auto.Point
	rows     list.List[*plan.Change]
	columns  columns
	counts   plan.Counts
	result   *auto.Comparison
	err      error
}

// newComparison returns the screen. st is the stack whose tabs it lies over, if any.
func newComparison(st *stack, from, to auto.Point) *comparison {
	c := &comparison{from: from, to: to}
	c.pane = pane{ui: st.ui, stack: st, keySection: "history", nav: &c.rows}
	return c
}

func compareStacks(from, to *stack) {
	c := newComparison(from, auto.Point{Stack: from.Stack}, auto.Point{Stack: to.Stack})
	c.stack = nil
	from.ui.screens.push(c)
}

// pickComparison offers every other stack, those of the same project first.
func (st *stack) pickComparison() {
	ui := st.ui
	offer := func() {
		var near, far []choice
		for _, other := range st.workspace.listedStacks() {
			compare := do("", "", func() { compareStacks(st, other) })
			c := choice{title: other.title(), command: compare.sameAs(st, "stack", "diff", st.String(), other.String())}
			if other.Project.Dir != st.Project.Dir {
				far = append(far, c)
			} else if other != st {
				near = append(near, c)
			}
		}
		if len(near)+len(far) == 0 {
			ui.toast.say(styled.Warning, "There is no other stack to compare with.")
			return
		}
		ui.dialogs.open(newPicker("Compare "+st.title()+" with", append(near, far...)))
	}
	if st.workspace.listing.asked {
		offer()
	} else {
		st.workspace.listProjects(offer)
	}
}

func (c *comparison) enter() {
	from, to := c.from, c.to
	var rows []list.Row[*plan.Change]
	var widths columns
	job.Fetch(c.ui.jobs, func(ctx context.Context) (*auto.Comparison, error) {
		result, err := auto.Compare(ctx, from, to)
		if err != nil {
			return nil, err
		}
		if len(result.Config) > 0 {
			rows = append(rows, list.Row[*plan.Change]{ID: "config", Search: "config"})
		}
		for _, change := range progress.InSourceOrder(result.Changes) {
			widths.include(2, change.URN)
			row := list.Row[*plan.Change]{ID: string(change.Key), Search: changeSearchText(change), Item: change}
			rows = append(rows, row)
		}
		return result, nil
	}, func(result *auto.Comparison, err error) {
		c.result, c.err, c.columns = result, err, widths
		if err == nil {
			c.counts = plan.Count(result.Changes)
			c.rows.Set(rows)
		}
	})
}

func pointName(p auto.Point) string {
	if p.Version == 0 {
		return p.Stack.String()
	}
	return fmt.Sprintf("#%d", p.Version)
}

func (c *comparison) layout() layout {
	ui := c.ui
	l := layout{corner: tally(c.counts), listPercent: 45, rows: rowsOf(&c.rows, c.row)}
	l.title = strong(pointName(c.from) + " → " + pointName(c.to))
	switch change, ok := c.rows.Current(); {
	case c.err != nil:
		l.notice = ui.notices.explain("They could not be compared", c.err, ui.keys.Hint(keys.Reload, "try again"))
	case c.result == nil:
		l.notice = ui.notices.loading("Comparing")
	case c.rows.Len() == 0:
		l.notice = empty("No differences", "Their resources and config are the same.", ui.keys.Hint(keys.Back, "back"))
	case ok && change == nil:
		l.details = diffDetails(strong("Config"), c.result, c.result.Config)
	case ok && change.Op == plan.Delete:
		l.details = diffDetails(titleOf(change.URN), change, resource.Diff(change.Inputs, resource.Null()))
	case ok:
		l.details = diffDetails(titleOf(change.URN), change, change.Diffs)
	}
	if c.result != nil && c.result.Masked {
		l.banners = []styled.Line{banner(styled.Warning, "Secrets were not compared, for want of a key.", nil)}
	}
	return l
}

func diffDetails(title styled.Line, key any, diffs []resource.Difference) details {
	body := func(context.Context, int) []styled.Line { return progress.Differences(diffs) }
	return details{title: title, key: key, body: body}
}

func (c *comparison) row(r list.Shown[*plan.Change], width int) styled.Line {
	change := r.Item
	if change == nil {
		return join(glyph(plan.Update), strong(" Config"), muted("  "+count(len(c.result.Config), "difference")))
	}
	note := editedPaths(change)
	switch change.Op {
	case plan.Create:
		note = "only in " + pointName(c.to)
	case plan.Delete:
		note = "only in " + pointName(c.from)
	}
	return c.columns.row(join(glyph(change.Op), plain(" "+change.URN.Name())), change.URN, muted(note), width)
}

func (c *comparison) commands() []command { return []command{do(keys.Reload, "", c.enter)} }

// comparisonSummary is a comparison in a line for each resource.
func comparisonSummary(result *auto.Comparison, err error) []styled.Line {
	if err != nil {
		return paragraph(styled.Error, err.Error())
	}
	var lines []styled.Line
	for _, group := range progress.Fold(progress.InSourceOrder(result.Changes)) {
		lines = append(lines, summaryOf(group))
	}
	if len(result.Config) > 0 {
		lines = slices.Concat(lines, []styled.Line{muted("config")}, indent(progress.Differences(result.Config)))
	}
	if lines == nil {
		lines = []styled.Line{muted("Nothing differs.")}
	}
	if result.Masked {
		lines = append(lines, muted("Secrets are not compared here."))
	}
	return lines
}
