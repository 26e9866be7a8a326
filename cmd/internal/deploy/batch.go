package deploy

import (
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/engine/auto"
)

var (
	// errNotStarted is the result of a stack that was left alone because another could not be changed.
	errNotStarted     = errors.New("not started, since another stack of the run cannot be changed")
	errNothingChanged = errors.New("nothing was changed; " +
		"fix those stacks, leave them out with --stack, or pass --continue-on-error")
)

// batch carries out one operation on several stacks, in plain lines.
type batch struct {
	stdout *output.Printer
	ask    *prompt.Asker
	// op is as the flags gave it. Each run has its own copy.
	op      *operation
	pattern string
	stacks  []*auto.Stack
	// runs is keyed by each stack's full name.
	runs map[string]*stackRun
}

// run previews, and perhaps deploys, each stack as soon as those that it waits for are done.
func (b batch) run(ctx context.Context) error {
	op := b.op
	applies := !op.previewOnly && (op.yes || b.ask.Interactive())
	if applies && op.yes {
		if err := b.confirmProtected(ctx); err != nil {
			return err
		}
	}
	if applies && !op.up.ContinueOnError {
		if errs := b.preflight(ctx); anyFailed(errs) {
			return errors.Join(b.finish(markNotStarted(errs)), errNothingChanged)
		}
	}
	options := auto.EachOptions{Order: auto.ReadersLast}
	if op.kind == kindDestroy {
		options.Order = auto.ReadersFirst
	}
	errs := auto.Each(ctx, b.stacks, options, func(ctx context.Context, s *auto.Stack) error {
		r := b.runs[s.String()]
		r.op.stack = s
		return r.execute(ctx)
	})
	return b.finish(errs)
}

// confirmProtected asks for the names of the protected stacks, which --yes does not give, before any stack is changed.
func (b batch) confirmProtected(ctx context.Context) error {
	for _, s := range b.stacks {
		name, err := b.ask.Approve(ctx, s, true, "Run "+string(b.op.kind)+" on "+s.String()+"?")
		if err != nil {
			return err
		}
		if name != "" {
			b.runs[s.String()].op.up.Confirm = name
			b.ask.MarkConfirmed(s)
		}
	}
	return nil
}

// preflight checks every stack before the first is changed, and returns the result for each.
func (b batch) preflight(ctx context.Context) []error {
	return auto.Preflight(ctx, b.stacks, auto.PreflightOptions{
		Destroy:      b.op.kind == kindDestroy,
		SkipPrograms: b.op.skipPreview,
		Of: func(s *auto.Stack) auto.PreflightStack {
			r := b.runs[s.String()]
			own := auto.PreflightStack{Confirm: r.op.up.Confirm, Preview: r.op.preview}
			own.Preview.Events = r.watch.Event
			if !b.op.yes {
				// The operator is asked for the name later, with the stack's plan in view.
				own.Confirm = s.Name
			}
			return own
		},
	})
}

func anyFailed(errs []error) bool {
	return slices.ContainsFunc(errs, func(err error) bool { return err != nil })
}

// markNotStarted gives errNotStarted to the stacks that passed a preflight that others failed.
func markNotStarted(errs []error) []error {
	for i, err := range errs {
		if err == nil {
			errs[i] = errNotStarted
		}
	}
	return errs
}

// finish prints the results of all stacks together, and returns one exit code. errs is in the order of b.stacks.
func (b batch) finish(errs []error) error {
	var outcomes []outcome
	hasChanges := false
	for i, s := range b.stacks {
		r := b.runs[s.String()]
		outcomes = append(outcomes, r.outcome(errs[i]))
		if r.plan != nil && r.plan.HasChanges() {
			hasChanges = true
		}
		if errs[i] != nil && !errors.Is(errs[i], errNotStarted) {
			r.watch.Log.Report(errs[i])
		}
	}
	if err := b.print(outcomes); err != nil {
		return err
	}
	switch {
	case anyFailed(errs):
		return exit.Failure
	case hasChanges && b.op.detailedExit:
		return exit.Changes
	}
	return nil
}

func (b batch) print(outcomes []outcome) error {
	switch b.op.format {
	case cmdline.JSON:
		return b.stdout.JSON(map[string]any{"stacks": showEach(outcomes, outcome.asJSON)})
	case cmdline.Markdown:
		return printMarkdown(b.stdout, b.pattern, showEach(outcomes, outcome.asMarkdown)...)
	default:
		b.stdout.Table(showEach(outcomes, outcome.asRow), "STACK", "RESULT", "CHANGES")
		return nil
	}
}

func showEach[T any](outcomes []outcome, show func(outcome) T) []T {
	var shown []T
	for _, o := range outcomes {
		shown = append(shown, show(o))
	}
	return shown
}
