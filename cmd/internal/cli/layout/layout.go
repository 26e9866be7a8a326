// Package layout builds the styled lines that commands print: safe spans, tables, and the spelling of values.
package layout

import (
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Time spells a moment in the local zone, to the minute.
func Time(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Spanf formats text from any source, and escapes what a terminal would act on.
func Spanf(tone styled.Tone, format string, args ...any) styled.Span {
	return styled.Span{Text: styled.Escape(fmt.Sprintf(format, args...)), Tone: tone}
}

// Plain returns escaped text with no style.
func Plain(text string) styled.Span { return Spanf(styled.Plain, "%s", text) }

// Muted returns escaped text that is of less importance.
func Muted(text string) styled.Span { return Spanf(styled.Muted, "%s", text) }

// Strong returns escaped text that stands out, such as a name.
func Strong(text string) styled.Span { return Spanf(styled.Strong, "%s", text) }

// Indent returns the lines moved right by depth columns.
func Indent(depth int, lines []styled.Line) []styled.Line {
	moved := make([]styled.Line, len(lines))
	for i, line := range lines {
		moved[i] = append(styled.Line{{Text: strings.Repeat(" ", depth)}}, line...)
	}
	return moved
}

// Count spells a number of things: "1 resource", "2 resources".
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// ValueText spells a string as it is, and anything else as JSON. Secrets are masked.
func ValueText(v resource.Value) string {
	switch {
	case v.IsSecret():
		return resource.SecretText
	case v.Kind() == resource.KindString:
		return v.Text()
	default:
		return v.String()
	}
}

// ShellQuote returns text as one word of a POSIX shell.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
