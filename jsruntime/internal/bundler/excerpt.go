package bundler

import (
	"strings"

	"github.com/cairn/cairn/engine/event"
)

const (
	excerptMargin = 2
	maxLineWidth  = 200
)

// Excerpt returns a line of a source file and the few around it, for an error's message.
func Excerpt(source string, line int) []event.SourceLine {
	var lines []event.SourceLine
	number := 0
	for text := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		number++
		if number > line+excerptMargin {
			break
		}
		if number >= line-excerptMargin {
			lines = append(lines, event.SourceLine{Number: number, Text: clip(text)})
		}
	}
	return lines
}

func clip(line string) string {
	line = strings.TrimRight(line, "\r\n")
	if len(line) > maxLineWidth {
		return strings.ToValidUTF8(line[:maxLineWidth], "") + "…"
	}
	return line
}
