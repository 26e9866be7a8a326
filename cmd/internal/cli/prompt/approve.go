package prompt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
)

// Confirm returns nil if yes is set or the operator agrees.
func (k *Asker) Confirm(ctx context.Context, yes bool, question string) error {
	switch {
	case yes:
		return nil
	case !k.Interactive():
		return errNeedsYes
	}
	answer, err := k.Line(ctx, question+" [y/N]")
	if err == nil && !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
		return errDeclined
	}
	return err
}

// ConfirmedName returns the stack's name if --confirm gives it, and otherwise "".
func (k *Asker) ConfirmedName(s *auto.Stack) string {
	if slices.Contains(k.confirmed, s.Name) || slices.Contains(k.confirmed, s.String()) {
		return s.Name
	}
	return ""
}

// MarkConfirmed has the effect of --confirm with the stack's name, so that the name is not asked for again.
func (k *Asker) MarkConfirmed(s *auto.Stack) { k.confirmed = append(k.confirmed, s.String()) }

// Approve gets permission to change a stack. It returns the name to pass on as the Confirm option, which a protected
// stack needs. That name comes from --confirm or is typed; --yes is not enough.
func (k *Asker) Approve(ctx context.Context, s *auto.Stack, yes bool, question string) (string, error) {
	name := k.ConfirmedName(s)
	err := s.CheckConfirmContext(ctx, name)
	if _, protected := errors.AsType[*auto.ProtectedError](err); protected && k.Interactive() {
		name, err = k.Line(ctx, fmt.Sprintf("%s The stack is protected; type %s to go ahead:", question, s.Name))
		if err == nil && name != s.Name {
			err = errDeclined
		}
		return name, err
	}
	if err != nil {
		return "", err
	}
	return name, k.Confirm(ctx, yes, question)
}
