package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
)

// notice is what a screen shows when it has no list: what is the matter, and the next step.
type notice struct {
	title styled.Line
	body  []styled.Line
	next  styled.Line
	// replacesBanner says that the notice is about the stack's lock or interrupted steps, so no banner repeats that.
	replacesBanner bool
}

func (s *notice) lines() []styled.Line {
	lines := []styled.Line{s.title.With(styled.Bold)}
	if len(s.body) > 0 {
		lines = slices.Concat(lines, []styled.Line{nil}, s.body)
	}
	if len(s.next) > 0 {
		lines = append(lines, nil, s.next)
	}
	return lines
}

// notices words the notices that several screens share.
type notices struct {
	keys   *keys.Map
	clock  *clock
	canvas *canvas
}

func (n *notices) loading(what string) *notice { return &notice{title: n.canvas.working(what)} }

func empty(title, text string, next ...styled.Line) *notice {
	return &notice{title: plain(title), body: paragraph(styled.Muted, text), next: hints(next...)}
}

// explain returns the notice for an error. again is the hint for trying once more.
func (n *notices) explain(what string, err error, again styled.Line) *notice {
	s := &notice{title: tint(styled.Error, "✗ "+what), body: paragraph(styled.Plain, err.Error()), next: again}
	if wait, ok := errors.AsType[*auto.WaitError](err); ok {
		s.title = tint(styled.Warning, "○ Held back")
		s.body = paragraph(styled.Plain, "It waits for "+wait.Stack+", which failed.")
	} else if fault, ok := errors.AsType[*event.ProgramError](err); ok {
		s.title, s.body = tint(styled.Error, "✗ The program failed"), describeProgramError(fault)
		if fault.Source.File != "" {
			s.next = hints(n.keys.Hint(keys.Edit, "open "+fault.Source.String()), again)
		}
	} else if locked, ok := errors.AsType[*auto.LockedError](err); ok {
		s.title, s.body = tint(styled.Warning, "▲ The stack is locked"), n.lockFacts(&locked.Lock)
		s.next, s.replacesBanner = hints(n.keys.Hint(keys.Lock, "lock"), again), true
	} else if _, ok := errors.AsType[*auto.OpenError](err); ok {
		s.title = tint(styled.Warning, "▲ An earlier deploy was interrupted")
		s.next = n.keys.Hint(keys.Recover, "recover")
		s.replacesBanner = true
	} else if _, ok := errors.AsType[*auto.KeyError](err); ok {
		s.title = tint(styled.Warning, "▲ This needs the stack's key")
		if needsPassphrase(err) {
			s.next = hints(n.keys.Hint(keys.Passphrase, "enter the passphrase"), again)
		}
	}
	return s
}

func describeProgramError(fault *event.ProgramError) []styled.Line {
	lines := paragraph(styled.Plain, fault.Message)
	if fault.Source.File != "" {
		lines = append(lines, nil, strong(fault.Source.String()))
	}
	for _, line := range fault.Excerpt {
		number, text := fmt.Sprintf("%4d │ ", line.Number), strings.ReplaceAll(line.Text, "\t", "  ")
		if line.Number == fault.Source.Line {
			lines = append(lines, join(tint(styled.Error, ">"+number), strong(text)))
		} else {
			lines = append(lines, muted(" "+number+text))
		}
	}
	var calls []styled.Line
	for _, call := range fault.Stack {
		calls = append(calls, muted("at "+call))
	}
	if len(calls) > 1 {
		lines = slices.Concat(lines, []styled.Line{nil}, calls)
	}
	return lines
}

func (n *notices) lockFacts(lock *auto.Lock) []styled.Line {
	doing := plain(lock.Kind)
	if lock.Total > 0 {
		doing = dotted(doing, plain(fmt.Sprintf("%d of %d steps done", lock.Done, lock.Total)))
	}
	return slices.Concat(
		fact("Held by", strong(lock.User)),
		fact("Doing", doing),
		fact("Where", plain(fmt.Sprintf("%s, process %d", lock.Host, lock.PID))),
		fact("Since", plain(timestamp(lock.Since)+" ("+n.clock.ago(lock.Since)+")")))
}
