package auto

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/backends"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/auto/internal/stackname"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

// LevelProviderLogs is the level, below slog.LevelDebug, at which Options.Log gets the providers' own logs.
const LevelProviderLogs = plugin.LevelOwnLog

// Options says where a Workspace is and how it reaches state, keys and providers.
type Options struct {
	// Dir is a folder in the workspace. The default is the working directory.
	Dir string
	// Env is in the form of os.Environ. Cairn reads its own variables from it, and hands it to programs and
	// providers, less its own credentials. It must name a home for Cairn's files: CAIRN_HOME, or the platform's own
	// variables.
	Env []string
	// Backend is the URL of state, where neither Env nor the project file names one. The default is Folders.Data.
	Backend string
	// ReadOnly makes every change fail with ErrReadOnly.
	ReadOnly bool
	// Parallel is how many provider calls each stack runs at once.
	Parallel int
	// RunProgram makes a drift check or a destroy run the program first, for today's settings of its explicit
	// providers.
	RunProgram bool
	// LockTimeout is how long a change waits for another's lock.
	LockTimeout time.Duration
	// Passphrase is asked when a stack needs one and Env has none; create says that a new one is being chosen.
	// If it is nil, the operation fails with a *KeyError.
	Passphrase func(ctx context.Context, stack string, create bool) (string, error)
	// PolicyPacks run in every preview and up, besides those that files bind.
	PolicyPacks []PolicyPack
	// Log, if set, gets a trace of what Cairn does at slog.LevelDebug, with secrets masked. Its wording may change.
	Log *slog.Logger
	// Terminal, if set, is called when a provider opens /dev/tty, as a credential_process does to ask for an MFA code.
	// It must free the operator's terminal and call use with it, for one caller at a time. If it is nil, providers
	// have no terminal.
	Terminal func(use func(terminal *os.File))
	// Host, if set, replaces the real providers.
	Host providers.Host
	// Observe, if set, is called as each run of any stack begins, and its Sink gets that run's events too. The run is
	// "preview", "drift", or the Kind of an Update.
	Observe func(stack, run string) event.Sink
}

// Workspace is a folder tree that holds projects.
type Workspace struct {
	options Options
	// env is what children get. Cairn's own credentials are only in options.Env.
	env       Env
	root      string
	folders   Folders
	languages language.Registry
	stores    *backends.Pool
	operator  *stackkey.Operator

	mu sync.Mutex
	// scratch is the folder of environments' files, once there is one. Mu guards it.
	scratch string
}

// Open returns the workspace around a folder. It reads no project and no state.
func Open(_ context.Context, options Options) (*Workspace, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	options.Dir, options.Env = dir, slices.Clone(options.Env)
	options.Log = sinks.LogWithoutCredentials(options.Log, options.Env)
	folders, err := Env(options.Env).Folders()
	if err != nil {
		return nil, err
	}
	w := &Workspace{
		options: options, env: Env(options.Env).WithoutCredentials(), root: project.Root(dir), folders: folders,
		languages: builtInLanguages(),
	}
	w.stores = backends.NewPool(w.storeOptions)
	w.operator = &stackkey.Operator{
		Getenv: w.ownEnv().Get, Name: w.user, AskPassphrase: options.Passphrase, Log: options.Log,
	}
	return w, nil
}

// Close forgets the keys that the workspace has opened, and removes the files that its environments wrote.
func (w *Workspace) Close() error {
	w.stores.Clear()
	w.operator.Forget()
	w.mu.Lock()
	defer w.mu.Unlock()
	scratch := w.scratch
	w.scratch = ""
	return os.RemoveAll(scratch)
}

// ownEnv has Cairn's own credentials too, and is never handed to a child.
func (w *Workspace) ownEnv() Env { return w.options.Env }

// Root returns the workspace's top folder.
func (w *Workspace) Root() string { return w.root }

// ReadOnly reports whether changes are refused.
func (w *Workspace) ReadOnly() bool { return w.options.ReadOnly }

// user names the operator in locks, history and keys.
func (w *Workspace) user() string {
	who := w.env.First("CAIRN_USER", "USER", "USERNAME")
	if who == "" {
		if current, err := user.Current(); err == nil {
			who = current.Username
		}
	}
	return who
}

func hostname() string {
	name, _ := os.Hostname() // it only adds detail to locks and logs
	return name
}

// Projects lists the workspace's projects by name. One whose file is broken is listed with its Err.
func (w *Workspace) Projects() ([]*Project, error) {
	paths, err := project.Discover(w.root)
	if err != nil {
		return nil, err
	}
	if own, err := project.Find(w.options.Dir); err == nil && !slices.Contains(paths, own) {
		paths = append(paths, own)
	}
	projects := make([]*Project, len(paths))
	for i, path := range paths {
		projects[i] = w.load(path)
	}
	slices.SortStableFunc(projects, func(a, b *Project) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(projects); i++ {
		a, b := projects[i-1], projects[i]
		// Two programs on one state would each delete the other's resources.
		if a.file != nil && b.file != nil && a.Name == b.Name && w.backendOf(a) == w.backendOf(b) {
			a.Err = fmt.Errorf("%s and %s are both named %q, and would share their stacks; rename one",
				a.Dir, b.Dir, a.Name)
			b.Err = a.Err
		}
	}
	return projects, nil
}

// Project returns the project around Options.Dir.
func (w *Workspace) Project() (*Project, error) {
	path, err := project.Find(w.options.Dir)
	if err != nil {
		return nil, ErrNoProject
	}
	p := w.load(path)
	if p.Err != nil {
		return nil, p.Err
	}
	return p, nil
}

// Resolve splits "stack" or "[organization/]project/stack" into a project of the workspace and a stack's name. The
// stack need not exist. An empty ref stands for the selected stack.
func (w *Workspace) Resolve(ref string) (*Project, string, error) {
	ref = cmp.Or(ref, w.env.First("CAIRN_STACK", "PULUMI_STACK"))
	own, ownErr := w.Project()
	projectName, name, err := stackname.Split(ref)
	switch {
	case err != nil:
		return nil, "", err
	case projectName != "" && (own == nil || own.Name != projectName):
		p, err := w.projectNamed(projectName)
		return p, name, err
	case ownErr != nil:
		return nil, "", ownErr
	}
	name = cmp.Or(name, own.Selected())
	if name == "" {
		return nil, "", failure.OfKind(ErrNoStack, "no stack is selected; "+
			"run `cairn stack select NAME` or `cairn stack init NAME`, or pass --stack")
	}
	return own, name, nil
}

func (w *Workspace) projectNamed(name string) (*Project, error) {
	projects, err := w.Projects()
	if err != nil {
		return nil, err
	}
	for _, p := range projects {
		if p.Name == name {
			return p, p.Err
		}
	}
	return nil, failure.OfKind(ErrNoProject, "no project below %s is named %q", w.root, name)
}

// Stack returns an existing stack, named as for Resolve.
func (w *Workspace) Stack(ctx context.Context, ref string) (*Stack, error) {
	p, name, err := w.Resolve(ref)
	if err != nil {
		return nil, err
	}
	return p.Stack(ctx, name)
}

func (w *Workspace) writable() error {
	if w.options.ReadOnly {
		return ErrReadOnly
	}
	return nil
}
