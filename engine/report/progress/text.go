// Package progress turns plans and events into what an operator reads: a status for each change, structural diffs
// and the reasons for a replace. The console and the plain output share it, so it knows no terminal and no colour.
package progress

import (
	"fmt"
	"strconv"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
)

// span takes text that is escaped already.
func span(tone styled.Tone, text string) styled.Span { return styled.Span{Text: text, Tone: tone} }

func indented(lines []styled.Line, by string) []styled.Line {
	for i, line := range lines {
		lines[i] = append(styled.Line{{Text: by}}, line...)
	}
	return lines
}

// Glyph returns the one-column sign of an operation, which tells it from the others without colour.
func Glyph(op plan.Op) styled.Span {
	switch op {
	case plan.Create:
		return span(styled.Added, "+")
	case plan.Update:
		return span(styled.Changed, "~")
	case plan.Replace:
		return span(styled.Replaced, "±")
	case plan.Delete:
		return span(styled.Removed, "-")
	case plan.Import:
		return span(styled.Added, "=")
	case plan.Read:
		return span(styled.Muted, ">")
	case plan.Undetermined:
		return span(styled.Warning, "?")
	default:
		return span(styled.Muted, " ")
	}
}

// DriftGlyph returns the one-column sign of a drift status.
func DriftGlyph(status plan.DriftStatus) styled.Span {
	switch status {
	case plan.Changed:
		return span(styled.Changed, "≠")
	case plan.Gone:
		return span(styled.Removed, "✗")
	case plan.Unread:
		return span(styled.Warning, "?")
	default:
		return span(styled.Added, "✓")
	}
}

// Tally formats counts as "+1 ~297 ±2 -1". It is empty if nothing changes.
func Tally(counts plan.Counts) styled.Line {
	var line styled.Line
	for _, op := range []plan.Op{plan.Create, plan.Import, plan.Update, plan.Replace, plan.Delete, plan.Undetermined} {
		if counts[op] == 0 {
			continue
		}
		if line != nil {
			line = append(line, styled.Span{Text: " "})
		}
		glyph := Glyph(op)
		line = append(line, span(glyph.Tone, glyph.Text+strconv.Itoa(counts[op])))
	}
	return line
}

// Elapsed formats a duration in two units at most: "0.4s", "38s", "2m05s", "1h12m".
func Elapsed(d time.Duration) string {
	seconds := int(d.Seconds())
	switch {
	case seconds < 10:
		return fmt.Sprintf("%.1fs", max(d, 0).Seconds())
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	}
}
