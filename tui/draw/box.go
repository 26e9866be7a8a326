package draw

import "github.com/cairn/cairn/engine/report/styled"

// BoxMargin is how many columns a Box's borders and padding take.
const BoxMargin = 4

// Box is a bordered pane.
type Box struct {
	// Title and Corner are set into the top border, and Foot into the right end of the bottom one.
	Title, Corner, Foot styled.Line
	Border              styled.Tone
	// Flush leaves the padding to the lines, so that a selected row can reach the borders.
	Flush bool
}

// Draw returns exactly height lines of exactly width columns.
func (b Box) Draw(lines []styled.Line, width, height int) []styled.Line {
	left, right, inner := styled.Text(b.Border, "│ "), styled.Text(b.Border, " │"), width-BoxMargin
	if b.Flush {
		left, right, inner = styled.Text(b.Border, "│"), styled.Text(b.Border, "│"), width-2
	}
	out := make([]styled.Line, 0, height)
	out = append(out, b.edge("╭─", b.Title, b.Corner, "─╮", width))
	for i := range height - 2 {
		var line styled.Line
		if i < len(lines) {
			line = lines[i].Clip(inner)
		}
		out = append(out, styled.Join(left, line, styled.Space(inner-line.Width()), right))
	}
	return append(out, b.edge("╰─", nil, b.Foot, "─╯", width))
}

func (b Box) edge(start string, title, corner styled.Line, end string, width int) styled.Line {
	room := width - 4
	corner = spaced(corner.Clip(max(room-title.Width()-5, room/2-2)))
	title = spaced(title.Clip(room - corner.Width() - 3))
	rule := styled.Repeat(b.Border, "─", room-title.Width()-corner.Width())
	return styled.Join(styled.Text(b.Border, start), title, rule, corner, styled.Text(b.Border, end))
}

func spaced(l styled.Line) styled.Line {
	if len(l) == 0 {
		return nil
	}
	return styled.Join(styled.Space(1), l, styled.Space(1))
}

// Spread returns left and right at the two ends of width columns. Right gives way first, down to half.
func Spread(left, right styled.Line, width int) styled.Line {
	right = right.Clip(max(width-left.Width()-1, width/2))
	if len(right) == 0 {
		return left.Fit(width)
	}
	return styled.Join(left.Clip(width-right.Width()-1).Fit(width-right.Width()), right)
}

// Beside joins two blocks of the same height.
func Beside(left, right []styled.Line) []styled.Line {
	out := make([]styled.Line, len(left))
	for i := range left {
		out[i] = styled.Join(left[i], right[i])
	}
	return out
}

// Splice returns base with patch in place of the columns from x on.
func Splice(base, patch styled.Line, x int) styled.Line {
	head, _ := base.Split(x)
	return styled.Join(head.Fit(x), patch, base.Tail(base.Width()-x-patch.Width()))
}

// Bar returns a progress bar, whose two parts differ in shape as well as colour.
func Bar(tone styled.Tone, done, total, width int) styled.Line {
	filled := 0
	if total > 0 {
		filled = width * min(done, total) / total
	}
	return styled.Join(styled.Repeat(tone, "━", filled), styled.Repeat(styled.Border, "─", width-filled))
}
