// Package lint holds `cairn lint`, which checks a program with the config of one stack or of each.
package lint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/report/styled"
)

// finding is a lint.Finding with the stacks whose config leads to it.
type finding struct {
	lint.Finding
	Stacks []string `json:"stacks"`
}

// linter is one run of `cairn lint`.
type linter struct {
	stdout *output.Printer
	open   *workspace.Opener
	find   *workspace.Finder

	asJSON       bool
	allStacks    bool
	ignoredRules []string
}

// Command returns `cairn lint`.
func Command(stdout *output.Printer, open *workspace.Opener, find *workspace.Finder) *cobra.Command {
	l := &linter{stdout: stdout, open: open, find: find}
	c := &cobra.Command{
		Use:   "lint",
		Short: "Find mistakes in the program and its config, with no cloud or key",
		Args:  cmdline.Takes(0, 0),
		RunE:  func(c *cobra.Command, _ []string) error { return l.run(c.Context()) },
	}
	cmdline.JSONFlag(c.Flags(), &l.asJSON)
	c.Flags().BoolVar(&l.allStacks, "all", false, "check with every stack's file, as when no stack is selected")
	c.Flags().StringSliceVar(&l.ignoredRules, "ignore", nil, "leave out this `rule`")
	return c
}

func (l *linter) run(ctx context.Context) error {
	for _, rule := range l.ignoredRules {
		if !slices.Contains(lint.Rules(), lint.Rule(rule)) {
			return fmt.Errorf("there is no rule %q; the rules are %v", rule, lint.Rules())
		}
	}
	p, stacks, err := l.targets(ctx)
	if err != nil {
		return err
	}
	findings, err := lintEach(ctx, p, stacks)
	if err != nil {
		return err
	}
	isIgnored := func(f *finding) bool { return slices.Contains(l.ignoredRules, string(f.Rule)) }
	findings = slices.DeleteFunc(findings, isIgnored)
	mistakes := countMistakes(findings)
	if l.asJSON {
		if err := l.stdout.JSON(map[string]any{"stacks": stacks, "findings": findings}); err != nil {
			return err
		}
	} else {
		for _, f := range findings {
			l.stdout.Line(findingLine(f, len(stacks))...)
		}
		l.stdout.Sayf("%s, with the config of %s.", layout.Count(mistakes, "finding"), strings.Join(stacks, ", "))
	}
	if mistakes > 0 {
		return exit.Failure
	}
	return nil
}

// targets returns the named or selected stack, or else every stack that has a file.
func (l *linter) targets(ctx context.Context) (*auto.Project, []string, error) {
	w, err := l.open.Workspace(ctx)
	if err != nil {
		return nil, nil, err
	}
	p, name, err := w.Resolve(l.find.StackFlag())
	if err == nil && !l.allStacks {
		return p, []string{name}, nil
	}
	if errors.Is(err, auto.ErrNoStack) {
		p, err = w.Project()
	}
	if err != nil {
		return nil, nil, err
	}
	stacks, err := p.ConfiguredStacks()
	if len(stacks) == 0 {
		stacks = []string{"dev"}
	}
	return p, stacks, err
}

// lintEach lints with each stack's config, and lists once a finding that several share.
func lintEach(ctx context.Context, p *auto.Project, stacks []string) ([]*finding, error) {
	merged := []*finding{}
	seen := map[lint.Finding]*finding{}
	for _, stack := range stacks {
		findings, err := p.Lint(ctx, stack)
		if err != nil {
			return nil, err
		}
		for _, f := range findings {
			if seen[f] == nil {
				seen[f] = &finding{Finding: f}
				merged = append(merged, seen[f])
			}
			seen[f].Stacks = append(seen[f].Stacks, stack)
		}
	}
	return merged, nil
}

// countMistakes leaves out the findings that only say that something could not be checked.
func countMistakes(findings []*finding) int {
	mistakes := 0
	for _, f := range findings {
		if f.Rule != lint.NotChecked {
			mistakes++
		}
	}
	return mistakes
}

// findingLine names a finding's stacks unless it holds for all that were checked.
func findingLine(f *finding, stacksChecked int) styled.Line {
	var line styled.Line
	if at := f.Position; at.File != "" {
		line = append(line, layout.Strong(at.String()+": "))
	}
	tone := styled.Warning
	if f.Rule == lint.NotChecked {
		tone = styled.Muted
	}
	line = append(line, layout.Spanf(tone, "%s: ", f.Rule), layout.Plain(f.Message))
	if len(f.Stacks) < stacksChecked {
		line = append(line, layout.Muted(" (in "+strings.Join(f.Stacks, ", ")+")"))
	}
	return line
}
