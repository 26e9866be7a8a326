package tui

import (
	"context"
	"fmt"
	"time"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

func (d *deploy) layout() layout {
	d.follow()
	l := layout{title: d.headline().With(styled.Bold), top: d.progress, rows: rowsOf(&d.rows, d.row), listPercent: 55}
	switch {
	case d.question != nil:
		l.panel, l.listOnly = d.drawQuestion, true
	case d.running():
		l.panel = d.drawLog
	case d.result == nil && d.err != nil:
		l.title = strong("Deploy")
		again := d.ui.keys.Hint(keys.Preview, "preview again")
		l.notice = d.ui.notices.explain("The deploy did not start", d.err, again)
	default:
		l.panel = d.drawResult
		l.corner = muted(fmt.Sprintf("#%d in %s", d.result.Update.Version, progress.Elapsed(d.ended.Sub(d.started))))
	}
	if row, ok := d.rows.Current(); ok {
		c := row.Change
		l.details = details{title: titleOf(c.URN), corner: muted(c.Source.String()), key: c}
		l.details.body = func(context.Context, int) []styled.Line { return describeChange(c, nil) }
		if row.Message != "" {
			l.details.head = append(paragraph(styled.Error, row.Message), nil)
		}
	}
	return l
}

// follow keeps the cursor on the latest step, for as long as the operator leaves it there.
func (d *deploy) follow() {
	current, _ := d.rows.Current()
	if d.latest != nil && !d.rowBuilder.Running() && (d.followed == nil || d.followed == current) {
		d.rows.Focus(string(d.latest.Change.Key))
		d.followed, _ = d.rows.Current()
		d.latest = nil
	}
}

func (d *deploy) headline() styled.Line {
	doing, done := "Deploying", "✓ Deployed"
	if d.destroy {
		doing, done = "Destroying", "✓ Destroyed"
	}
	switch {
	case d.stopped():
		return tint(styled.Warning, "■ Stopped")
	case d.err != nil:
		return tint(styled.Error, "✗ Failed")
	case !d.running():
		return tint(styled.Success, done)
	case d.stopping:
		return join(d.ui.canvas.spinner(), tint(styled.Warning, " Stopping after the running steps"))
	case d.queued:
		return muted("· Waiting for its turn")
	case d.question != nil:
		return plain(doing + ": waiting for you")
	case d.control.Paused():
		return tint(styled.Warning, "‖ Paused")
	default:
		return join(d.ui.canvas.spinner(), plain(" "+doing))
	}
}

func (d *deploy) progress(width int) []styled.Line {
	t := d.tracker
	figures := strong(d.fraction())
	add := func(tone styled.Tone, status progress.Status, word string) {
		if n := t.Count(status); n > 0 {
			figures = dotted(figures, tint(tone, fmt.Sprintf("%d %s", n, word)))
		}
	}
	add(styled.Accent, progress.Running, "running")
	add(styled.Error, progress.Failed, "failed")
	if d.err == nil && !d.stopping {
		add(styled.Muted, progress.Skipped, "skipped")
	} else {
		add(styled.Muted, progress.Skipped, "not applied")
	}
	tone := styled.Accent
	if t.Count(progress.Failed) > 0 {
		tone = styled.Error
	} else if !d.running() && d.err == nil {
		tone = styled.Success
	}
	ended, total := d.steps()
	barWidth := max(min(width/2, width-figures.Width()-2), 0)
	return []styled.Line{join(draw.Bar(tone, ended, total, barWidth), space(2), figures)}
}

func (d *deploy) row(r list.Shown[*progress.Row], width int) styled.Line {
	c := r.Item.Change
	mark, note := d.status(r.Item)
	name := join(mark, space(1), glyph(c.Op), plain(" "+c.URN.Name()))
	if !d.listed[r.Item] {
		name = join(foldMark(r.Parent, r.Open), strong(c.URN.Name()))
	}
	return d.columns.row(join(space(2*r.Depth), name), c.URN, note, width)
}

func (d *deploy) status(row *progress.Row) (mark, note styled.Line) {
	c, elapsed := row.Change, progress.Elapsed(row.Elapsed(d.ui.clock.now()))
	switch {
	case !d.listed[row]:
		return nil, nil
	case row.Status == progress.Failed:
		return tint(styled.Error, "✗"), tint(styled.Error, "failed: "+firstLine(row.Message))
	case d.question != nil && d.question.Change.Key == c.Key:
		return tint(styled.Warning, "▶"), tint(styled.Warning, "waits for your answer")
	case row.Status == progress.Running:
		doing := map[event.Phase]string{
			plan.Create: "creating", plan.Update: "updating", plan.Delete: "deleting", plan.Import: "importing",
		}
		return d.ui.canvas.spinner(), join(tint(styled.Accent, doing[row.Phase]), plain(" "+elapsed))
	case row.Status == progress.Done && row.Elapsed(d.ui.clock.now()) < time.Second:
		return tint(styled.Success, "✓"), muted("done")
	case row.Status == progress.Done:
		return tint(styled.Success, "✓"), muted("done in " + elapsed)
	case row.Status == progress.Halfway && row.Phase == plan.Delete:
		return tint(styled.Warning, "◌"), tint(styled.Warning, "deleted, not yet created")
	case row.Status == progress.Halfway:
		return tint(styled.Warning, "◌"), muted("created, the old one remains")
	case row.Status == progress.Skipped && c.Held == "":
		return muted("○"), muted("not started")
	case row.Status == progress.Skipped:
		return muted("○"), muted(progress.HoldText(c))
	case row.Status == progress.Unchanged:
		return muted("✓"), muted("no change after all")
	case d.skipping[c.Key]:
		return muted("○"), muted("to be skipped")
	}
	if needs := d.tracker.WaitingFor(row); len(needs) > 0 {
		return muted("·"), muted("waiting for " + progress.Names(needs[:min(len(needs), 3)]))
	}
	return muted("·"), muted("waiting")
}

// drawLog shows the end of the log. The pane keeps its height, so that the list does not jump.
func (d *deploy) drawLog(_, width, room int) []styled.Line {
	height, logs := min(max(d.ui.canvas.height/5, 4), room), d.tracker.Logs
	lines := logLines(logs[max(len(logs)-height, 0):])
	lines = lines[max(len(lines)-height+2, 0):]
	if len(lines) == 0 {
		lines = []styled.Line{muted("No messages.")}
	}
	return draw.Box{Title: muted("Log"), Border: styled.Border}.Draw(lines, width, height)
}

func (d *deploy) failure() []styled.Line {
	if d.err == nil || d.stopped() {
		return nil
	}
	return d.ui.notices.explain("", d.err, nil).body
}

// drawResult shows the error that the deploy ended with, or else the stack's outputs.
func (d *deploy) drawResult(bottom, width, room int) []styled.Line {
	box := draw.Box{Title: muted("Outputs"), Border: styled.Border}
	failure, outputs := d.failure(), d.result.Outputs
	s := details{key: d.result, body: func(context.Context, int) []styled.Line { return progress.Properties(outputs) }}
	switch {
	case failure != nil:
		box.Title, box.Border = tint(styled.Error, "Error"), styled.Error
		s.head, s.body = failure, nil
	case d.stopped():
		box.Title, s.body = muted("Stopped"), nil
		next := d.ui.keys.Hint(keys.Preview, "preview what is left")
		s.head = []styled.Line{hints(plain("Every finished step is recorded."), next)}
	}
	d.resultText.update(d.ui.jobs, s, width-draw.BoxMargin)
	head := draw.Wrap(s.head, width-draw.BoxMargin)
	lines := d.resultText.window(min(room, d.ui.canvas.height/2)-2, head, d.resultText.body)
	if len(lines) == 0 {
		return nil
	}
	height := len(lines) + 2
	d.ui.canvas.addRegion(region{y: bottom - height, width: width, height: height, wheel: d.resultText.move})
	box.Foot = d.resultText.foot()
	return box.Draw(lines, width, height)
}
