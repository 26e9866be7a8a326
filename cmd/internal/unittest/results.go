package unittest

import (
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/engine/suite"
)

// fileLines lists a file's tests. What a test printed is shown if it failed, or if verbose is set.
func fileLines(file suite.File, verbose bool) []styled.Line {
	signs := map[suite.Status]styled.Span{
		suite.Passed:  layout.Spanf(styled.Added, "  ✓ "),
		suite.Failed:  layout.Spanf(styled.Removed, "  ✗ "),
		suite.Skipped: layout.Muted("  - "),
	}
	lines := []styled.Line{{layout.Strong(file.Path)}}
	for _, test := range file.Tests {
		lines = append(lines, styled.Line{signs[test.Status], layout.Plain(test.Name)})
		if verbose || test.Failure != nil {
			lines = append(lines, logLines(test.Logs)...)
		}
		if test.Failure != nil {
			lines = append(lines, failureLines(test.Failure.Error())...)
		}
	}
	return append(lines, nil)
}

func logLines(logs []string) []styled.Line {
	var lines []styled.Line
	for _, entry := range logs {
		for _, text := range styled.EscapeLines(entry) {
			lines = append(lines, styled.Line{{Text: "      │ " + text, Tone: styled.Muted}})
		}
	}
	return lines
}

// failureLines colours an assertion's diff: "- " starts what was expected, and "+ " what came instead.
func failureLines(failure string) []styled.Line {
	var lines []styled.Line
	for _, text := range styled.EscapeLines(failure) {
		tone := styled.Plain
		if strings.HasPrefix(text, "- ") {
			tone = styled.Added
		} else if strings.HasPrefix(text, "+ ") {
			tone = styled.Removed
		}
		lines = append(lines, styled.Line{{Text: "      " + text, Tone: tone}})
	}
	return append(lines, nil)
}

func summaryLine(passed, skipped, failed int) styled.Line {
	line := styled.Line{layout.Strong("Tests: "), layout.Spanf(styled.Added, "%d passed", passed)}
	if skipped > 0 {
		line = append(line, layout.Spanf(styled.Muted, ", %d skipped", skipped))
	}
	if failed > 0 {
		line = append(line, layout.Plain(", "), layout.Spanf(styled.Removed, "%d failed", failed))
	}
	return line
}
