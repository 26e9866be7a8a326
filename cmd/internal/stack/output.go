package stack

import (
	"context"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/resource"
)

func (cmds Commands) output() *cobra.Command {
	var reveal, asJSON, forShell bool
	c := &cobra.Command{
		Use:   "output [NAME]",
		Short: "Print the stack's outputs, or one of them",
		Args:  cmdline.Takes(0, 1),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		name := cmdline.Optional(args, 0)
		outputs, err := readOutputs(ctx, s, name, reveal)
		if err != nil {
			return err
		}
		stdout := cmds.Proc.Out
		switch {
		case forShell:
			return printAssignments(cmds.Proc, outputs)
		case asJSON && name != "":
			return stdout.JSON(outputs.Field(name))
		case asJSON:
			return stdout.JSON(outputs)
		case name != "":
			return stdout.Value(layout.ValueText(outputs.Field(name)))
		}
		var rows []layout.Row
		for key, v := range outputs.Fields() {
			rows = append(rows, layout.Row{layout.Strong(key), layout.Plain(layout.ValueText(v))})
		}
		stdout.Table(rows, "OUTPUT", "VALUE")
		return nil
	})
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show secrets in clear")
	cmdline.JSONFlag(c.Flags(), &asJSON)
	c.Flags().BoolVar(&forShell, "shell", false, "print assignments for a POSIX shell")
	c.MarkFlagsMutuallyExclusive("json", "shell")
	return c
}

// readOutputs returns a map of the named output, or for "" of all. It needs the stack's key only if one of those is a
// secret and reveal is set.
func readOutputs(ctx context.Context, s *auto.Stack, name string, reveal bool) (resource.Value, error) {
	wanted := func(all resource.Value) resource.Value {
		if name == "" {
			return all
		}
		return resource.Map(nil).With(name, all.Field(name))
	}
	outputs, err := s.Outputs(ctx, false)
	if err != nil {
		return resource.Null(), err
	}
	if _, found := outputs.Lookup(name); !found && name != "" {
		return resource.Null(), fmt.Errorf("%s has no output %q; `cairn stack output` lists them", s, name)
	}
	if !reveal || !wanted(outputs).HasSecret() {
		return wanted(outputs), nil
	}
	outputs, err = s.Outputs(ctx, true)
	if err != nil {
		return resource.Null(), err
	}
	return wanted(outputs.Reveal()), nil
}

var shellName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func printAssignments(proc *process.Process, outputs resource.Value) error {
	for name, v := range outputs.Fields() {
		if !shellName.MatchString(name) {
			proc.Err.Warnf("%q cannot name a shell variable, and is left out", name)
			continue
		}
		if err := proc.Out.Value(name + "=" + layout.ShellQuote(layout.ValueText(v))); err != nil {
			return err
		}
	}
	return nil
}
