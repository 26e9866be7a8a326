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
	// top stays above the rows, and foot is asked for after them.
	top  func(width int) []styled.Line
	rows func(width, height int) []styled.Line
	foot func() styled.Line
	// share is the list's percentage of the width, if it is not half.
	share int
	sheet sheet
	// alone gives the list the whole width, until the details are asked for.
	alone bool
	// notice takes the place of both panes.
	notice  *notice
	banners []styled.Line
	// panel goes below the panes, and may take up to the given height.
	panel func(y, width, height int) []styled.Line
}

// sheet is a details pane.
type sheet struct {
	title, corner styled.Line
	head          []styled.Line
	// body runs as a job whenever key, which must be comparable, changes.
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

// reader holds the body of a sheet, wrapped.
type reader struct {
	scroller
	key   any
	width int
	body  []styled.Line
}

func (r *reader) read(jobs *job.Runner, s sheet, width int) {
	if s.key == r.key && width == r.width {
		return
	}
	if s.key != r.key {
		r.top, r.body = 0, nil
	}
	if r.key, r.width = s.key, width; s.body == nil {
		return
	}
	job.Fetch(jobs, func(ctx context.Context) ([]styled.Line, error) { return draw.Wrap(s.body(ctx, width), width), nil }, func(body []styled.Line, _ error) {
		if r.key == s.key && r.width == width {
			r.body = body
		}
	})
}

// pane is what every screen has.
type pane struct {
	ui *toolkit
	// stack is nil on a screen of the whole workspace.
	stack *stack
	// keySection names the screen's section of the key map.
	keySection string
	nav        list.Navigator
	details    reader
	// reading says that the details have the focus, and in a narrow terminal the whole screen.
	reading bool
	// listless says that the last frame showed a notice, and no list.
	listless bool
}

func (p *pane) base() *pane { return p }
func (p *pane) enter()      {}

func (p *pane) move(by int) {
	if p.reading || p.listless {
		p.details.move(by)
	} else {
		p.nav.Move(by)
	}
}

func (p *pane) navigation() []command {
	if p.listless {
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
	if !ui.canvas.wide() && !p.reading {
		details = "details"
	}
	return []command{
		do(keys.Open, details, func() { p.reading = true }),
		do(keys.Details, "", func() { p.reading = !p.reading }),
		do(keys.Filter, "filter", func() { p.reading, ui.screens.filter = false, newField("", p.nav.Filter()) }),
		do(keys.Next, "", match(1)), do(keys.Previous, "", match(-1)),
		do(keys.Fold, "", p.nav.Fold), do(keys.Unfold, "", p.nav.Unfold),
		do(keys.ScrollDown, "", func() { p.details.move(wheelLines) }),
		do(keys.ScrollUp, "", func() { p.details.move(-wheelLines) }),
	}
}

// rowMargin is how many columns of a list go to the cursor and to padding.
const rowMargin = 2

// rowsOf draws the part of a list that is in view.
func rowsOf[T any](l *list.List[T], row func(r list.Shown[T], width int) styled.Line) func(width, height int) []styled.Line {
	return func(width, height int) []styled.Line {
		window := l.Window(height)
		if len(window) == 0 && l.Filter() != "" {
			return []styled.Line{muted(" Nothing matches " + l.Filter())}
		}
		lines := make([]styled.Line, len(window))
		for i, r := range window {
			if line := row(r, width-rowMargin); r.Current {
				lines[i] = join(tint(styled.Accent, "▌"), line.Fit(width-rowMargin), space(1)).With(styled.Selected)
			} else {
				lines[i] = join(space(1), line.Clip(width-rowMargin))
			}
		}
		return lines
	}
}
