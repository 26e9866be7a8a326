package cmd

import (
	"io"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/markdown"
)

// report returns a preview for Markdown. Policies' findings are on its changes, so only messages are added.
func (r *run) report(err error) markdown.Preview {
	p := markdown.Preview{Stack: r.op.stack.String(), Err: err}
	if r.plan != nil {
		p.Plan, p.Cost, p.Blocked = r.plan.Plan, r.plan.Cost, r.plan.Blocked()
	}
	for _, e := range r.watch.logs {
		if e.Kind == event.Log && e.Severity == event.Warning {
			p.Warnings = append(p.Warnings, strings.TrimPrefix(e.URN.Name()+": "+e.Message, ": "))
		}
	}
	return p
}

// printPreviewMarkdown takes the name or pattern of the stacks, for the report's marker.
func (a *app) printPreviewMarkdown(stacks string, previews ...markdown.Preview) error {
	_, err := io.WriteString(a.out, markdown.Previews(previews...)+markdown.Marker("preview", stacks))
	return err
}

func (a *app) printDriftMarkdown(scans []auto.Scan, listErr error, all bool) error {
	var checks []markdown.Drift
	if listErr != nil {
		checks = append(checks, markdown.Drift{Stack: "workspace", Err: listErr})
	}
	for _, scan := range scans {
		check := markdown.Drift{Stack: scan.Stack.String(), Err: scan.Err}
		if scan.Report != nil {
			for _, item := range scan.Report.Drifted() {
				check.Resources = append(check.Resources, item.Drift)
			}
		}
		checks = append(checks, check)
	}
	stacks := a.stackPattern()
	if !a.manyStacks(all) && len(scans) == 1 {
		stacks = scans[0].Stack.String()
	}
	_, err := io.WriteString(a.out, markdown.Drifts(checks...)+markdown.Marker("drift", stacks))
	return err
}
