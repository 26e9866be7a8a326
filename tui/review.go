package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// request says what to preview.
type request struct {
	preview  auto.PreviewOptions
	revert   []resource.URN
	rollback int
	// saved is a plan that was made elsewhere.
	saved *auto.Plan
	// start is set if a command asked, and not a key.
	start *Start
}

func (q request) run(ctx context.Context, st *auto.Stack, events event.Sink) (*auto.Plan, error) {
	q.preview.Events = events
	switch {
	case q.saved != nil:
		return q.saved, nil
	case q.rollback != 0:
		return st.PreviewRollback(ctx, q.rollback, events)
	case q.revert != nil:
		return st.PreviewRevert(ctx, q.revert, events)
	default:
		return st.Preview(ctx, q.preview)
	}
}

func (q request) title() string {
	switch {
	case q.rollback != 0:
		return fmt.Sprintf("Roll back to #%d", q.rollback)
	case q.revert != nil:
		return "Revert to code"
	case q.preview.Destroy:
		return "Destroy"
	case q.saved != nil:
		return "Saved plan"
	case len(q.preview.Scope.Targets) > 0:
		return "Targeted changes"
	default:
		return "Changes"
	}
}

// noChangesText says what it means that the preview found no changes.
func (q request) noChangesText() string {
	if q.preview.Destroy {
		return "There is nothing to destroy."
	}
	return "State is as the program declares it."
}

// review is one preview: streamed as it is computed, then ticked and applied.
type review struct {
	pane
	request request
	// cancel ends the preview, and the watch on its source files. It is nil until a preview is asked for.
	cancel  context.CancelFunc
	tracker *progress.Tracker
	plan    *auto.Plan
	err     error
	// edited says that a source file or the config has changed since the preview.
	edited bool

	rows       list.List[reviewRow]
	outline    *outline
	rowBuilder job.Rebuilder[*outline]
	asTree     bool
	// unseen counts the destructive changes that the last frame had no room for.
	unseen int

	ticks ticks
	// rescoping says that the plan is being made again without what is unticked.
	rescoping bool
}

func newReview(st *stack, q request) *review {
	r := &review{request: q, tracker: progress.NewTracker(nil), outline: &outline{}}
	r.pane = pane{ui: st.ui, stack: st, keySection: "review", nav: &r.rows}
	r.rowBuilder.Prepare = func() func() *outline {
		changes, asTree := changesOf(r.tracker), r.asTree
		if r.plan != nil {
			changes = r.plan.Changes
		}
		return func() *outline { return newOutline(changes, asTree) }
	}
	r.rowBuilder.Apply = func(o *outline) {
		r.outline = o
		r.rows.Set(o.rows)
	}
	return r
}

func changesOf(t *progress.Tracker) []*plan.Change {
	changes := make([]*plan.Change, len(t.Rows))
	for i, row := range t.Rows {
		changes[i] = row.Change
	}
	return changes
}

// preview replaces the stack's review with a fresh one, and shows it.
func (st *stack) preview(q request) {
	if !st.requireIdle() {
		return
	}
	r, ctx := st.replaceReview(q)
	st.tabs.show(tabReview)
	run := func(context.Context) (*auto.Plan, error) { return q.run(ctx, st.Stack, r.events) }
	job.Fetch(st.ui.jobs, run, func(p *auto.Plan, err error) {
		if ctx.Err() == nil {
			r.finish(ctx, p, err)
		}
	})
}

// replaceReview gives the stack an empty review, and returns it with the context for its preview.
func (st *stack) replaceReview(q request) (*review, context.Context) {
	st.review.close()
	r := newReview(st, q)
	r.asTree = st.review.asTree
	st.review, st.deploy = r, nil
	var ctx context.Context
	ctx, r.cancel = context.WithCancel(st.ui.jobs.Context())
	return r, ctx
}

// events is the preview's event.Sink.
func (r *review) events(e event.Event) { r.ui.jobs.Post(func() { r.observe(e) }) }

func (r *review) close() {
	if r.cancel != nil {
		r.cancel()
	}
}

func (r *review) observe(e event.Event) {
	if r.tracker.Apply(e) != nil {
		r.rowBuilder.Request(r.ui.jobs)
	}
}

func (r *review) finish(ctx context.Context, p *auto.Plan, err error) {
	st, start := r.stack, r.request.start
	r.err = err
	// A plan that a policy blocks is shown as any other, since its rows say what to correct.
	if err == nil || p != nil && p.Blocked() {
		r.err = nil
		r.setPlan(p)
		job.WatchFiles(ctx, r.ui.jobs, p.Sources(), func() { r.edited = true })
	}
	if err != nil {
		if start != nil {
			st.workspace.scrollback.record(outcome{stack: st.Stack, err: err})
			if needsPassphrase(err) {
				st.askPassphrase(err, func() { st.preview(r.request) })
			} else if start.Yes {
				r.ui.exit.request()
			}
		}
		st.loadSummary()
		return
	}
	if start == nil {
		return
	}
	if start.Yes && !p.HasChanges() {
		r.ui.exit.request()
	}
	st.workspace.scrollback.record(previewed(st.Stack, p))
	if p.HasChanges() && (start.Yes || start.Step != plan.StepNone) && !st.workspace.ReadOnly() {
		r.ask(p, start.Step, start.Yes)
	}
}

func (r *review) setPlan(p *auto.Plan) {
	r.plan, r.ticks = p, tickAll(p)
	r.rowBuilder.Request(r.ui.jobs)
}

// previewAgain previews the same thing from today's sources. It waits for the operator, whatever the command line said.
func (r *review) previewAgain() {
	q := r.request
	q.saved = nil
	if q.start != nil {
		q.start = &Start{Up: q.start.Up}
	}
	r.stack.preview(q)
}

func (r *review) layout() layout {
	ui := r.ui
	l := layout{
		title:  strong(r.request.title()),
		corner: r.ticks.withCost(tally(r.ticks.counts)),
		rows:   r.drawRows,
		foot:   func() styled.Line { return outOfView(r.unseen) },
	}
	again := ui.keys.Hint(keys.Preview, "preview again")
	switch {
	case r.cancel == nil:
		const about = "A preview runs the program and shows what a deploy would do.\nIt changes nothing."
		l.notice = empty("No preview yet", about, ui.keys.Hint(keys.Preview, "preview"))
	case r.err != nil:
		l.notice = ui.notices.explain("The preview failed", r.err, again)
	case r.plan == nil:
		l.corner = dotted(ui.canvas.working(r.activity()), tally(r.outline.counts))
		if r.rows.Len() == 0 {
			l.corner, l.notice = nil, ui.notices.loading(r.activity())
		}
	case r.rowBuilder.Running() && r.rows.Len() == 0:
		l.notice = ui.notices.loading(r.activity())
	case !r.plan.HasChanges() && r.outline.notable == 0 && !r.rowBuilder.Running():
		l.notice = empty("", r.request.noChangesText(), again, ui.keys.Hint(keys.Scan, "scan for drift"))
		l.notice.title = tint(styled.Success, "✓ No changes")
	case r.rescoping:
		l.corner = ui.canvas.working("leaving out the unticked")
	}
	if row, ok := r.rows.Current(); ok {
		l.details = r.details(row)
	}
	l.banners = append(r.policyBanners(), r.banners()...)
	return l
}

func (r *review) activity() string {
	t := r.tracker
	switch {
	case t.Download != nil:
		return fmt.Sprintf("Downloading %s, %d MB", t.Download.Message, t.Download.Done>>20)
	case t.Read < t.ToRead:
		return fmt.Sprintf("Reading %d/%d", t.Read, t.ToRead)
	case len(t.Rows) == 0:
		return "Running the program"
	default:
		return fmt.Sprintf("Planning, %d so far", len(t.Rows))
	}
}

func (r *review) banners() []styled.Line {
	var banners []styled.Line
	if r.edited {
		const text = "Source changed. This review still applies what it shows."
		banners = append(banners, banner(styled.Warning, text, r.ui.keys.Hint(keys.Preview, "preview again")))
	}
	if r.plan != nil && len(r.plan.Caveats) > 0 {
		const text = "This rollback cannot bring everything back."
		banners = append(banners, banner(styled.Warning, text, r.ui.keys.Hint(keys.Messages, "details")))
	}
	if at := slices.IndexFunc(r.tracker.Logs, r.needsBanner); at >= 0 && r.err == nil {
		hint := r.ui.keys.Hint(keys.Messages, "messages")
		text := plain(firstLine(r.tracker.Logs[at].Message)).Clip(r.ui.canvas.width - hint.Width() - 7)
		banners = append(banners, banner(styled.Warning, text.String(), hint))
	}
	return banners
}

// needsBanner reports whether an event is a warning that the header does not show already. The header shows those of
// a lock and of an interrupted deploy.
func (r *review) needsBanner(e event.Event) bool {
	switch lock := r.stack.lock(); {
	case !isWarning(e):
		return false
	case lock != nil:
		return !strings.Contains(e.Message, lock.String())
	default:
		return !r.stack.interrupted() || firstLine(e.Message) != firstLine(new(auto.OpenError).Error())
	}
}

func (r *review) commands() []command {
	st := r.stack
	preview := do(keys.Preview, "preview again", r.previewAgain)
	preview.headless = func() string { return r.commandLine("preview") }
	if r.cancel == nil {
		preview.hint = "preview"
	}
	commands, messages := st.errorCommands(r.err, r.previewAgain), "messages"
	if !r.showsNotice {
		commands, messages, preview.hint = r.rowCommands(), "", ""
	}
	if len(r.tracker.Logs) > 0 || r.plan != nil && len(r.plan.Caveats) > 0 {
		show := func() { r.ui.dialogs.showLog("Messages", r.caveats(), r.tracker.Logs) }
		commands = append(commands, do(keys.Messages, messages, show))
	}
	return append(commands, preview, do(keys.Reload, "", r.previewAgain))
}

func (r *review) rowCommands() []command {
	var commands, edit []command
	row, ok := r.rows.Current()
	if r.plan != nil && !r.rescoping {
		apply := func(action keys.Action, hint string, stepping plan.Stepping, flags ...string) command {
			c := do(action, hint, func() { r.apply(stepping) }).changing()
			if r.plan.Blocked() {
				c.hint = ""
			}
			c.headless = func() string { return r.commandLine("up", flags...) }
			return c
		}
		commands = append(commands,
			apply(keys.Apply, "apply", plan.StepNone),
			apply(keys.Step, "step", plan.StepAll, "--step"),
			apply(keys.StepDestructive, "", plan.StepDestructive, "--step=destructive"),
			do(keys.Select, "tick", func() { r.tick(row.changes) }),
			do(keys.TickAll, "", func() { r.tick(r.plan.Changes) }))
	}
	if c := row.change(); ok && c != nil {
		hint := ""
		if c.Op == plan.Replace {
			hint = "why"
		}
		commands = append(commands, do(keys.Why, hint, func() { r.explainWhy(c) }))
		edit = r.stack.editCommands(c.Source)
	}
	if row.kind == unchangedRow {
		commands = append(commands, do(keys.Open, "", func() { r.rows.Toggle() }))
	}
	view := "tree"
	if r.asTree {
		view = "by risk"
	}
	commands = append(commands, do(keys.View, view, func() {
		r.asTree = !r.asTree
		r.rowBuilder.Request(r.ui.jobs)
	}))
	return append(commands, edit...)
}

func (r *review) commandLine(verb string, flags ...string) string {
	q, args := r.request, []string{verb}
	switch {
	case q.rollback != 0 && r.ticks.partial():
		return ""
	case q.rollback != 0:
		args = []string{"rollback", fmt.Sprint(q.rollback)}
	case q.preview.Destroy:
		args = []string{"destroy"}
	}
	if q.preview.Refresh || q.revert != nil {
		args = append(args, "--refresh")
	}
	add := func(flag string, values []string) {
		for _, value := range values {
			args = append(args, flag, value)
		}
	}
	if r.plan != nil {
		scope := r.ticks.scope()
		add("--target", scope.Targets)
		add("--replace", scope.Replaces)
		add("--exclude", scope.Excludes)
		if scope.TargetDependents {
			args = append(args, "--target-dependents")
		}
		if scope.ExcludeDependents {
			args = append(args, "--exclude-dependents")
		}
	}
	return r.stack.commandLine(append(args, flags...)...)
}

// dropPreview empties the review's tab, whose plan or refusal was for state as it stood before a recovery.
func (st *stack) dropPreview() {
	if st.deploying() {
		return
	}
	shown := st.tabs.screen(tabReview)
	st.review.close()
	st.review, st.deploy = newReview(st, request{}), nil
	st.ui.screens.swap(shown, st.review)
}
