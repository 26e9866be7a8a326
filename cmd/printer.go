package cmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/cairn/cairn/engine/report/progress"
)

// printer writes whole lines to a stream, from any goroutine. Its methods escape what a terminal would act on;
// only Write does not.
type printer struct {
	io.Writer
	terminal, colour bool
	// prefix starts every line, to tell apart stacks that run together.
	prefix progress.Line
	mu     *sync.Mutex
}

func newPrinter(w io.Writer) *printer {
	return &printer{Writer: w, terminal: isTerminal(w), mu: &sync.Mutex{}}
}

// span is a piece of anyone's text, made safe.
func span(tone progress.Tone, format string, args ...any) progress.Span {
	return progress.Span{Text: progress.Escape(fmt.Sprintf(format, args...)), Tone: tone}
}

func plain(text string) progress.Span { return span(progress.Plain, "%s", text) }

func muted(text string) progress.Span { return span(progress.Muted, "%s", text) }

func strong(text string) progress.Span { return span(progress.Strong, "%s", text) }

// style uses the 16 colours that follow the terminal's own theme.
func style(tone progress.Tone) ansi.Style {
	var s ansi.Style
	switch tone {
	case progress.Muted, progress.Secret:
		return s.Faint()
	case progress.Strong:
		return s.Bold()
	case progress.Added:
		return s.ForegroundColor(ansi.Green)
	case progress.AddedWord:
		return s.ForegroundColor(ansi.Green).Bold()
	case progress.Changed, progress.Warning:
		return s.ForegroundColor(ansi.Yellow)
	case progress.Replaced:
		return s.ForegroundColor(ansi.Magenta)
	case progress.Removed:
		return s.ForegroundColor(ansi.Red)
	case progress.RemovedWord:
		return s.ForegroundColor(ansi.Red).Bold()
	default:
		return nil
	}
}

// lines prints lines together, so that no other output comes between them.
func (p *printer) lines(lines []progress.Line) {
	var b strings.Builder
	for _, line := range lines {
		var text strings.Builder
		for _, part := range []progress.Line{p.prefix, line} {
			for _, s := range part {
				if look := style(s.Tone); p.colour && look != nil && s.Text != "" {
					s.Text = look.Styled(s.Text)
				}
				text.WriteString(s.Text)
			}
		}
		b.WriteString(strings.TrimRight(text.String(), " ") + "\n")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = io.WriteString(p, b.String())
}

func (p *printer) line(spans ...progress.Span) { p.lines([]progress.Line{spans}) }

// say prints a message, which may have several lines.
func (p *printer) say(text string) { p.labelled(progress.Span{}, text) }

func (p *printer) sayf(format string, args ...any) { p.say(fmt.Sprintf(format, args...)) }

func (p *printer) labelled(label progress.Span, text string) {
	var lines []progress.Line
	for _, line := range progress.EscapeLines(text) {
		lines = append(lines, progress.Line{label, {Text: line}})
		if label.Text != "" {
			label = progress.Span{Text: "  "}
		}
	}
	p.lines(lines)
}

func (p *printer) warn(text string) { p.labelled(span(progress.Warning, "warning: "), text) }

// report prints an error, or each of several that were joined.
func (p *printer) report(err error) {
	for _, part := range partsOf(err) {
		p.labelled(span(progress.Removed, "error: "), part.Error())
	}
}

// partsOf undoes errors.Join. An error that wraps several in words of its own stays whole.
func partsOf(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok || err.Error() != errors.Join(joined.Unwrap()...).Error():
		return []error{err}
	}
	var parts []error
	for _, each := range joined.Unwrap() {
		parts = append(parts, partsOf(each)...)
	}
	return parts
}

// value prints text that a script may capture: exactly, unless a terminal would act on it.
func (p *printer) value(text string) error {
	if p.terminal {
		p.say(text)
		return nil
	}
	_, err := io.WriteString(p, text+"\n")
	return err
}

// table lays rows out in columns, below a heading if there is one.
func table(heading []string, rows [][]progress.Span) []progress.Line {
	var head []progress.Span
	for _, title := range heading {
		head = append(head, muted(title))
	}
	if head != nil {
		rows = append([][]progress.Span{head}, rows...)
	}
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(ansi.StringWidth(cell.Text), widestColumn))
		}
	}
	lines := make([]progress.Line, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			lines[r] = append(lines[r], cell, progress.Span{Text: strings.Repeat(" ", 2+max(0, widths[i]-ansi.StringWidth(cell.Text)))})
		}
	}
	return lines
}

// widestColumn keeps one long cell from pushing every other row's cells out of sight.
const widestColumn = 48

func indented(depth int, lines []progress.Line) []progress.Line {
	moved := make([]progress.Line, len(lines))
	for i, line := range lines {
		moved[i] = append(progress.Line{{Text: strings.Repeat(" ", depth)}}, line...)
	}
	return moved
}

// count spells a number of things: "1 resource", "2 resources".
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func (a *app) printJSON(v any) error {
	encoder := json.NewEncoder(a.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// minutes is how a moment is shown in text.
const minutes = "2006-01-02 15:04"

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
