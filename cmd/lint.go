package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/lint"
	"github.com/cairn/cairn/engine/report/progress"
)

// lintFinding is a finding with the stacks whose config leads to it.
type lintFinding struct {
	lint.Finding
	Stacks []string `json:"stacks"`
}

func (a *app) lintCommand() *cobra.Command {
	var asJSON, all bool
	var ignored []string
	c := &cobra.Command{
		Use: "lint", Short: "Find mistakes in the program and its config, with no cloud or key", Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			for _, rule := range ignored {
				if !slices.Contains(lint.Rules(), lint.Rule(rule)) {
					return fmt.Errorf("there is no rule %q; the rules are %v", rule, lint.Rules())
				}
			}
			findings, stacks, err := a.lint(c.Context(), all)
			if err != nil {
				return err
			}
			findings = slices.DeleteFunc(findings, func(f *lintFinding) bool { return slices.Contains(ignored, string(f.Rule)) })
			mistakes := len(slices.DeleteFunc(slices.Clone(findings), func(f *lintFinding) bool { return f.Rule == lint.NotChecked }))
			if asJSON {
				err = a.printJSON(map[string]any{"stacks": stacks, "findings": findings})
			} else {
				a.showFindings(findings, len(stacks))
				a.out.sayf("%s, with the config of %s.", count(mistakes, "finding"), strings.Join(stacks, ", "))
			}
			if err == nil && mistakes > 0 {
				return exitError
			}
			return err
		},
	}
	jsonFlag(c.Flags(), &asJSON)
	c.Flags().BoolVar(&all, "all", false, "check with every stack's file, as when no stack is selected")
	c.Flags().StringSliceVar(&ignored, "ignore", nil, "leave out this `rule`")
	return c
}

// lintTargets returns the named or selected stack, or else every stack that has a file.
func (a *app) lintTargets(ctx context.Context, all bool) (*auto.Project, []string, error) {
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, nil, err
	}
	p, name, err := w.Resolve(a.stackRef)
	if err == nil && !all {
		return p, []string{name}, nil
	} else if errors.Is(err, auto.ErrNoStack) {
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

func (a *app) lint(ctx context.Context, all bool) ([]*lintFinding, []string, error) {
	p, stacks, err := a.lintTargets(ctx, all)
	if err != nil {
		return nil, nil, err
	}
	merged, seen := []*lintFinding{}, map[lint.Finding]*lintFinding{}
	for _, stack := range stacks {
		findings, err := p.Lint(ctx, stack)
		if err != nil {
			return nil, nil, err
		}
		for _, f := range findings {
			if seen[f] == nil {
				seen[f] = &lintFinding{Finding: f}
				merged = append(merged, seen[f])
			}
			seen[f].Stacks = append(seen[f].Stacks, stack)
		}
	}
	return merged, stacks, nil
}

func (a *app) showFindings(findings []*lintFinding, stacks int) {
	for _, f := range findings {
		line := progress.Line{strong(""), span(progress.Warning, "%s: ", f.Rule), plain(f.Message)}
		if at := f.Position; at.File != "" {
			line[0] = strong(at.String() + ": ")
		}
		if f.Rule == lint.NotChecked {
			line[1].Tone = progress.Muted
		}
		if len(f.Stacks) < stacks {
			line = append(line, muted(" (in "+strings.Join(f.Stacks, ", ")+")"))
		}
		a.out.line(line...)
	}
}
