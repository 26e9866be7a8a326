package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// recovery settles the operations that a killed deploy left open. Nothing is recorded until the operator says so.
type recovery struct {
	pane
	rows     list.List[*auto.Finding]
	findings []auto.Finding
	columns  columns
	loaded   bool
	err      error
}

func newRecovery(st *stack) *recovery {
	r := &recovery{}
	r.pane = pane{ui: st.ui, stack: st, keySection: "recover", nav: &r.rows}
	return r
}

func (r *recovery) enter() {
	r.loaded, r.err = false, nil
	job.Fetch(r.ui.jobs, r.stack.Investigate, func(findings []auto.Finding, err error) {
		slices.SortFunc(findings, func(a, b auto.Finding) int {
			x, y := a.Operation.Record, b.Operation.Record
			return progress.BySource(x.Source, y.Source, x.URN, y.URN)
		})
		r.findings, r.loaded, r.err = findings, true, err
		rows := make([]list.Row[*auto.Finding], len(findings))
		for i := range findings {
			record := findings[i].Operation.Record
			r.columns.include(2, record.URN)
			rows[i] = list.Row[*auto.Finding]{
				ID: string(record.Instance), Search: searchText(record.URN.Name()), Item: &findings[i],
			}
		}
		r.rows.Set(rows)
	})
}

func undecided(f auto.Finding) bool { return f.Verdict == auto.Undecided }

func (r *recovery) decided() []auto.Finding {
	return slices.DeleteFunc(slices.Clone(r.findings), undecided)
}

func (r *recovery) layout() layout {
	ui := r.ui
	l := layout{title: strong("Recover"), rows: rowsOf(&r.rows, r.row)}
	switch f, ok := r.rows.Current(); {
	case r.err != nil:
		again := ui.keys.Hint(keys.Reload, "try again")
		l.notice = ui.notices.explain("The interrupted steps could not be looked into", r.err, again)
	case !r.loaded:
		l.notice = ui.notices.loading("Asking providers what became of each interrupted step")
	case len(r.findings) == 0:
		l.notice = empty("Nothing to recover", "No step is open.", ui.keys.Hint(keys.Preview, "preview"))
	case ok:
		l.details = r.details(*f)
		l.corner = muted(fmt.Sprintf("%d of %d decided", len(r.decided()), len(r.findings)))
		const text = "These steps were running when a deploy was killed. Decide, then settle."
		l.banners = []styled.Line{banner(styled.Warning, text, nil)}
	}
	return l
}

func verdictOf(f auto.Finding) (mark, words styled.Line) {
	was := "was " + string(f.Operation.Action)
	switch f.Verdict {
	case auto.Exists:
		return tint(styled.Success, "✓"), plain(was + ": it exists")
	case auto.Absent:
		return tint(styled.Success, "✓"), plain(was + ": taken as absent")
	default:
		return tint(styled.Warning, "?"), tint(styled.Warning, was+": yours to decide")
	}
}

func (r *recovery) row(row list.Shown[*auto.Finding], width int) styled.Line {
	urn := row.Item.Operation.Record.URN
	mark, words := verdictOf(*row.Item)
	return r.columns.row(join(mark, plain(" "+urn.Name())), urn, words, width)
}

func (r *recovery) details(f auto.Finding) details {
	record := f.Operation.Record
	mark, words := verdictOf(f)
	s := details{title: titleOf(record.URN), corner: muted(record.Source.String()), key: record}
	s.head = slices.Concat(
		[]styled.Line{join(mark, space(1), words), nil},
		paragraph(styled.Plain, f.Detail),
		[]styled.Line{nil},
		fact("Started", plain(timestamp(f.Operation.Started))))
	if f.Object != nil {
		s.head = append(s.head, fact("Id", inline(f.Object.ID))...)
	}
	s.body = func(context.Context, int) []styled.Line { return properties("Inputs", record.Inputs) }
	return s
}

func (r *recovery) commands() []command {
	st := r.stack
	again := []command{do(keys.Reload, "look again", r.enter), do(keys.Recover, "", r.enter)}
	f, ok := r.rows.Current()
	if !ok || r.showsNotice {
		return append(st.errorCommands(r.err, r.enter), again...)
	}
	var commands []command
	if undecided(*f) && f.Operation.Action == state.Creating {
		adopt := do(keys.Adopt, "adopt by id", func() { r.adopt(f) }).changing()
		commands = append(commands, adopt.sameAs(st, "recover", "--adopt", f.Operation.Record.URN.Name()+"=ID"))
	}
	if undecided(*f) {
		forget := do(keys.Forget, "forget", func() { *f = f.Forget() }).changing()
		commands = append(commands, forget.sameAs(st, "recover", "--forget-unknown"))
	}
	commands = append(commands, do(keys.Settle, "settle", r.settle).sameAs(st, "recover", "--yes").changing())
	return slices.Concat(commands, again, st.editCommands(f.Operation.Record.Source))
}

func (r *recovery) adopt(f *auto.Finding) {
	st, id := r.stack, newField("Id", "")
	p := &popup{title: "Adopt " + f.Operation.Record.URN.Name(), verb: "look it up", fields: []*field{id}}
	p.body = []styled.Line{
		muted("Give the id of the object that the interrupted create made. It is read, to make sure."),
	}
	var adopted auto.Finding
	r.ui.dialogs.form(p, st.askPassphrase, func() (func(context.Context) error, error) {
		open, text := *f, id.trimmed()
		if text == "" {
			return nil, errors.New("give the object's id")
		}
		return func(ctx context.Context) (err error) {
			adopted, err = st.Adopt(ctx, open, text)
			return err
		}, nil
	}, func() { *f = adopted })
}

func (r *recovery) settle() {
	ui, st, decided := r.ui, r.stack, r.decided()
	if len(decided) == 0 {
		ui.toast.say(styled.Warning, "Nothing is decided yet. Adopt or forget each step first.")
		return
	}
	a := &approval{}
	a.title, a.verb = "Settle "+count(len(decided), "step")+" in "+st.title()+"?", "settle"
	for _, f := range decided {
		a.body = append(a.body, join(strong(f.Operation.Record.URN.Name()+": "), plain(f.Detail)))
	}
	open := len(r.findings) - len(decided)
	if open > 0 {
		warning := count(open, "undecided step") + " will stay open, and keep deploys from starting."
		a.body = append(a.body, nil, tint(styled.Warning, warning))
	}
	st.approve(a, func(confirm string) {
		attempt(st, "Nothing was settled", func(ctx context.Context) (*auto.Update, error) {
			update, err := st.Settle(ctx, decided, auto.EditOptions{Confirm: confirm})
			st.workspace.scrollback.record(outcome{stack: st.Stack, update: update, err: err})
			return update, err
		}, func(*auto.Update) {
			st.reload()
			st.dropPreview()
			settled := tint(styled.Success, "✓ Settled.")
			ui.toast.show(settled)
			if open > 0 {
				r.enter()
			} else if ui.screens.shows(r) {
				ui.screens.pop()
				ui.toast.show(hints(settled, ui.keys.Hint(keys.Preview, "preview what is left")))
			}
		})
	})
}
