package tui

import (
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// columns is the widths of a list's names and types.
type columns struct{ name, kind int }

func (c *columns) include(indent int, urn resource.URN) {
	c.name = max(c.name, indent+plain(urn.Name()).Width())
	c.kind = max(c.kind, plain(listType(urn)).Width())
}

// row lines up a name, its type and a note. In a narrow list the type gives way to the note.
func (c columns) row(name styled.Line, urn resource.URN, note styled.Line, width int) styled.Line {
	const noteRoom = 22
	nameWidth := min(c.name, width*3/5)
	line := join(name.Fit(nameWidth), space(2))
	kindWidth := min(c.kind, width-nameWidth-2)
	switch room := width - nameWidth - kindWidth - 4; {
	case len(note) == 0:
		return join(line, muted(listType(urn)))
	case room < min(note.Width(), noteRoom) && muted(listType(urn)).Width()+note.Width() <= room+kindWidth:
		return join(line, muted(listType(urn)).Fit(room+kindWidth-note.Width()), space(2), note)
	case room < min(note.Width(), noteRoom):
		return join(line, note)
	default:
		return join(line, muted(listType(urn)).Fit(kindWidth), space(2), note)
	}
}
