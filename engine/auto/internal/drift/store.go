package drift

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/document"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

const (
	reportDocument = "drift"
	reportFormat   = 1
)

// Store keeps a stack's last report in its backend.
type Store struct{ Stack *state.Stack }

// Last returns the stored report with its secrets sealed, or nil if the stack was never checked.
func (s Store) Last(ctx context.Context, snoozes []project.Snooze) (*Report, error) {
	stored, err := s.read(ctx)
	if err != nil || stored.Checked.IsZero() {
		return nil, err
	}
	var decoder codec
	report := &Report{Checked: stored.Checked, Read: stored.Read}
	report.Items = document.Convert(stored.Items, decoder.decodeItem)
	for _, item := range report.Items {
		item.New = item.FirstSeen.Equal(stored.Checked)
	}
	report.applySnoozes(snoozes)
	return report, decoder.Err
}

// Prune drops the stored items whose records have changed since they were read.
func (s Store) Prune(ctx context.Context) error {
	report, err := s.Last(ctx, nil)
	if err != nil || report == nil || len(report.Items) == 0 {
		return nil // a report that cannot be read is written afresh by the next check
	}
	snapshot, err := s.Stack.Load(ctx)
	if err != nil {
		return err
	}
	now := digestRecords(snapshot, report.Items)
	return s.change(ctx, func(stored *storedReport) {
		stored.Items = slices.DeleteFunc(stored.Items, func(item storedItem) bool {
			return now.changedSince(item.Instance, item.RecordDigest)
		})
	})
}

// dateItems gives a new report's items the date on which the stored report first saw them. Drift in an object that
// could not be read last time is new.
func (s Store) dateItems(ctx context.Context, report *Report) {
	last, _ := s.read(ctx) // without it every item is new
	seen := map[resource.Instance]storedItem{}
	for _, item := range last.Items {
		seen[item.Instance] = item
	}
	for _, item := range report.Items {
		earlier, wasSeen := seen[item.Instance]
		if wasSeen && (earlier.Status != plan.Unread || item.Status == plan.Unread) {
			item.FirstSeen, item.New = earlier.FirstSeen, false
		}
	}
}

func (s Store) read(ctx context.Context) (storedReport, error) {
	var stored storedReport
	err := document.Read(ctx, s.Stack, reportDocument, reportFormat, &stored)
	return stored, err
}

// change edits the stored report atomically. It is only a cache, so one that cannot be read starts afresh.
func (s Store) change(ctx context.Context, apply func(*storedReport)) error {
	return s.Stack.Documents().Change(ctx, reportDocument, func(old []byte) ([]byte, error) {
		var stored storedReport
		if document.Decode(reportDocument, old, reportFormat, &stored) != nil {
			stored = storedReport{}
		}
		apply(&stored)
		stored.Version = reportFormat
		return json.Marshal(stored)
	})
}
