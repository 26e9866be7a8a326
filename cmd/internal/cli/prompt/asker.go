// Package prompt asks the operator questions on the terminal, and decides when nobody can be asked.
package prompt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

var (
	errDeclined = errors.New("not confirmed; nothing was changed")
	errNeedsYes = errors.New("nothing was changed: with no terminal to ask on, pass --yes to go ahead")
)

// Asker asks on standard error, and reads answers from standard input.
type Asker struct {
	proc           *process.Process
	nonInteractive bool
	// confirmed holds the names of the protected stacks that may be changed.
	confirmed []string

	// turn is held for the length of a question, since stacks that run together share one terminal.
	turn    sync.Mutex
	answers *bufio.Reader
	// suspendConsole is set once a console has opened.
	suspendConsole atomic.Pointer[func(during func())]
}

// NewAsker returns an Asker on the process's streams.
func NewAsker(proc *process.Process) *Asker { return &Asker{proc: proc} }

// AddFlags adds --non-interactive and --confirm.
func (k *Asker) AddFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&k.nonInteractive, "non-interactive", false, "never ask a question or open the console")
	flags.StringArrayVar(&k.confirmed, "confirm", nil, "the `name` of a protected stack that may be changed")
}

// Interactive reports whether an operator can be asked questions.
func (k *Asker) Interactive() bool {
	return !k.nonInteractive && k.proc.InputIsTerminal() && k.proc.Err.Terminal
}

// CanShowConsole reports whether the terminal can show the console's screens.
func (k *Asker) CanShowConsole() bool {
	return k.Interactive() && k.proc.Out.Terminal && k.proc.Env.Get("TERM") != "dumb"
}

// TakeTurn keeps other stacks and providers from asking anything until done is called. Of the methods that ask, only
// Passphrase and LendTerminal take a turn themselves.
func (k *Asker) TakeTurn() (done func()) {
	k.turn.Lock()
	return k.turn.Unlock
}

// Line reads one line from the operator.
func (k *Asker) Line(ctx context.Context, question string) (string, error) {
	if k.answers == nil {
		k.answers = bufio.NewReader(k.proc.In)
	}
	fmt.Fprint(k.proc.Err, styled.Escape(question), " ")
	answer, err := process.Interruptibly(ctx, func() (string, error) { return k.answers.ReadString('\n') })
	if errors.Is(err, io.EOF) {
		k.proc.Err.Line()
		err = errDeclined
	}
	return strings.TrimSpace(answer), err
}

// Hidden reads one line without showing it.
func (k *Asker) Hidden(ctx context.Context, question string) (string, error) {
	fd := int(k.proc.In.(*os.File).Fd())
	before, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	defer k.proc.Err.Line()
	defer func() { _ = term.Restore(fd, before) }()
	fmt.Fprint(k.proc.Err, styled.Escape(question), " ")
	answer, err := process.Interruptibly(ctx, func() ([]byte, error) { return term.ReadPassword(fd) })
	return string(answer), err
}

// Passphrase asks for a stack's passphrase, twice if it is a new one.
func (k *Asker) Passphrase(ctx context.Context, stack string, create bool) (string, error) {
	if k.proc.ScreenTaken() {
		// The console asks in a dialog, and answers through Stack.Unlock.
		return "", &auto.KeyError{
			Stack:           stack,
			NeedsPassphrase: true,
			New:             create,
			Err:             fmt.Errorf("the secrets of %s need a passphrase", stack),
		}
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	if !create {
		return k.Hidden(ctx, "Passphrase of "+stack+":")
	}
	first, err := k.Hidden(ctx, "New passphrase for "+stack+":")
	if err != nil {
		return "", err
	}
	second, err := k.Hidden(ctx, "The same again:")
	if err == nil && first != second {
		err = errors.New("the two passphrases differ")
	}
	return first, err
}
