package auto

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// PreviewRollback plans to run the program and config of an earlier version against today's state. Up applies it.
func (s *Stack) PreviewRollback(ctx context.Context, version int, events event.Sink) (*Plan, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	_, then, err := s.stored().Version(ctx, version)
	if err != nil {
		return nil, err
	}
	ran, err := s.programAt(ctx, version)
	if err != nil {
		return nil, err
	}
	if ran == nil || ran.Bundle == "" {
		return nil, noProgramError(ctx, s, version, ran)
	}
	bundle, err := open.loadBundle(ctx, ran.Bundle)
	if err != nil {
		return nil, err
	}
	now, err := s.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	in := &inputs{config: map[string]resource.Value{}, fromHistory: true}
	if in.program, err = s.workspace().languages.Restore(bundle, then, now); err != nil {
		return nil, err
	}
	if err := open.addVariables(in); err != nil {
		return nil, err
	}
	for key, sealed := range ran.Config.Fields() {
		if in.config[key], err = state.OpenValue(sealed, open.key); err != nil {
			return nil, open.explain(err)
		}
	}
	// The stack may have been renamed since.
	if then, err = edit.Rehome(then, s.Project.Name, s.Name); err != nil {
		return nil, err
	}
	if opened, err := state.OpenSnapshot(then, open.key); err == nil { // otherwise its secrets are not compared
		then = opened
	}
	if in.naming, err = namingRules(s, in.config, events); err != nil {
		return nil, err
	}
	p, err := open.preview(ctx, in.given, PreviewOptions{Refresh: s.Project.file.Refresh, Events: events}, nil)
	if p != nil {
		p.Rollback, p.Caveats = version, caveats(p.Plan, version, ran, then)
		if !p.partial {
			p.Caveats = append(stillDifferent(p.Plan, version, ran, then), p.Caveats...)
		}
	}
	return p, err
}

// noProgramError says why a version cannot be rolled back to. Ran is the update that last ran a program, or nil.
func noProgramError(ctx context.Context, s *Stack, version int, ran *Update) error {
	missing := fmt.Sprintf("history holds no program for version %d of %s", version, s)
	runtime := ""
	if ran != nil {
		if stored, _, err := s.stored().Version(ctx, ran.Version); err == nil { // otherwise the plain refusal serves
			runtime = stored.Details[unkeptDetail]
		}
	}
	if runtime == "" {
		return fmt.Errorf("%s; `cairn stack history` lists the versions", missing)
	}
	sources := "the files of that version"
	if ran.Commit != "" && !ran.Dirty {
		sources = "commit " + ran.Commit
	}
	return fmt.Errorf("%s, since it keeps none of `runtime: %s`; check out %s and run `cairn up`", missing, runtime, sources)
}

// caveats says how the result of a rollback will still differ from the version that it returns to.
func caveats(p *plan.Plan, version int, ran *Update, then *state.Snapshot) []string {
	var notes []string
	if ran.Version != version {
		notes = append(notes, fmt.Sprintf("Version %d ran no program, so this is the program of version %d.", version, ran.Version))
	}
	if ran.Result != string(state.Succeeded) {
		notes = append(notes, fmt.Sprintf("Version %d did not finish (%s); this applies all of its program.", ran.Version, ran.Result))
	}
	existed := map[resource.URN]bool{}
	for _, r := range then.Records {
		existed[r.URN] = r.Managed()
	}
	for _, c := range p.Changes {
		switch {
		case !c.IsStep():
		case existed[c.URN] && (c.Op == plan.Create || c.Op == plan.Replace):
			notes = append(notes, fmt.Sprintf("%s will be a new object: the data and generated values that it had in version %d "+
				"cannot be brought back.", c.URN.Name(), version))
		case c.Op == plan.Delete && !c.Retain && !existed[c.URN]:
			notes = append(notes, fmt.Sprintf("%s is newer than version %d, and is deleted with its data.", c.URN.Name(), version))
		}
	}
	return append(notes, "Files that the program reads as it runs, other stacks' outputs and provider versions are today's.",
		"Your source files and stack file stay as they are, so the next up goes forward again unless you revert them too.")
}
