package tui

import (
	"context"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

// lock returns the lock that another process holds on the stack, or nil.
func (st *stack) lock() *auto.Lock {
	if st.summary == nil || st.deploying() {
		return nil
	}
	return st.summary.Lock
}

func (st *stack) showLock() {
	ui := st.ui
	p := &popup{title: st.title() + " is locked", tone: styled.Warning, verb: "break the lock"}
	p.body = ui.notices.lockFacts(st.lock())
	if st.workspace.ReadOnly() {
		ui.dialogs.open(p)
		return
	}
	p.body = append(p.body, nil, muted("Wait for it to end. Break the lock only if that process is dead."))
	ui.dialogs.confirmByName(p, "To break it, type "+st.Name, st.Name, func() {
		breakLock := func(ctx context.Context) (any, error) { return nil, st.Cancel(ctx) }
		attempt(st, "The lock was not broken", breakLock, func(any) {
			ui.toast.say(styled.Success, "✓ The lock is broken.")
			st.reload()
		})
	})
}
