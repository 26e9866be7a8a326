package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
)

// whyDialog walks the chain of causes behind a change. Any link leads to its source line.
type whyDialog struct {
	// edit opens a source line in the editor.
	edit  func(resource.Position)
	links []progress.Link
	at    int
	text  scroller
	// follow scrolls the current link into view.
	follow bool
}

func (r *review) explainWhy(c *plan.Change) {
	find := r.outline.find
	job.Compute(r.ui.jobs, func() []progress.Link { return progress.Chain(c, find) }, func(links []progress.Link) {
		r.ui.dialogs.open(&whyDialog{edit: r.stack.edit, links: links})
	})
}

// move goes from link to link, and scrolls beyond the ends.
func (w *whyDialog) move(by int) {
	next := max(min(w.at+by, len(w.links)-1), 0)
	w.follow = next != w.at
	if !w.follow {
		w.text.move(by)
	}
	w.at = next
}

func (w *whyDialog) press(dialogs *dialogStack, key tea.KeyMsg) {
	name := keys.Name(key)
	if by, moves := dialogs.movement(name); moves {
		w.move(by)
		return
	}
	is := func(action keys.Action) bool { return dialogs.keys.Is(name, action) }
	switch source := w.links[w.at].Change.Source; {
	case source.File != "" && (is(keys.Edit) || is(keys.Open)):
		w.edit(source)
	case key.Type == tea.KeyEsc, is(keys.Back), is(keys.Quit), is(keys.Why):
		dialogs.dismiss(w)
	}
}

func (w *whyDialog) draw(dialogs *dialogStack, width, height int) []styled.Line {
	const deepest, around = 6, 4
	width = min(width, wideDialog-20)
	inner := width - draw.BoxMargin
	var lines []styled.Line
	for i, link := range w.links {
		c, margin := link.Change, 2*min(link.Depth, deepest)
		lead := space(margin)
		if i > 0 {
			lines, lead = append(lines, nil), join(space(margin-2), muted("← "))
		}
		name := join(lead, glyph(c.Op), strong(" "+c.URN.Name()), muted("  "+listType(c.URN)))
		head := draw.Spread(name, tint(styled.Accent, c.Source.String()), inner)
		if i == w.at {
			head = head.With(styled.Selected)
			if w.follow {
				w.text.top, w.follow = len(lines), false
			}
		}
		lines = append(lines, head)
		for _, line := range draw.Wrap(link.Causes, inner-margin-2) {
			lines = append(lines, join(space(margin+2), line))
		}
	}
	var walk, edit styled.Line
	if len(w.links) > 1 {
		walk = keys.Hint(dialogs.keys.Key(keys.Down)+"/"+dialogs.keys.Key(keys.Up), "walk")
	}
	if source := w.links[w.at].Change.Source; source.File != "" {
		edit = dialogs.keys.Hint(keys.Edit, "open "+source.String())
	}
	lines = append(w.text.window(height-around, lines), nil, hints(walk, edit, keys.Hint("esc", "close")))
	first := w.links[0].Change
	title := "Why " + first.URN.Name() + " changes"
	if first.Op == plan.Replace {
		title = "Why " + first.URN.Name() + " is replaced"
	}
	return draw.Box{Title: heading(title), Border: styled.Accent, Foot: w.text.foot()}.Draw(lines, width, len(lines)+2)
}
