package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/environment"
)

// Finder looks up the stacks and environments that flags, arguments and variables name.
type Finder struct {
	proc *process.Process
	open *Opener

	// stackFlag is --stack: a name, a pattern, or "" for the selected stack.
	stackFlag string
	// configFile is --config-file, which need not exist if configFileMayBeNew is set.
	configFile         string
	configFileMayBeNew bool
	blanks             *blankVariables
}

// NewFinder returns a Finder that can be used once Start is called.
func NewFinder(proc *process.Process, open *Opener) *Finder { return &Finder{proc: proc, open: open} }

// AddFlags adds --stack to a command and those below it.
func (f *Finder) AddFlags(c *cobra.Command) {
	c.PersistentFlags().StringVarP(&f.stackFlag, "stack", "s", "", "the `stack` to work on, if not the selected one")
	_ = c.RegisterFlagCompletionFunc("stack", f.CompleteStacks)
}

// ConfigFileFlag lets a command, and those below it, work with another stack file.
func (f *Finder) ConfigFileFlag(c *cobra.Command) {
	c.PersistentFlags().StringVar(&f.configFile, "config-file", "", "use this `file` in place of the stack's own")
}

// AllowNewConfigFile is the PreRun of the commands that can create a stack file. To any other, a --config-file that
// is missing is a mistake, and not an empty config.
func (f *Finder) AllowNewConfigFile(*cobra.Command, []string) { f.configFileMayBeNew = true }

// Start tells the Finder which command is running.
func (f *Finder) Start(c *cobra.Command) {
	f.blanks = newBlankVariables(c, f.proc.Env, f.proc.Err.Warn)
}

// StackFlag returns --stack as it was typed.
func (f *Finder) StackFlag() string { return f.stackFlag }

// NamesMany reports whether --all or a pattern in --stack names a set of stacks.
func (f *Finder) NamesMany(all bool) bool { return all || strings.ContainsAny(f.stackFlag, "*?[") }

// Pattern returns the pattern for a set of stacks.
func (f *Finder) Pattern() string { return cmp.Or(f.stackFlag, "*") }

// OnStack makes an Action of a function of the current stack.
func (f *Finder) OnStack(run func(ctx context.Context, s *auto.Stack, args []string) error) Action {
	return actionOn(f.Stack, run)
}

// Stack returns the stack that --stack names, or else the selected one.
func (f *Finder) Stack(ctx context.Context) (*auto.Stack, error) {
	if f.NamesMany(false) {
		return nil, errors.New("this command works on one stack; " +
			"a pattern in --stack is for preview, up, destroy and drift")
	}
	s, err := f.StackNamed(ctx, f.stackFlag)
	if err != nil || f.configFile == "" {
		return s, err
	}
	path, err := filepath.Abs(f.proc.Path(f.configFile))
	if err == nil && !f.configFileMayBeNew {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, fmt.Errorf("--config-file: %w", err)
	}
	return s.WithConfigFile(path), nil
}

// StackNamed returns the stack that ref names, or for "" the selected one. It ignores --config-file.
func (f *Finder) StackNamed(ctx context.Context, ref string) (*auto.Stack, error) {
	w, err := f.workspaceFor(ctx, ref)
	if err != nil {
		return nil, err
	}
	return w.Stack(ctx, ref)
}

// CreateStack creates the stack that ref names.
func (f *Finder) CreateStack(ctx context.Context, ref string, options auto.CreateOptions) (*auto.Stack, error) {
	w, err := f.workspaceFor(ctx, ref)
	if err != nil {
		return nil, err
	}
	p, name, err := w.Resolve(ref)
	if err != nil {
		return nil, err
	}
	return p.CreateStack(ctx, name, options)
}

func (f *Finder) workspaceFor(ctx context.Context, ref string) (*auto.Workspace, error) {
	if err := f.blanks.check(ref); err != nil {
		return nil, err
	}
	return f.open.Workspace(ctx)
}

// Stacks returns the stacks that the flags name. If a project cannot be listed, it returns both an error and the
// stacks of the other projects.
func (f *Finder) Stacks(ctx context.Context, all bool) ([]*auto.Stack, error) {
	if !f.NamesMany(all) {
		s, err := f.Stack(ctx)
		if err != nil {
			return nil, err
		}
		return []*auto.Stack{s}, nil
	}
	if f.configFile != "" {
		return nil, errors.New("--config-file is for one stack; name it with --stack")
	}
	w, err := f.open.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	pattern := f.Pattern()
	if err := f.blanks.check(pattern); err != nil {
		return nil, err
	}
	stacks, err := w.Match(ctx, pattern)
	if err == nil && len(stacks) == 0 {
		err = fmt.Errorf("no stack below %s fits %q; `cairn stack ls --all` lists them, "+
			"and `cairn stack init PROJECT/STACK` makes one", w.Root(), pattern)
	}
	return stacks, err
}

// StackArgument returns the stack's name from a command's argument or from --stack, or "" if neither gives one.
func (f *Finder) StackArgument(args []string) (string, error) {
	ref := cmp.Or(cmdline.Optional(args, 0), f.stackFlag)
	if f.stackFlag != "" && ref != f.stackFlag {
		return "", errors.New("the argument and --stack name different stacks; give one")
	}
	return ref, nil
}

// StackFromArgument returns the stack that StackArgument names, or else the selected one.
func (f *Finder) StackFromArgument(ctx context.Context, args []string) (*auto.Stack, error) {
	ref, err := f.StackArgument(args)
	if err != nil {
		return nil, err
	}
	return f.StackNamed(ctx, ref)
}

// CompleteStacks offers the project's stacks to the shell's completion.
func (f *Finder) CompleteStacks(c *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if p, err := f.open.Project(c.Context()); err == nil {
		stacks, _ := p.Stacks(c.Context())
		for _, s := range stacks {
			names = append(names, s.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// Environments returns the backend's environments.
func (f *Finder) Environments(ctx context.Context) (*environment.Store, error) {
	if err := f.blanks.checkBackend(); err != nil {
		return nil, err
	}
	w, err := f.open.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	return w.Environments(ctx)
}
