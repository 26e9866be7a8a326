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
// unrestoredKey, what has yet to be set again. A pipeline that sets all of its config in each fresh checkout empties
// the list as it goes.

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

func (c fileContents) String() string {
	const most = 8
	names := slices.Clone(c.Config)
	for _, name := range c.Environment {
		names = append(names, "the environment "+name)
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// isBlank reports whether a stack file is missing or holds no key. Removing the last value leaves `config: {}`.
func isBlank(file *project.StackFile) bool {
	var keys map[string]any
	return !file.Exists || file.DecodeAll(&keys) == nil && len(keys) == 0
}

// lostContents returns what the last deploy took from a stack file that has since been lost, less what has been set
// again. It asks the backend only if the file is blank.
func lostContents(ctx context.Context, s *Stack, file *project.StackFile) (fileContents, error) {
	if isBlank(file) {
		return deployedContents(ctx, s)
	}
	var unrestored fileContents
	if err := file.Decode(unrestoredKey, &unrestored); err != nil {
		return fileContents{}, err
	}
	present, err := contentsOf(file)
	return unrestored.without(present), err
}

// deployedContents returns what the stack file gave the last deploy. It is empty for a stack with nothing to lose.
func deployedContents(ctx context.Context, s *Stack) (fileContents, error) {
	summary, err := s.stored().Summary(ctx)
	if errors.Is(err, state.ErrNotFound) {
		return fileContents{}, nil
	}
	if err != nil || summary.Resources == 0 {
		return fileContents{}, err
	}
	if with := summary.Settings.Deployed; with != nil {
		return fileContents{Config: with.ConfigKeys, Environment: with.Environments}, nil
	}
	// The first release noted only the config that the program saw, which includes the project's defaults.
	updates := []*state.Update{summary.Last}
	if !hasConfig(summary.Last) {
		if updates, err = s.stored().History(ctx, 0); err != nil {
			return fileContents{}, err
		}
	}
	var contents fileContents
	if at := slices.IndexFunc(updates, hasConfig); at >= 0 {
		for key, value := range updates[at].Config.Fields() {
			if !isDefault(s.Project.file.Declarations[key], value) {
				contents.Config = append(contents.Config, key)
			}
		}
	}
	return contents, nil
}

func hasConfig(u *state.Update) bool { return u != nil && u.Config.Kind() == resource.KindMap }

func isDefault(declared project.Declaration, value resource.Value) bool {
	if declared.Default.IsNull() {
		return false
	}
	return declared.Secret || resource.Equivalent(declared.Default, value)
}

// checkFileNotLost refuses to run a program without the stack file that the last deploy had.
func checkFileNotLost(ctx context.Context, o *session) error {
	lost, err := lostContents(ctx, o.Stack, o.file)
	if err != nil {
		return err
	}
	lost.Config = slices.DeleteFunc(slices.Clone(lost.Config), func(key string) bool { return o.origin(key) != "" })
	if lost.isEmpty() {
		return nil
	}
	problem, waiver := "is missing", "make the file with the one line `config: {}`"
	if !isBlank(o.file) {
		problem, waiver = "was lost and made again without that", "delete `"+unrestoredKey+":` from the file"
	} else if o.file.Exists {
		problem, waiver = "is empty", "write `config: {}` in the file"
	}
	return fmt.Errorf("%s was last deployed with %s, but its stack file %s %s. A deploy could delete what that config "+
		"asked for. Restore the file, or set those again; or, to go on without them, %s",
		o, lost, o.file.Path(), problem, waiver)
}

// rememberFile brings the backend up to date with the stack file, at the start of any change. The file's contents are
// noted only until a deploy has done so, which covers a stack whose resources were imported.
func rememberFile(lock *state.Lock, file *project.StackFile, p protection) error {
	settings := lock.Settings()
	settings.Protected = p.holds(settings)
	contents, _ := contentsOf(file) // a run reports a fault in the list of environments
	if settings.Deployed == nil && !contents.isEmpty() {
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

// editNotingLoss makes an edit of a stack's own file, and keeps the file's list of what is unrestored up to date.
func editNotingLoss(ctx context.Context, s *Stack, file *project.StackFile, edit func(*project.StackFile) error) error {
	wasBlank := isBlank(file)
	lost, err := lostContents(ctx, s, file)
	if err != nil {
		return err
	}
	if err := edit(file); err != nil {
		return err
	}
	present, err := contentsOf(file)
	if err != nil {
		return err
	}
	lost = lost.without(present)
	if !lost.isEmpty() {
		return file.SetAll([]string{unrestoredKey}, map[string]fileContents{unrestoredKey: lost})
	}
	if err := file.Set(unrestoredKey, nil); err != nil {
		return err
	}
	if !wasBlank && isBlank(file) { // as after the last environment is removed, which must not look like a loss
		return file.Set("config", map[string]any{})
	}
	return nil
}
