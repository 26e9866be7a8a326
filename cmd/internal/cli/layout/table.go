package layout

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cairn/cairn/engine/report/styled"
)

// Row is the cells of one line of a table.
type Row []styled.Span

// widestColumn keeps one long cell from pushing every other row's cells out of sight.
const widestColumn = 48

// Table lays rows out in columns, below the headings if there are any.
func Table(rows []Row, headings ...string) []styled.Line {
	if len(headings) > 0 {
		var head Row
		for _, heading := range headings {
			head = append(head, Muted(heading))
		}
		rows = append([]Row{head}, rows...)
	}
	const gap = 2
	widths := columnWidths(rows)
	lines := make([]styled.Line, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			padding := gap + max(0, widths[i]-ansi.StringWidth(cell.Text))
			lines[r] = append(lines[r], cell, styled.Span{Text: strings.Repeat(" ", padding)})
		}
	}
	return lines
}

func columnWidths(rows []Row) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(ansi.StringWidth(cell.Text), widestColumn))
		}
	}
	return widths
}
