// Package markdown writes previews and drift reports for pull request comments and job summaries.
//
// Whatever a user or provider wrote stands inside code spans and fenced blocks, so it cannot become a link, a mention
// or HTML.
package markdown

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/report/styled"
)

// MaxSize is the most bytes that a report takes. GitHub allows a comment 65,536 characters; the rest is left for
// what a workflow adds.
const MaxSize = 60_000

const (
	maxLine    = 240
	maxDetails = 40
	// overhead is the room kept for what surrounds a section: its fences, its tags and its count of omissions.
	// The page's last line gets as much.
	overhead = 160
)

// rank says what gets room first when not everything fits.
type rank int

const (
	urgent rank = iota
	ordinary
)

// page is a report before it is cut to size.
type page struct {
	title string
	parts []*part
}

// part is one stack. Its heading is Markdown.
type part struct {
	heading  string
	sections []*section
	shown    bool
}

type section struct {
	title   string
	rank    rank
	folded  bool
	entries []*entry
	shown   int
}

// entry is a line that names something, and the lines that explain it.
type entry struct {
	head, details string
	explained     bool
}

func (p *part) section(title string, r rank) *section {
	s := &section{title: title, rank: r}
	p.sections = append(p.sections, s)
	return s
}

// add takes text that is escaped already. The sign colours the entry in a `diff` block.
func (s *section) add(sign, head string, details ...styled.Line) {
	var b strings.Builder
	for i, line := range details {
		if i == maxDetails {
			fmt.Fprintf(&b, "      … %d more lines\n", len(details)-i)
			break
		}
		b.WriteString(fenced("      " + line.String()))
	}
	s.entries = append(s.entries, &entry{head: fenced(sign + " " + head), details: b.String()})
}

// addMessage adds text of many lines, not yet escaped.
func (s *section) addMessage(sign, message string) {
	lines := styled.EscapeLines(strings.TrimSpace(message))
	if len(lines) > 0 {
		s.add(sign, lines[0], plain(lines[1:])...)
	}
}

func plain(texts []string) []styled.Line {
	lines := make([]styled.Line, len(texts))
	for i, text := range texts {
		lines[i] = styled.Line{{Text: text}}
	}
	return lines
}

// fenced shortens a line. No line can close its fence, since each starts with a sign or with six spaces.
func fenced(line string) string { return shorten(line) + "\n" }

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxLine {
		return string(runes[:maxLine-1]) + "…"
	}
	return text
}

// code returns text as a code span.
func code(text string) string {
	text = shorten(styled.Escape(text))
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := "``"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + text + " " + fence
}

// fit chooses what to show. Within a rank every name comes before any explanation.
func (p *page) fit() {
	room := MaxSize - len(p.title) - overhead - maxMarker
	take := func(size int) bool {
		if size > room {
			return false
		}
		room -= size
		return true
	}
	each := func(r rank, do func(*part, *section)) {
		for _, part := range p.parts {
			for _, s := range part.sections {
				if s.rank == r {
					do(part, s)
				}
			}
		}
	}
	for _, r := range []rank{urgent, ordinary} {
		each(r, func(part *part, s *section) {
			for _, e := range s.entries {
				size := len(e.head)
				if s.shown == 0 {
					size += len(s.title) + overhead
				}
				if !part.shown {
					size += len(part.heading) + len("\n\n")
				}
				if !take(size) {
					return
				}
				s.shown = s.shown + 1
				part.shown = true
			}
		})
		each(r, func(_ *part, s *section) {
			for _, e := range s.entries[:s.shown] {
				e.explained = take(len(e.details))
			}
		})
	}
}

func (p *page) String() string {
	p.fit()
	var b strings.Builder
	b.WriteString(p.title + "\n")
	unnamed, unexplained := 0, 0
	for _, part := range p.parts {
		if part.shown && part.heading != "" {
			b.WriteString("\n" + part.heading + "\n")
		}
		for _, s := range part.sections {
			unnamed += len(s.entries) - s.shown
			unexplained += s.write(&b)
		}
	}
	if unnamed+unexplained > 0 {
		fmt.Fprintf(&b, "\n_Cut to fit a comment: %d entries are left out, and the details of %d more._\n",
			unnamed, unexplained)
	}
	return b.String()
}

func (s *section) write(b *strings.Builder) (unexplained int) {
	if s.shown == 0 {
		return 0
	}
	if s.folded {
		fmt.Fprintf(b, "\n<details><summary>%s</summary>\n", s.title)
		defer b.WriteString("\n</details>\n")
	} else {
		fmt.Fprintf(b, "\n**%s**\n", s.title)
	}
	b.WriteString("\n```diff\n")
	for _, e := range s.entries[:s.shown] {
		b.WriteString(e.head)
		if e.explained {
			b.WriteString(e.details)
		} else if e.details != "" {
			unexplained++
		}
	}
	if rest := len(s.entries) - s.shown; rest > 0 {
		fmt.Fprintf(b, "  … and %d more\n", rest)
	}
	b.WriteString("```\n")
	return unexplained
}
