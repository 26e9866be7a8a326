package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/event"
)

// scrub returns err with no known secret in its text, and cut to a length that can be stored and read.
func (s *secrecy) scrub(err error) error {
	text := shortenError(s.known.Scrub(err.Error()))
	if text == err.Error() {
		return err
	}
	var fault *event.ProgramError
	if !errors.As(err, &fault) {
		return &scrubbedError{text: text, cause: err}
	}
	clean := &event.ProgramError{
		Message: shortenError(s.known.Scrub(fault.Message)),
		Source:  fault.Source,
		Cause:   &scrubbedError{text: text, cause: err},
	}
	for _, line := range fault.Excerpt {
		clean.Excerpt = append(clean.Excerpt, event.SourceLine{Number: line.Number, Text: s.known.Scrub(line.Text)})
	}
	for _, frame := range fault.Stack {
		clean.Stack = append(clean.Stack, s.known.Scrub(frame))
	}
	return clean
}

func shortenError(text string) string {
	if len(text) <= maxErrorText {
		return text
	}
	const kept = 4 << 10
	short := fmt.Sprintf("%s… (%d bytes left out) …%s", text[:kept], len(text)-2*kept, text[len(text)-kept:])
	return strings.ToValidUTF8(short, "")
}

// scrubbedError answers errors.Is for its cause, but does not unwrap to it: the cause's text holds the secret.
type scrubbedError struct {
	text  string
	cause error
}

func (e *scrubbedError) Error() string        { return e.text }
func (e *scrubbedError) Is(target error) bool { return errors.Is(e.cause, target) }
