// Package drift turns what the engine read of live objects into a report. It stores reports, hides what is snoozed, and
// tells webhooks what is new.
package drift

import (
	"slices"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/digest"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Report says how a stack's live objects differ from their records.
type Report struct {
	Checked time.Time
	// Read is the number of objects read.
	Read int
	// Items has every object that differs at all, or could not be read.
	Items []*Item
}

// Item is one object's drift, less what is snoozed. Its Status is Clean if only notes or snoozed properties differ.
type Item struct {
	plan.Drift
	FirstSeen time.Time
	// New says that this very check was the first to see it.
	New bool
	// Snoozed lists the snoozes that hide something here.
	Snoozed []project.Snooze

	unsnoozed plan.Drift
	// recordDigest identifies the record that the object was compared with.
	recordDigest string
}

// Unsnoozed returns the drift as it was read, which is what AcceptDrift stores.
func (i *Item) Unsnoozed() *plan.Drift { return new(i.unsnoozed) }

// Drifted returns the items that are not clean.
func (r *Report) Drifted() []*Item {
	return slices.DeleteFunc(slices.Clone(r.Items), func(item *Item) bool { return item.Status == plan.Clean })
}

// Summary counts a report's resources. Checked is zero if the stack was never checked.
type Summary struct {
	Checked                       time.Time
	Drifted, New, Unread, Snoozed int
}

// Summary counts the report, which may be nil.
func (r *Report) Summary() Summary {
	if r == nil {
		return Summary{}
	}
	sum := Summary{Checked: r.Checked}
	for _, item := range r.Items {
		switch {
		case item.Status == plan.Unread:
			sum.Unread++
		case item.Status != plan.Clean:
			sum.Drifted++
			if item.New {
				sum.New++
			}
		case len(item.Snoozed) > 0:
			sum.Snoozed++
		}
	}
	return sum
}

// recordDigests identifies the present version of some records, in a way that says nothing of their secrets.
type recordDigests map[resource.Instance]string

// digestRecords digests the records of items. One with an operation in flight is left out, since it is about to change.
func digestRecords(snapshot *state.Snapshot, items []*Item) recordDigests {
	wanted := map[resource.Instance]bool{}
	for _, item := range items {
		wanted[item.Instance] = true
	}
	digests := recordDigests{}
	for _, r := range snapshot.Records {
		if wanted[r.Instance] {
			modified := r.Modified.UTC().Format(time.RFC3339Nano)
			digests[r.Instance] = digest.Short(string(r.URN), string(r.Status), modified, r.Outputs.String())
		}
	}
	for _, operation := range snapshot.Open {
		delete(digests, operation.Record.Instance)
	}
	return digests
}

// changedSince reports whether a record no longer has the digest that it had.
func (now recordDigests) changedSince(record resource.Instance, had string) bool {
	return had == "" || now[record] != had
}

// isOutdated reports whether an item's record is no longer the one that its object was compared with.
func (now recordDigests) isOutdated(item *Item) bool {
	return now.changedSince(item.Instance, item.recordDigest)
}
