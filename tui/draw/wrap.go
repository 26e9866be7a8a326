// Package draw lays styled lines out in terminal columns, and paints them. The only escape sequences that reach the
// terminal are those that a Painter adds.
package draw

import (
	"regexp"
	"strings"

	"github.com/cairn/cairn/engine/report/styled"
)

// Wrap breaks lines to a width, at spaces where it can. What runs over is indented below its beginning.
func Wrap(lines []styled.Line, width int) []styled.Line {
	width = max(width, 8)
	wrapped := make([]styled.Line, 0, len(lines))
	for _, line := range lines {
		if line.Width() <= width {
			wrapped = append(wrapped, line)
			continue
		}
		hang := min(hangingIndent(line.String(), width/3), width/2)
		for indent := 0; len(line) > 0; indent = hang {
			var head styled.Line
			head, line = breakAt(line, width-indent, hang-indent)
			wrapped = append(wrapped, styled.Join(styled.Space(indent), head))
		}
	}
	return wrapped
}

// lead matches what comes before a line's value: its indentation with any sign or line number (the first group), and
// then any label that two or more spaces follow. In "  + region  eu-west-1" that is all but "eu-west-1".
var lead = regexp.MustCompile(`^(>? *\d+ │ | *(?:[+~±│✗✓▲≠?$-] )?)(?:\S+  +)?`)

// hangingIndent returns the column where a line's value starts. If that is beyond most, it returns the label's.
func hangingIndent(text string, most int) int {
	match := lead.FindStringSubmatch(text)
	if column := styled.Width(match[0]); column <= most {
		return column
	}
	return styled.Width(match[1])
}

// breakAt cuts l within width columns. It prefers a double space near the end, then a single space, and cuts inside
// a word only if the head would otherwise be little more than the indentation.
func breakAt(l styled.Line, width, indentation int) (head, tail styled.Line) {
	if l.Width() <= width {
		return l, nil
	}
	head, _ = l.Split(width + 1)
	text := head.String()
	for _, place := range []struct {
		gap   string
		least int
	}{{"  ", width * 2 / 3}, {" ", indentation + (width-indentation)/4}} {
		at := strings.LastIndex(text, place.gap)
		if column := styled.Width(text[:max(at, 0)]); at > 0 && column > max(place.least, indentation) {
			head, _ = l.Split(column)
			_, tail = l.Split(column + len(place.gap))
			return head, tail
		}
	}
	return l.Split(width)
}
