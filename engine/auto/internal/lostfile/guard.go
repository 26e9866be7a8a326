package lostfile

import (
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/auto/internal/stackfile"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Guard compares a stack's file with what the backend remembers of it.
type Guard struct {
	Location stackfile.Location
	Stored   *state.Stack
}

// FindLoss returns what the last deploy had, and file no longer gives. It asks the backend only if file is blank,
// or lists an environment as unrestored. A key that an environment of the stack now sets is not lost.
func (g Guard) FindLoss(ctx context.Context, file *project.StackFile, config *stackconfig.Config) (Loss, error) {
	present, err := contentsOf(file)
	if err != nil {
		return Loss{}, err
	}
	var lost contents
	doubtful := false
	if stackfile.IsBlank(file) {
		lost, doubtful, err = g.lastDeployed(ctx)
	} else {
		lost, err = unrestoredIn(file)
	}
	if err != nil {
		return Loss{}, err
	}
	setByEnvironment := func(key string) bool { return config.Origin(key) != "" }
	lost.Config = slices.DeleteFunc(slices.Clone(lost.Config), setByEnvironment)
	loss := Loss{at: g.Location, file: file, lost: lost, doubtful: doubtful, total: present.isEmpty() && !doubtful}
	if len(lost.Environment) > 0 {
		loss.withVariables, err = g.lostWithVariables(ctx, file)
		loss.lost = lost.with(contents{Environment: loss.withVariables})
	}
	return loss, err
}

// CheckVariables refuses to reach a stack's objects without environments that may have set variables. Those can say
// where the objects are, as AWS_PROFILE does. In another account a provider finds nothing, so a destroy or a refresh
// would drop the records and leave the objects running.
func (g Guard) CheckVariables(ctx context.Context, file *project.StackFile) error {
	withVariables, err := g.lostWithVariables(ctx, file)
	if err != nil {
		return err
	}
	return Loss{at: g.Location, file: file, withVariables: withVariables}.checkVariables()
}

// lostWithVariables returns the lost environments that may have set variables for the stack's objects.
func (g Guard) lostWithVariables(ctx context.Context, file *project.StackFile) ([]string, error) {
	blank := stackfile.IsBlank(file)
	lost, _ := unrestoredIn(file) // a deploy reports a fault in the list
	if !blank && len(lost.Environment) == 0 {
		return nil, nil
	}
	summary, err := g.Stored.Summary(ctx)
	if err != nil || summary.Resources+summary.Open == 0 {
		return nil, err
	}
	last := summary.Settings.Deployed
	if last == nil {
		return lost.Environment, nil
	}
	if last.NoVariables {
		return nil, nil
	}
	// The last deploy says what is needed. It may have come from another checkout, since this file's list was written.
	present, err := contentsOf(file)
	return contents{Environment: last.Environments}.without(present).Environment, err
}

// notForgotten leaves out the environments that a file still lists as unrestored, though a deploy has since shown that
// the stack can do without them. Last is nil if the backend has noted no deploy.
func notForgotten(unrestored []string, last *state.DeployedWith) []string {
	if last == nil {
		return unrestored
	}
	remembered := contents{Environment: last.Environments}
	return slices.DeleteFunc(slices.Clone(unrestored), func(ref string) bool { return !remembered.hasEnvironment(ref) })
}

// Deploy is what the backend is to remember of a deploy.
type Deploy struct {
	File *project.StackFile
	// HasVariables says that the file's environments set a variable or a file.
	HasVariables bool
	// Loss is remembered as if File still gave it. Without that, `up --target` would make the backend forget a key
	// that only the other resources need.
	Loss Loss
}

// NoteDeploy has the backend remember what the stack file gives a deploy.
func (g Guard) NoteDeploy(lock *state.Lock, deploy Deploy) error {
	present, err := contentsOf(deploy.File)
	if err != nil {
		return err
	}
	settings := lock.Settings()
	lost := deploy.Loss.lost
	lost.Environment = notForgotten(lost.Environment, settings.Deployed)
	with := present.with(lost).stored()
	with.ConfigFile = g.Location.RelativeOverride()
	with.NoVariables = len(with.Environments) > 0 && !deploy.HasVariables && len(deploy.Loss.withVariables) == 0
	with.Doubtful = deploy.Loss.doubtful && !lost.isEmpty()
	settings.Deployed = with
	return lock.Remember(settings)
}

// Edit makes an edit of a stack file, and keeps the file's list of what is unrestored up to date.
func (g Guard) Edit(ctx context.Context, file *project.StackFile, change func(*project.StackFile) error) error {
	if stackfile.IsBlank(file) {
		if err := g.listLoss(ctx, file); err != nil {
			return err
		}
	}
	wasBlank := stackfile.IsBlank(file)
	if err := change(file); err != nil {
		return err
	}
	unrestored, err := unrestoredIn(file)
	if err != nil {
		return err
	}
	if err := setUnrestored(file, unrestored); err != nil {
		return err
	}
	if !wasBlank && stackfile.IsBlank(file) {
		// Removing the last environment, for example, must not look like a loss.
		return file.Set("config", map[string]any{})
	}
	return nil
}

// listLoss lists as unrestored, in a blank file, what the last deploy had. A new file for --config-file is no sign of a
// loss, unless that deploy used a file of the same name.
func (g Guard) listLoss(ctx context.Context, file *project.StackFile) error {
	if g.Location.Override != "" {
		settings, err := g.Stored.Settings(ctx)
		if err != nil || settings.Deployed == nil || settings.Deployed.ConfigFile != g.Location.RelativeOverride() {
			return err
		}
	}
	lost, _, err := g.lastDeployed(ctx)
	if err != nil {
		return err
	}
	return setUnrestored(file, lost)
}

// lastDeployed returns what the stack file gave the last deploy. It is empty for a stack with nothing to lose.
// Doubtful says that there may have been no stack file, and that the project's defaults have changed instead.
func (g Guard) lastDeployed(ctx context.Context) (deployed contents, doubtful bool, err error) {
	summary, err := g.Stored.Summary(ctx)
	if errors.Is(err, state.ErrNotFound) {
		return contents{}, false, nil
	}
	if err != nil || summary.Resources == 0 {
		return contents{}, false, err
	}
	if with := summary.Settings.Deployed; with != nil {
		return contents{Config: with.ConfigKeys, Environment: with.Environments}, with.Doubtful, nil
	}
	return g.guessFromHistory(ctx, summary.Last)
}

// guessFromHistory is lastDeployed for a stack of the first release. That noted only the config that the program saw,
// which includes the project's defaults.
func (g Guard) guessFromHistory(ctx context.Context, last *state.Update) (deployed contents, doubtful bool, err error) {
	updates := []*state.Update{last}
	if !hasConfig(last) {
		if updates, err = g.Stored.History(ctx, 0); err != nil {
			return contents{}, false, err
		}
	}
	at := slices.IndexFunc(updates, hasConfig)
	if at < 0 {
		return contents{}, true, nil
	}
	doubtful = true
	for key, value := range updates[at].Config.Fields() {
		declared := g.Location.Project.Declarations[key]
		if !isDefault(declared, value) {
			deployed.Config = append(deployed.Config, key)
			doubtful = doubtful && !declared.Default.IsNull()
		}
	}
	return deployed, doubtful, nil
}

func hasConfig(u *state.Update) bool { return u != nil && u.Config.Kind() == resource.KindMap }

func isDefault(declared project.Declaration, value resource.Value) bool {
	if declared.Default.IsNull() {
		return false
	}
	return declared.Secret || resource.Equivalent(declared.Default, value)
}
