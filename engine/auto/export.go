package auto

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// ExportStateOptions shapes ExportState.
type ExportStateOptions struct {
	// Version picks a version from history. 0 is now.
	Version int
	// Reveal writes secrets in clear. Without it they stay sealed, and no key is needed.
	Reveal bool
}

// ExportState returns the stack's state as JSON, in the envelope of Pulumi's exports.
func (s *Stack) ExportState(ctx context.Context, options ExportStateOptions) ([]byte, error) {
	summary, err := s.stored().Summary(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := Point{Stack: s, Version: options.Version}.snapshot(ctx)
	if err == nil && options.Reveal {
		if snapshot, err = s.openSnapshot(ctx, snapshot); err == nil {
			err = s.noteReveal(ctx, "export")
		}
	}
	if err != nil {
		return nil, err
	}
	return state.Export(snapshot, state.ExportOptions{Keys: summary.Keys, ShowSecrets: options.Reveal, Version: Version()})
}

func (p Point) snapshot(ctx context.Context) (*state.Snapshot, error) {
	if p.Version == 0 {
		return p.Stack.Snapshot(ctx)
	}
	_, snapshot, err := p.Stack.stored().Version(ctx, p.Version)
	return snapshot, err
}

// ImportStateOptions goes with ImportState.
type ImportStateOptions struct {
	EditOptions
	// Force takes another stack's export even where two stacks would then own the same objects, or this stack's
	// own resources would be forgotten for it.
	Force bool
}

// ImportState replaces the stack's state with an export of Cairn's or Pulumi's, once that verifies. The state
// before stays in history. The notes say what the operator should know of the result.
func (s *Stack) ImportState(ctx context.Context, export []byte, options ImportStateOptions) (update *Update, notes []string, err error) {
	exported, err := state.ParseExport(export)
	if err != nil {
		return nil, nil, err
	}
	c, err := s.begin(ctx, "import", options.EditOptions, nil)
	if err != nil {
		return nil, nil, err
	}
	defer c.release()
	notes = exported.Notes
	if warning := exportWarning(exported.Plugins); warning != "" {
		notes = append(notes, warning)
	}
	if records := exported.Snapshot.Records; len(records) > 0 {
		if origin := (state.Ref{Project: records[0].URN.Project(), Name: records[0].URN.Stack()}); origin != s.ref() {
			other, err := s.store.Stack(origin).Summary(ctx)
			if !options.Force && (len(c.lock.Snapshot().Records) > 0 || err == nil && other.Resources > 0) {
				return nil, nil, fmt.Errorf("the export is of another stack, %s; pass --force to give its resources to %s", origin, s)
			}
			notes = append(notes, fmt.Sprintf("the export is of %s; its resources were renamed for %s", origin, s))
		}
	}
	snapshot, err := exported.Open(ctx, s.access(), c.key)
	if err != nil {
		return nil, nil, c.explain(err)
	}
	if snapshot, err = edit.Rehome(snapshot, s.Project.Name, s.Name); err != nil {
		return nil, nil, err
	}
	notes = append(notes, forgotten(c.lock.Snapshot(), snapshot)...)
	stored, err := c.lock.Replace(snapshot, c.describe(nil))
	if err != nil {
		return nil, nil, c.explain(err)
	}
	c.pruneDrift(ctx)
	return updateOf(stored), notes, nil
}

func forgotten(before, after *state.Snapshot) []string {
	kept := map[resource.URN]bool{}
	for _, r := range after.Records {
		kept[r.URN] = true
	}
	var notes []string
	for _, r := range before.Records {
		if r.Managed() && !kept[r.URN] {
			notes = append(notes, fmt.Sprintf("%s %q is not in the export, and is now in no stack", r.URN.Type().Short(), r.URN.Name()))
		}
	}
	return notes
}
