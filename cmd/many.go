package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/markdown"
	"github.com/cairn/cairn/engine/report/progress"
)

// manyStacks reports whether the flags name a set of stacks.
func (a *app) manyStacks(all bool) bool { return all || strings.ContainsAny(a.stackRef, "*?[") }

// stackPattern returns the pattern for a set of stacks.
func (a *app) stackPattern() string { return cmp.Or(a.stackRef, "*") }

// stacks returns the stacks that the flags name. The error for a project that cannot be listed comes beside the rest.
func (a *app) stacks(ctx context.Context, all bool) ([]*auto.Stack, error) {
	if !a.manyStacks(all) {
		s, err := a.stack(ctx)
		if err != nil {
			return nil, err
		}
		return []*auto.Stack{s}, nil
	}
	if a.configFile != "" {
		return nil, errors.New("--config-file is for one stack; name it with --stack")
	}
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, err
	}
	pattern := a.stackPattern()
	if err := a.blankVariables.check(pattern); err != nil {
		return nil, err
	}
	stacks, err := w.Match(ctx, pattern)
	if err == nil && len(stacks) == 0 {
		err = fmt.Errorf("no stack below %s fits %q; `cairn stack ls --all` lists them, and `cairn stack init PROJECT/STACK` makes one", w.Root(), pattern)
	}
	return stacks, err
}

// logOf returns standard error with a stack's name before each line.
func (a *app) logOf(s *auto.Stack) *printer {
	log := *a.err
	log.prefix = progress.Line{muted("[" + s.String() + "] ")}
	return &log
}

// operateOnMany previews, and perhaps deploys, each stack as soon as those that it waits for are done.
func (a *app) operateOnMany(ctx context.Context, op *operation) error {
	scope := op.preview.Scope
	if op.savePlan != "" || op.planFile != "" || len(scope.Targets)+len(scope.Excludes)+len(scope.Replaces)+len(op.config) > 0 {
		return errors.New("plan files, --config and flags that name resources are for one stack; name it with --stack")
	}
	stacks, err := a.stacks(ctx, op.all)
	if err != nil {
		return err
	}
	runs := map[string]*run{}
	for _, s := range stacks {
		own := *op
		own.stack = s
		if err := a.prepare(ctx, &own); err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
		runs[s.String()] = a.newRun(&own, a.logOf(s))
	}
	if a.onTerminal() && !op.forScripts() && !op.yes && op.step == plan.StepNone {
		return a.consoleOnMany(ctx, stacks, runs)
	}
	applies := !op.previewOnly && (op.yes || a.interactive())
	if applies && op.yes {
		if err := confirmProtected(ctx, a, stacks, runs); err != nil {
			return err
		}
	}
	if applies && !op.up.ContinueOnError {
		if refused := preflight(ctx, op, stacks, runs); refused != nil {
			return errors.Join(a.concludeMany(op, stacks, runs, refused), errNothingChanged)
		}
	}
	options := auto.EachOptions{Order: auto.ReadersLast}
	if op.kind == destroying {
		options.Order = auto.ReadersFirst
	}
	errs := auto.Each(ctx, stacks, options, func(ctx context.Context, s *auto.Stack) error {
		r := runs[s.String()]
		r.op.stack = s
		return r.execute(ctx)
	})

	return a.concludeMany(op, stacks, runs, errs)
}

// concludeMany prints the result of every stack together, and returns the exit code of them all.
func (a *app) concludeMany(op *operation, stacks []*auto.Stack, runs map[string]*run, errs []error) error {
	var rows [][]progress.Span
	var digests []runDigest
	var reports []markdown.Preview
	changes := false
	for i, s := range stacks {
		r := runs[s.String()]
		changes = changes || r.plan != nil && r.plan.HasChanges()
		rows, digests = append(rows, r.row(errs[i])), append(digests, r.digest(errs[i]))
		reports = append(reports, r.report(errs[i]))
		if errs[i] != nil && !errors.Is(errs[i], errNotStarted) {
			r.watch.log.report(errs[i])
		}
	}
	var err error
	switch op.format {
	case formatJSON:
		err = a.printJSON(map[string]any{"stacks": digests})
	case formatMarkdown:
		err = a.printPreviewMarkdown(a.stackPattern(), reports...)
	default:
		a.out.lines(table([]string{"STACK", "RESULT", "CHANGES"}, rows))
	}
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(errs, func(err error) bool { return err != nil }):
		return exitError
	case changes && op.detailedExit:
		return exitChanges
	}
	return nil
}

func (r *run) row(err error) []progress.Span {
	outcome := plain("previewed")
	switch wait, held := errors.AsType[*auto.WaitError](err); {
	case held:
		outcome = span(progress.Warning, "held back by %s", wait.Stack)
	case errors.Is(err, errNotStarted):
		outcome = muted("not started")
	case err != nil:
		outcome = span(progress.Removed, "failed")
	case r.result != nil:
		outcome = span(progress.Added, "%s", r.result.Update.Result)
	}
	return []progress.Span{strong(r.op.stack.String()), outcome, plain(cmp.Or(progress.Tally(r.counts()).String(), "none"))}
}
