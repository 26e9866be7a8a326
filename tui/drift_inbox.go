package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// inbox lists the drift of one stack, or of the workspace, newest first.
type inbox struct {
	pane
	workspace *workspace
	// only narrows the workspace's inbox to some stacks.
	only       []*stack
	rows       list.List[finding]
	sorted     sortedFindings
	rowBuilder job.Rebuilder[sortedFindings]
	// stale says that the rows are to be arranged again before they are next shown.
	stale bool
	// shownRevision is the revision of the drift that the rows were last arranged for.
	shownRevision int
	selected      map[resource.Instance]bool
}

// finding is a row of the inbox: a drifted resource if item is set, a failed scan if err is, or else a stack's heading.
type finding struct {
	stack *stack
	item  *auto.DriftItem
	err   error
}

type sortedFindings struct {
	rows            []list.Row[finding]
	columns         columns
	drifted, stacks int
}

// stackFindings is one stack's findings, copied for a job.
type stackFindings struct {
	stack *stack
	items []*auto.DriftItem
	err   error
}

func (t stackFindings) newest() time.Time {
	if len(t.items) == 0 || t.items[0].Status == plan.Clean {
		return time.Time{}
	}
	return t.items[0].FirstSeen
}

// newInbox returns the inbox of st, or if that is nil of the workspace.
func newInbox(w *workspace, st *stack) *inbox {
	in := &inbox{workspace: w, selected: map[resource.Instance]bool{}}
	in.pane = pane{ui: w.ui, stack: st, keySection: "drift", nav: &in.rows}
	in.rowBuilder.Prepare = func() func() sortedFindings {
		var all []stackFindings
		for _, st := range in.stacks() {
			t := stackFindings{stack: st, items: slices.Clone(st.drift.found), err: st.drift.err}
			if st.drift.report != nil {
				t.items = append(t.items, st.drift.report.Items...)
			}
			all = append(all, t)
		}
		return func() sortedFindings { return sortFindings(all, st == nil) }
	}
	in.rowBuilder.Apply = func(sorted sortedFindings) {
		in.sorted = sorted
		in.rows.Set(sorted.rows)
	}
	return in
}

// sort drops the items that are neither drifted nor snoozed, and puts the newest first and the snoozed last.
func (t *stackFindings) sort() {
	t.items = slices.DeleteFunc(t.items, func(item *auto.DriftItem) bool {
		return item.Status == plan.Clean && len(item.Snoozed) == 0
	})
	rank := func(item *auto.DriftItem) int {
		if item.Status == plan.Clean {
			return 1
		}
		return 0
	}
	slices.SortFunc(t.items, func(a, b *auto.DriftItem) int {
		return cmp.Or(
			rank(a)-rank(b),
			b.FirstSeen.Compare(a.FirstSeen),
			progress.BySource(a.Source, b.Source, a.URN, b.URN))
	})
}

// sortFindings makes the inbox's rows. With headed, each stack's are below a heading.
func sortFindings(stacks []stackFindings, headed bool) sortedFindings {
	for i := range stacks {
		stacks[i].sort()
	}
	// Times are cut to the minute, so that the order after a scan of many stacks is not that of their answers.
	slices.SortStableFunc(stacks, func(a, b stackFindings) int {
		return b.newest().Truncate(time.Minute).Compare(a.newest().Truncate(time.Minute))
	})

	var s sortedFindings
	for _, t := range stacks {
		name, depth, before := t.stack.String(), 0, s.drifted
		if headed && (len(t.items) > 0 || t.err != nil) {
			s.rows = append(s.rows, list.Row[finding]{ID: name, Heading: true, Item: finding{stack: t.stack}})
			depth = 1
		}
		if t.err != nil {
			s.rows = append(s.rows, list.Row[finding]{
				ID: name + " failed", Depth: depth, Item: finding{stack: t.stack, err: t.err},
				Search: searchText(name, "failed"),
			})
		}
		for _, item := range t.items {
			s.columns.include(2, item.URN)
			if item.Status != plan.Clean {
				s.drifted++
			}
			s.rows = append(s.rows, list.Row[finding]{
				ID: name + " " + string(item.Instance), Depth: depth, Item: finding{stack: t.stack, item: item},
				Search: searchText(name, item.URN.Name(), item.URN.Type().Short(), string(item.Status)),
			})
		}
		if s.drifted > before {
			s.stacks++
		}
	}
	return s
}

func (in *inbox) stacks() []*stack {
	switch {
	case in.stack != nil:
		return []*stack{in.stack}
	case len(in.only) > 0:
		return in.only
	default:
		return in.workspace.listedStacks()
	}
}

func (in *inbox) revision() int {
	if in.stack != nil {
		return in.stack.drift.revision
	}
	return in.workspace.scans.revision
}

func (in *inbox) enter() {
	in.stale = true
	for _, st := range in.stacks() {
		st.drift.load()
	}
}

func (in *inbox) rescan() {
	for _, st := range in.stacks() {
		st.drift.scanAll()
	}
}

func (in *inbox) commands() []command {
	rescan := do(keys.Reload, "rescan", in.rescan)
	rescan.headless = func() string { return commandLine("drift", "--all") }
	if in.stack != nil {
		rescan = rescan.sameAs(in.stack, "drift")
	}
	always := []command{rescan, do(keys.Scan, "", in.rescan)}
	f, ok := in.rows.Current()
	switch {
	case !ok:
		return always
	case f.err != nil:
		return append(f.stack.errorCommands(f.err, f.stack.drift.scanAll), always...)
	case f.item.Status == plan.Unread:
		return append(f.stack.editCommands(f.item.Source), always...)
	}
	return slices.Concat(in.actions(f), always, f.stack.editCommands(f.item.Source))
}

func (in *inbox) actions(f finding) []command {
	st, item, name := f.stack, f.item, string(f.item.URN)
	// What a running scan has found is not yet a report that can be accepted.
	afterScan := func(run func()) func() {
		return func() {
			if st.drift.scanning {
				in.ui.toast.say(styled.Warning, "Wait for the scan of "+st.title()+" to end.")
			} else if st.requireIdle() {
				run()
			}
		}
	}
	accept := func(items []*auto.DriftItem) {
		st.drift.accept("Accept into the state of "+st.title()+"?", st.drift.report, items, &Start{})
	}
	snooze := do(keys.Snooze, "snooze", afterScan(func() { st.drift.snooze(item) }))
	snooze = snooze.sameAs(st, "drift", "snooze", name, "--reason", "WHY", "--until", defaultSnooze)
	if item.Status == plan.Clean {
		snooze = do(keys.Snooze, "end the snooze", afterScan(func() { st.drift.unsnooze(item) }))
		snooze = snooze.sameAs(st, "drift", "unsnooze", name)
	}
	revert := afterScan(func() { st.preview(request{revert: itemURNs(in.chosen(f))}) })
	acceptChosen := afterScan(func() { accept(in.chosen(f)) })
	acceptAll := afterScan(func() { accept(readItems(st.drift.report)) })
	return []command{
		do(keys.Revert, "revert to code", revert).sameAs(st, "drift", "revert", name).changing(),
		do(keys.Accept, "accept", acceptChosen).sameAs(st, "drift", "accept", name).changing(),
		snooze.changing(),
		do(keys.AcceptAll, "", acceptAll).sameAs(st, "refresh").changing(),
		do(keys.Select, "", func() { toggle(in.selected, item.Instance) }),
	}
}

// chosen returns the selected items of f's stack if f is among them, and otherwise f's alone.
func (in *inbox) chosen(f finding) []*auto.DriftItem {
	if !in.selected[f.item.Instance] {
		return []*auto.DriftItem{f.item}
	}
	unselected := func(item *auto.DriftItem) bool { return !in.selected[item.Instance] }
	return slices.DeleteFunc(readItems(f.stack.drift.report), unselected)
}

func (in *inbox) layout() layout {
	ui := in.ui
	if in.stale || in.shownRevision != in.revision() {
		in.stale, in.shownRevision = false, in.revision()
		in.rowBuilder.Request(ui.jobs)
	}
	l := layout{title: strong("Drift"), corner: in.scanProgress(), listPercent: 45, rows: rowsOf(&in.rows, in.row)}
	if n := in.sorted.drifted; n > 0 && in.stack == nil {
		l.title = join(l.title, plain(fmt.Sprintf("  %d in %s", n, count(in.sorted.stacks, "stack"))))
	} else if n > 0 {
		l.title = join(l.title, plain("  "+count(n, "resource")))
	}
	var checked time.Time
	unchecked, pending := 0, in.rowBuilder.Running()
	for _, st := range in.stacks() {
		pending = pending || !st.drift.loaded
		if report := st.drift.report; report == nil {
			unchecked++
		} else if checked.IsZero() || report.Checked.Before(checked) {
			checked = report.Checked
		}
	}
	scanning := l.corner != nil
	if !scanning && !checked.IsZero() {
		l.corner = muted("checked " + ui.clock.ago(checked))
		if unchecked > 0 {
			l.corner = muted(count(unchecked, "stack") + " not checked")
		}
	}

	again := ui.keys.Hint(keys.Reload, "scan")
	switch f, ok := in.rows.Current(); {
	case ok && f.err != nil && in.stack != nil && in.rows.Len() == 1:
		l.notice = ui.notices.explain("The scan failed", f.err, again)
	case ok:
		l.details = in.details(f)
	case in.rows.Len() > 0:
	case scanning:
		l.notice = ui.notices.loading("Reading the live objects")
	case pending:
		l.notice = ui.notices.loading("Reading the last reports")
	case checked.IsZero():
		const about = "A scan reads the live objects and compares them with state.\nIt changes nothing."
		l.notice = empty("Not checked yet", about, again)
	default:
		text := "Every object that was checked matched its record, " + ui.clock.ago(checked) + "."
		l.notice = empty("", text, ui.keys.Hint(keys.Reload, "scan again"))
		l.notice.title = tint(styled.Success, "✓ No drift")
	}
	return l
}
