package view

import (
	"slices"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Drift lays out one object's drift, from state to live. withNotes adds the properties that the program does not set.
func Drift(d *plan.Drift, withNotes bool) []styled.Line {
	status := d.Status
	glyph := progress.DriftGlyph(d.Status)
	properties := d.Properties
	if withNotes {
		properties = slices.Concat(properties, d.Notes)
	}
	if status == plan.Clean {
		status, glyph = "changed in what the program does not set", progress.Glyph(plan.Update)
	}
	var body []styled.Line
	for _, p := range properties {
		body = append(body, progress.Differences([]resource.Difference{{Path: p.Path, Old: p.State, New: p.Live}})...)
		if !p.Code.IsNull() && !resource.Equivalent(p.Code, p.State) {
			code := progress.Inline(p.Code, styled.Muted)
			body = append(body, append(styled.Line{layout.Muted("  the code has ")}, code...))
		}
	}
	if d.Error != "" {
		for _, text := range styled.EscapeLines(d.Error) {
			body = append(body, styled.Line{{Text: text}})
		}
	}
	head := styled.Line{
		layout.Plain("  "), glyph, layout.Plain("  "),
		layout.Strong(d.URN.Name()), layout.Plain("  " + d.URN.Type().Short() + "  "),
		layout.Spanf(glyph.Tone, "%s", status), layout.Muted("  " + d.Source.String()),
	}
	return append([]styled.Line{head}, layout.Indent(7, body)...)
}
