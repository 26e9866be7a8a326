// Package styled is the line of text that every front end shows: spans that say what they mean, not which colour they
// have. The console, plain output and Markdown each decide how a Tone looks.
package styled

import (
	"slices"
	"strings"
)

// Tone is what a piece of text means, from which a front end chooses its colour.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Muted
	// Strong is a resource's name or a heading.
	Strong
	Added
	Changed
	Replaced
	Removed
	// AddedWord and RemovedWord mark the words that differ within a changed line of text.
	AddedWord
	RemovedWord
	Warning
	// Secret is the mask that stands for a secret.
	Secret
	Success
	Error
	// Accent is what has the focus, and the keys to press.
	Accent
	Border
)

// Attr is a set of attributes that the console adds to a Tone.
type Attr uint8

// The attributes.
const (
	Bold Attr = 1 << iota
	Reverse
	// Selected is the row under the cursor.
	Selected
	// Faded is what lies behind a dialog.
	Faded
)

// Span is text in one style. Whoever fills in Text escapes it, as the function Text does.
type Span struct {
	Text string
	Tone Tone
	Attr Attr
	// columns is the width of Text, or 0 if it has not been measured. To show other text, make a new Span.
	columns int32
}

// Line is one line of output, with no line break in it. No function changes a Line that it is given.
type Line []Span

// Text returns anyone's text as a Line, with its control characters escaped. Empty text gives nil.
func Text(tone Tone, text string) Line { return Span{Text: text, Tone: tone}.Line() }

// Line returns a Line that holds only s, or nil if s is empty.
func (s Span) Line() Line {
	if s.Text == "" {
		return nil
	}
	return Line{s.Measured()}
}

// Repeat returns n copies of a character that is one column wide.
func Repeat(tone Tone, character string, n int) Line {
	if n <= 0 {
		return nil
	}
	return Line{{Text: strings.Repeat(character, n), Tone: tone, columns: int32(n)}}
}

// Space returns n blank columns.
func Space(n int) Line { return Repeat(Plain, " ", n) }

// Join returns the parts side by side.
func Join(parts ...Line) Line { return slices.Concat(parts...) }

func (l Line) String() string {
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}

// With returns l with more attributes.
func (l Line) With(attr Attr) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].Attr |= attr
	}
	return l
}

// In returns l in one colour. What stood out by its tone still does, by an attribute.
func (l Line) In(tone Tone) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].Attr |= l[i].Tone.Emphasis()
		l[i].Tone = tone
	}
	return l
}

// Emphasis returns the attributes by which the console makes a tone stand out from others of its colour.
func (t Tone) Emphasis() Attr {
	switch t {
	case Strong:
		return Bold
	case AddedWord, RemovedWord:
		return Reverse
	default:
		return 0
	}
}
