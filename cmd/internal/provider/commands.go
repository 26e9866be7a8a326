// Package provider holds `cairn provider`, which lists, installs and pins a project's providers, and `cairn types`,
// which writes TypeScript declarations for them.
package provider

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

// Commands makes the commands of this package.
type Commands struct {
	Proc *process.Process
	Open *workspace.Opener
}

// action does something to a project's providers, and returns them.
type action func(*auto.Project, context.Context, auto.ProviderOptions) ([]auto.Provider, error)

func list(p *auto.Project, ctx context.Context, _ auto.ProviderOptions) ([]auto.Provider, error) {
	return p.Providers(ctx)
}

// Provider returns `cairn provider`.
func (cmds Commands) Provider() *cobra.Command {
	var upgrade, asJSON bool
	run := func(act action) workspace.Action {
		return cmds.Open.OnProject(func(ctx context.Context, p *auto.Project, names []string) error {
			bar := &downloadBar{to: cmds.Proc.Err}
			providers, err := act(p, ctx, auto.ProviderOptions{Names: names, Upgrade: upgrade, Events: bar.event})
			bar.end()
			if err != nil {
				return err
			}
			if asJSON {
				return cmds.Proc.Out.JSON(providers)
			}
			printProviders(cmds.Proc, providers)
			return nil
		})
	}
	ls := &cobra.Command{
		Use:   "ls",
		Short: "List the project's providers",
		Args:  cmdline.Takes(0, 0),
		RunE:  run(list),
	}
	install := &cobra.Command{
		Use:   "install [NAME...]",
		Short: "Download and pin the project's providers now",
		Args:  cmdline.Takes(0, cmdline.Unlimited),
		RunE:  run((*auto.Project).InstallProviders),
	}
	lock := &cobra.Command{
		Use:   "lock [NAME...]",
		Short: "Pin providers again, accepting the builds that are found now",
		Args:  cmdline.Takes(0, cmdline.Unlimited),
		RunE:  run((*auto.Project).LockProviders),
	}
	lock.Flags().BoolVar(&upgrade, "upgrade", false, "move to the newest versions that the project file allows")

	c := &cobra.Command{
		Use:   "provider",
		Short: "List, install and pin Terraform providers",
		Args:  cmdline.Takes(0, 0),
		RunE:  cmdline.ShowHelp,
	}
	cmdline.JSONFlag(c.PersistentFlags(), &asJSON)
	c.AddCommand(ls, install, lock)
	return c
}

func printProviders(proc *process.Process, providers []auto.Provider) {
	if len(providers) == 0 {
		proc.Err.Say("This project uses no Terraform provider.")
		return
	}
	var rows []layout.Row
	for _, p := range providers {
		if p.Problem != "" {
			proc.Err.Warn(p.Problem)
		}
		rows = append(rows, layout.Row{
			layout.Strong(p.Name),
			layout.Plain(strings.TrimPrefix(p.Source, "registry.opentofu.org/")),
			layout.Plain(cmp.Or(p.Version, p.Constraint, "newest")),
			statusOf(p),
			layout.Muted(p.Path),
		})
	}
	proc.Out.Table(rows, "NAME", "SOURCE", "VERSION", "STATUS", "PATH")
}

func statusOf(p auto.Provider) styled.Span {
	var status styled.Span
	switch {
	case p.Problem != "":
		status = layout.Spanf(styled.Warning, "refused")
	case p.Path == "":
		status = layout.Spanf(styled.Warning, "not installed")
	case p.Pinned:
		status = layout.Plain("pinned")
	default:
		status = layout.Plain("not pinned")
	}
	if p.Unsigned {
		return layout.Spanf(styled.Warning, "%s, unsigned", status.Text)
	}
	return status
}

// Types returns `cairn types`.
func (cmds Commands) Types() *cobra.Command {
	c := &cobra.Command{
		Use:   "types [IMPORT...]",
		Short: "Write TypeScript declarations, so that editors complete and tsc checks the program",
		Long: "Writes declarations to .cairn/types for the SDK, " +
			"for every package that the project imports or lists,\n" +
			"and for each IMPORT, such as @pulumi/gcp. A project with no tsconfig.json gets one.",
	}
	c.RunE = cmds.Open.OnProject(func(ctx context.Context, p *auto.Project, imports []string) error {
		bar := &downloadBar{to: cmds.Proc.Err}
		written, configured, err := p.WriteTypes(ctx, imports, bar.event)
		bar.end()
		if err != nil {
			return err
		}
		cmds.Proc.Out.Sayf("Wrote types for %s.", strings.Join(append([]string{"@pulumi/pulumi"}, written...), ", "))
		if !configured {
			cmds.Proc.Err.Warnf(`tsconfig.json does not use them yet: add "extends": %q to it`, auto.TypesConfig)
		}
		return nil
	})
	return c
}
