package tui

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

// lock returns another's lock on the stack, or nil.
func (st *stack) lock() *auto.Lock {
	if st.summary == nil || st.deploying() {
		return nil
	}
	return st.summary.Lock
}

func (m *model) lockFacts(lock *auto.Lock) []styled.Line {
	doing := plain(lock.Kind)
	if lock.Total > 0 {
		doing = dotted(doing, plain(fmt.Sprintf("%d of %d steps done", lock.Done, lock.Total)))
	}
	return slices.Concat(
		fact("Held by", strong(lock.User)),
		fact("Doing", doing),
		fact("Where", plain(fmt.Sprintf("%s, process %d", lock.Host, lock.PID))),
		fact("Since", plain(timestamp(lock.Since)+" ("+m.ago(lock.Since)+")")))
}

func (st *stack) showLock() {
	m := st.m
	p := &popup{title: st.title() + " is locked", tone: styled.Warning, verb: "break the lock", body: m.lockFacts(st.lock())}
	if m.workspace.ReadOnly() {
		m.open(p)
		return
	}
	p.body = append(p.body, nil, muted("Wait for it to end. Break the lock only if that process is dead."))
	m.confirmByName(p, "To break it, type "+st.Name, st.Name, func() {
		attempt(st, "The lock was not broken", func(ctx context.Context) (any, error) { return nil, st.Cancel(ctx) }, func(any) {
			m.say(styled.Success, "✓ The lock is broken.")
			st.changed()
		})
	})
}
