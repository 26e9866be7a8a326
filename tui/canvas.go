package tui

import (
	"time"

	"github.com/cairn/cairn/engine/report/styled"
)

const (
	minWidth, minHeight = 40, 12
	// twoPanes is the width from which the list and the details stand side by side.
	twoPanes = 110
	spinTime = 125 * time.Millisecond
)

// canvas is the terminal's size, and what has been noted about the frame while it was drawn.
type canvas struct {
	clock         *clock
	width, height int
	regions       []region
	// animated says that a spinner is in view. Without one, no further frame is scheduled.
	animated bool
}

// region is a part of the frame that answers the mouse.
type region struct {
	x, y, width, height int
	click               func(line int)
	wheel               func(by int)
}

func (r region) contains(x, y int) bool {
	return x >= r.x && x < r.x+r.width && y >= r.y && y < r.y+r.height
}

func (c *canvas) resize(width, height int) { c.width, c.height = width, height }
func (c *canvas) beginFrame()              { c.regions, c.animated = nil, false }
func (c *canvas) wide() bool               { return c.width >= twoPanes }

// page is how many lines the paging keys move by.
func (c *canvas) page() int { return max(c.height/2-2, 1) }

// addRegion makes a part of this frame answer the mouse. Where two overlap, the later wins.
func (c *canvas) addRegion(r region) { c.regions = append(c.regions, r) }

// captureMouse replaces every region with one that only scrolls, as under a dialog.
func (c *canvas) captureMouse(wheel func(by int)) {
	c.regions = []region{{width: c.width, height: c.height, wheel: wheel}}
}

func (c *canvas) spinner() styled.Line {
	c.animated = true
	frames := [...]string{"◐", "◓", "◑", "◒"}
	return tint(styled.Accent, frames[c.clock.now().UnixNano()/int64(spinTime)%int64(len(frames))])
}

func (c *canvas) working(text string) styled.Line { return join(c.spinner(), muted(" "+text)) }
