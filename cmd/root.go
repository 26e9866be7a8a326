package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/spelling"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "cairn",
		Short: "Infrastructure as code, with an operator's console",
		Long: "Cairn deploys the infrastructure that a TypeScript, JavaScript or YAML program describes.\n" +
			"With no command, it opens the console on the workspace around the current folder.",
		Version:       auto.Version(),
		Args:          takes(0, 0),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(c *cobra.Command, args []string) error {
			if err := a.debugLog.start(c, a.env, a.err.Writer, a.path); err != nil {
				return err
			}
			a.blankVariables = newBlankVariables(c, a.env, a.err.warn)
			if err := refuseBlanks(c, a.commandLine, args); err != nil {
				return err
			}
			return a.loadPreferences(c)
		},
		RunE: func(c *cobra.Command, _ []string) error {
			if a.onTerminal() {
				return a.console(c.Context(), nil)
			}
			return c.Help()
		},
	}
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.err)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, c.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "cwd", "C", "", "run as if started in this `folder`")
	flags.StringVarP(&a.stackRef, "stack", "s", "", "the `stack` to work on, if not the selected one")
	flags.BoolVar(&a.nonInteractive, "non-interactive", false, "never ask a question or open the console")
	flags.StringArrayVar(&a.confirmed, "confirm", nil, "the `name` of a protected stack that may be changed")
	flags.String("color", "auto", "`when` to use colour: auto, always or never")
	flags.StringVar(&a.events.path, "event-log", "", "stream the events of every run to this `file`, as lines of JSON")
	debugFlags(flags)
	flags.Bool("read-only", false, "refuse every change")
	flags.Duration("lock-timeout", 0, "how long to wait for another's lock on the stack")
	_ = root.RegisterFlagCompletionFunc("stack", a.completeStacks)

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Starting", a.demoCommand(), a.newCommand(), a.loginCommand(), a.logoutCommand(), a.providerCommand(), a.typesCommand())
	group("Deploying", a.previewCommand(), a.upCommand(), a.destroyCommand(), a.rollbackCommand(), a.driftCommand(), a.refreshCommand())
	group("Stacks and settings", a.stackCommand(), a.configCommand(), a.secretsCommand(), a.envCommand())
	group("Checking", a.testCommand(), a.lintCommand(), a.costCommand())
	group("Mending state", a.importCommand(), a.stateCommand(), a.recoverCommand(), a.cancelCommand())
	root.AddCommand(a.versionCommand())
	return root
}

// onStack adapts a function of the current stack to a command.
func (a *app) onStack(run func(ctx context.Context, s *auto.Stack, args []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		s, err := a.stack(c.Context())
		if err != nil {
			return err
		}
		return run(c.Context(), s, args)
	}
}

// onProject adapts a function of the current project to a command.
func (a *app) onProject(run func(ctx context.Context, p *auto.Project, args []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		p, err := a.project(c.Context())
		if err != nil {
			return err
		}
		return run(c.Context(), p, args)
	}
}

// onWorkspace adapts a function that needs no project or stack to a command.
func (a *app) onWorkspace(run func(ctx context.Context, w *auto.Workspace, args []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		w, err := a.workspace(c.Context())
		if err != nil {
			return err
		}
		return run(c.Context(), w, args)
	}
}

// takes accepts between least and most arguments; a most below 0 is no limit. Its error shows the usage and not
// the arguments, one of which may be a secret.
func takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) > 0 && most == 0 && c.HasSubCommands():
			hint := fmt.Sprintf("see `%s --help`", c.CommandPath())
			c.SuggestionsMinimumDistance = 2
			if near := c.SuggestionsFor(args[0]); len(near) > 0 {
				hint = spelling.DidYouMean(near...)
			}
			return fmt.Errorf("`%s` has no command %q; %s", c.CommandPath(), args[0], hint)
		case len(args) < least || most >= 0 && len(args) > most:
			return fmt.Errorf("wrong number of arguments; the usage is `%s`", c.UseLine())
		}
		return nil
	}
}

func showHelp(c *cobra.Command, _ []string) error { return c.Help() }

func (a *app) completeStacks(c *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if p, err := a.project(c.Context()); err == nil {
		stacks, _ := p.Stacks(c.Context())
		for _, s := range stacks {
			names = append(names, s.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print Cairn's version", Args: takes(0, 0),
		PersistentPreRun: func(*cobra.Command, []string) {},
		Run:              func(*cobra.Command, []string) { a.out.say(auto.Version()) },
	}
}
