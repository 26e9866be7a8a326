package deploy

import (
	"context"
	"fmt"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
)

// stepPrompt asks the operator about one step of a deploy: under --step, for a step that the plan does not cover, and
// after a failure.
type stepPrompt struct {
	stderr *output.Printer
	ask    *prompt.Asker
	stack  *auto.Stack
	// approved is nil if there was no preview.
	approved *auto.Plan
}

// answer asks until it gets one of the offered letters. The end of input stops the deploy.
func (p stepPrompt) answer(ctx context.Context, q plan.Question) plan.Answer {
	done := p.ask.TakeTurn()
	defer done()
	p.stderr.Lines(p.describe(q))
	if q.Failure != "" {
		p.stderr.SayError(q.Failure)
	}
	question, answers := choices(q)
	for {
		typed, err := p.ask.Line(ctx, question)
		if err != nil {
			return plan.Stop
		}
		if answer, ok := answers[strings.ToLower(typed)]; ok {
			return answer
		}
	}
}

func (p stepPrompt) describe(q plan.Question) []styled.Line {
	title := styled.Line{
		layout.Strong(fmt.Sprintf("Step %d of %d", q.Number, q.Total)),
		layout.Muted("  " + p.stack.String()),
	}
	var approved []*plan.Change
	if p.approved != nil {
		approved = p.approved.Changes
	}
	// The watcher's tracker cannot be used here, since events keep changing it while the question is open.
	find := progress.NewTracker(approved).Change
	lines := append([]styled.Line{nil, title}, view.Options{Diff: true}.Changes([]*plan.Change{q.Change}, find)...)
	if q.Surprise != nil {
		lines = append(lines, styled.Line{layout.Spanf(styled.Warning, "Not as approved: %s", q.Surprise.Message)})
		lines = append(lines, layout.Indent(4, progress.Differences(q.Surprise.Differences))...)
	}
	return lines
}

// choices returns the text of the prompt, and the answer that each of its letters gives.
func choices(q plan.Question) (string, map[string]plan.Answer) {
	skip := "n skip"
	if q.Drags > 0 {
		skip += " (and " + layout.Count(q.Drags, "dependent") + ")"
	}
	answers := map[string]plan.Answer{"n": plan.Skip, "q": plan.Stop}
	if q.Failure != "" {
		answers["r"] = plan.Retry
		return "r retry, " + skip + ", q stop:", answers
	}
	answers["y"] = plan.Apply
	answers["r"] = plan.ApplyUntilDestructive
	answers["a"] = plan.ApplyRest
	return "y apply, " + skip + ", r run until a destructive step, a apply the rest, q stop:", answers
}
