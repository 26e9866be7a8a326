package drift

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
)

// longestCheck is how long a watch waits for one stack, unless its interval is longer.
const longestCheck = 30 * time.Minute

// watch checks until it is interrupted, and prints a line for each round. Errors are printed and do not end it. The
// exception is finding no stack at the start, which is a mistake in the command.
func (k *checker) watch(ctx context.Context, options auto.ScanOptions) error {
	options.Timeout = max(longestCheck, k.interval)
	list := func(ctx context.Context) ([]*auto.Stack, error) { return k.find.Stacks(ctx, k.allStacks) }
	if stacks, err := list(ctx); len(stacks) == 0 {
		return err
	}
	text := &changePrinter{stdout: k.proc.Out}
	return auto.Watch(ctx, list, auto.WatchOptions{
		ScanOptions: options,
		Interval:    k.interval,
		Scanned:     func(scans []auto.Scan, listErr error) { k.printRound(scans, listErr, text) },
	})
}

func (k *checker) printRound(scans []auto.Scan, listErr error, text *changePrinter) {
	k.sayNotified(scans)
	var printErr error
	switch k.format {
	case cmdline.JSON:
		printErr = json.NewEncoder(k.proc.Out).Encode(scansJSON(scans))
	case cmdline.Markdown:
		printErr = k.printMarkdown(scans, nil)
	default:
		text.print(scans)
	}
	k.proc.Err.Line(layout.Spanf(styled.Muted, "%s checked %s: %s drifted",
		time.Now().Format(time.DateTime),
		layout.Count(len(scans), "stack"),
		layout.Count(countDrifted(scans), "resource")))
	if err := errors.Join(listErr, printErr, scanErrors(scans)); err != nil {
		k.proc.Err.Report(err)
	}
}

// changePrinter prints a stack only when its drift differs from the round before.
type changePrinter struct {
	stdout *output.Printer
	// last holds each stack's drift in the round before, as text that is only compared.
	last map[string]string
}

func (p *changePrinter) print(scans []auto.Scan) {
	now := map[string]string{}
	for _, scan := range scans {
		var lines []styled.Line
		if scan.Report != nil {
			for _, item := range scan.Report.Drifted() {
				lines = append(lines, view.Drift(&item.Drift, false)...)
			}
		}
		name := scan.Stack.String()
		now[name] = fmt.Sprint(scan.Report == nil, lines)
		if now[name] != p.last[name] {
			p.stdout.Lines(scanLines(scan))
		}
	}
	p.last = now
}
