package cmd

import (
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/engine/auto"
)

var (
	// errNotStarted is the result of a stack that was left alone because another could not be changed.
	errNotStarted     = errors.New("not started, since another stack of the run cannot be changed")
	errNothingChanged = errors.New("nothing was changed; fix those stacks, leave them out with --stack, or pass --continue-on-error")
)

// preflight checks every stack of a run before the first is changed. It returns nil if the run may go ahead, and
// otherwise an error for each stack.
func preflight(ctx context.Context, op *operation, stacks []*auto.Stack, runs map[string]*run) []error {
	errs := auto.Preflight(ctx, stacks, auto.PreflightOptions{
		Destroy:      op.kind == destroying,
		SkipPrograms: op.skipPreview,
		Of: func(s *auto.Stack) auto.PreflightStack {
			r := runs[s.String()]
			own := auto.PreflightStack{Confirm: r.op.up.Confirm, Preview: r.op.preview}
			own.Preview.Events = r.watch.event
			if !op.yes {
				// The operator is asked for the name later, with the stack's plan in view.
				own.Confirm = s.Name
			}
			return own
		},
	})
	if !slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
		return nil
	}
	for i, err := range errs {
		if err == nil {
			errs[i] = errNotStarted
		}
	}
	return errs
}

// confirmProtected asks for the names of the protected stacks, which --yes does not give, before any stack is changed.
func confirmProtected(ctx context.Context, a *app, stacks []*auto.Stack, runs map[string]*run) error {
	for _, s := range stacks {
		op := runs[s.String()].op
		name, err := a.approve(ctx, s, true, "Run "+string(op.kind)+" on "+s.String()+"?")
		if err != nil {
			return err
		}
		if name != "" {
			op.up.Confirm = name
			a.confirmed = append(a.confirmed, s.String())
		}
	}
	return nil
}
