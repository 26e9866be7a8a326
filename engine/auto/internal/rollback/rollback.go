// Package rollback finds what an earlier version ran, and says what running it again cannot bring back.
package rollback

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Target is the version that a rollback returns to.
type Target struct {
	Version int
	// Deploy ran the program that is to run again. It is older than Version if that was, say, a refresh.
	Deploy history.Update
	// State is what the stack held at Version. Its URNs have the name that the stack has today.
	State *state.Snapshot
}

// Find reads a version from history. Its secrets are sealed.
func Find(ctx context.Context, stored *state.Stack, version int) (*Target, error) {
	_, then, err := stored.Version(ctx, version)
	if err != nil {
		return nil, err
	}
	deploy, found, err := history.LastDeploy(ctx, stored, version)
	if err != nil {
		return nil, err
	}
	if found && deploy.Bundle != "" {
		then, err := edit.Rehome(then, stored.Ref().Project, stored.Ref().Name)
		if err != nil {
			return nil, err
		}
		return &Target{Version: version, Deploy: deploy, State: then}, nil
	}
	missing := fmt.Sprintf("history holds no program for version %d of %s", version, stored.Ref())
	if found {
		if advice := adviceForUnkept(ctx, stored, deploy); advice != "" {
			return nil, fmt.Errorf("%s, %s", missing, advice)
		}
	}
	return nil, fmt.Errorf("%s; `cairn stack history` lists the versions", missing)
}

// adviceForUnkept says how to return to a deploy in a language whose programs history does not keep. It is empty for
// any other deploy.
func adviceForUnkept(ctx context.Context, stored *state.Stack, deploy history.Update) string {
	update, _, err := stored.Version(ctx, deploy.Version)
	if err != nil || update.Details[history.UnkeptProgram] == "" {
		return ""
	}
	sources := "the files of that version"
	if deploy.Commit != "" && !deploy.Dirty {
		sources = "commit " + deploy.Commit
	}
	return fmt.Sprintf("since it keeps none of `runtime: %s`; check out %s and run `cairn up`",
		update.Details[history.UnkeptProgram], sources)
}

// Config returns the config that the program saw, with its secrets opened.
func (t *Target) Config(key *stackkey.Key) (map[string]resource.Value, error) {
	config := map[string]resource.Value{}
	for name, sealed := range t.Deploy.Config.Fields() {
		var err error
		if config[name], err = key.OpenValue(sealed); err != nil {
			return nil, err
		}
	}
	return config, nil
}

// TryToOpen opens the secrets of State. If they do not open, StillDifferent does not compare them.
func (t *Target) TryToOpen(key *stackkey.Key) {
	if opened, err := key.OpenSnapshot(t.State); err == nil {
		t.State = opened
	}
}

// Caveats says what applying p cannot bring back.
func (t *Target) Caveats(p *plan.Plan) []string {
	var notes []string
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if t.Deploy.Version != t.Version {
		note("Version %d ran no program, so this is the program of version %d.", t.Version, t.Deploy.Version)
	}
	if !t.deploySucceeded() {
		note("Version %d did not finish (%s); this applies all of its program.", t.Deploy.Version, t.Deploy.Result)
	}
	existed := map[resource.URN]bool{}
	for _, r := range t.State.Records {
		existed[r.URN] = r.Managed()
	}
	for _, c := range p.Changes {
		switch {
		case !c.IsStep():
		case existed[c.URN] && (c.Op == plan.Create || c.Op == plan.Replace):
			note("%s will be a new object: the data and generated values that it had in version %d "+
				"cannot be brought back.", c.URN.Name(), t.Version)
		case c.Op == plan.Delete && !c.Retain && !existed[c.URN]:
			note("%s is newer than version %d, and is deleted with its data.", c.URN.Name(), t.Version)
		}
	}
	note("Files that the program reads as it runs, other stacks' outputs and provider versions are today's.")
	note("Your source files and stack file stay as they are, " +
		"so the next up goes forward again unless you revert them too.")
	return notes
}

func (t *Target) deploySucceeded() bool { return t.Deploy.Result == string(state.Succeeded) }
