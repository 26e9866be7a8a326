package auto

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// A program that finds no config takes its defaults, and may then delete whatever the config asked for. So the backend
// remembers what the stack file gave each deploy, and the stack is not deployed while that file is missing or blank.
//
// A command such as `cairn config set` would make a new file and hide the loss. It therefore lists in that file, under
// unrestoredKey, what has yet to be set again. A pipeline that sets its config in each fresh checkout empties the list
// as it goes, but for a key that it has dropped. So a file with such a list stops only a deploy that deletes something.

const unrestoredKey = "unrestored"

// fileContents names what a stack file gives a deploy.
type fileContents struct {
	Config      []string `yaml:"config,omitempty"`
	Environment []string `yaml:"environment,omitempty"`
}

func contentsOf(file *project.StackFile) (fileContents, error) {
	contents := fileContents{Config: slices.Sorted(maps.Keys(file.Config))}
	return contents, file.Decode(attachKey, &contents.Environment)
}

func (c fileContents) isEmpty() bool { return len(c.Config)+len(c.Environment) == 0 }

func (c fileContents) stored() *state.DeployedWith {
	return &state.DeployedWith{ConfigKeys: c.Config, Environments: c.Environment}
}

func (c fileContents) without(other fileContents) fileContents {
	subtract := func(names, others []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
	}
	return fileContents{
		Config:      subtract(c.Config, other.Config),
		Environment: subtract(c.Environment, other.Environment),
	}
}

// mostNamed is how many keys and environments a message names.
const mostNamed = 8

func (c fileContents) String() string {
	names := slices.Clone(c.Config)
	for _, name := range c.Environment {
		names = append(names, "the environment "+name)
	}
	if len(names) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
	}
	return strings.Join(names, ", ")
}

// isBlank reports whether a stack file is missing or holds no key. Removing the last value leaves `config: {}`.
func isBlank(file *project.StackFile) bool {
	var keys map[string]any
	return file.DecodeAll(&keys) == nil && len(keys) == 0
}

// unrestoredIn returns what a file lists as unrestored, less what has been set again.
func unrestoredIn(file *project.StackFile) (fileContents, error) {
	var unrestored fileContents
	if err := file.Decode(unrestoredKey, &unrestored); err != nil {
		return fileContents{}, err
	}
	present, err := contentsOf(file)
	return unrestored.without(present), err
}

func setUnrestored(file *project.StackFile, unrestored fileContents) error {
	if unrestored.isEmpty() {
		return file.Set(unrestoredKey, nil)
	}
	return file.SetAll([]string{unrestoredKey}, map[string]fileContents{unrestoredKey: unrestored})
}

// giveUpKey takes a key off the list of what is unrestored, since the user has asked for it to be removed.
func giveUpKey(file *project.StackFile, key string) error {
	unrestored, err := unrestoredIn(file)
	if err != nil {
		return err
	}
	return setUnrestored(file, unrestored.without(fileContents{Config: []string{key}}))
}

// deployedContents returns what the stack file gave the last deploy. It is empty for a stack with nothing to lose.
// With doubtful, there may have been no stack file: the project's defaults may have changed instead.
func deployedContents(ctx context.Context, s *Stack) (contents fileContents, doubtful bool, err error) {
	summary, err := s.stored().Summary(ctx)
	if errors.Is(err, state.ErrNotFound) {
		return fileContents{}, false, nil
	}
	if err != nil || summary.Resources == 0 {
		return fileContents{}, false, err
	}
	if with := summary.Settings.Deployed; with != nil {
		return fileContents{Config: with.ConfigKeys, Environment: with.Environments}, false, nil
	}
	// The first release noted only the config that the program saw, which includes the project's defaults.
	updates := []*state.Update{summary.Last}
	if !hasConfig(summary.Last) {
		if updates, err = s.stored().History(ctx, 0); err != nil {
			return fileContents{}, false, err
		}
	}
	doubtful = true
	if at := slices.IndexFunc(updates, hasConfig); at >= 0 {
		for key, value := range updates[at].Config.Fields() {
			declared := s.Project.file.Declarations[key]
			if !isDefault(declared, value) {
				contents.Config = append(contents.Config, key)
				doubtful = doubtful && !declared.Default.IsNull()
			}
		}
	}
	return contents, doubtful, nil
}

func hasConfig(u *state.Update) bool { return u != nil && u.Config.Kind() == resource.KindMap }

func isDefault(declared project.Declaration, value resource.Value) bool {
	if declared.Default.IsNull() {
		return false
	}
	return declared.Secret || resource.Equivalent(declared.Default, value)
}

// rememberFile brings the backend up to date with the stack file, at the start of any change. The file's contents are
// noted only until a deploy has done so, which covers a stack whose resources were imported.
func rememberFile(lock *state.Lock, file *project.StackFile, p protection) error {
	settings := lock.Settings()
	settings.Protected = p.toRemember(settings)
	contents, _ := contentsOf(file) // a run reports a fault in the list of environments
	unrestored, _ := unrestoredIn(file)
	if settings.Deployed == nil && !contents.isEmpty() && unrestored.isEmpty() {
		settings.Deployed = contents.stored()
	}
	return lock.Remember(settings)
}

// noteDeployedContents has the backend remember what the stack file gives a deploy that is about to start.
func noteDeployedContents(c *change) error {
	contents, err := contentsOf(c.file)
	if err != nil {
		return err
	}
	settings := c.lock.Settings()
	settings.Deployed = contents.stored()
	return c.lock.Remember(settings)
}

// editNotingLoss makes an edit of a stack file, and keeps the file's list of what is unrestored up to date.
func editNotingLoss(ctx context.Context, s *Stack, file *project.StackFile, edit func(*project.StackFile) error) error {
	if isBlank(file) && s.configFile == "" { // a new file for --config-file is no sign of a loss
		lost, _, err := deployedContents(ctx, s)
		if err != nil {
			return err
		}
		if err := setUnrestored(file, lost); err != nil {
			return err
		}
	}
	wasBlank := isBlank(file)
	if err := edit(file); err != nil {
		return err
	}
	unrestored, err := unrestoredIn(file)
	if err != nil {
		return err
	}
	if err := setUnrestored(file, unrestored); err != nil {
		return err
	}
	if !wasBlank && isBlank(file) { // as after the last environment is removed, which must not look like a loss
		return file.Set("config", map[string]any{})
	}
	return nil
}
