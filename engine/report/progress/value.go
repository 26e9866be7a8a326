package progress

import (
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Mask is shown in place of a secret, and AfterApply in place of an unknown value.
const (
	Mask       = "••••••"
	AfterApply = "(after apply)"
)

// inlineWidth is the longest list or map that is written on one line, and the longest string that is compared whole.
const inlineWidth = 48

// labelWidth is the widest label that others are padded to match.
const labelWidth = 28

// Inline writes a value on one line, with its secrets masked. Plain parts get the given tone.
func Inline(v resource.Value, tone styled.Tone) styled.Line {
	switch {
	case v.IsSecret():
		return styled.Line{span(styled.Secret, Mask)}
	case v.IsUnknown():
		return styled.Line{span(styled.Muted, AfterApply)}
	case v.IsNull():
		return styled.Line{span(styled.Muted, "null")}
	case v.Kind() == resource.KindString:
		return styled.Line{span(tone, quote(v.Text()))}
	case v.Kind() == resource.KindList:
		line := styled.Line{span(tone, "[")}
		for i, item := range v.Items() {
			if i > 0 {
				line = append(line, span(tone, ", "))
			}
			line = append(line, Inline(item, tone)...)
		}
		return append(line, span(tone, "]"))
	case v.Kind() == resource.KindMap:
		line := styled.Line{span(tone, "{")}
		separator := ""
		for key, field := range withoutSignature(v).Fields() {
			line = append(append(line, span(tone, separator+keyLabel(key)+": ")), Inline(field, tone)...)
			separator = ", "
		}
		return append(line, span(tone, "}"))
	default:
		return styled.Line{span(tone, styled.Escape(v.Text()))}
	}
}

func quote(text string) string {
	return `"` + styled.Escape(strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)) + `"`
}

func keyLabel(key string) string {
	if key == "" {
		return `""`
	}
	return styled.Escape(key)
}

func withoutSignature(v resource.Value) resource.Value { return v.Without(resource.SignatureKey) }

// Properties lays out a map or list, one leaf to a line, with its secrets masked. Null fields are left out.
func Properties(v resource.Value) []styled.Line { return nested(v, styled.Plain) }

func nested(v resource.Value, tone styled.Tone) []styled.Line {
	if v.IsSecret() || v.Len() == 0 {
		if v.IsEmpty() {
			return nil
		}
		return []styled.Line{Inline(v, tone)}
	}
	var entries []entry
	for key, field := range withoutSignature(v).Fields() {
		if !field.IsNull() {
			entries = append(entries, valueEntry(keyLabel(key), field, tone))
		}
	}
	for i, item := range v.Items() {
		entries = append(entries, valueEntry("["+strconv.Itoa(i)+"]", item, tone))
	}
	return layOut(entries)
}

// entry is a labelled value or difference: what fits beside the label, and what goes below it.
type entry struct {
	glyph  styled.Span
	label  string
	beside styled.Line
	below  []styled.Line
}

// valueEntry lays out a value in full: beside its label if it is short, and otherwise below it.
func valueEntry(label string, v resource.Value, tone styled.Tone) entry {
	e := entry{label: label}
	if v.IsSecret() {
		e.beside = Inline(v, tone)
		return e
	}
	if document, ok := v.Document(); ok && len(v.Text()) > inlineWidth {
		e.beside = styled.Line{span(styled.Muted, "(JSON)")}
		e.below = nested(document, tone)
		return e
	}
	if strings.Contains(strings.TrimSuffix(v.Text(), "\n"), "\n") {
		for _, text := range splitLines(v.Text()) {
			e.below = append(e.below, styled.Line{span(styled.Muted, "│ "), span(tone, showLine(text))})
		}
		return e
	}
	e.beside = Inline(v, tone)
	if v.Len() > 0 && uniseg.StringWidth(e.beside.String()) > inlineWidth {
		e.beside = nil
		e.below = nested(v, tone)
	}
	return e
}

func layOut(entries []entry) []styled.Line {
	column := 0
	for _, e := range entries {
		if width := uniseg.StringWidth(e.label); width <= labelWidth && e.beside != nil {
			column = max(column, width)
		}
	}
	var lines []styled.Line
	for _, e := range entries {
		line := styled.Line{span(styled.Muted, e.label)}
		indent := "  "
		if e.glyph.Text != "" {
			line = styled.Line{span(e.glyph.Tone, e.glyph.Text+" "), span(styled.Plain, e.label)}
			indent = "    "
		}
		if e.beside != nil {
			gap := strings.Repeat(" ", max(column-uniseg.StringWidth(e.label), 0)+2)
			line = append(append(line, styled.Span{Text: gap}), e.beside...)
		}
		lines = append(append(lines, line), indented(e.below, indent)...)
	}
	return lines
}
