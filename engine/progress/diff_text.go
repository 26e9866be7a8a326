package progress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// contextLines is how many unchanged lines are shown on each side of a change.
const contextLines = 2

// maxMarkedBytes bounds the lines whose changed words are marked.
const maxMarkedBytes = 4096

var word = regexp.MustCompile(`(?s)[\pL\pN\pM_]+|.`)

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// showLine keeps a carriage return visible, since it may be all that differs.
func showLine(text string) string { return Escape(strings.ReplaceAll(text, "\t", "⇥ ")) }

// compareText lays out the lines that differ, with a few unchanged ones around them.
func compareText(before, after string) []Line {
	var lines []Line
	edits := compareSequences(splitLines(before), splitLines(after))
	for i, e := range edits {
		head, tail := contextLines, contextLines
		if i == 0 {
			head = 0
		}
		if i == len(edits)-1 {
			tail = 0
		}
		lines = append(lines, unchangedLines(e.same, head, tail)...)
		lines = append(lines, replaceLines(e.removed, e.added)...)
	}
	switch had, has := strings.HasSuffix(before, "\n"), strings.HasSuffix(after, "\n"); {
	case had && !has:
		lines = append(lines, Line{{"- (final newline)", Removed}})
	case has && !had:
		lines = append(lines, Line{{"+ (final newline)", Added}})
	}
	return lines
}

// unchangedLines shows the first head lines and the last tail lines, and counts those between.
func unchangedLines(texts []string, head, tail int) []Line {
	hidden := len(texts) - head - tail
	if hidden > 0 {
		lines := unchangedLines(texts[:head], head, 0)
		lines = append(lines, Line{{fmt.Sprintf("  … %d unchanged", hidden), Muted}})
		return append(lines, unchangedLines(texts[head+hidden:], 0, tail)...)
	}
	var lines []Line
	for _, text := range texts {
		lines = append(lines, Line{{"  " + showLine(text), Muted}})
	}
	return lines
}

// replaceLines shows the lost lines above the gained ones. It pairs them in order, to mark the words that differ.
func replaceLines(lost, gained []string) []Line {
	lines := make([]Line, len(lost)+len(gained))
	for i, text := range lost {
		lines[i] = Line{{"- " + showLine(text), Removed}}
	}
	for i, text := range gained {
		lines[len(lost)+i] = Line{{"+ " + showLine(text), Added}}
		if i < len(lost) && len(text)+len(lost[i]) <= maxMarkedBytes {
			lines[i], lines[len(lost)+i] = markWords(lost[i], text)
		}
	}
	return lines
}

// markWords marks the words that differ between two lines, unless the lines have nothing in common.
func markWords(before, after string) (lost, gained Line) {
	edits := compareSequences(word.FindAllString(before, -1), word.FindAllString(after, -1))
	removedTone, addedTone := Removed, Added
	if slices.ContainsFunc(edits, func(e edit) bool { return len(e.same) > 0 }) {
		removedTone, addedTone = RemovedWord, AddedWord
	}
	lost = Line{{"- ", Removed}}
	gained = Line{{"+ ", Added}}
	for _, e := range edits {
		lost = appendWords(lost, e.same, Removed)
		lost = appendWords(lost, e.removed, removedTone)
		gained = appendWords(gained, e.same, Added)
		gained = appendWords(gained, e.added, addedTone)
	}
	return lost, gained
}

func appendWords(line Line, words []string, tone Tone) Line {
	if len(words) == 0 {
		return line
	}
	return append(line, Span{showLine(strings.Join(words, "")), tone})
}
