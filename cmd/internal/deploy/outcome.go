package deploy

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/jsonout"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/markdown"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
)

// outcome is how the run of one stack ended. It can be shown as JSON, as Markdown or as a row of a table.
type outcome struct {
	stack *auto.Stack
	// plan is nil if no preview was made, and result if no deploy ran.
	plan     *auto.Plan
	result   *auto.Result
	messages []event.Event
	err      error
	// withSames lists unchanged resources in the JSON too.
	withSames bool
}

// changes returns what was done, or else what was planned.
func (o outcome) changes() []*plan.Change {
	switch {
	case o.result != nil:
		return o.result.Changes
	case o.plan != nil:
		return o.plan.Changes
	}
	return nil
}

func (o outcome) asJSON() jsonout.Run {
	run := jsonout.Run{
		Project:       o.stack.Project.Name,
		Stack:         o.stack.Name,
		Steps:         jsonout.Steps(o.changes(), o.withSames),
		ChangeSummary: plan.Count(o.changes()),
	}
	for _, e := range o.messages {
		diagnostic := jsonout.Diagnostic{URN: e.URN, Message: e.Message, Severity: e.Severity}
		run.Diagnostics = append(run.Diagnostics, diagnostic)
	}
	if o.err != nil {
		run.Diagnostics = append(run.Diagnostics, jsonout.Diagnostic{Message: o.err.Error(), Severity: event.Error})
	}
	if o.plan != nil {
		run.Renames = o.plan.Renames
		run.Caveats = o.plan.Caveats
		if o.plan.Cost.Priced() {
			run.Cost = o.plan.Cost
		}
	}
	if o.result != nil {
		run.Result = o.result.Update.Result
		run.Version = o.result.Update.Version
		run.Outputs = o.result.Outputs
	}
	return run
}

// asMarkdown adds only the warnings that were logged, since the plan's changes already hold what policies found.
func (o outcome) asMarkdown() markdown.Preview {
	p := markdown.Preview{Stack: o.stack.String(), Err: o.err}
	if o.plan != nil {
		p.Plan = o.plan.Plan
		p.Cost = o.plan.Cost
		p.Blocked = o.plan.Blocked()
	}
	for _, e := range o.messages {
		if e.Kind == event.Log && e.Severity == event.Warning {
			p.Warnings = append(p.Warnings, strings.TrimPrefix(e.URN.Name()+": "+e.Message, ": "))
		}
	}
	return p
}

func (o outcome) asRow() layout.Row {
	status := layout.Plain("previewed")
	wait, held := errors.AsType[*auto.WaitError](o.err)
	switch {
	case held:
		status = layout.Spanf(styled.Warning, "held back by %s", wait.Stack)
	case errors.Is(o.err, errNotStarted):
		status = layout.Muted("not started")
	case o.err != nil:
		status = layout.Spanf(styled.Removed, "failed")
	case o.result != nil:
		status = layout.Spanf(styled.Added, "%s", o.result.Update.Result)
	}
	counts := progress.Tally(plan.Count(o.changes())).String()
	return layout.Row{layout.Strong(o.stack.String()), status, layout.Plain(cmp.Or(counts, "none"))}
}

// printMarkdown ends the report with a marker, by which CI finds its earlier comment. stacks is the stack's name, or
// the pattern for several.
func printMarkdown(stdout io.Writer, stacks string, previews ...markdown.Preview) error {
	_, err := io.WriteString(stdout, markdown.Previews(previews...)+markdown.Marker("preview", stacks))
	return err
}
