package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// driftFlags shapes a drift check.
type driftFlags struct {
	all    bool
	scope  plan.Scope
	format format
	watch  time.Duration
	notify string
}

func (a *app) driftCommand() *cobra.Command {
	var flags driftFlags
	c := &cobra.Command{
		Use:   "drift",
		Short: "Find what has changed behind Cairn's back",
		Long:  "Reads the live objects and compares them with state. It changes neither.\nThe exit code is 0 if all is clean, 2 for drift and 1 for an error.",
		Args:  takes(0, 0),
		RunE:  func(c *cobra.Command, _ []string) error { return a.drift(c.Context(), flags) },
	}
	c.Flags().BoolVar(&flags.all, "all", false, "check every stack of the workspace; --stack narrows it, and may be a pattern")
	flags.format.jsonFlag(c)
	flags.format.formatFlag(c, formatMarkdown)
	parallelFlag(c.Flags())
	runProgramFlag(c.PersistentFlags(), &a.runProgram)
	scopeFlags(c.Flags(), &flags.scope)
	flags.watchFlags(c)
	a.configFileFlag(c)
	c.AddCommand(a.acceptCommand(), a.revertCommand(), a.snoozeCommand(), a.unsnoozeCommand())
	return c
}

func (a *app) drift(ctx context.Context, flags driftFlags) error {
	options, err := a.scanOptions(flags)
	if err != nil {
		return err
	}
	if flags.watch > 0 {
		return a.watchDrift(ctx, flags, options)
	}
	stacks, listErr := a.stacks(ctx, flags.all)
	if len(stacks) == 0 {
		return listErr
	}
	scans := auto.ScanDrift(ctx, stacks, options)
	a.sayNotified(scans)
	switch flags.format {
	case formatJSON:
		listErr = errors.Join(listErr, a.printJSON(driftDigest(scans)))
	case formatMarkdown:
		listErr = errors.Join(listErr, a.printDriftMarkdown(scans, listErr, flags.all))
	default:
		for _, scan := range scans {
			a.out.lines(scanLines(scan))
		}
	}
	return driftOutcome(scans, listErr)
}

// driftOutcome returns the scans' errors, and without any exitChanges if there is drift. What could not be read is
// an error: it is not known to be clean.
func driftOutcome(scans []auto.Scan, err error) error {
	errs, drifted := []error{err}, false
	for _, scan := range scans {
		sum := scan.Report.Summary()
		drifted = drifted || sum.Drifted > 0
		if scan.Err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", scan.Stack, scan.Err))
		} else if sum.Unread > 0 {
			errs = append(errs, fmt.Errorf("%s: %s could not be read", scan.Stack, count(sum.Unread, "resource")))
		}
	}
	if err := errors.Join(errs...); err != nil || !drifted {
		return err
	}
	return exitChanges
}

func scanLines(scan auto.Scan) []progress.Line {
	title := progress.Line{strong(scan.Stack.String()), plain(": ")}
	if scan.Report == nil {
		return []progress.Line{append(title, span(progress.Removed, "not checked"))}
	}
	sum := scan.Report.Summary()
	switch {
	case sum.Drifted > 0:
		title = append(title, span(progress.Warning, "drift in %d of %s", sum.Drifted, count(scan.Report.Read, "resource")))
	case sum.Unread > 0:
		title = append(title, span(progress.Warning, "%d of %s unread", sum.Unread, count(scan.Report.Read, "resource")))
	default:
		title = append(title, span(progress.Added, "no drift in %s", count(scan.Report.Read, "resource")))
	}
	if sum.Snoozed > 0 {
		title = append(title, span(progress.Muted, " (%d snoozed)", sum.Snoozed))
	}
	lines := []progress.Line{title}
	for _, item := range scan.Report.Drifted() {
		entry := driftLines(&item.Drift, false)
		if !item.New {
			entry[0] = append(entry[0], muted("  first seen "+item.FirstSeen.Local().Format(minutes)))
		}
		lines = append(lines, entry...)
	}
	return lines
}

// driftLines lays out one object's drift, from state to live.
func driftLines(d *plan.Drift, withNotes bool) []progress.Line {
	status, glyph, properties := d.Status, progress.DriftGlyph(d.Status), d.Properties
	if withNotes {
		properties = slices.Concat(properties, d.Notes)
	}
	if status == plan.Clean {
		status, glyph = "changed in what the program does not set", progress.Glyph(plan.Update)
	}
	var body []progress.Line
	for _, p := range properties {
		body = append(body, progress.Differences([]resource.Difference{{Path: p.Path, Old: p.State, New: p.Live}})...)
		if !p.Code.IsNull() && !resource.Equivalent(p.Code, p.State) {
			body = append(body, append(progress.Line{muted("  the code has ")}, progress.Inline(p.Code, progress.Muted)...))
		}
	}
	if d.Error != "" {
		for _, text := range progress.EscapeLines(d.Error) {
			body = append(body, progress.Line{{Text: text}})
		}
	}
	head := progress.Line{
		plain("  "), glyph, plain("  "), strong(d.URN.Name()), plain("  " + d.URN.Type().Short() + "  "),
		span(glyph.Tone, "%s", status), muted("  " + d.Source.String()),
	}
	return append([]progress.Line{head}, indented(7, body)...)
}
