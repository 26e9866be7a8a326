package drift

import (
	"context"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/document"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Check makes the report of one drift check.
type Check struct {
	Store Store
	// Key seals the secrets of the stored report.
	Key     state.Crypter
	Snoozes []project.Snooze
	// Partial says that only some of the stack's objects are read.
	Partial bool
	// ReadOnly keeps the report from being stored.
	ReadOnly bool
	Events   event.Sink
}

// Report compares what was read with the stored report, and stores it. Before is the state that the engine started
// from.
func (c Check) Report(ctx context.Context, before *state.Snapshot, drifts []*plan.Drift) (*Report, error) {
	report := &Report{Checked: time.Now(), Read: len(drifts)}
	for _, d := range drifts {
		if d.Status != plan.Clean || d.Live != nil {
			report.Items = append(report.Items, &Item{Drift: *d, unsnoozed: *d, FirstSeen: report.Checked, New: true})
		}
	}
	if err := c.dropDeployedMeanwhile(ctx, report, before); err != nil {
		return nil, err
	}
	c.Store.dateItems(ctx, report)
	if !c.ReadOnly {
		if err := c.save(ctx, report, drifts); err != nil {
			sinks.Warn(c.Events, "the drift report was not stored: "+err.Error())
		}
	}
	report.applySnoozes(c.Snoozes)
	return report, nil
}

// dropDeployedMeanwhile leaves out what a deploy changed while it was being read, which is not drift.
func (c Check) dropDeployedMeanwhile(ctx context.Context, report *Report, before *state.Snapshot) error {
	if len(report.Items) == 0 {
		return nil
	}
	now, err := c.Store.Stack.Load(ctx)
	if err != nil {
		return err
	}
	digests := digestRecords(before, report.Items)
	for _, item := range report.Items {
		item.recordDigest = digests[item.Instance]
	}
	if now.Serial != before.Serial {
		report.Items = slices.DeleteFunc(report.Items, digestRecords(now, report.Items).isOutdated)
	}
	return nil
}

// save stores the report's items in place of those of the objects that were read again.
func (c Check) save(ctx context.Context, report *Report, drifts []*plan.Drift) error {
	encoder := codec{document.Codec{Key: c.Key}}
	fresh := document.Convert(report.Drifted(), encoder.encodeItem)
	if encoder.Err != nil {
		return encoder.Err
	}
	readAgain := map[resource.Instance]bool{}
	for _, d := range drifts {
		readAgain[d.Instance] = true
	}
	return c.Store.change(ctx, func(stored *storedReport) {
		kept := slices.DeleteFunc(stored.Items, func(item storedItem) bool {
			return readAgain[item.Instance] || !c.Partial
		})
		stored.Items = append(fresh, kept...)
		// A partial check says nothing of the rest, so it dates the report only if there is drift to show.
		if !c.Partial || stored.Checked.IsZero() && len(stored.Items) > 0 {
			stored.Checked, stored.Read = report.Checked, report.Read
		}
	})
}
