package drift

import (
	"time"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/markdown"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// scanLines lays out one stack's drift as text.
func scanLines(scan auto.Scan) []styled.Line {
	title := styled.Line{layout.Strong(scan.Stack.String()), layout.Plain(": ")}
	if scan.Report == nil {
		return []styled.Line{append(title, layout.Spanf(styled.Removed, "not checked"))}
	}
	sum := scan.Report.Summary()
	read := layout.Count(scan.Report.Read, "resource")
	switch {
	case sum.Drifted > 0:
		title = append(title, layout.Spanf(styled.Warning, "drift in %d of %s", sum.Drifted, read))
	case sum.Unread > 0:
		title = append(title, layout.Spanf(styled.Warning, "%d of %s unread", sum.Unread, read))
	default:
		title = append(title, layout.Spanf(styled.Added, "no drift in %s", read))
	}
	if sum.Snoozed > 0 {
		title = append(title, layout.Spanf(styled.Muted, " (%d snoozed)", sum.Snoozed))
	}
	lines := []styled.Line{title}
	for _, item := range scan.Report.Drifted() {
		entry := view.Drift(&item.Drift, false)
		if !item.New {
			entry[0] = append(entry[0], layout.Muted("  first seen "+layout.Time(item.FirstSeen)))
		}
		lines = append(lines, entry...)
	}
	return lines
}

// scansMarkdown shows listErr, a failure to list some stacks, as the error of a stack named "workspace".
func scansMarkdown(scans []auto.Scan, listErr error) string {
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
	return markdown.Drifts(checks...)
}

type stackJSON struct {
	Project   string         `json:"project"`
	Stack     string         `json:"stack"`
	Error     string         `json:"error,omitempty"`
	Resources []resourceJSON `json:"resources"`
}

type resourceJSON struct {
	URN        resource.URN      `json:"urn"`
	Status     plan.DriftStatus  `json:"status"`
	Properties []propertyJSON    `json:"properties"`
	Error      string            `json:"error,omitempty"`
	Source     resource.Position `json:"source,omitzero"`
	FirstSeen  time.Time         `json:"firstSeen"`
}

type propertyJSON struct {
	Path  string         `json:"path"`
	Code  resource.Value `json:"code,omitzero"`
	State resource.Value `json:"state"`
	Live  resource.Value `json:"live"`
}

// scansJSON leaves out the stacks and resources that are clean.
func scansJSON(scans []auto.Scan) map[string][]stackJSON {
	stacks := []stackJSON{}
	for _, scan := range scans {
		entry := stackJSON{Project: scan.Stack.Project.Name, Stack: scan.Stack.Name, Resources: []resourceJSON{}}
		if scan.Err != nil {
			entry.Error = scan.Err.Error()
		}
		if scan.Report != nil {
			for _, item := range scan.Report.Drifted() {
				entry.Resources = append(entry.Resources, itemJSON(item))
			}
		}
		if scan.Report == nil || len(entry.Resources) > 0 || entry.Error != "" {
			stacks = append(stacks, entry)
		}
	}
	return map[string][]stackJSON{"stacks": stacks}
}

func itemJSON(item *auto.DriftItem) resourceJSON {
	properties := []propertyJSON{}
	for _, p := range item.Properties {
		properties = append(properties, propertyJSON{Path: p.Path.String(), Code: p.Code, State: p.State, Live: p.Live})
	}
	return resourceJSON{
		URN:        item.URN,
		Status:     item.Status,
		Properties: properties,
		Error:      item.Error,
		Source:     item.Source,
		FirstSeen:  item.FirstSeen.UTC(),
	}
}
