// Package lostfile keeps a stack from being deployed without its stack file.
//
// A program that finds no config takes its defaults, and may then delete whatever the config asked for. So the backend
// remembers what the stack file gave each deploy, and the stack is not deployed while that file is missing or blank.
//
// A command such as `cairn config set` would make a new file and hide the loss. It therefore lists in that file, under
// `unrestored`, what has yet to be set again. A pipeline that sets its config in each fresh checkout empties the list
// as it goes, but for a key that it has dropped. So a file with such a list stops only a deploy that deletes something.
// The backend forgets such a key once a deploy has reached every resource without it.
//
// A lost environment that may have set variables stops more: every step, and every refresh. The backend
// remembers it until a deploy whose file no longer lists it as unrestored.
package lostfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

const unrestoredKey = "unrestored"

// contents names what a stack file gives a deploy. It holds no values.
type contents struct {
	Config      []string `yaml:"config,omitempty"`
	Environment []string `yaml:"environment,omitempty"`
}

// inlineEnvironment is the name for the `values` of an environment that is written out in the stack file.
const inlineEnvironment = "(inline)"

func contentsOf(file *project.StackFile) (contents, error) {
	listing, err := stackconfig.ReadListing(file)
	present := contents{Config: slices.Sorted(maps.Keys(file.Config)), Environment: listing.Names}
	if listing.HasValues {
		present.Environment = append(present.Environment, inlineEnvironment)
	}
	return present, err
}

func (c contents) isEmpty() bool { return len(c.Config)+len(c.Environment) == 0 }

func (c contents) stored() *state.DeployedWith {
	return &state.DeployedWith{ConfigKeys: c.Config, Environments: c.Environment}
}

func (c contents) with(other contents) contents {
	more := other.without(c)
	return contents{
		Config:      slices.Concat(c.Config, more.Config),
		Environment: slices.Concat(c.Environment, more.Environment),
	}
}

func (c contents) without(other contents) contents {
	hasKey := func(key string) bool { return slices.Contains(other.Config, key) }
	return contents{
		Config:      slices.DeleteFunc(slices.Clone(c.Config), hasKey),
		Environment: slices.DeleteFunc(slices.Clone(c.Environment), other.hasEnvironment),
	}
}

// hasEnvironment reports whether c has any revision of an environment: `prod@3` counts for `prod@4` and for `prod`.
func (c contents) hasEnvironment(ref string) bool {
	return slices.ContainsFunc(c.Environment, func(own string) bool { return nameIn(own) == nameIn(ref) })
}

// nameIn returns the name in a reference to an environment. Any other text stands for itself.
func nameIn(ref string) string {
	parsed, err := environment.ParseRef(ref)
	if err != nil {
		return ref
	}
	return parsed.Name
}

// mostNamed is how many keys and environments a message names.
const mostNamed = 8

func (c contents) String() string {
	named := slices.Clone(c.Config)
	for _, name := range c.Environment {
		named = append(named, "the environment "+name)
	}
	if len(named) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(named[:mostNamed], ", "), len(named)-mostNamed)
	}
	return strings.Join(named, ", ")
}

// unrestoredIn returns what a file lists as unrestored, less what has been set again.
func unrestoredIn(file *project.StackFile) (contents, error) {
	var unrestored contents
	if err := file.Decode(unrestoredKey, &unrestored); err != nil {
		return contents{}, err
	}
	present, err := contentsOf(file)
	return unrestored.without(present), err
}

func setUnrestored(file *project.StackFile, unrestored contents) error {
	if unrestored.isEmpty() {
		return file.Set(unrestoredKey, nil)
	}
	return file.SetAll([]string{unrestoredKey}, map[string]contents{unrestoredKey: unrestored})
}

// Waive takes a config key off the list of what is unrestored, since the user has asked for it to be removed.
func Waive(file *project.StackFile, key string) error {
	unrestored, err := unrestoredIn(file)
	if err != nil {
		return err
	}
	return setUnrestored(file, unrestored.without(contents{Config: []string{key}}))
}

// WithFirstContents returns settings with the file's contents noted, unless they have some already. That guards a stack
// whose resources were imported, and which has had no deploy yet.
func WithFirstContents(settings state.Settings, file *project.StackFile) state.Settings {
	present, _ := contentsOf(file) // a run reports a fault in the list of environments
	unrestored, _ := unrestoredIn(file)
	if settings.Deployed == nil && !present.isEmpty() && unrestored.isEmpty() {
		settings.Deployed = present.stored()
	}
	return settings
}
