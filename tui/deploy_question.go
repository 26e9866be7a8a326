package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// question is one that the gate has put to the operator.
type question struct {
	plan.Question
	// body is laid out before the question is shown, so that it cannot be answered unseen.
	body   []styled.Line
	text   wrappedText
	answer chan plan.Answer
}

func (d *deploy) prompt() any {
	if d.question == nil {
		return nil
	}
	return d.question
}

// ask is the deploy's plan.Operator. It runs on one of the engine's goroutines.
func (d *deploy) ask(ctx context.Context, asked plan.Question) plan.Answer {
	q := &question{Question: asked, body: describeQuestion(asked), answer: make(chan plan.Answer, 1)}
	d.ui.jobs.Post(func() {
		if !d.stopping {
			d.question, d.followed = q, nil
			d.latest = d.tracker.Row(q.Change.Key)
		}
	})
	select {
	case answer := <-q.answer:
		return answer
	case <-ctx.Done():
		d.ui.jobs.Post(func() {
			if d.question == q {
				d.question = nil
			}
		})
		return plan.Stop
	}
}

func describeQuestion(q plan.Question) []styled.Line {
	if q.Failure != "" {
		return paragraph(styled.Error, q.Failure)
	}
	lines := describeStep(*q.Change)
	if q.Surprise == nil {
		return lines
	}
	warning := banner(styled.Warning, "Not what you approved: "+q.Surprise.Message, nil).With(styled.Bold)
	differences := section("Approved → actual", progress.Differences(q.Surprise.Differences))
	return slices.Concat([]styled.Line{warning}, differences, []styled.Line{nil}, lines)
}

// describeStep is describeChange, but what a replace deletes with it comes above the diff, where a small box shows it.
func describeStep(c plan.Change) []styled.Line {
	const mostNamed = 5
	if len(c.Takes) == 0 {
		return describeChange(&c, nil)
	}
	taken := count(len(c.Takes), "resource") + ", named below"
	if len(c.Takes) <= mostNamed {
		taken, c.Takes = progress.Names(c.Takes), nil
	}
	return slices.Insert(describeChange(&c, nil), 1, join(tint(styled.Removed, "Takes with it: "), plain(taken)))
}

// answers lists the replies to the open question. They have no hints in the footer, because a click on one would
// bypass the keyGuard.
func (d *deploy) answers() []command {
	q := d.question
	reply := func(action keys.Action, answer plan.Answer) command {
		return do(action, "", func() {
			if d.question == q {
				d.question, d.stopping = nil, answer == plan.Stop
				q.answer <- answer
			}
		})
	}
	scroll := []command{
		do(keys.ScrollDown, "", func() { q.text.move(wheelLines) }),
		do(keys.ScrollUp, "", func() { q.text.move(-wheelLines) }),
	}
	if q.Failure != "" {
		return append(scroll,
			reply(keys.FailRetry, plan.Retry),
			reply(keys.FailSkip, plan.Skip),
			reply(keys.FailStop, plan.Stop))
	}
	return append(scroll,
		reply(keys.StepApply, plan.Apply),
		reply(keys.StepSkip, plan.Skip),
		reply(keys.StepUntil, plan.ApplyUntilDestructive),
		reply(keys.StepRest, plan.ApplyRest),
		reply(keys.StepStop, plan.Stop))
}

func (d *deploy) answerHints(width int) []styled.Line {
	hint, q := d.ui.keys.Hint, d.question
	skip := "skip"
	if q.Drags > 0 {
		skip += " (and " + count(q.Drags, "dependent") + ")"
	}
	if q.Failure != "" {
		answers := hints(hint(keys.FailRetry, "retry"), hint(keys.FailSkip, skip), hint(keys.FailStop, "stop here"))
		return []styled.Line{answers}
	}
	this := hints(hint(keys.StepApply, "apply"), hint(keys.StepSkip, skip), hint(keys.StepStop, "stop here"))
	onward := hints(hint(keys.StepUntil, "run until the next destructive step"), hint(keys.StepRest, "run the rest"))
	if both := hints(this, onward); both.Width() <= width {
		return []styled.Line{both}
	}
	return []styled.Line{this, onward}
}

func (d *deploy) drawQuestion(bottom, width, room int) []styled.Line {
	q, inner := d.question, width-draw.BoxMargin
	tone, title := styled.Accent, fmt.Sprintf("Step %d of %d", q.Number, max(q.Total, q.Number))
	switch {
	case q.Failure != "":
		tone, title = styled.Error, "✗ Failed"
	case q.Surprise != nil:
		tone, title = styled.Warning, "▲ Surprise"
	case q.Change.Op.Destructive():
		tone = styled.Removed
	}
	if q.text.width != inner {
		q.text.body, q.text.width = draw.Wrap(q.body, inner), inner
	}
	answers := append([]styled.Line{nil}, d.answerHints(inner)...)
	lines := append(q.text.window(min(room, d.ui.canvas.height*2/3)-2-len(answers), q.text.body), answers...)
	height := len(lines) + 2
	d.ui.canvas.addRegion(region{y: bottom - height, width: width, height: height, wheel: q.text.move})

	box := draw.Box{Border: tone, Corner: muted(q.Change.Source.String())}
	box.Title = join(tint(tone, title).With(styled.Bold), plain("  "+string(q.Change.Op)+" "), titleOf(q.Change.URN))
	if foot := q.text.foot(); foot != nil {
		box.Foot = hints(foot, keys.Hint(d.ui.keys.Key(keys.ScrollDown)+"/"+d.ui.keys.Key(keys.ScrollUp), "scroll"))
	}
	return box.Draw(lines, width, height)
}
