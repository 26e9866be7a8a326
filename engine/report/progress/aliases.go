package progress

import "github.com/cairn/cairn/engine/report/styled"

// These names belong to package styled. They are here for cmd, and new code takes them from there.
type (
	Line = styled.Line
	Span = styled.Span
	Tone = styled.Tone
)

// The tones of package styled.
const (
	Plain       = styled.Plain
	Muted       = styled.Muted
	Strong      = styled.Strong
	Added       = styled.Added
	Changed     = styled.Changed
	Replaced    = styled.Replaced
	Removed     = styled.Removed
	AddedWord   = styled.AddedWord
	RemovedWord = styled.RemovedWord
	Warning     = styled.Warning
	Secret      = styled.Secret
)

// Escape is styled.Escape.
func Escape(text string) string { return styled.Escape(text) }

// EscapeLines is styled.EscapeLines.
func EscapeLines(text string) []string { return styled.EscapeLines(text) }
