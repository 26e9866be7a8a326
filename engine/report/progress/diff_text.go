package progress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/report/styled"
)

// contextLines is how many unchanged lines are shown on each side of a change.
const contextLines = 2

// maxMarkedBytes bounds the lines whose changed words are marked.
const maxMarkedBytes = 4096

var word = regexp.MustCompile(`(?s)[\pL\pN\pM_]+|.`)

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// showLine keeps a carriage return visible, since it may be all that differs.
func showLine(text string) string { return styled.Escape(strings.ReplaceAll(text, "\t", "⇥ ")) }

// compareText lays out the lines that differ, with a few unchanged ones around them.
func compareText(before, after string) []styled.Line {
	var lines []styled.Line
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
	had := strings.HasSuffix(before, "\n")
	has := strings.HasSuffix(after, "\n")
	switch {
	case had && !has:
		lines = append(lines, styled.Line{span(styled.Removed, "- (final newline)")})
	case has && !had:
		lines = append(lines, styled.Line{span(styled.Added, "+ (final newline)")})
	}
	return lines
}

// unchangedLines shows the first head lines and the last tail lines, and counts those between.
func unchangedLines(texts []string, head, tail int) []styled.Line {
	hidden := len(texts) - head - tail
	if hidden > 0 {
		lines := unchangedLines(texts[:head], head, 0)
		lines = append(lines, styled.Line{span(styled.Muted, fmt.Sprintf("  … %d unchanged", hidden))})
		return append(lines, unchangedLines(texts[head+hidden:], 0, tail)...)
	}
	var lines []styled.Line
	for _, text := range texts {
		lines = append(lines, styled.Line{span(styled.Muted, "  "+showLine(text))})
	}
	return lines
}

// replaceLines shows the lost lines above the gained ones. It pairs them in order, to mark the words that differ.
func replaceLines(lost, gained []string) []styled.Line {
	lines := make([]styled.Line, len(lost)+len(gained))
	for i, text := range lost {
		lines[i] = styled.Line{span(styled.Removed, "- "+showLine(text))}
	}
	for i, text := range gained {
		lines[len(lost)+i] = styled.Line{span(styled.Added, "+ "+showLine(text))}
		if i < len(lost) && len(text)+len(lost[i]) <= maxMarkedBytes {
			lines[i], lines[len(lost)+i] = markWords(lost[i], text)
		}
	}
	return lines
}

// markWords marks the words that differ between two lines, unless the lines have nothing in common.
func markWords(before, after string) (lost, gained styled.Line) {
	edits := compareSequences(word.FindAllString(before, -1), word.FindAllString(after, -1))
	removedTone := styled.Removed
	addedTone := styled.Added
	if slices.ContainsFunc(edits, func(e edit) bool { return len(e.same) > 0 }) {
		removedTone = styled.RemovedWord
		addedTone = styled.AddedWord
	}
	lost = styled.Line{span(styled.Removed, "- ")}
	gained = styled.Line{span(styled.Added, "+ ")}
	for _, e := range edits {
		lost = appendWords(lost, e.same, styled.Removed)
		lost = appendWords(lost, e.removed, removedTone)
		gained = appendWords(gained, e.same, styled.Added)
		gained = appendWords(gained, e.added, addedTone)
	}
	return lost, gained
}

func appendWords(line styled.Line, words []string, tone styled.Tone) styled.Line {
	if len(words) == 0 {
		return line
	}
	return append(line, span(tone, showLine(strings.Join(words, ""))))
}
