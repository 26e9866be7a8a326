package yamlprogram

import (
	"errors"
	"strings"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// fault gives an error its place and the lines around it.
func (b *Bundle) fault(err error) error {
	fault := &event.ProgramError{Message: err.Error(), Cause: err}
	var inExpression *expression.Error
	var inFile *project.FileError
	switch {
	case errors.As(err, &inExpression):
		fault.Message = inExpression.Err.Error()
		fault.Source = resource.Position{File: b.stored.File, Line: inExpression.Line, Column: inExpression.Column}
	case errors.As(err, &inFile) && inFile.Line > 0:
		fault.Message, fault.Source = inFile.Message, resource.Position{File: b.stored.File, Line: inFile.Line}
	default:
		return fault
	}
	const around = 2
	lines := strings.Split(strings.TrimSuffix(b.stored.Source, "\n"), "\n")
	secret := secretLines(lines)
	for n := max(fault.Source.Line-around, 1); n <= min(fault.Source.Line+around, len(lines)); n++ {
		text := lines[n-1]
		if from, hidden := secret[n]; hidden {
			text = text[:from] + resource.SecretText
		}
		fault.Excerpt = append(fault.Excerpt, event.SourceLine{Number: n, Text: text})
	}
	return fault
}

// secretLines maps the number of each line that holds part of an fn::secret's argument to where that part starts. It
// goes by indentation, since the file may not parse.
func secretLines(lines []string) map[int]int {
	const marker = "fn::secret"
	secret := map[int]int{}
	markerIndent := -1 // while inside an argument, the indent of its fn::secret
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		at := strings.Index(strings.ToLower(line), marker)
		switch {
		case indent == len(line): // a blank line does not end an argument
		case markerIndent >= 0 && (indent > markerIndent || indent == markerIndent && line[indent] == '-'):
			secret[i+1] = indent
		case at >= 0:
			markerIndent = indent
			if from := at + len(marker+": "); from < len(line) {
				secret[i+1] = from
			}
		default:
			markerIndent = -1
		}
	}
	return secret
}
