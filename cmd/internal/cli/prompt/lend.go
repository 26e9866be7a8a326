package prompt

import "os"

// CanLendTerminal reports whether a provider may ask its own questions, such as for an MFA code.
func (k *Asker) CanLendTerminal() bool {
	return !k.nonInteractive && (k.proc.Err.Terminal || k.proc.Out.Terminal || k.proc.InputIsTerminal())
}

// ConsoleOpened takes the function that hides the console while a provider has the terminal.
func (k *Asker) ConsoleOpened(suspend func(during func())) { k.suspendConsole.Store(&suspend) }

// LendTerminal gives the terminal to a provider for the length of its question.
func (k *Asker) LendTerminal(use func(*os.File)) {
	k.turn.Lock()
	defer k.turn.Unlock()
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer terminal.Close()
	if suspend := k.suspendConsole.Load(); suspend != nil {
		(*suspend)(func() { use(terminal) })
		return
	}
	use(terminal)
}
