package auto

import (
	"context"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/drift"
	"github.com/cairn/cairn/engine/auto/internal/recovery"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/notify"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

type (
	// DriftReport says how a stack's live objects differ from their records.
	DriftReport = drift.Report
	// DriftItem is one object's drift, less what is snoozed.
	DriftItem = drift.Item
	// DriftSummary counts a report's resources.
	DriftSummary = drift.Summary
	// Snooze hides a property from drift reports until a date. Deploys are not affected.
	Snooze = project.Snooze
)

// DriftOptions shapes a drift check.
type DriftOptions struct {
	Scope plan.Scope
	// Events gets each object's drift as it is read, less what is snoozed.
	Events event.Sink
}

// CheckDrift reads the live objects. It takes no lock and changes no record; the report is kept for LastDrift,
// unless the workspace is read-only. A refresh is CheckDrift followed by AcceptDrift.
func (s *Stack) CheckDrift(ctx context.Context, options DriftOptions) (*DriftReport, error) {
	open, sealed, err := s.openWithState(ctx)
	if err != nil {
		return nil, err
	}
	recovery.WarnIfInterrupted(ctx, open.stored, sealed, options.Events)
	drifts, err := newRunner(s, open).ReadDrift(ctx, sealed, options.Scope, options.Events)
	if err != nil {
		return nil, err
	}
	check := drift.Check{
		Store: drift.Store{Stack: open.stored}, Key: open.key.Key, Snoozes: open.file.Snoozes,
		Partial: options.Scope.Partial(), ReadOnly: s.workspace().ReadOnly(), Events: options.Events,
	}
	return check.Report(ctx, sealed, drifts)
}

// LastDrift returns the stored report, or nil if the stack was never checked. It needs no key. What has been
// deployed or accepted since is left out.
func (s *Stack) LastDrift(ctx context.Context) (*DriftReport, error) {
	snoozes, err := s.Snoozes()
	if err != nil {
		return nil, err
	}
	return drift.Store{Stack: s.stored()}.Last(ctx, snoozes)
}

// AcceptDrift stores in state exactly what a report read of the given resources, or of all if urns is nil. It fails
// with ErrStale if one of their records has changed since.
func (s *Stack) AcceptDrift(
	ctx context.Context, report *DriftReport, urns []resource.URN, options EditOptions,
) (*Update, error) {
	accepted, err := drift.Accept(report, urns)
	if err != nil {
		return nil, err
	}
	c, err := s.begin(ctx, "refresh", options)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	return c.AcceptDrift(ctx, accepted)
}

// Notify tells a webhook of the resources whose drift has appeared or cleared since it was last told, and reports
// whether there were any. The report must come from a check of the whole stack.
//
// What was told is kept in the backend, so a restart or a second watcher does not repeat it. A message that could
// not be delivered is sent by the next call.
func (s *Stack) Notify(ctx context.Context, hook *notify.Hook, report *DriftReport) (sent bool, err error) {
	if err := s.workspace().writable(); err != nil {
		return false, err
	}
	return drift.Notifier{Stack: s.stored(), Hook: hook}.Notify(ctx, report)
}

// ParseSnoozeEnd reads the end of a snooze: a span such as 12h, 7d or 2w, a date, or an RFC 3339 time.
func ParseSnoozeEnd(text string, now time.Time) (time.Time, error) {
	return drift.ParseSnoozeEnd(text, now)
}

// Snoozes lists the stack file's snoozes, those that have ended too.
func (s *Stack) Snoozes() ([]Snooze, error) {
	file, err := s.location().Load()
	if err != nil {
		return nil, err
	}
	return file.Snoozes, nil
}

// Snooze writes a snooze to the stack file, in place of any for the same property. It refuses a resource or a
// property that the stack does not have, since that would hide nothing.
func (s *Stack) Snooze(ctx context.Context, snooze Snooze) error {
	reports := drift.Store{Stack: s.stored()}
	if err := reports.CheckSnooze(ctx, snooze); err != nil {
		return err
	}
	return s.editFile(func(file *project.StackFile) error { return drift.AddSnooze(file, snooze) })
}

// Unsnooze removes the snooze of a resource's property, or with an empty path that of the whole resource.
func (s *Stack) Unsnooze(name string, path resource.Path) error {
	return s.editFile(func(file *project.StackFile) error { return drift.RemoveSnooze(file, name, path) })
}
