package tui

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// screen is a list with the details of its current row. layout and commands run for every frame, so they cost no
// more than what is in view.
type screen interface {
	base() *pane
	// enter is called whenever the screen comes into view.
	enter()
	layout() layout
	commands() []command
}

// layout is what a screen shows.
type layout struct {
	title, corner styled.Line
	// top is drawn above the rows. foot is called after rows, so it may depend on what they showed.
	top  func(width int) []styled.Line
	rows func(width, height int) []styled.Line
	foot func() styled.Line
	// listPercent is the list's percentage of the width, if it is not half.
	listPercent int
	details     details
	// listOnly gives the list the whole width, until the details are asked for.
	listOnly bool
	// notice takes the place of both panes.
	notice  *notice
	banners []styled.Line
	// panel goes below the panes, and may take up to the given height.
	panel func(y, width, height int) []styled.Line
}

// details is a details pane.
type details struct {
	title, corner styled.Line
	head          []styled.Line
	// body makes the lines below head. It runs as a job whenever key, which must be comparable, changes.
	key  any
	body func(ctx context.Context, width int) []styled.Line
}

// scroller is a place in text that may be taller than its pane.
type scroller struct{ top, total, height int }

func (s *scroller) move(by int) { s.top = max(min(s.top+by, s.total-s.height), 0) }

// window returns the lines in view, of several blocks one below the other.
func (s *scroller) window(height int, blocks ...[]styled.Line) []styled.Line {
	s.total, s.height = 0, max(height, 0)
	for _, block := range blocks {
		s.total += len(block)
	}
	s.move(0)
	var lines []styled.Line
	skip := s.top
	for _, block := range blocks {
		from := min(skip, len(block))
		skip -= from
		lines = append(lines, block[from:min(from+s.height-len(lines), len(block))]...)
	}
	return lines
}

// foot says how much is out of view.
func (s *scroller) foot() styled.Line {
	switch below := s.total - s.height - s.top; {
	case below > 0:
		return muted(fmt.Sprintf("↓ %d more", below))
	case s.top > 0:
		return muted("end")
	default:
		return nil
	}
}

// wrappedText holds the body of a details pane, wrapped to its width.
type wrappedText struct {
	scroller
	key   any
	width int
	body  []styled.Line
}

func (r *wrappedText) update(jobs *job.Runner, s details, width int) {
	if s.key == r.key && width == r.width {
		return
	}
	if s.key != r.key {
		r.top, r.body = 0, nil
	}
	r.key, r.width = s.key, width
	if s.body == nil {
		return
	}
	wrap := func(ctx context.Context) ([]styled.Line, error) { return draw.Wrap(s.body(ctx, width), width), nil }
	job.Fetch(jobs, wrap, func(body []styled.Line, _ error) {
		if r.key == s.key && r.width == width {
			r.body = body
		}
	})
}

// pane is what every screen embeds: its list's cursor, its details, and which of the two has the focus.
type pane struct {
	ui *toolkit
	// stack is nil on a screen of the whole workspace.
	stack *stack
	// keySection names the screen's section of the key map.
	keySection  string
	nav         list.Navigator
	detailsText wrappedText
	// detailsFocused says that the details have the focus, and in a narrow terminal the whole screen.
	detailsFocused bool
	// showsNotice says that the last frame showed a notice, and no list.
	showsNotice bool
}

func (p *pane) base() *pane { return p }
func (p *pane) enter()      {}

func (p *pane) move(by int) {
	if p.detailsFocused || p.showsNotice {
		p.detailsText.move(by)
	} else {
		p.nav.Move(by)
	}
}

func (p *pane) navigation() []command {
	if p.showsNotice {
		return nil
	}
	ui := p.ui
	match := func(direction int) func() {
		return func() {
			if !p.nav.NextMatch(direction) {
				ui.toast.say(styled.Muted, "Nothing matches. Press "+ui.keys.Key(keys.Filter)+" to search.")
			}
		}
	}
	details := ""
	if !ui.canvas.wide() && !p.detailsFocused {
		details = "details"
	}
	return []command{
		do(keys.Open, details, func() { p.detailsFocused = true }),
		do(keys.Details, "", func() { p.detailsFocused = !p.detailsFocused }),
		do(keys.Filter, "filter", func() {
			p.detailsFocused = false
			ui.screens.filter = newField("", p.nav.Filter())
		}),
		do(keys.Next, "", match(1)),
		do(keys.Previous, "", match(-1)),
		do(keys.Fold, "", p.nav.Fold),
		do(keys.Unfold, "", p.nav.Unfold),
		do(keys.ScrollDown, "", func() { p.detailsText.move(wheelLines) }),
		do(keys.ScrollUp, "", func() { p.detailsText.move(-wheelLines) }),
	}
}

// rowMargin is how many columns of a list go to the cursor and to padding.
const rowMargin = 2

// drawRow draws one row of a list.
type drawRow[T any] func(r list.Shown[T], width int) styled.Line

// rowsOf draws the part of a list that is in view.
func rowsOf[T any](l *list.List[T], row drawRow[T]) func(width, height int) []styled.Line {
	return func(width, height int) []styled.Line {
		window := l.Window(height)
		if len(window) == 0 && l.Filter() != "" {
			return []styled.Line{muted(" Nothing matches " + l.Filter())}
		}
		lines := make([]styled.Line, len(window))
		for i, r := range window {
			line := row(r, width-rowMargin)
			if r.Current {
				lines[i] = join(tint(styled.Accent, "▌"), line.Fit(width-rowMargin), space(1)).With(styled.Selected)
			} else {
				lines[i] = join(space(1), line.Clip(width-rowMargin))
			}
		}
		return lines
	}
}
