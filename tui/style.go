package tui

import (
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

func tint(tone styled.Tone, text string) styled.Line { return styled.Text(tone, text) }
func plain(text string) styled.Line                  { return styled.Text(styled.Plain, text) }
func muted(text string) styled.Line                  { return styled.Text(styled.Muted, text) }
func strong(text string) styled.Line                 { return plain(text).With(styled.Bold) }
func join(parts ...styled.Line) styled.Line          { return styled.Join(parts...) }
func space(n int) styled.Line                        { return styled.Space(n) }
func heading(text string) styled.Line                { return tint(styled.Accent, text).With(styled.Bold) }

func badge(tone styled.Tone, text string) styled.Line {
	return tint(tone, " "+text+" ").With(styled.Bold | styled.Reverse)
}

func glyph(op plan.Op) styled.Line { return progress.Glyph(op).Line().With(styled.Bold) }

func tally(counts plan.Counts) styled.Line { return progress.Tally(counts) }

func inline(v resource.Value) styled.Line { return progress.Inline(v, styled.Plain) }

func paragraph(tone styled.Tone, text string) []styled.Line {
	var lines []styled.Line
	for _, line := range styled.EscapeLines(text) {
		lines = append(lines, tint(tone, line))
	}
	return lines
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func indent(lines []styled.Line) []styled.Line {
	out := make([]styled.Line, len(lines))
	for i, line := range lines {
		out[i] = join(space(2), line)
	}
	return out
}

// section returns lines below a heading, or nothing if there are none.
func section(title string, lines []styled.Line) []styled.Line {
	if len(lines) == 0 {
		return nil
	}
	return append([]styled.Line{nil, heading(title)}, indent(lines)...)
}

func properties(title string, v resource.Value) []styled.Line {
	return section(title, progress.Properties(v))
}

// fact is a labelled line in a details pane. Without a value it is nothing.
func fact(label string, value styled.Line) []styled.Line {
	const column = 12
	if len(value) == 0 {
		return nil
	}
	return []styled.Line{join(muted(label).Fit(column), value)}
}

// dotted joins the parts that are not empty.
func dotted(parts ...styled.Line) styled.Line {
	var line styled.Line
	for _, part := range parts {
		if len(line) > 0 && len(part) > 0 {
			line = append(line, muted(" · ")...)
		}
		line = append(line, part...)
	}
	return line
}

// listType shortens a type for a list: "aws.s3.Bucket" becomes "s3.Bucket", while "local.File" stays.
func listType(urn resource.URN) string {
	short := urn.Type().Short()
	if strings.Count(short, ".") == 2 {
		_, short, _ = strings.Cut(short, ".")
	}
	return short
}

func named(urn resource.URN) styled.Line { return join(plain(urn.Name()), muted("  "+listType(urn))) }

func titleOf(urn resource.URN) styled.Line {
	return join(muted(urn.Type().Short()+"  "), strong(urn.Name()))
}

func searchText(parts ...string) string { return strings.ToLower(strings.Join(parts, " ")) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// roughDuration rounds a length of time, as in "5m", "30h" or "3d".
func roughDuration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d.Round(day)/day)
	}
}

func timestamp(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// foldMark shows whether a row's children are in view.
func foldMark(parent, open bool) styled.Line {
	switch {
	case !parent:
		return space(2)
	case open:
		return muted("▾ ")
	default:
		return muted("▸ ")
	}
}

func selectMark(selected bool) styled.Line {
	if selected {
		return tint(styled.Accent, "● ")
	}
	return space(2)
}

// toggle adds a key to a set, or takes it out.
func toggle[K comparable](set map[K]bool, key K) {
	if set[key] {
		delete(set, key)
	} else {
		set[key] = true
	}
}
