package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/cellbuf"
)

const (
	cellWidth, cellHeight = 9, 20
	margin                = 12
	// What stands for the terminal's own colours.
	defaultInk, defaultPaper = "#d0d0d0", "#101010"
)

type look struct {
	ink, paper  string
	bold, faint bool
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func lookOf(cell *cellbuf.Cell) look {
	s := cell.Style
	l := look{
		ink:   hex(s.Fg, defaultInk),
		paper: hex(s.Bg, defaultPaper),
		bold:  s.Attrs&cellbuf.BoldAttr != 0,
		faint: s.Attrs&cellbuf.FaintAttr != 0,
	}
	if s.Attrs&cellbuf.ReverseAttr != 0 {
		l.ink, l.paper = l.paper, l.ink
	}
	return l
}

// stroke returns the path of a box-drawing character within its cell. Drawn as text, these leave gaps in most fonts.
func stroke(character string, cells int) (path string, width int) {
	across := fmt.Sprintf("m0 10.5h%d", cells*cellWidth)
	switch character {
	case "─":
		return across, 1
	case "━":
		return across, 4
	case "▌":
		return "m2 0v20", 4
	default:
		return map[string]string{
			"│": "m4.5 0v20", "╭": "m4.5 20v-5q0-4.5 4.5-4.5", "╮": "m4.5 20v-5q0-4.5-4.5-4.5",
			"╰": "m4.5 0v6q0 4.5 4.5 4.5", "╯": "m4.5 0v6q0 4.5-4.5 4.5",
		}[character], 1
	}
}

// render turns a screen with its escape sequences into SVG.
func render(screen string, width, height int) string {
	cells := cellbuf.NewBuffer(width, height)
	cellbuf.SetContent(cells, screen)
	ground := lookOf(cells.Cell(0, height-1)).paper
	var papers, inks strings.Builder
	for y := range height {
		// run returns where the cells like the one at x end.
		run := func(x int, alike func(a, b *cellbuf.Cell) bool) int {
			end := x + 1
			for end < width && alike(cells.Cell(x, y), cells.Cell(end, y)) {
				end++
			}
			return end
		}
		for x, end := 0, 0; x < width; x = end {
			end = run(x, func(a, b *cellbuf.Cell) bool { return lookOf(a).paper == lookOf(b).paper })
			if paper := lookOf(cells.Cell(x, y)).paper; paper != ground {
				fmt.Fprintf(&papers, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n",
					x*cellWidth, y*cellHeight, (end-x)*cellWidth, cellHeight, paper)
			}
		}
		for x, end := 0, 0; x < width; x = end {
			end = run(x, joins)
			var text strings.Builder
			for at := x; at < end; at++ {
				text.WriteString(cells.Cell(at, y).String())
			}
			inks.WriteString(ink(cells.Cell(x, y), text.String(), x, y, end-x))
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d">
<!-- Made from the real console by go run ./tui/picture -->
<rect width="100%%" height="100%%" rx="8" fill="%[3]s"/>
<g transform="translate(%[4]d %[4]d)" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">
%[5]s%[6]s</g>
</svg>
`, width*cellWidth+2*margin, height*cellHeight+2*margin, ground, margin, papers.String(), inks.String())
}

// joins reports whether two cells are drawn as one word or one rule. Every word has its own place, so that columns
// line up in whatever font the reader has.
func joins(a, b *cellbuf.Cell) bool {
	printable := func(c *cellbuf.Cell) bool { return c.Rune > ' ' && c.Rune <= '~' }
	word := printable(a) && printable(b)
	rule := a.Rune == b.Rune && (a.Rune == '─' || a.Rune == '━')
	return lookOf(a) == lookOf(b) && (word || rule)
}

func ink(first *cellbuf.Cell, text string, x, y, cells int) string {
	l, attributes := lookOf(first), ""
	if l.faint {
		attributes = ` opacity=".6"`
	}
	if path, width := stroke(first.String(), cells); path != "" {
		return fmt.Sprintf(`<path d="M%d %d%s" fill="none" stroke="%s" stroke-width="%d"%s/>`+"\n",
			x*cellWidth, y*cellHeight, path, l.ink, width, attributes)
	}
	if strings.TrimSpace(text) == "" {
		return ""
	}
	if l.bold {
		attributes += ` font-weight="bold"`
	}
	return fmt.Sprintf(`<text x="%d" y="%d" fill="%s"%s>%s</text>`+"\n",
		x*cellWidth, y*cellHeight+15, l.ink, attributes, html.EscapeString(text))
}
