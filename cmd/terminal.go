package cmd

import (
	"os"
	"sync"
	"sync/atomic"
)

// terminalLender lends the terminal to a provider that asks a question there.
type terminalLender struct {
	// asking is held for the length of any question, Cairn's own too.
	asking *sync.Mutex
	// suspend is set once a console has opened.
	suspend atomic.Pointer[func(during func())]
}

func (l *terminalLender) consoleOpened(suspend func(during func())) { l.suspend.Store(&suspend) }

func (l *terminalLender) lend(use func(*os.File)) {
	l.asking.Lock()
	defer l.asking.Unlock()
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer terminal.Close()
	if suspend := l.suspend.Load(); suspend != nil {
		(*suspend)(func() { use(terminal) })
		return
	}
	use(terminal)
}
