package terminal

import (
	"io"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// Suspender gives the terminal away from any goroutine, as the console does itself for an editor.
type Suspender struct {
	Program *tea.Program
	// Mouse says that the console uses the mouse, which has to be turned on again afterwards.
	Mouse bool
	// Closed is closed once the console has left the terminal for good.
	Closed <-chan struct{}
}

// Suspend calls during while the console is off the screen, and returns after it.
func (s Suspender) Suspend(during func()) {
	during = sync.OnceFunc(during)
	resumed := make(chan struct{})
	s.Program.Send(tea.Exec(execFunc(during), func(error) tea.Msg {
		close(resumed)
		if s.Mouse {
			return tea.EnableMouseCellMotion()
		}
		return nil
	})())
	select {
	case <-resumed:
	case <-s.Closed:
		// Running steps outlast the console, and may still ask.
		during()
	}
}

// execFunc is a function as a tea.ExecCommand.
type execFunc func()

func (f execFunc) Run() error {
	f()
	return nil
}

func (execFunc) SetStdin(io.Reader)  {}
func (execFunc) SetStdout(io.Writer) {}
func (execFunc) SetStderr(io.Writer) {}
