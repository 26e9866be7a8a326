// Package cmd is Cairn's command line: flags, preferences, signals, text and JSON output, and exit codes.
// Results go to standard output; progress, questions and errors to standard error.
package cmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/viper"
	"golang.org/x/term"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state"
)

// app is one run of the command line.
type app struct {
	env      auto.Env
	in       io.Reader
	out, err *printer
	// abort is closed at the second signal. The first ends the commands' context.
	abort chan struct{}
	// onScreen says that the console owns the terminal, so that nothing else may print.
	onScreen atomic.Bool

	// commandLine is all that was typed after the program's name.
	commandLine    []string
	blankVariables *blankVariables

	// The flags that every command has.
	dir, stackRef  string
	nonInteractive bool
	// configFile is --config-file, which need not exist if newConfigFile is set.
	configFile    string
	newConfigFile bool
	// confirmed holds the names given with --confirm.
	confirmed []string
	// policyPacks holds --policy-pack and --policy-pack-config.
	runProgram  bool
	policyPacks []auto.PolicyPack
	events      eventLog
	debugLog    debugLog

	preferences *viper.Viper
	folders     auto.Folders
	// backend is the URL that `cairn login` chose, if it has.
	backend string
	opened  *auto.Workspace

	// asking is held for the length of a question, since stacks that run together share one terminal.
	asking  sync.Mutex
	answers *bufio.Reader
	lender  terminalLender
}

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// The exit codes besides 0.
const (
	exitError exitCode = 1
	// exitChanges means drift, or with --detailed-exitcode a preview that has changes.
	exitChanges exitCode = 2
)

// Main runs the process's command line, and returns its exit code.
func Main() int {
	a := &app{
		env: os.Environ(), in: os.Stdin, out: newPrinter(os.Stdout), err: newPrinter(os.Stderr),
		abort: make(chan struct{}), preferences: viper.New(), commandLine: os.Args[1:],
	}
	a.lender.asking = &a.asking
	forgetCredentials(a.env)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	a.watchSignals(stop)
	ctx = state.WithInterrupt(ctx)

	root := a.rootCommand()
	root.SetArgs(a.commandLine)
	err := a.events.end(root.ExecuteContext(ctx))
	if a.opened != nil {
		err = errors.Join(err, a.opened.Close())
	}
	a.debugLog.end(err)
	return int(a.exit(err))
}

// forgetCredentials keeps Cairn's own credentials from the programs that libraries start with the process's
// environment, such as an S3 backend's credential_process.
func forgetCredentials(env auto.Env) {
	for _, entry := range env.Credentials() {
		name, _, _ := strings.Cut(entry, "=")
		_ = os.Unsetenv(name) // it fails only for a name that cannot have been set
	}
}

// exit reports whatever err holds besides an exit code, and returns the code to end with.
func (a *app) exit(err error) exitCode {
	code, _ := errors.AsType[exitCode](err)
	unsaid := slices.DeleteFunc(partsOf(err), func(part error) bool { return errors.Is(part, code) })
	if len(unsaid) > 0 {
		a.err.report(errors.Join(unsaid...))
		return exitError
	}
	return code
}

// watchSignals turns the first signal into a request to stop and the second into an abort. A third has its usual
// effect, which the journal is made to survive.
func (a *app) watchSignals(stop func()) {
	// A closed pipe, as in `cairn up | head`, must not end a deploy.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	say := func(text string) {
		if !a.onScreen.Load() {
			a.err.say(text)
		}
	}
	go func() {
		<-signals
		stop()
		say("Stopping. Steps that are running will finish and be recorded; interrupt again to cut them short.")
		// A closing terminal sends its hang-up more than once.
		for <-signals == syscall.SIGHUP {
			continue
		}
		close(a.abort)
		say("Asking providers to stop.")
		signal.Stop(signals)
	}()
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// interactive reports whether an operator can be asked questions.
func (a *app) interactive() bool { return !a.nonInteractive && isTerminal(a.in) && a.err.terminal }

// onTerminal reports whether the console's screens can be shown.
func (a *app) onTerminal() bool {
	return a.interactive() && a.out.terminal && a.env.Get("TERM") != "dumb"
}

// path returns a file that the user named, relative to --cwd.
func (a *app) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}

// workspace returns the workspace around the current folder.
func (a *app) workspace(ctx context.Context) (*auto.Workspace, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	options, err := a.workspaceOptions()
	if err != nil {
		return nil, err
	}
	a.opened, err = auto.Open(ctx, options)
	return a.opened, err
}

func (a *app) workspaceOptions() (auto.Options, error) {
	timeout, err := time.ParseDuration(a.preferences.GetString("lock-timeout"))
	if err != nil {
		return auto.Options{}, fmt.Errorf("lock-timeout must be a duration such as 90s or 5m: %w", err)
	}
	options := auto.Options{
		Dir: a.dir, Env: a.env, Backend: a.backend, LockTimeout: timeout,
		ReadOnly: a.preferences.GetBool("read-only"), Parallel: a.preferences.GetInt("parallel"), PolicyPacks: a.policyPacks,
		RunProgram: a.runProgram,
	}
	options.Log = a.debugLog.log
	if !a.nonInteractive && (a.err.terminal || a.out.terminal || isTerminal(a.in)) {
		options.Terminal = a.lender.lend
	}
	if a.interactive() {
		options.Passphrase = a.askPassphrase
	}
	err = a.observeEvents(&options)
	return options, err
}

func (a *app) project(ctx context.Context) (*auto.Project, error) {
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, err
	}
	return w.Project()
}

// stack returns the stack that --stack names, or else the selected one.
func (a *app) stack(ctx context.Context) (*auto.Stack, error) {
	if a.manyStacks(false) {
		return nil, errors.New("this command works on one stack; a pattern in --stack is for preview, up, destroy and drift")
	}
	s, err := a.stackNamed(ctx, a.stackRef)
	if err != nil || a.configFile == "" {
		return s, err
	}
	path, err := filepath.Abs(a.path(a.configFile))
	if err == nil && !a.newConfigFile {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, fmt.Errorf("--config-file: %w", err)
	}
	return s.WithConfigFile(path), nil
}

func (a *app) stackNamed(ctx context.Context, ref string) (*auto.Stack, error) {
	if err := a.blankVariables.check(ref); err != nil {
		return nil, err
	}
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, err
	}
	return w.Stack(ctx, ref)
}
