package tui

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/report/styled"
)

// field is one line of input.
type field struct {
	label, placeholder string
	input              textinput.Model
	mask               bool
	// block holds text that a single line cannot, such as a pasted key, so that it is stored as it came.
	block string
}

func newField(label, value string) *field {
	f := &field{label: label, input: textinput.New()}
	f.input.Cursor.SetMode(cursor.CursorStatic)
	f.input.Focus()
	if strings.ContainsFunc(value, unicode.IsControl) {
		f.block = value
	} else {
		f.input.SetValue(value)
	}
	return f
}

func (f *field) masked() *field {
	f.mask = true
	return f
}

func (f *field) suggesting(placeholder string) *field {
	f.placeholder = placeholder
	return f
}

func (f *field) value() string { return f.block + f.input.Value() }

func (f *field) trimmed() string { return strings.TrimSpace(f.value()) }

func (f *field) clear() {
	f.block = ""
	f.input.Reset()
}

func (f *field) press(key tea.KeyMsg) {
	if key.Paste {
		// A terminal sends a pasted line break as a carriage return.
		text := strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes)), "\n")
		key.Runes = []rune(text)
		if strings.ContainsFunc(text, unicode.IsControl) {
			f.block = f.value() + text
			f.input.Reset()
			return
		}
	}
	if f.input.Value() == "" && (key.Type == tea.KeyBackspace || key.Type == tea.KeyCtrlU) {
		f.block = ""
	}
	f.input, _ = f.input.Update(key) // its commands blink the cursor and read the clipboard, and neither is wanted
}

func (f *field) draw(width int, focused bool) styled.Line {
	text, at := []rune(f.input.Value()), f.input.Position()
	if f.mask {
		text = []rune(strings.Repeat("•", len(text)))
	}
	var before styled.Line
	if f.block != "" {
		before = muted("(" + count(strings.Count(f.block, "\n")+1, "line") + ")")
	}
	rest := plain
	if f.value() == "" {
		text, rest = []rune(f.placeholder), muted
	}
	text = append(text, ' ')
	caret := rest(string(text[at]))
	if focused {
		caret = caret.With(styled.Reverse)
	}
	upToCaret := join(before, plain(string(text[:at])), caret).Tail(width - 1)
	return join(upToCaret, rest(string(text[at+1:]))).Clip(width)
}
