// Package tty lets a provider ask the operator a question, such as for an MFA code, by opening /dev/tty.
//
// A provider cannot share the operator's terminal: Ctrl-C would kill it in mid-call, and it would draw over the
// console. So it gets a terminal of its own, which is joined to the operator's only while something asks there.
package tty

import (
	"bytes"
	"os"
	"sync"
	"sync/atomic"
)

// Lender frees the operator's terminal, calls use with it, and takes it back. It lends to one user at a time, and
// does not call use if there is no terminal after all.
type Lender func(use func(terminal *os.File))

// maxPrompt bounds what is kept of a process's standard error.
const maxPrompt = 1 << 10

// Relay is one process's own terminal. Its methods are safe for concurrent use, and do nothing if it is nil.
type Relay struct {
	calls atomic.Int64
	close func()

	mu sync.Mutex
	// prompt is the unfinished last line of the process's standard error.
	prompt []byte
}

// Calling says that Cairn waits for the process, until done is called. A question that needs no answer, such as
// "Touch your key", stays on the screen for that long.
func (r *Relay) Calling() (done func()) {
	if r == nil {
		return func() {}
	}
	r.calls.Add(1)
	return func() { r.calls.Add(-1) }
}

// Write takes the process's standard error, which is where a shell's `read -p` puts its prompt.
func (r *Relay) Write(data []byte) (int, error) {
	if r == nil {
		return len(data), nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.prompt = append(r.prompt, data...)
	r.prompt = r.prompt[bytes.LastIndexByte(r.prompt, '\n')+1:]
	if len(r.prompt) > maxPrompt {
		r.prompt = nil
	}
	return len(data), nil
}

// Close gives the operator's terminal back if it is lent, and frees the process's.
func (r *Relay) Close() {
	if r != nil {
		r.close()
	}
}
