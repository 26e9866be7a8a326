// Package workspace opens the workspace around the current folder, and finds the stacks that a command line names.
package workspace

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/cmd/internal/cli/logs"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/engine/auto"
)

// Action is what a cobra command runs.
type Action = func(*cobra.Command, []string) error

// Opener opens the workspace at most once, with the options that flags and preferences give.
type Opener struct {
	proc   *process.Process
	prefs  *preferences.Preferences
	ask    *prompt.Asker
	debug  *logs.Debug
	events *logs.Events

	runProgram  bool
	policyPacks []auto.PolicyPack
	opened      *auto.Workspace
}

// NewOpener opens nothing yet, since flags are parsed later.
func NewOpener(
	proc *process.Process, prefs *preferences.Preferences, ask *prompt.Asker, debug *logs.Debug, events *logs.Events,
) *Opener {
	return &Opener{proc: proc, prefs: prefs, ask: ask, debug: debug, events: events}
}

// RunProgramFlag adds --run-program.
func (o *Opener) RunProgramFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&o.runProgram, "run-program", false,
		"run the program first, for today's credentials of its explicit providers")
}

// PolicyFlags adds --policy-pack and --policy-pack-config. As in Pulumi, the nth config file is for the nth pack.
func (o *Opener) PolicyFlags(flags *pflag.FlagSet) {
	packs, files := 0, 0
	next := func(seen *int) *auto.PolicyPack {
		*seen++
		if *seen > len(o.policyPacks) {
			o.policyPacks = append(o.policyPacks, auto.PolicyPack{})
		}
		return &o.policyPacks[*seen-1]
	}
	flags.Func("policy-pack", "also run the policy pack in this `folder`, or cairn:baseline", func(path string) error {
		next(&packs).Path = path
		return nil
	})
	const configUsage = "a JSON or YAML `file` of config for the pack in the same position"
	flags.Func("policy-pack-config", configUsage, func(path string) error {
		next(&files).ConfigFile = path
		return nil
	})
}

// Options returns what the workspace is opened with.
func (o *Opener) Options() (auto.Options, error) {
	timeout, err := o.prefs.LockTimeout()
	if err != nil {
		return auto.Options{}, err
	}
	options := auto.Options{
		Dir:         o.proc.Dir,
		Env:         o.proc.Env,
		Backend:     o.prefs.Backend,
		LockTimeout: timeout,
		ReadOnly:    o.prefs.ReadOnly(),
		Parallel:    o.prefs.Parallel(),
		PolicyPacks: o.policyPacks,
		RunProgram:  o.runProgram,
		Log:         o.debug.Logger(),
	}
	if o.ask.CanLendTerminal() {
		options.Terminal = o.ask.LendTerminal
	}
	if o.ask.Interactive() {
		options.Passphrase = o.ask.Passphrase
	}
	err = o.events.Observe(o.proc, &options)
	return options, err
}

// Workspace returns the workspace around the current folder.
func (o *Opener) Workspace(ctx context.Context) (*auto.Workspace, error) {
	if o.opened != nil {
		return o.opened, nil
	}
	options, err := o.Options()
	if err != nil {
		return nil, err
	}
	o.opened, err = auto.Open(ctx, options)
	return o.opened, err
}

// Project returns the project around the current folder.
func (o *Opener) Project(ctx context.Context) (*auto.Project, error) {
	w, err := o.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	return w.Project()
}

// Close closes the workspace, if it was opened.
func (o *Opener) Close() error {
	if o.opened == nil {
		return nil
	}
	return o.opened.Close()
}

// OnWorkspace makes an Action of a function that needs no project or stack.
func (o *Opener) OnWorkspace(run func(ctx context.Context, w *auto.Workspace, args []string) error) Action {
	return actionOn(o.Workspace, run)
}

// OnProject makes an Action of a function of the current project.
func (o *Opener) OnProject(run func(ctx context.Context, p *auto.Project, args []string) error) Action {
	return actionOn(o.Project, run)
}

func actionOn[T any](get func(context.Context) (T, error), run func(context.Context, T, []string) error) Action {
	return func(c *cobra.Command, args []string) error {
		subject, err := get(c.Context())
		if err != nil {
			return err
		}
		return run(c.Context(), subject, args)
	}
}
