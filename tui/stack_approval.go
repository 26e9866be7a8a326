package tui

import (
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

// approval is the question before a change to a stack.
type approval struct {
	popup
	// confirmedName is the stack's name, if the command line has confirmed it already.
	confirmedName string
	// preapproved asks nothing, unless the stack is protected.
	preapproved bool
}

// approve asks the operator, who must type the name of a protected stack, and passes the engine's Confirm option to
// then. It reads the summary afresh, since the stack may have been protected or locked since it was listed.
func (st *stack) approve(a *approval, then func(confirm string)) {
	ui, from := st.ui, st.ui.screens.current()
	attempt(st, "The stack could not be read", st.Summary, func(summary *auto.Summary) {
		st.summary = summary
		switch {
		case ui.screens.current() != from || ui.dialogs.top() != nil || !st.requireIdle():
			// The operator has moved on, or pressed the key twice.
		case summary.Protected && a.confirmedName != st.Name:
			a.tone = styled.Error
			ui.dialogs.confirmByName(&a.popup, "Protected. Type "+st.Name, st.Name, func() { then(st.Name) })
		case a.preapproved:
			then(a.confirmedName)
		default:
			ui.dialogs.confirm(&a.popup, func() { then(a.confirmedName) })
		}
	})
}
