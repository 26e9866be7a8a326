package tui

import "time"

const (
	// readingTime is less than anyone needs to see a prompt and answer it.
	readingTime = 200 * time.Millisecond
	// repeatGap is more than the time between the repeats of a held key.
	repeatGap = 120 * time.Millisecond
	// repeatDelay is more than the time before a held key first repeats.
	repeatDelay = 750 * time.Millisecond
)

// keyGuard keeps a new prompt from being answered by a key that was held, or typed ahead.
type keyGuard struct {
	prompt any
	opened time.Time
	// passed says that the prompt has had a deliberate key, after which every key counts.
	passed bool

	presses int
	lastKey string
	lastAt  time.Time
}

// keyTiming is what the time of a key press says about it.
type keyTiming int

const (
	deliberate keyTiming = iota
	// tooSoon came before the prompt could be read, or right behind another key.
	tooSoon
	// perhapsHeld is the key that led to the prompt, again: a quick second press, or a held key's first repeat.
	perhapsHeld
)

// watch starts afresh if the prompt is another than before. nil is no prompt.
func (g *keyGuard) watch(prompt any, now time.Time) {
	if prompt != g.prompt {
		g.prompt, g.opened, g.passed = prompt, now, false
	}
}

// active reports whether a prompt is open that has not yet had a deliberate key.
func (g *keyGuard) active() bool { return g.prompt != nil && !g.passed }

func (g *keyGuard) record(key string, now time.Time) keyTiming {
	gap := now.Sub(g.lastAt)
	ledToPrompt := key == g.lastKey && !g.lastAt.After(g.opened)
	g.presses++
	g.lastKey, g.lastAt = key, now
	switch {
	case now.Sub(g.opened) < readingTime || gap < repeatGap:
		return tooSoon
	case ledToPrompt && gap < repeatDelay:
		return perhapsHeld
	default:
		return deliberate
	}
}
