package env

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

// selection is the part of an opened environment that a PATH argument leads to. Without one it is all the values.
type selection struct {
	opened *environment.Opened
	path   resource.Path
	value  resource.Value
}

func selectValue(ctx context.Context, e target, reveal bool) (found selection, err error) {
	if len(e.args) > 0 {
		found.path, err = resource.ParsePath(e.args[0])
		if err != nil {
			return selection{}, err
		}
	}
	found.opened, err = e.store.Open(ctx, e.ref, reveal)
	if err != nil {
		return selection{}, err
	}
	found.value = found.opened.Values
	for i, step := range found.path {
		soFar := append(resource.Keys(e.ref.Name), found.path[:i]...)
		found.value, err = expression.Step(found.value, soFar, step)
		if err != nil {
			return selection{}, err
		}
	}
	if reveal {
		found.value = found.value.Reveal()
	}
	return found, nil
}

func (cmds Commands) get() *cobra.Command {
	var definition, reveal, asJSON bool
	c := &cobra.Command{
		Use:   "get NAME [PATH]",
		Short: "Show an environment's values, and where each comes from",
		Long:  "Without --show-secrets it needs no key, and reads nothing from Vault or AWS.",
		Args:  cmdline.Takes(1, 2),
	}
	c.RunE = cmds.onRevision(func(ctx context.Context, e target) error {
		if definition {
			revision, err := e.store.Read(ctx, e.ref)
			if err != nil {
				return err
			}
			return cmds.Proc.Out.Value(strings.TrimSuffix(revision.Definition, "\n"))
		}
		found, err := selectValue(ctx, e, reveal)
		if err != nil {
			return err
		}
		if asJSON {
			return cmds.Proc.Out.JSON(found.value)
		}
		cmds.Proc.Out.Table(valueRows(found.opened, found.path, found.value), "PATH", "VALUE", "FROM")
		return nil
	})
	c.Flags().BoolVar(&definition, "definition", false, "print the YAML as it is stored, with its secrets sealed")
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show secrets in clear")
	cmdline.JSONFlag(c.Flags(), &asJSON)
	c.MarkFlagsMutuallyExclusive("definition", "show-secrets")
	c.MarkFlagsMutuallyExclusive("definition", "json")
	return c
}

// valueRows gives a row to each value inside nested maps. A map that is secret as a whole gets one row.
func valueRows(opened *environment.Opened, at resource.Path, v resource.Value) []layout.Row {
	if v.Kind() != resource.KindMap || v.IsSecret() {
		return []layout.Row{{
			layout.Strong(at.String()),
			layout.Plain(layout.ValueText(v)),
			layout.Muted(opened.Origin(at).String()),
		}}
	}
	var rows []layout.Row
	for key, field := range v.Fields() {
		rows = append(rows, valueRows(opened, at.Child(resource.Key(key)), field)...)
	}
	return rows
}

func (cmds Commands) open() *cobra.Command {
	var format string
	c := &cobra.Command{
		Use:   "open NAME [PATH]",
		Short: "Print an environment's values, secrets in clear",
		Args:  cmdline.Takes(1, 2),
	}
	c.RunE = cmds.onRevision(func(ctx context.Context, e target) error {
		format = strings.ToLower(format)
		printsValue := format == "json" || format == "string"
		printsVariables := (format == "shell" || format == "dotenv") && len(e.args) == 0
		if !printsValue && !printsVariables {
			return errors.New("--format is json or string, or for a whole environment's variables shell or dotenv")
		}
		found, err := selectValue(ctx, e, true)
		if err != nil {
			return err
		}
		switch format {
		case "json":
			return cmds.Proc.Out.JSON(found.value)
		case "string":
			return cmds.Proc.Out.Value(layout.ValueText(found.value))
		case "shell":
			return printVariables(cmds.Proc, found.value, shellLine)
		default:
			return printVariables(cmds.Proc, found.value, dotenvLine)
		}
	})
	c.Flags().StringVarP(&format, "format", "f", "json", "the `form`: json, string, shell or dotenv")
	return c
}

func printVariables(proc *process.Process, values resource.Value, line func(name, value string) string) error {
	if values.Field(environment.FilesKey).Len() > 0 {
		proc.Err.Warn("the environment's files are left out, since nothing would remove them; " +
			"`cairn env run` provides them")
	}
	var errs []error
	for name, value := range values.Field(environment.VariablesKey).Fields() {
		errs = append(errs, proc.Out.Value(line(name, value.Text())))
	}
	return errors.Join(errs...)
}

func shellLine(name, value string) string { return "export " + name + "=" + layout.ShellQuote(value) }

func dotenvLine(name, value string) string {
	return name + "=" + strings.ReplaceAll(strconv.Quote(value), "$", `\$`)
}
