// Package output prints text, JSON and errors to one of the process's streams.
package output

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/report/styled"
)

// Printer writes whole lines to a stream, from any goroutine. Its methods for text escape what a terminal would act
// on; Write does not.
type Printer struct {
	io.Writer
	Terminal bool
	Colour   bool
	// prefix starts every line, to tell apart stacks that run together.
	prefix styled.Line
	// mu is shared with the printers that WithPrefix returns.
	mu *sync.Mutex
}

// NewPrinter returns a Printer with colour off.
func NewPrinter(w io.Writer) *Printer {
	return &Printer{Writer: w, Terminal: IsTerminal(w), mu: &sync.Mutex{}}
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// WithPrefix returns a Printer to the same stream that starts every line with prefix.
func (p *Printer) WithPrefix(prefix styled.Span) *Printer {
	prefixed := *p
	prefixed.prefix = styled.Line{prefix}
	return &prefixed
}

// Lines prints lines together, so that no other output comes between them.
func (p *Printer) Lines(lines []styled.Line) {
	var b strings.Builder
	for _, line := range lines {
		text := p.render(p.prefix) + p.render(line)
		b.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = io.WriteString(p, b.String())
}

func (p *Printer) render(line styled.Line) string {
	var text strings.Builder
	for _, s := range line {
		if look := style(s.Tone); p.Colour && look != nil && s.Text != "" {
			s.Text = look.Styled(s.Text)
		}
		text.WriteString(s.Text)
	}
	return text.String()
}

// style uses the 16 colours that follow the terminal's own theme.
func style(tone styled.Tone) ansi.Style {
	var s ansi.Style
	switch tone {
	case styled.Muted, styled.Secret:
		return s.Faint()
	case styled.Strong:
		return s.Bold()
	case styled.Added:
		return s.ForegroundColor(ansi.Green)
	case styled.AddedWord:
		return s.ForegroundColor(ansi.Green).Bold()
	case styled.Changed, styled.Warning:
		return s.ForegroundColor(ansi.Yellow)
	case styled.Replaced:
		return s.ForegroundColor(ansi.Magenta)
	case styled.Removed:
		return s.ForegroundColor(ansi.Red)
	case styled.RemovedWord:
		return s.ForegroundColor(ansi.Red).Bold()
	default:
		return nil
	}
}

// Line prints one line.
func (p *Printer) Line(spans ...styled.Span) { p.Lines([]styled.Line{spans}) }

// Table prints rows in columns, below their headings.
func (p *Printer) Table(rows []layout.Row, headings ...string) {
	p.Lines(layout.Table(rows, headings...))
}

// Say prints a message, which may have several lines.
func (p *Printer) Say(text string) { p.labelled(styled.Span{}, text) }

// Sayf formats a message and prints it.
func (p *Printer) Sayf(format string, args ...any) { p.Say(fmt.Sprintf(format, args...)) }

// Warn prints a message after "warning:".
func (p *Printer) Warn(text string) { p.labelled(layout.Spanf(styled.Warning, "warning: "), text) }

// Warnf formats a warning and prints it.
func (p *Printer) Warnf(format string, args ...any) { p.Warn(fmt.Sprintf(format, args...)) }

// SayError prints a message after "error:".
func (p *Printer) SayError(text string) { p.labelled(layout.Spanf(styled.Removed, "error: "), text) }

// Report prints an error, or each of several that were joined.
func (p *Printer) Report(err error) {
	for _, part := range SplitErrors(err) {
		p.SayError(part.Error())
	}
}

// labelled puts a label before a message's first line, and indents the other lines.
func (p *Printer) labelled(label styled.Span, text string) {
	var lines []styled.Line
	for _, line := range styled.EscapeLines(text) {
		lines = append(lines, styled.Line{label, {Text: line}})
		if label.Text != "" {
			label = styled.Span{Text: "  "}
		}
	}
	p.Lines(lines)
}

// SplitErrors undoes errors.Join. An error that wraps several in words of its own stays whole.
func SplitErrors(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok || err.Error() != errors.Join(joined.Unwrap()...).Error():
		return []error{err}
	}
	var parts []error
	for _, each := range joined.Unwrap() {
		parts = append(parts, SplitErrors(each)...)
	}
	return parts
}

// Value prints text that a script may capture. It is exact, except on a terminal, where it is escaped.
func (p *Printer) Value(text string) error {
	if p.Terminal {
		p.Say(text)
		return nil
	}
	_, err := io.WriteString(p, text+"\n")
	return err
}

// JSON prints v, indented.
func (p *Printer) JSON(v any) error {
	encoder := json.NewEncoder(p)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}
