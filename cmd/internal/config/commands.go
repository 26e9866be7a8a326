// Package config holds `cairn config` and the commands below it, which read and edit a stack's file.
package config

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/configvalue"
	"github.com/cairn/cairn/cmd/internal/cli/jsonout"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

const pathUsage = "the key is a path into lists and maps, such as network.zones[0]"

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Ask  *prompt.Asker
	Find *workspace.Finder
}

// Config returns `cairn config`, which by itself lists the values.
func (cmds Commands) Config() *cobra.Command {
	var reveal, asJSON bool
	c := &cobra.Command{Use: "config", Short: "List and edit the stack's configuration", Args: cmdline.Takes(0, 0)}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		entries, err := s.Config(ctx, reveal)
		if err != nil {
			return err
		}
		for _, warning := range s.ConfigWarnings(ctx) {
			cmds.Proc.Err.Warn(warning)
		}
		if asJSON {
			return cmds.Proc.Out.JSON(entriesJSON(entries, reveal))
		}
		var rows []layout.Row
		for _, e := range entries {
			rows = append(rows, entryRow(e, s.Project.Name, reveal))
		}
		cmds.Proc.Out.Table(rows, "KEY", "VALUE")
		return nil
	})
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show secrets in clear")
	cmdline.JSONFlag(c.Flags(), &asJSON)
	cmds.Find.ConfigFileFlag(c)
	c.AddCommand(cmds.get(), cmds.set(), cmds.setAll(), cmds.remove(), cmds.copy(), cmds.uses(), cmds.environments())
	return c
}

// entriesJSON leaves out the keys that are required and not set.
func entriesJSON(entries []auto.ConfigEntry, reveal bool) map[string]jsonout.ConfigValue {
	values := map[string]jsonout.ConfigValue{}
	for _, e := range entries {
		if !e.Value.IsNull() {
			values[e.Key] = jsonout.ConfigValueOf(e.Value, reveal)
		}
	}
	return values
}

func entryRow(e auto.ConfigEntry, projectName string, reveal bool) layout.Row {
	key := layout.Strong(strings.TrimPrefix(e.Key, projectName+":"))
	if e.Value.IsNull() {
		return layout.Row{key, layout.Spanf(styled.Warning, "(required, and not set)")}
	}
	if reveal {
		e.Value = e.Value.Reveal()
	}
	note := ""
	if e.Default {
		note = "(project default)"
	} else if e.Origin != "" {
		note = "(from " + e.Origin + ")"
	}
	return layout.Row{key, layout.Plain(layout.ValueText(e.Value)), layout.Muted(note)}
}

func (cmds Commands) get() *cobra.Command {
	var isPath, asJSON bool
	c := &cobra.Command{Use: "get KEY", Short: "Print one value, a secret in clear", Args: cmdline.Takes(1, 1)}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		v, err := s.GetConfig(ctx, args[0], isPath)
		if err != nil {
			return err
		}
		for _, warning := range s.ConfigWarnings(ctx) {
			if strings.Contains(warning, args[0]+" as ") {
				cmds.Proc.Err.Warn(warning)
			}
		}
		if asJSON {
			return cmds.Proc.Out.JSON(jsonout.ConfigValueOf(v, true))
		}
		return cmds.Proc.Out.Value(layout.ValueText(v.Reveal()))
	})
	c.Flags().BoolVar(&isPath, "path", false, pathUsage)
	cmdline.JSONFlag(c.Flags(), &asJSON)
	return c
}

func (cmds Commands) remove() *cobra.Command {
	var isPath bool
	c := &cobra.Command{
		Use:     "rm KEY...",
		Aliases: []string{"rm-all", "remove"},
		Short:   "Remove values",
		Args:    cmdline.Takes(1, cmdline.Unlimited),
	}
	c.RunE = cmds.Find.OnStack(func(_ context.Context, s *auto.Stack, keys []string) error {
		for _, key := range keys {
			if err := s.RemoveConfig(key, isPath); err != nil {
				return err
			}
		}
		return nil
	})
	c.Flags().BoolVar(&isPath, "path", false, pathUsage)
	return c
}

func (cmds Commands) copy() *cobra.Command {
	var isPath bool
	var destination string
	c := &cobra.Command{
		Use:     "cp [KEY]",
		Aliases: []string{"copy"},
		Short:   "Copy one value, or all, to another stack",
		Args:    cmdline.Takes(0, 1),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		to, err := cmds.Find.StackNamed(ctx, destination)
		if err != nil {
			return err
		}
		if to.String() == s.String() {
			return errors.New("--dest names the stack that is copied from")
		}
		if len(args) == 0 {
			return configvalue.CopyAll(ctx, s, to, cmds.Proc.Err)
		}
		return s.CopyConfig(ctx, to, args[0], isPath)
	})
	c.Flags().StringVarP(&destination, "dest", "d", "", "the `stack` to copy to")
	c.Flags().BoolVar(&isPath, "path", false, pathUsage)
	_ = c.MarkFlagRequired("dest")
	return c
}

func (cmds Commands) uses() *cobra.Command {
	c := &cobra.Command{
		Use:   "uses KEY",
		Short: "List the deployed resources whose inputs hold a value",
		Args:  cmdline.Takes(1, 1),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		uses, err := s.ConfigUses(ctx, args[0])
		if err != nil {
			return err
		}
		var rows []layout.Row
		for _, u := range uses {
			rows = append(rows, layout.Row{
				layout.Strong(u.URN.Name()),
				layout.Plain(u.URN.Type().Short()),
				layout.Plain(u.Path.String()),
				layout.Muted(u.Source.String()),
			})
		}
		cmds.Proc.Out.Table(rows, "RESOURCE", "TYPE", "PROPERTY", "SOURCE")
		return nil
	})
	return c
}
