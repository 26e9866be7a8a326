package styled

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Width returns how many columns of a terminal text takes.
func Width(text string) int {
	if strings.ContainsFunc(text, needsMeasuring) {
		return ansi.StringWidth(text)
	}
	return utf8.RuneCountInString(text)
}

// needsMeasuring is false for the characters that are one column wide wherever they stand: Latin letters, box drawing
// and the console's commonest signs. Most text has no others, and is spared the slow search for graphemes.
func needsMeasuring(r rune) bool {
	const firstCombiningMark, softHyphen = 0x300, 0xad
	if r < firstCombiningMark {
		return r == softHyphen
	}
	isBoxOrShape := r >= 0x2500 && r < 0x25fd
	return !isBoxOrShape && r != '…' && r != '→' && r != '•' && r != '✓'
}

// Measured returns s with its width known, and with its text escaped in case its maker forgot. It costs nothing for a
// Span that has been measured already.
func (s Span) Measured() Span {
	if s.columns == 0 {
		s.Text = Escape(s.Text)
		s.columns = int32(Width(s.Text))
	}
	return s
}

// Width returns how many columns l takes.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		if span.columns == 0 {
			span = span.Measured()
		}
		width += int(span.columns)
	}
	return width
}

// withText returns other text, of a known width, in the style of s.
func (s Span) withText(text string, columns int) Span {
	return Span{Text: text, Tone: s.Tone, Attr: s.Attr, columns: int32(columns)}
}

// split cuts a measured Span after at most n columns, between graphemes.
func (s Span) split(n int) (head, tail Span) {
	at, used := 0, 0
	for at < len(s.Text) {
		cluster, width := ansi.FirstGraphemeCluster(s.Text[at:], ansi.GraphemeWidth)
		if used+width > n {
			break
		}
		at += len(cluster)
		used += width
	}
	return s.withText(s.Text[:at], used), s.withText(s.Text[at:], int(s.columns)-used)
}

// Split cuts l after at most n columns.
func (l Line) Split(n int) (head, tail Line) {
	for i, span := range l {
		span = span.Measured()
		if int(span.columns) > n {
			first, rest := span.split(n)
			return append(l[:i:i], first), append(Line{rest}, l[i+1:]...)
		}
		n -= int(span.columns)
	}
	return l, nil
}

// Clip returns l cut to at most width columns, with an ellipsis if anything is lost.
func (l Line) Clip(width int) Line {
	if width <= 0 {
		return nil
	}
	if l.Width() <= width {
		return l
	}
	head, _ := l.Split(width - 1)
	ellipsis := head[len(head)-1].withText("…", 1)
	return append(slices.Clip(head), ellipsis)
}

// Fit returns l cut or padded to exactly width columns.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return Join(l, Space(width-l.Width()))
}

// Tail returns the last width columns of l, or all of it.
func (l Line) Tail(width int) Line {
	excess := l.Width() - width
	if excess <= 0 {
		return l
	}
	_, tail := l.Split(excess)
	if tail.Width() > width {
		// The cut fell inside a wide character.
		_, tail = l.Split(excess + 1)
	}
	return Join(Space(width-tail.Width()), tail)
}
