package tui

import (
	"context"
	"errors"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/job"
)

func needsPassphrase(err error) bool {
	missing, ok := errors.AsType[*auto.KeyError](err)
	return ok && missing.NeedsPassphrase
}

// askPassphrase answers the KeyError in cause. A new passphrase is typed twice, since a slip would lose the secrets.
func (st *stack) askPassphrase(cause error, then func()) {
	first := newField("Passphrase", "").masked()
	second := first
	p := &popup{title: "Unlock " + st.title(), verb: "unlock", fields: []*field{first}}
	p.body = []styled.Line{
		muted("This stack's secrets need its passphrase, which is kept in memory until the console closes."),
	}
	if missing, _ := errors.AsType[*auto.KeyError](cause); missing.New {
		second = newField("The same again", "").masked()
		p.title, p.verb, p.fields = "Choose a passphrase for "+st.title(), "use it", []*field{first, second}
		p.body = []styled.Line{muted("The stack has no key yet, and no keyring is at hand. " +
			"Without this passphrase its secrets cannot be opened again.")}
	}
	st.ui.dialogs.form(p, nil, func() (func(context.Context) error, error) {
		text := first.value()
		if text == "" || text != second.value() {
			return nil, errors.New("the passphrase is empty, or the two differ")
		}
		if second == first {
			first.clear() // a typo in masked text cannot be seen, so a second try starts afresh
		}
		return func(ctx context.Context) error {
			err := st.Unlock(ctx, text)
			if needsPassphrase(err) {
				return errors.New("that is not this stack's passphrase; type it again")
			}
			return err
		}, nil
	}, then)
}

// attempt runs work, asking for a passphrase if it needs one, and reports any other failure in a dialog.
func attempt[T any](st *stack, what string, work func(context.Context) (T, error), then func(T)) {
	job.Fetch(st.ui.jobs, work, func(result T, err error) {
		switch {
		case err == nil:
			then(result)
		case needsPassphrase(err):
			st.askPassphrase(err, func() { attempt(st, what, work, then) })
		default:
			st.ui.dialogs.showError(what, err)
			st.loadSummary()
		}
	})
}
