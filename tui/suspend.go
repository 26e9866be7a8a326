package tui

import (
	"io"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// suspender gives the terminal away from any goroutine, as the console does itself for an editor.
type suspender struct {
	program *tea.Program
	mouse   bool
	// closed is closed once the console has left the terminal for good.
	closed <-chan struct{}
}

// suspend calls during while the console is off the screen, and returns after it.
func (s suspender) suspend(during func()) {
	during = sync.OnceFunc(during)
	resumed := make(chan struct{})
	s.program.Send(tea.Exec(execFunc(during), func(error) tea.Msg {
		close(resumed)
		if s.mouse {
			return tea.EnableMouseCellMotion()
		}
		return nil
	})())
	select {
	case <-resumed:
	case <-s.closed:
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
