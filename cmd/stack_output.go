package cmd

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

func (a *app) stackOutputCommand() *cobra.Command {
	var reveal, asJSON, shell bool
	c := &cobra.Command{Use: "output [NAME]", Short: "Print the stack's outputs, or one of them", Args: takes(0, 1)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		outputs, err := s.Outputs(ctx, false)
		if err != nil {
			return err
		}
		pick := func(all resource.Value) resource.Value {
			if len(args) == 0 {
				return all
			}
			return resource.Map(nil).With(args[0], all.Field(args[0]))
		}
		if _, found := outputs.Lookup(strings.Join(args, "")); !found && len(args) > 0 {
			return fmt.Errorf("%s has no output %q; `cairn stack output` lists them", s, args[0])
		}
		if reveal && pick(outputs).HasSecret() {
			if outputs, err = s.Outputs(ctx, true); err != nil {
				return err
			}
			outputs = outputs.Reveal()
		}
		switch {
		case shell:
			return a.printAssignments(pick(outputs))
		case asJSON && len(args) > 0:
			return a.printJSON(outputs.Field(args[0]))
		case asJSON:
			return a.printJSON(outputs)
		case len(args) > 0:
			return a.out.value(textOf(outputs.Field(args[0])))
		}
		var rows [][]progress.Span
		for name, v := range outputs.Fields() {
			rows = append(rows, []progress.Span{strong(name), plain(textOf(v))})
		}
		a.out.lines(table([]string{"OUTPUT", "VALUE"}, rows))
		return nil
	})
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show secrets in clear")
	jsonFlag(c.Flags(), &asJSON)
	c.Flags().BoolVar(&shell, "shell", false, "print assignments for a POSIX shell")
	c.MarkFlagsMutuallyExclusive("json", "shell")
	return c
}

var shellName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (a *app) printAssignments(outputs resource.Value) error {
	for name, v := range outputs.Fields() {
		if !shellName.MatchString(name) {
			a.err.warn(fmt.Sprintf("%q cannot name a shell variable, and is left out", name))
		} else if err := a.out.value(name + "=" + shellQuote(textOf(v))); err != nil {
			return err
		}
	}
	return nil
}
