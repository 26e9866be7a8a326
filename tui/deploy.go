package tui

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// deploy is the screen of an up or a destroy in progress. The deploy goes on while another screen is shown.
type deploy struct {
	pane
	destroy  bool
	tracker  *progress.Tracker
	control  *auto.Control
	cancel   context.CancelFunc
	question *question
	// skipping holds the waiting steps that the operator has asked to leave out.
	skipping map[plan.Key]bool
	// queued says that the deploy is one of many, and that its turn has not come.
	queued bool

	started, ended time.Time
	stopping       bool
	result         *auto.Result
	err            error
	// resultText is the text below the list once the deploy has ended.
	resultText wrappedText

	rows       list.List[*progress.Row]
	columns    columns
	rowBuilder job.Rebuilder[deployRows]
	// listed holds the steps that have a row, so that only a new one has the rows arranged again.
	listed map[*progress.Row]bool
	// followed is the step that the cursor was last put on, and latest the one to put it on next. The cursor follows
	// the deploy until the operator moves it.
	followed, latest *progress.Row
}

type deployRows struct {
	rows    []list.Row[*progress.Row]
	columns columns
}

func newDeploy(st *stack, changes []*plan.Change) *deploy {
	d := &deploy{
		tracker:  progress.NewTracker(changes),
		control:  &auto.Control{},
		skipping: map[plan.Key]bool{},
		listed:   map[*progress.Row]bool{},
		started:  st.ui.clock.now(),
	}
	d.pane = pane{ui: st.ui, stack: st, keySection: "deploy", nav: &d.rows}
	for _, row := range d.tracker.Rows {
		if row.Status != progress.Unchanged {
			d.listed[row] = true
		}
	}
	d.rowBuilder.Prepare = d.prepareRows
	d.rowBuilder.Apply = func(built deployRows) {
		d.columns = built.columns
		d.rows.Set(built.rows)
	}
	d.rowBuilder.Request(d.ui.jobs)
	return d
}

func (d *deploy) prepareRows() func() deployRows {
	rows, changes := d.tracker.Rows, changesOf(d.tracker)
	active := make([]bool, len(rows))
	for i, row := range rows {
		active[i] = d.listed[row]
	}
	return func() deployRows {
		at := make(map[*plan.Change]int, len(changes))
		for i, c := range changes {
			at[c] = i
		}
		var built deployRows
		for _, branch := range withAncestors(changes, func(c *plan.Change) bool { return active[at[c]] }) {
			c := branch.Item
			built.columns.include(2*branch.Depth+4, c.URN)
			built.rows = append(built.rows, list.Row[*progress.Row]{
				ID: string(c.Key), Depth: branch.Depth, Search: changeSearchText(c), Item: rows[at[c]],
			})
		}
		return built
	}
}

// startDeploy applies an approved plan. An unattended deploy follows the rules of --yes, and closes the console.
func (st *stack) startDeploy(approved auto.UpOptions, stepping plan.Stepping, unattended bool) {
	if !st.requireIdle() {
		return
	}
	ui := st.ui
	d, ctx, options := st.prepareDeploy(approved, stepping, !unattended || stepping != plan.StepNone)
	ended := st.workspace.scrollback.trackDeploy()
	ui.jobs.Start(func(context.Context) {
		defer ended()
		result, err := d.run(ctx, st.Stack, options)
		st.workspace.scrollback.record(deployed(st.Stack, result, err))
		ui.jobs.Post(func() {
			d.finish(result, err)
			if result == nil && needsPassphrase(err) {
				st.askPassphrase(err, func() { st.startDeploy(approved, stepping, unattended) })
			} else if unattended {
				ui.exit.request()
			}
		})
	})
}

// prepareDeploy puts a deploy in the review's place, and returns it with the context and options to run it with.
func (st *stack) prepareDeploy(
	options auto.UpOptions, stepping plan.Stepping, asks bool,
) (*deploy, context.Context, auto.UpOptions) {
	ui := st.ui
	d := newDeploy(st, options.Plan.Changes)
	d.destroy = options.Plan.Destroy
	d.control.SetStepping(stepping)
	st.review.close()
	ui.screens.swap(st.tabs.screen(tabReview), d)
	st.deploy = d

	// The gate's mode follows from the plan and from whether there is an operator.
	options.Control = d.control
	if asks {
		options.Operator = d.ask
	}
	options.Events = func(e event.Event) { ui.jobs.Post(func() { d.observe(e) }) }
	var ctx context.Context
	ctx, d.cancel = context.WithCancel(ui.jobs.Context())
	return d, ctx, options
}

// run carries the deploy out. It blocks, so it must run as a job.
func (d *deploy) run(ctx context.Context, st *auto.Stack, options auto.UpOptions) (*auto.Result, error) {
	finished := make(chan struct{})
	defer close(finished)
	d.ui.jobs.Start(func(context.Context) {
		select {
		case <-d.stack.workspace.abort:
			d.control.Abort()
		case <-finished:
		}
	})
	if d.destroy {
		return st.Destroy(ctx, options)
	}
	return st.Up(ctx, options)
}

func (d *deploy) running() bool { return d.ended.IsZero() }

// steps says how far the deploy has come. Once it has failed or been stopped, skipped steps do not count as ended.
func (d *deploy) steps() (ended, total int) {
	ended, total = d.tracker.Steps()
	if d.err != nil || d.stopping {
		ended = d.tracker.Count(progress.Done)
	}
	return ended, total
}

func (d *deploy) fraction() string {
	ended, total := d.steps()
	return fmt.Sprintf("%d/%d", ended, total)
}

func (d *deploy) observe(e event.Event) {
	row := d.tracker.Apply(e)
	// The cursor stays on a step that is being asked about, so that details and the editor are for that step.
	if d.question == nil && (e.Kind == event.Started || e.Kind == event.Failed) {
		d.latest = row
	}
	if row != nil && row.Status != progress.Unchanged && !d.listed[row] {
		d.listed[row] = true
		d.rowBuilder.Request(d.ui.jobs)
	}
}

func (d *deploy) finish(result *auto.Result, err error) {
	d.cancel()
	d.ended, d.result, d.err, d.question = d.ui.clock.now(), result, err, nil
	d.tracker.End(err == nil)
	d.stack.reload()
	if _, listed := d.ui.screens.current().(*multiStack); !listed && !d.ui.screens.shows(d) {
		d.ui.toast.show(join(plain(d.stack.title()+": "), d.headline()))
	}
}

// stopped reports whether the deploy ended because the operator stopped it, with no step failing.
func (d *deploy) stopped() bool {
	cancelled := errors.Is(d.err, auto.ErrStopped) || errors.Is(d.err, context.Canceled)
	return cancelled && d.tracker.Count(progress.Failed) == 0
}

func (d *deploy) stop() {
	d.stopping, d.question = true, nil
	d.cancel()
}

func (d *deploy) interrupt() {
	if d.stopping {
		d.control.Abort()
		d.ui.toast.say(styled.Warning, "Asking providers to cut the running steps short.")
		return
	}
	d.stop()
	d.ui.toast.say(styled.Warning, "Stopping after the running steps. Press ctrl+c again to cut them short.")
}

func (d *deploy) commands() []command {
	st := d.stack
	var commands []command
	row, ok := d.rows.Current()
	switch {
	case d.question != nil:
		commands = d.answers()
	case d.running() && !d.stopping:
		commands = d.runningCommands(row)
	case !d.running():
		preview := do(keys.Preview, "preview again", func() { st.preview(request{}) }).sameAs(st, "preview")
		commands = append(st.errorCommands(d.err, st.review.previewAgain), preview)
	}
	if len(d.tracker.Logs) > 0 || d.err != nil && !d.stopped() {
		showLog := func() { d.ui.dialogs.showLog("Log", d.failure(), d.tracker.Logs) }
		commands = append(commands, do(keys.Log, "log", showLog))
	}
	if ok {
		commands = append(commands, st.editCommands(row.Change.Source)...)
	}
	return commands
}

// runningCommands lists the commands that pause, step, skip and stop a running deploy.
func (d *deploy) runningCommands(row *progress.Row) []command {
	pause := do(keys.Pause, "pause", d.control.Pause)
	step := do(keys.Stepping, "step", func() {
		d.control.SetStepping(plan.StepAll)
		d.control.Resume()
	})
	if d.control.Paused() {
		pause = do(keys.Pause, "resume", d.control.Resume)
	} else if d.control.Stepping() == plan.StepAll {
		step = do(keys.Stepping, "stop stepping", func() { d.control.SetStepping(plan.StepNone) })
	}
	commands := []command{pause, step}
	if row != nil && row.Status == progress.Waiting && !d.skipping[row.Change.Key] {
		commands = append(commands, do(keys.SkipRow, "skip", func() {
			d.skipping[row.Change.Key] = true
			d.control.Skip(row.Change.Key)
		}))
	}
	return append(commands, do(keys.Stop, "stop", d.stop))
}
