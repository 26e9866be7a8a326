package cmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
)

func (a *app) providerCommand() *cobra.Command {
	var options auto.ProviderOptions
	var asJSON bool
	type action func(*auto.Project, context.Context, auto.ProviderOptions) ([]auto.Provider, error)
	command := func(use, short string, most int, act action) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: takes(0, most), RunE: a.onProject(func(ctx context.Context, p *auto.Project, args []string) error {
			bar := &downloadBar{to: a.err}
			options.Names, options.Events = args, bar.hear
			providers, err := act(p, ctx, options)
			bar.end()
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.printJSON(providers)
			}
			a.printProviders(providers)
			return nil
		})}
	}
	ls := command("ls", "List the project's providers", 0, func(p *auto.Project, ctx context.Context, _ auto.ProviderOptions) ([]auto.Provider, error) {
		return p.Providers(ctx)
	})
	lock := command("lock [NAME...]", "Pin providers again, accepting the builds that are found now", -1, (*auto.Project).LockProviders)
	lock.Flags().BoolVar(&options.Upgrade, "upgrade", false, "move to the newest versions that the project file allows")

	c := &cobra.Command{Use: "provider", Short: "List, install and pin Terraform providers", Args: takes(0, 0), RunE: showHelp}
	jsonFlag(c.PersistentFlags(), &asJSON)
	c.AddCommand(ls, command("install [NAME...]", "Download and pin the project's providers now", -1, (*auto.Project).InstallProviders), lock)
	return c
}

func (a *app) printProviders(providers []auto.Provider) {
	if len(providers) == 0 {
		a.err.say("This project uses no Terraform provider.")
		return
	}
	var rows [][]progress.Span
	for _, p := range providers {
		status := span(progress.Warning, "not installed")
		switch {
		case p.Problem != "":
			status = span(progress.Warning, "refused")
			a.err.warn(p.Problem)
		case p.Path != "" && p.Pinned:
			status = plain("pinned")
		case p.Path != "":
			status = plain("not pinned")
		}
		if p.Unsigned {
			status = span(progress.Warning, "%s, unsigned", status.Text)
		}
		source := strings.TrimPrefix(p.Source, "registry.opentofu.org/")
		rows = append(rows, []progress.Span{strong(p.Name), plain(source), plain(cmp.Or(p.Version, p.Constraint, "newest")), status, muted(p.Path)})
	}
	a.out.lines(table([]string{"NAME", "SOURCE", "VERSION", "STATUS", "PATH"}, rows))
}

func (a *app) typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "types [IMPORT...]",
		Short: "Write TypeScript declarations, so that editors complete and tsc checks the program",
		Long: "Writes declarations to .cairn/types for the SDK, for every package that the project imports or lists,\n" +
			"and for each IMPORT, such as @pulumi/gcp. A project with no tsconfig.json gets one.",
		RunE: a.onProject(func(ctx context.Context, p *auto.Project, args []string) error {
			bar := &downloadBar{to: a.err}
			written, configured, err := p.WriteTypes(ctx, args, bar.hear)
			if bar.end(); err != nil {
				return err
			}
			a.out.sayf("Wrote types for %s.", strings.Join(append([]string{"@pulumi/pulumi"}, written...), ", "))
			if !configured {
				a.err.warn(fmt.Sprintf("tsconfig.json does not use them yet: add \"extends\": %q to it", auto.TypesConfig))
			}
			return nil
		}),
	}
}
