package tui

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
)

// dialogWidth suits prose, and wideDialog suits diffs and logs.
const (
	dialogWidth = 76
	wideDialog  = 116
)

// dialog lies over the screen, and takes every key.
type dialog interface {
	press(dialogs *dialogStack, key tea.KeyMsg)
	move(by int)
	// draw returns a box of at most the given size.
	draw(dialogs *dialogStack, width, height int) []styled.Line
}

// dialogStack is the open dialogs. Only the one on top is drawn.
type dialogStack struct {
	all []dialog

	jobs    *job.Runner
	keys    *keys.Map
	canvas  *canvas
	notices *notices
}

func (s *dialogStack) open(d dialog) { s.all = append(s.all, d) }
func (s *dialogStack) dismissAll()   { s.all = nil }

func (s *dialogStack) dismiss(d dialog) {
	s.all = slices.DeleteFunc(s.all, func(other dialog) bool { return other == d })
}

// top is nil if no dialog is open.
func (s *dialogStack) top() dialog {
	if len(s.all) == 0 {
		return nil
	}
	return s.all[len(s.all)-1]
}

// movement returns how many lines a key scrolls a dialog by, if it is one that moves.
func (s *dialogStack) movement(key string) (int, bool) { return s.keys.Movement(key, s.canvas.page()) }

// confirm asks a question that y answers.
func (s *dialogStack) confirm(p *popup, then func()) {
	p.guarded = true
	p.submit = func() {
		s.dismiss(p)
		then()
	}
	s.open(p)
}

// confirmByName asks a question that only typing a name answers.
func (s *dialogStack) confirmByName(p *popup, label, name string, then func()) {
	typed := newField(label, "")
	p.fields = []*field{typed}
	s.confirm(p, then)
	accept := p.submit
	p.submit = func() {
		if typed.trimmed() == name {
			accept()
		} else {
			p.problem = fmt.Sprintf("That is not %q.", name)
		}
	}
}

// formReader checks the fields of a form, and returns the work to do with them, which runs as a job.
type formReader func() (work func(context.Context) error, err error)

// unlocker asks for the passphrase whose absence caused an error, and then calls retry.
type unlocker func(cause error, retry func())

// form opens p. If reading it or doing its work fails, the form stays open with what was typed. unlock is nil unless
// the work may need a stack's key.
func (s *dialogStack) form(p *popup, unlock unlocker, read formReader, then func()) {
	p.submit = func() {
		work, err := read()
		if err != nil {
			p.problem = err.Error()
			return
		}
		p.working = true
		job.Perform(s.jobs, work, func(err error) {
			p.working = false
			switch {
			case err == nil:
				s.dismiss(p)
				then()
			case !slices.Contains(s.all, dialog(p)):
				s.showError(p.title, err)
			case unlock != nil && needsPassphrase(err):
				unlock(err, p.submit)
			default:
				p.problem = err.Error()
			}
		})
	}
	s.open(p)
}

func (s *dialogStack) showError(what string, err error) {
	n := s.notices.explain(what, err, nil)
	s.open(&popup{title: n.title.String(), tone: styled.Error, body: n.body})
}

func (s *dialogStack) showLog(title string, first []styled.Line, events []event.Event) {
	describe := func() []styled.Line { return slices.Concat(first, logLines(events)) }
	job.Compute(s.jobs, describe, func(body []styled.Line) {
		s.open(&popup{title: title, wide: true, body: body})
	})
}
