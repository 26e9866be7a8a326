package tui

import (
	"slices"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/keys"
)

// footer is the last line: the filter while one is being typed, and otherwise hints for the keys that can be pressed.
func (r *renderer) footer() styled.Line {
	if filter := r.ui.screens.filter; filter != nil {
		return filterFooter(filter, r.ui.canvas.width)
	}
	canvas := r.ui.canvas
	left, right := footerOrder(r.menu.hinted())
	hint := func(c command) styled.Line { return r.ui.keys.Hint(c.action, c.hint) }
	rightStart := canvas.width + 1
	for _, c := range right {
		rightStart -= hint(c).Width() + 2
	}

	line := space(1)
	add := func(c command) {
		click := func(int) { r.menu.run(c) }
		canvas.addRegion(region{x: line.Width(), y: canvas.height - 1, width: hint(c).Width(), height: 1, click: click})
		line = join(line, hint(c), space(2))
	}
	for _, c := range left {
		if line.Width()+hint(c).Width()+2 > rightStart {
			break
		}
		add(c)
	}
	for _, c := range right {
		line = join(line, space(rightStart-line.Width()))
		add(c)
	}
	return line[:len(line)-1].Fit(canvas.width)
}

// footerOrder puts Open first on the left, where a narrow terminal loses the last hints. The right is always shown:
// Back, or else Quit, and then Help.
func footerOrder(commands []command) (left, right []command) {
	wayOut := keys.Quit
	if slices.ContainsFunc(commands, func(c command) bool { return c.action == keys.Back }) {
		wayOut = keys.Back
	}
	rank := map[keys.Action]int{keys.Open: -1, wayOut: 1, keys.Help: 2}
	slices.SortStableFunc(commands, func(a, b command) int { return rank[a.action] - rank[b.action] })
	for _, c := range commands {
		if rank[c.action] > 0 {
			right = append(right, c)
		} else {
			left = append(left, c)
		}
	}
	return left, right
}

func filterFooter(filter *field, width int) styled.Line {
	const hintRoom = 26
	typed := join(tint(styled.Accent, " / ").With(styled.Bold), filter.draw(width-hintRoom, true))
	help := hints(keys.Hint("enter", "keep"), keys.Hint("esc", "clear"))
	return draw.Spread(typed, join(help, space(1)), width)
}
