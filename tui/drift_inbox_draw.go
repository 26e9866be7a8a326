package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// scanProgress is nil unless a scan is running.
func (in *inbox) scanProgress() styled.Line {
	ui, scans := in.ui, in.workspace.scans
	switch {
	case in.stack != nil && in.stack.drift.scanning:
		return ui.canvas.working(fmt.Sprintf("read %d/%d", in.stack.drift.read, in.stack.drift.toRead))
	case in.stack == nil && scans.running():
		return ui.canvas.working(fmt.Sprintf("scanned %d/%d", scans.ended, scans.begun))
	default:
		return nil
	}
}

// driftGlyph has a sign of its own for an object that differs only in what is not drift.
func driftGlyph(status plan.DriftStatus) styled.Line {
	if status == plan.Clean {
		return muted("≈")
	}
	return progress.DriftGlyph(status).Line().With(styled.Bold)
}

func driftWord(status plan.DriftStatus) styled.Line {
	sign := progress.DriftGlyph(status)
	return tint(sign.Tone, sign.Text+" "+string(status))
}

func (in *inbox) row(r list.Shown[finding], width int) styled.Line {
	f, item := r.Item, r.Item.item
	switch {
	case r.Heading && f.stack.protected():
		return join(strong(f.stack.title()), tint(styled.Error, " ◆"))
	case r.Heading:
		return strong(f.stack.title())
	case f.err != nil:
		return tint(styled.Warning, "  ? scan failed: "+firstLine(f.err.Error()))
	}
	name := join(driftGlyph(item.Status), plain(" "+item.URN.Name()))
	var note styled.Line
	switch item.Status {
	case plan.Clean:
		name = muted("z " + item.URN.Name())
		note = muted("snoozed " + roughDuration(item.Snoozed[0].Until.Sub(in.ui.clock.now())))
	case plan.Gone:
		note = tint(styled.Removed, "gone")
	case plan.Unread:
		note = tint(styled.Warning, "unread")
	default:
		var paths []string
		for _, p := range item.Properties[:min(len(item.Properties), 3)] {
			paths = append(paths, p.Path.String())
		}
		note = plain(strings.Join(paths, ", "))
	}
	if item.New && item.Status != plan.Clean {
		note = dotted(tint(styled.Accent, "new"), note)
	}
	return join(selectMark(in.selected[item.Instance]), in.sorted.columns.row(name, item.URN, note, width-2))
}

func (in *inbox) details(f finding) details {
	if f.err != nil {
		failure := in.ui.notices.explain("The scan failed", f.err, in.ui.keys.Hint(keys.Reload, "scan again"))
		return details{title: strong(f.stack.title()), key: f.stack, head: failure.lines()}
	}
	item := f.item
	return details{
		title: titleOf(item.URN), corner: muted("first seen " + in.ui.clock.ago(item.FirstSeen)), key: item,
		body: func(_ context.Context, width int) []styled.Line { return describeDrift(item, width) },
	}
}

func describeDrift(item *auto.DriftItem, width int) []styled.Line {
	var lines, snoozes []styled.Line
	d := &item.Drift
	if d.Status == plan.Clean {
		d = item.Unsnoozed()
	}
	switch d.Status {
	case plan.Gone:
		lines = []styled.Line{
			tint(styled.Removed, "✗ The object no longer exists."),
			nil,
			plain("Reverting creates it again. Accepting removes its record."),
		}
	case plan.Unread:
		lines = []styled.Line{tint(styled.Warning, "? The object could not be read, so nothing is known of it."), nil}
		lines = append(lines, paragraph(styled.Plain, d.Error)...)
	default:
		lines = driftTable(leaves(d.Properties), width)
	}
	for _, s := range item.Snoozed {
		what := s.Path.String()
		if what == "" {
			what = "everything"
		}
		snoozes = append(snoozes, join(plain(what), muted(" until "+timestamp(s.Until)+": "), plain(s.Reason)))
	}
	if item.Source.File != "" {
		lines = append(lines, nil, join(muted("Declared at "), plain(item.Source.String())))
	}
	notes := stateToLive(d.Notes)
	for i, line := range notes {
		notes[i] = line.In(styled.Muted)
	}
	return slices.Concat(lines, section("Snoozed", snoozes), section("Also differs, but is not drift", notes))
}

// leaves takes JSON and YAML apart, so that the table has a row for each value that differs inside them.
func leaves(properties []plan.DriftProperty) []plan.DriftProperty {
	var all []plan.DriftProperty
	for _, p := range properties {
		_, inner := progress.Documents(p.State, p.Live)
		if len(inner) == 0 || !resource.Equivalent(p.Code, p.State) {
			all = append(all, p)
			continue
		}
		for _, d := range inner {
			path := slices.Concat(p.Path, d.Path)
			all = append(all, plan.DriftProperty{Path: path, Code: d.Old, State: d.Old, Live: d.New})
		}
	}
	return all
}

// driftTable shows each property's value in the code, in state and live. Those that do not fit their cells follow in
// full, as a diff.
func driftTable(properties []plan.DriftProperty, width int) []styled.Line {
	const gap = 2
	lineCount := func(v resource.Value) int { return strings.Count(strings.TrimSuffix(v.Text(), "\n"), "\n") + 1 }
	cell := func(v resource.Value, tone styled.Tone) styled.Line {
		if v.IsNull() {
			return muted("–")
		}
		if !v.IsSecret() && lineCount(v) > 1 {
			return muted("(" + count(lineCount(v), "line") + ")")
		}
		return progress.Inline(v, tone)
	}
	table := [][4]styled.Line{{muted("PROPERTY"), muted("CODE"), muted("STATE"), muted("LIVE")}}
	for _, p := range properties {
		table = append(table, [4]styled.Line{
			plain(p.Path.String()),
			cell(p.Code, styled.Plain),
			cell(p.State, styled.Plain),
			cell(p.Live, styled.Changed),
		})
	}
	var widths [4]int
	for _, row := range table {
		for i, text := range row {
			widths[i] = max(widths[i], text.Width())
		}
	}
	widths[0] = min(widths[0], max(width/3, width-widths[1]-widths[2]-widths[3]-3*gap))
	for i, room := 1, width-widths[0]-3*gap; i < len(widths); i++ {
		widths[i] = min(widths[i], room/(len(widths)-i))
		room -= widths[i]
	}

	var lines []styled.Line
	var clipped []plan.DriftProperty
	for n, row := range table {
		var line styled.Line
		whole := true
		for i, text := range row {
			line = join(line, text.Fit(widths[i]), space(gap))
			whole = whole && text.Width() <= widths[i]
		}
		lines = append(lines, line[:len(line)-1])
		if n > 0 && (!whole || lineCount(properties[n-1].State)+lineCount(properties[n-1].Live) > 2) {
			clipped = append(clipped, properties[n-1])
		}
	}
	return append(lines, section("State → live", stateToLive(clipped))...)
}

func stateToLive(properties []plan.DriftProperty) []styled.Line {
	diffs := make([]resource.Difference, len(properties))
	for i, p := range properties {
		diffs[i] = resource.Difference{Path: p.Path, Old: p.State, New: p.Live}
	}
	return progress.Differences(diffs)
}
