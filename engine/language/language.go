// Package language is the contract between Cairn and the languages that programs are written in. A language is a
// package with a Runtime, and one line in engine/auto/languages.go that lists it.
package language

import (
	"context"
	"errors"
	"regexp"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/codegen"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/policy"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/suite"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Runtime is one language. It holds no state, and is safe for concurrent use. Only Info and Build have no default:
// embed Defaults for the rest.
type Runtime interface {
	Info() Info
	// FindProgram returns the name of the file that the project's program would start from if it were in this language,
	// or "" if there is none. It is asked whatever `runtime` says, to catch a project that names the wrong language.
	FindProgram(file *project.Project) string
	// Check fails if the project's files must not be run as they are, and comes before Build. Other is a program in
	// another language that lies among them, or nil. A program that is not found must be an error here or in Build:
	// it would declare nothing, and so delete everything.
	Check(file *project.Project, other *Found) error
	// Build reads the project's program. A fault in its code is an *event.ProgramError.
	Build(ctx context.Context, p Project) (Program, error)
	// Restore reads a Program.Bundle back, for a rollback. Then is the state that the program left, and now is today's.
	// It returns ErrOtherLanguage for a bundle that is not this language's.
	Restore(bundle []byte, then, now *state.Snapshot) (Program, error)
	// Providers returns, by package, the providers whose code is part of a program, such as that of dynamic resources.
	// Every language is asked in every operation, since state may hold such resources from any earlier program.
	Providers(op Operation) map[string]providers.Provider

	// Warnings lists doubts about the project's setup, which each preview and up shows.
	Warnings(p Project) []string
	// Packages names the packages that the project uses and that a Terraform provider serves.
	Packages(ctx context.Context, p Project) ([]string, error)
	// WriteTypes writes what an editor needs to know the project's packages, and more, given as import paths.
	WriteTypes(ctx context.Context, p Project, more []string) (Types, error)
	// Test runs the project's unit tests. A test that fails is a result, and no error.
	Test(ctx context.Context, p Project, tests Tests) ([]suite.File, error)
	// Declare writes the code that declares imported resources.
	Declare(additions []codegen.Addition) codegen.Program
	// BuildPack reads the policy pack in dir. The manifest is its PulumiPolicy.yaml, or null.
	BuildPack(dir string, manifest resource.Value) (Pack, error)
}

// ErrOtherLanguage is Restore's answer to another language's bundle.
var ErrOtherLanguage = errors.New("the stored program is in another language")

// Info describes a language.
type Info struct {
	// Names lists what `runtime` may say in a project file. Messages show the first.
	Names []string
	// Title is the language's name in a sentence, such as "YAML".
	Title string
	// NeedsTypes says that a new project should start with WriteTypes.
	NeedsTypes bool
	// RunsPacks says that BuildPack works.
	RunsPacks bool
	// Options lists the language's keys below `runtime.options`, whose values project.Project.RuntimeOption returns.
	// Any other key gets a warning.
	Options []project.RuntimeOption
	// Sections lists the keys that it reads at the top level of a project file, besides those of every project.
	Sections []string
}

// Found is a program that FindProgram found.
type Found struct {
	File     string
	Language Info
}

// Project is a project, with what its program may use of the machine.
type Project struct {
	File *project.Project
	// Environ is the program's environment, as KEY=value.
	Environ []string
	// Credentials are more variables, which a program gets only by naming them, and its children do not inherit.
	Credentials []string
	// Derived describes a Terraform provider that Cairn has no table of names for, from its schema. It may install and
	// start the provider.
	Derived func(ctx context.Context, name string) (*names.Package, error)
}

// Operation is one preview, up, destroy or drift check. Lint and unit tests set only its Project.
type Operation struct {
	Project
	// Config and Snapshot have their secrets opened.
	Config   map[string]resource.Value
	Snapshot *state.Snapshot
	// Events, which may be nil, takes messages that do not go through a Monitor.
	Events event.Sink
	// KeepBundle stores the running program at once, for a record that is about to name its digest. It is set only
	// for an up.
	KeepBundle func() error
	// LoadBundle fetches a stored program by its digest.
	LoadBundle func(ctx context.Context, digest string) ([]byte, error)
}

// Types is what WriteTypes wrote.
type Types struct {
	// Packages lists import paths.
	Packages []string
	// Configured says that the project's own settings lead an editor to the files.
	Configured bool
}

// Tests picks unit tests, and gives them the project's program.
type Tests struct {
	// Paths are test files, and folders to look for them in. The default is the project's folder.
	Paths []string
	// Filter, if set, picks tests by their full names.
	Filter *regexp.Regexp
	// Done, if set, gets each file's results as they come.
	Done func(suite.File)
	// Program builds the project's program, for a test that runs it against mocks.
	Program func() (engine.Program, error)
	// Config adds the project's defaults to the config that a test gives, and checks it.
	Config func(given map[string]resource.Value) (map[string]resource.Value, error)
}

// Pack starts a policy pack afresh, for one run. Log hears what the pack prints.
type Pack func(
	ctx context.Context, environ []string, run engine.Info, log func(event.Severity, string),
) (policy.Pack, error)
