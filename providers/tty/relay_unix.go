//go:build unix

package tty

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

const (
	// No event says that a terminal was opened, so the relay polls: slowly when idle, and fast while keys are typed.
	idleInterval   = 100 * time.Millisecond
	typingInterval = 10 * time.Millisecond
	// The terminal goes back after this much silence, which lets a second question follow the first.
	quietWhenClosed = 300 * time.Millisecond
	quietWhenOpen   = 2 * time.Second
	endOfInput      = "\x04"
)

// usage says whether any process has the relay's terminal open.
type usage int

const (
	// held is open for no reason that has to do with a question. That is always so outside Linux, where the process
	// itself has to keep it open.
	held usage = iota
	closed
	opened
)

// watcher runs on a goroutine of its own, and joins the two terminals when it is time.
type watcher struct {
	*Relay
	who  string
	lend Lender
	// master is Cairn's end of the process's terminal. It never blocks.
	master int
	usage  usage
	stop   chan struct{}
}

// Attach gives cmd a terminal of its own. cmd has yet to be started, in a new session. Who names it to the operator.
func Attach(cmd *exec.Cmd, who string, lend Lender) (*Relay, error) {
	master, slave, err := open()
	if err != nil {
		return nil, err
	}
	w := &watcher{Relay: &Relay{}, who: who, lend: lend, master: int(master.Fd()), stop: make(chan struct{})}
	handed := slave
	if runtime.GOOS == "linux" {
		// Linux takes either end for the controlling terminal. With the other end closed, a read of this one tells
		// whether something has opened /dev/tty, which finds a question that prints nothing there.
		handed, w.usage = master, closed
		_ = slave.Close()
	}
	const standardStreams = 3
	cmd.SysProcAttr.Setctty, cmd.SysProcAttr.Ctty = true, standardStreams+len(cmd.ExtraFiles)
	cmd.ExtraFiles = append(cmd.ExtraFiles, handed)

	var watching sync.WaitGroup
	watching.Go(w.watch)
	w.close = sync.OnceFunc(func() {
		close(w.stop)
		watching.Wait()
		_ = master.Close()
		_ = slave.Close()
	})
	return w.Relay, nil
}

// open returns a new terminal whose master never blocks.
func open() (master, slave *os.File, err error) {
	polled, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer polled.Close()
	// Go makes a file that it polls block again when it hands it to a process. It leaves alone one that it was given.
	duplicate, err := unix.FcntlInt(polled.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	master = os.NewFile(uintptr(duplicate), polled.Name())
	if err := unix.SetNonblock(duplicate, true); err != nil {
		return nil, nil, errors.Join(err, master.Close(), slave.Close())
	}
	return master, slave, nil
}

// pause reports false if the relay is closed first.
func (w *watcher) pause(interval time.Duration) bool {
	select {
	case <-w.stop:
		return false
	case <-time.After(interval):
		return true
	}
}

// read returns what has been written to the process's terminal, and notes whether that is open.
func (w *watcher) read() []byte {
	var buffer [4096]byte
	n, err := unix.Read(w.master, buffer[:])
	switch {
	case errors.Is(err, unix.EIO):
		w.usage = closed
	case errors.Is(err, unix.EAGAIN) && w.usage == closed:
		w.usage = opened
	}
	return bytes.Clone(buffer[:max(n, 0)])
}

func (w *watcher) watch() {
	for w.pause(idleInterval) {
		// Many programs open the terminal for a moment only to see that there is one, so two polls must agree.
		wasOpen := w.usage == opened
		printed := w.read()
		if len(printed) == 0 && (!wasOpen || w.usage != opened) {
			continue
		}
		err := errors.ErrUnsupported
		w.lend(func(terminal *os.File) { err = w.relayQuestion(terminal, printed) })
		if err != nil {
			// With nobody to answer, the question must fail and not wait.
			_, _ = unix.Write(w.master, []byte(endOfInput))
		}
		if w.usage == opened {
			w.usage = held
		}
	}
}

// relayQuestion joins the terminals until the question has been answered.
func (w *watcher) relayQuestion(terminal *os.File, printed []byte) error {
	operator := int(terminal.Fd())
	restore, err := passKeys(operator)
	if err != nil {
		return err
	}
	defer restore()
	if size, err := unix.IoctlGetWinsize(operator, unix.TIOCGWINSZ); err == nil {
		_ = unix.IoctlSetWinsize(w.master, unix.TIOCSWINSZ, size)
	}
	fmt.Fprintf(terminal, "%s is using the terminal. Answer it, or press Enter if it asks for nothing.\n", w.who)
	prompt := w.takePrompt()
	if len(printed) == 0 {
		printed = prompt
	}

	talk := exchange{active: time.Now()}
	for w.pause(typingInterval) && (len(printed) > 0 || !talk.isOver(w.usage, w.calls.Load() > 0)) {
		if _, err := terminal.Write(printed); err != nil {
			return err
		}
		talk.notePrinted(printed)
		var keys [256]byte
		if n, _ := unix.Read(operator, keys[:]); n > 0 {
			talk.noteTyped(keys[:n])
			// An Enter that nobody reads now would be taken for the answer to the next question.
			if w.usage != closed {
				_, _ = unix.Write(w.master, keys[:n])
			}
		}
		printed = w.read()
	}
	w.takePrompt()
	if talk.midLine {
		fmt.Fprintln(terminal)
	}
	return nil
}

func (w *watcher) takePrompt() []byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	prompt := w.prompt
	w.prompt = nil
	return prompt
}

// passKeys leaves echo and line editing to the process's terminal, so that a password stays hidden, and makes reads
// return at once. Ctrl-C still signals Cairn, and is not passed on.
func passKeys(terminal int) (restore func(), err error) {
	before, err := unix.IoctlGetTermios(terminal, getModes)
	if err != nil {
		return nil, err
	}
	modes := *before
	modes.Lflag &^= unix.ICANON | unix.ECHO
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 0, 0
	restore = func() { _ = unix.IoctlSetTermios(terminal, setModes, before) }
	return restore, unix.IoctlSetTermios(terminal, setModes, &modes)
}

// exchange follows a question and its answer, to tell when they are over.
type exchange struct {
	// active is when something was last printed or typed.
	active time.Time
	// entered says that the last key ended a line, and since is what has been printed after it.
	entered bool
	since   []byte
	// midLine says that the cursor is not at the start of a line.
	midLine bool
}

func (e *exchange) notePrinted(text []byte) {
	if len(text) == 0 {
		return
	}
	e.active, e.midLine = time.Now(), !bytes.HasSuffix(text, []byte("\n"))
	if len(e.since) < maxPrompt {
		e.since = append(e.since, text...)
	}
}

func (e *exchange) noteTyped(keys []byte) {
	e.active, e.since = time.Now(), nil
	e.entered = bytes.ContainsAny(keys[len(keys)-1:], "\r\n"+endOfInput)
}

// isOver takes whether the process's terminal is open, and whether Cairn still waits for the process.
func (e *exchange) isOver(terminal usage, awaited bool) bool {
	quiet := time.Since(e.active)
	// The first line after an answer is its echo. Anything more may be another question.
	more := e.since[bytes.IndexByte(e.since, '\n')+1:]
	answered := e.entered && len(bytes.TrimSpace(more)) == 0
	switch {
	case quiet < quietWhenClosed:
		return false
	case terminal == closed:
		return e.entered || !awaited
	case terminal == held && !awaited:
		return true
	default:
		return answered && quiet >= quietWhenOpen
	}
}
