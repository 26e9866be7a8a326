package cmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/userfile"
)

var (
	errDeclined = errors.New("not confirmed; nothing was changed")
	errNeedsYes = errors.New("nothing was changed: with no terminal to ask on, pass --yes to go ahead")
)

// interruptibly gives up on a read of standard input when ctx ends.
func interruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := read()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, auto.ErrStopped
	}
}

// readInput reads a file that the user named, or for "-" standard input, up to a limit in bytes.
func (a *app) readInput(ctx context.Context, name, what string, limit int) ([]byte, error) {
	from := a.in
	if name != "-" {
		file, err := os.Open(a.path(name))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	return interruptibly(ctx, func() ([]byte, error) { return userfile.ReadAll(from, what, limit) })
}

// ask reads one line from the operator.
func (a *app) ask(ctx context.Context, question string) (string, error) {
	if a.answers == nil {
		a.answers = bufio.NewReader(a.in)
	}
	fmt.Fprint(a.err, progress.Escape(question), " ")
	answer, err := interruptibly(ctx, func() (string, error) { return a.answers.ReadString('\n') })
	if errors.Is(err, io.EOF) {
		a.err.line()
		err = errDeclined
	}
	return strings.TrimSpace(answer), err
}

// askHidden reads one line without showing it.
func (a *app) askHidden(ctx context.Context, question string) (string, error) {
	fd := int(a.in.(*os.File).Fd())
	before, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	defer a.err.line()
	defer func() { _ = term.Restore(fd, before) }()
	fmt.Fprint(a.err, progress.Escape(question), " ")
	answer, err := interruptibly(ctx, func() ([]byte, error) { return term.ReadPassword(fd) })
	return string(answer), err
}

func (a *app) askPassphrase(ctx context.Context, stack string, create bool) (string, error) {
	if a.onScreen.Load() {
		// The console asks in a dialog, and answers through Stack.Unlock.
		return "", &auto.KeyError{Stack: stack, NeedsPassphrase: true, New: create, Err: fmt.Errorf("the secrets of %s need a passphrase", stack)}
	}
	a.asking.Lock()
	defer a.asking.Unlock()
	if !create {
		return a.askHidden(ctx, "Passphrase of "+stack+":")
	}
	first, err := a.askHidden(ctx, "New passphrase for "+stack+":")
	if err != nil {
		return "", err
	}
	second, err := a.askHidden(ctx, "The same again:")
	if err == nil && first != second {
		err = errors.New("the two passphrases differ")
	}
	return first, err
}

// confirm returns nil if yes is set or the operator agrees.
func (a *app) confirm(ctx context.Context, yes bool, question string) error {
	switch {
	case yes:
		return nil
	case !a.interactive():
		return errNeedsYes
	}
	answer, err := a.ask(ctx, question+" [y/N]")
	if err == nil && !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
		return errDeclined
	}
	return err
}

// givenName returns the stack's name if --confirm has it.
func (a *app) givenName(s *auto.Stack) string {
	if slices.Contains(a.confirmed, s.Name) || slices.Contains(a.confirmed, s.String()) {
		return s.Name
	}
	return ""
}

// approve gets leave to change a stack, and returns the name that a protected one needs. --yes does not stand in
// for that name.
func (a *app) approve(ctx context.Context, s *auto.Stack, yes bool, question string) (string, error) {
	name := a.givenName(s)
	err := s.CheckConfirmContext(ctx, name)
	if _, protected := errors.AsType[*auto.ProtectedError](err); protected && a.interactive() {
		if name, err = a.ask(ctx, fmt.Sprintf("%s The stack is protected; type %s to go ahead:", question, s.Name)); err == nil && name != s.Name {
			err = errDeclined
		}
		return name, err
	}
	if err != nil {
		return "", err
	}
	return name, a.confirm(ctx, yes, question)
}
