package auto

import (
	"context"

	"github.com/cairn/cairn/engine/auto/internal/adopt"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/state"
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
	snapshot, err := history.SnapshotAt(ctx, s.stored(), options.Version)
	if err != nil {
		return nil, err
	}
	if options.Reveal {
		open, err := s.open(ctx)
		if err != nil {
			return nil, err
		}
		if snapshot, err = open.key.OpenSnapshot(snapshot); err != nil {
			return nil, err
		}
		if err := history.NoteReveal(ctx, open.stored, "export"); err != nil {
			return nil, err
		}
	}
	envelope := state.ExportOptions{Keys: summary.Keys, ShowSecrets: options.Reveal, Version: Version()}
	return state.Export(snapshot, envelope)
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
func (s *Stack) ImportState(
	ctx context.Context, export []byte, options ImportStateOptions,
) (update *Update, notes []string, err error) {
	parsed, err := state.ParseExport(export)
	if err != nil {
		return nil, nil, err
	}
	c, err := s.begin(ctx, "import", options.EditOptions)
	if err != nil {
		return nil, nil, err
	}
	defer c.Release()
	return adopt.Export{Parsed: parsed, Access: s.access(), Store: s.store, Force: options.Force}.Record(ctx, c)
}
