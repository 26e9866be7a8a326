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
	only     []*stack
	rows     list.List[finding]
	sorted   sortedFindings
	arranger job.Rebuilder[sortedFindings]
	// stale says that the rows are to be arranged again before they are next shown.
	stale bool
	// shownRevision is the revision of the drift that the rows were last arranged for.
	shownRevision int
	selected      map[resource.Instance]bool
}

// finding is a drifted resource; without one, a stack's failed scan; and without that, its heading.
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

// tray is one stack's findings, copied for a job.
type tray struct {
	stack *stack
	items []*auto.DriftItem
	err   error
}

func (t tray) newest() time.Time {
	if len(t.items) == 0 || t.items[0].Status == plan.Clean {
		return time.Time{}
	}
	return t.items[0].FirstSeen
}

// newInbox returns the inbox of st, or if that is nil of the workspace.
func newInbox(w *workspace, st *stack) *inbox {
	in := &inbox{workspace: w, selected: map[resource.Instance]bool{}}
	in.pane = pane{ui: w.ui, stack: st, keySection: "drift", nav: &in.rows}
	in.arranger.Prepare = func() func() sortedFindings {
		var trays []tray
		for _, st := range in.stacks() {
			t := tray{stack: st, items: slices.Clone(st.drift.found), err: st.drift.err}
			if st.drift.report != nil {
				t.items = append(t.items, st.drift.report.Items...)
			}
			trays = append(trays, t)
		}
		return func() sortedFindings { return sortFindings(trays, st == nil) }
	}
	in.arranger.Apply = func(sorted sortedFindings) {
		in.sorted = sorted
		in.rows.Set(sorted.rows)
	}
	return in
}

func sortFindings(trays []tray, headed bool) sortedFindings {
	snoozed := func(item *auto.DriftItem) int { return map[plan.DriftStatus]int{plan.Clean: 1}[item.Status] }
	for i := range trays {
		t := &trays[i]
		t.items = slices.DeleteFunc(t.items, func(item *auto.DriftItem) bool { return item.Status == plan.Clean && len(item.Snoozed) == 0 })
		slices.SortFunc(t.items, func(a, b *auto.DriftItem) int {
			return cmp.Or(snoozed(a)-snoozed(b), b.FirstSeen.Compare(a.FirstSeen), progress.BySource(a.Source, b.Source, a.URN, b.URN))
		})
	}
	// What one scan of many stacks finds is equally new, whichever stack answered first.
	slices.SortStableFunc(trays, func(a, b tray) int { return b.newest().Truncate(time.Minute).Compare(a.newest().Truncate(time.Minute)) })

	var s sortedFindings
	for _, t := range trays {
		name, depth, before := t.stack.String(), 0, s.drifted
		if headed && (len(t.items) > 0 || t.err != nil) {
			s.rows, depth = append(s.rows, list.Row[finding]{ID: name, Heading: true, Item: finding{stack: t.stack}}), 1
		}
		if t.err != nil {
			s.rows = append(s.rows, list.Row[finding]{ID: name + " failed", Depth: depth, Search: searchText(name, "failed"), Item: finding{stack: t.stack, err: t.err}})
		}
		for _, item := range t.items {
			s.columns.include(2, item.URN)
			s.drifted += 1 - snoozed(item)
			s.rows = append(s.rows, list.Row[finding]{
				ID: name + " " + string(item.Instance), Depth: depth, Item: finding{stack: t.stack, item: item},
				Search: searchText(name, item.URN.Name(), item.URN.Type().Short(), string(item.Status)),
			})
		}
		s.stacks += min(s.drifted-before, 1)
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
	if rescan.headless = func() string { return commandLine("drift", "--all") }; in.stack != nil {
		rescan = rescan.like(in.stack, "drift")
	}
	always := []command{rescan, do(keys.Scan, "", in.rescan)}
	f, ok := in.rows.Current()
	switch {
	case !ok:
		return always
	case f.err != nil:
		return append(f.stack.remedies(f.err, f.stack.drift.scanAll), always...)
	case f.item.Status == plan.Unread:
		return append(f.stack.editing(f.item.Source), always...)
	}
	return slices.Concat(in.actions(f), always, f.stack.editing(f.item.Source))
}

func (in *inbox) actions(f finding) []command {
	st, item, name := f.stack, f.item, string(f.item.URN)
	// What a running scan has found is not yet a report that can be accepted.
	settled := func(run func()) func() {
		return func() {
			if st.drift.scanning {
				in.ui.toast.say(styled.Warning, "Wait for the scan of "+st.title()+" to end.")
			} else if st.free() {
				run()
			}
		}
	}
	accept := func(items []*auto.DriftItem) {
		st.drift.accept("Accept into the state of "+st.title()+"?", st.drift.report, items, &Start{})
	}
	snooze := do(keys.Snooze, "snooze", settled(func() { st.drift.snooze(item) })).like(st, "drift", "snooze", name, "--reason", "WHY", "--until", defaultSnooze)
	if item.Status == plan.Clean {
		snooze = do(keys.Snooze, "end the snooze", settled(func() { st.drift.unsnooze(item) })).like(st, "drift", "unsnooze", name)
	}
	revert := settled(func() { st.preview(request{revert: itemURNs(in.chosen(f))}) })
	return []command{
		do(keys.Revert, "revert to code", revert).like(st, "drift", "revert", name).changing(),
		do(keys.Accept, "accept", settled(func() { accept(in.chosen(f)) })).like(st, "drift", "accept", name).changing(),
		snooze.changing(),
		do(keys.AcceptAll, "", settled(func() { accept(storable(st.drift.report)) })).like(st, "refresh").changing(),
		do(keys.Select, "", func() { toggle(in.selected, item.Instance) }),
	}
}

// chosen returns the selected items of f's stack if f is among them, and otherwise f's alone.
func (in *inbox) chosen(f finding) []*auto.DriftItem {
	if !in.selected[f.item.Instance] {
		return []*auto.DriftItem{f.item}
	}
	return slices.DeleteFunc(storable(f.stack.drift.report), func(item *auto.DriftItem) bool { return !in.selected[item.Instance] })
}

func (in *inbox) layout() layout {
	ui := in.ui
	if in.stale || in.shownRevision != in.revision() {
		in.stale, in.shownRevision = false, in.revision()
		in.arranger.Request(ui.jobs)
	}
	l := layout{title: strong("Drift"), corner: in.scanProgress(), share: 45, rows: rowsOf(&in.rows, in.row)}
	if n := in.sorted.drifted; n > 0 && in.stack == nil {
		l.title = join(l.title, plain(fmt.Sprintf("  %d in %s", n, count(in.sorted.stacks, "stack"))))
	} else if n > 0 {
		l.title = join(l.title, plain("  "+count(n, "resource")))
	}
	var checked time.Time
	unchecked, pending := 0, in.arranger.Running()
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
		l.sheet = in.sheet(f)
	case in.rows.Len() > 0:
	case scanning:
		l.notice = ui.notices.loading("Reading the live objects")
	case pending:
		l.notice = ui.notices.loading("Reading the last reports")
	case checked.IsZero():
		l.notice = empty("Not checked yet", "A scan reads the live objects and compares them with state.\nIt changes nothing.", again)
	default:
		l.notice = empty("", "Every object that was checked matched its record, "+ui.clock.ago(checked)+".", ui.keys.Hint(keys.Reload, "scan again"))
		l.notice.title = tint(styled.Success, "✓ No drift")
	}
	return l
}
