package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/console"
	"github.com/cairn/cairn/cmd/internal/cli/logs"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/cmd/internal/config"
	"github.com/cairn/cairn/cmd/internal/cost"
	"github.com/cairn/cairn/cmd/internal/deploy"
	"github.com/cairn/cairn/cmd/internal/drift"
	"github.com/cairn/cairn/cmd/internal/env"
	"github.com/cairn/cairn/cmd/internal/importing"
	"github.com/cairn/cairn/cmd/internal/lint"
	"github.com/cairn/cairn/cmd/internal/login"
	"github.com/cairn/cairn/cmd/internal/provider"
	"github.com/cairn/cairn/cmd/internal/recovery"
	"github.com/cairn/cairn/cmd/internal/secrets"
	"github.com/cairn/cairn/cmd/internal/stack"
	"github.com/cairn/cairn/cmd/internal/start"
	"github.com/cairn/cairn/cmd/internal/state"
	"github.com/cairn/cairn/cmd/internal/unittest"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/tui"
)

// services is what commands share. It stays in this package: each family of commands gets only the parts that it uses.
type services struct {
	proc    *process.Process
	prefs   *preferences.Preferences
	debug   *logs.Debug
	events  *logs.Events
	ask     *prompt.Asker
	open    *workspace.Opener
	find    *workspace.Finder
	console *console.Launcher
}

// newServices reads no file, so that commands such as `cairn version` start at once.
func newServices(proc *process.Process) services {
	s := services{
		proc:   proc,
		prefs:  preferences.New(),
		debug:  &logs.Debug{},
		events: &logs.Events{},
		ask:    prompt.NewAsker(proc),
	}
	s.open = workspace.NewOpener(proc, s.prefs, s.ask, s.debug, s.events)
	s.find = workspace.NewFinder(proc, s.open)
	s.console = console.NewLauncher(proc, s.prefs, s.ask, s.debug)
	return s
}

// rootCommand returns the tree of commands. commandLine is all that was typed after the program's name.
func rootCommand(s services, commandLine []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "cairn",
		Short: "Infrastructure as code, with an operator's console",
		Long: "Cairn deploys the infrastructure that a TypeScript, JavaScript or YAML program describes.\n" +
			"With no command, it opens the console on the workspace around the current folder.",
		Version:       auto.Version(),
		Args:          cmdline.Takes(0, 0),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentPreRunE = func(c *cobra.Command, args []string) error {
		if err := s.debug.Start(c, s.proc); err != nil {
			return err
		}
		s.find.Start(c)
		if err := cmdline.RefuseBlanks(c, commandLine, args); err != nil {
			return err
		}
		if err := s.prefs.Load(c.Flags(), s.proc.Env); err != nil {
			return err
		}
		return s.prefs.SetColour(s.proc.Env, s.proc.Out, s.proc.Err)
	}
	root.RunE = func(c *cobra.Command, _ []string) error {
		if !s.ask.CanShowConsole() {
			return c.Help()
		}
		w, err := s.open.Workspace(c.Context())
		if err != nil {
			return err
		}
		return s.console.Show(c.Context(), w, tui.Options{})
	}
	root.SetArgs(commandLine)
	root.SetIn(s.proc.In)
	root.SetOut(s.proc.Out)
	root.SetErr(s.proc.Err)
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, c.CommandPath())
	})
	addGlobalFlags(root, s)
	addCommands(root, s)
	return root
}

func addGlobalFlags(root *cobra.Command, s services) {
	flags := root.PersistentFlags()
	flags.StringVarP(&s.proc.Dir, "cwd", "C", "", "run as if started in this `folder`")
	s.find.AddFlags(root)
	s.ask.AddFlags(flags)
	s.events.AddFlags(flags)
	logs.AddDebugFlags(flags)
	preferences.AddFlags(flags)
}

// addCommands gives each family what it needs, and lists its commands under the headings of `cairn --help`.
func addCommands(root *cobra.Command, s services) {
	proc, prefs, ask, open, find := s.proc, s.prefs, s.ask, s.open, s.find
	var (
		starting  = start.Commands{Proc: proc, Prefs: prefs, Ask: ask, Open: open, Find: find, Console: s.console}
		logins    = login.Commands{Proc: proc, Prefs: prefs, Open: open}
		providers = provider.Commands{Proc: proc, Open: open}
		deploys   = deploy.Commands{Proc: proc, Prefs: prefs, Ask: ask, Open: open, Find: find, Console: s.console}
		drifts    = drift.Commands{Proc: proc, Prefs: prefs, Open: open, Find: find}
		stacks    = stack.Commands{Proc: proc, Ask: ask, Open: open, Find: find}
		configs   = config.Commands{Proc: proc, Ask: ask, Find: find}
		keys      = secrets.Commands{Proc: proc, Ask: ask, Open: open, Find: find}
		envs      = env.Commands{Proc: proc, Ask: ask, Open: open, Find: find}
		costs     = cost.Commands{Proc: proc, Open: open, Find: find}
		edits     = state.Commands{Proc: proc, Ask: ask, Find: find}
		repairs   = recovery.Commands{Proc: proc, Ask: ask, Find: find}
	)
	addGroup(root, "Starting",
		starting.Demo(), starting.New(), logins.Login(), logins.Logout(), providers.Provider(), providers.Types())
	addGroup(root, "Deploying",
		deploys.Preview(), deploys.Up(), deploys.Destroy(), deploys.Rollback(),
		drifts.Drift(deploys.AcceptDrift(), deploys.RevertDrift()), deploys.Refresh())
	addGroup(root, "Stacks and settings",
		stacks.Stack(keys.ChangeSecretsProvider()), configs.Config(), keys.Secrets(), envs.Env())
	addGroup(root, "Checking",
		unittest.Command(proc, open), lint.Command(proc.Out, open, find), costs.Cost())
	addGroup(root, "Mending state",
		importing.Command(proc, ask, find), edits.State(), repairs.Recover(), repairs.Cancel())
	root.AddCommand(versionCommand(proc.Out))
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, c := range commands {
		c.GroupID = title
	}
	root.AddCommand(commands...)
}

func versionCommand(stdout *output.Printer) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print Cairn's version",
		Args:  cmdline.Takes(0, 0),
		// This replaces the root's hook, so the version prints even if the preferences cannot be read.
		PersistentPreRun: func(*cobra.Command, []string) {},
		Run:              func(*cobra.Command, []string) { stdout.Say(auto.Version()) },
	}
}
