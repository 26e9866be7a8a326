package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/notify"
	"github.com/cairn/cairn/engine/report/progress"
)

// longestCheck is how long a watch waits for one stack, unless its interval is longer.
const longestCheck = 30 * time.Minute

func (flags *driftFlags) watchFlags(c *cobra.Command) {
	c.Flags().Func("watch", "check again at this `interval`, such as 15m, until interrupted", func(text string) (err error) {
		if flags.watch, err = time.ParseDuration(strings.ToLower(text)); err != nil || flags.watch <= 0 {
			return errors.New("write a duration such as 90s, 15m or 6h")
		}
		return nil
	})
	c.Flags().StringVar(&flags.notify, "notify", "", "post to this Slack-compatible `URL` when drift appears or clears (or set CAIRN_NOTIFY_URL)")
}

func (a *app) scanOptions(flags driftFlags) (auto.ScanOptions, error) {
	options := auto.ScanOptions{Scope: flags.scope, Events: func(s *auto.Stack) event.Sink { return newWatcher(a.logOf(s)).event }}
	address, narrowed := flags.notify, flags.scope.Partial()
	readOnly := a.preferences.GetBool("read-only")
	if !narrowed && !readOnly {
		address = cmp.Or(address, a.env.Get("CAIRN_NOTIFY_URL"))
	}
	switch {
	case address == "":
		return options, nil
	case narrowed:
		return options, errors.New("--notify needs a check of the whole stack; to keep a resource quiet, use `cairn drift snooze`")
	case readOnly:
		return options, errors.New("--notify notes in the backend what it has sent, so it cannot be read-only")
	}
	var err error
	options.Hook, err = notify.NewHook(address)
	return options, err
}

func (a *app) sayNotified(scans []auto.Scan) {
	for _, scan := range scans {
		if scan.Notified {
			a.logOf(scan.Stack).say("Sent a notification.")
		}
	}
}

// watchDrift prints a stack when what it would print changes, and a line for each round. Only a failure to find any
// stack at the start ends it, since that is a mistake in the command.
func (a *app) watchDrift(ctx context.Context, flags driftFlags, scan auto.ScanOptions) error {
	scan.Timeout = max(longestCheck, flags.watch)
	list := func(ctx context.Context) ([]*auto.Stack, error) { return a.stacks(ctx, flags.all) }
	if stacks, err := list(ctx); len(stacks) == 0 {
		return err
	}
	var shown map[string]string
	return auto.Watch(ctx, list, auto.WatchOptions{ScanOptions: scan, Interval: flags.watch, Scanned: func(scans []auto.Scan, listErr error) {
		a.sayNotified(scans)
		switch flags.format {
		case formatJSON:
			listErr = errors.Join(listErr, json.NewEncoder(a.out).Encode(driftDigest(scans)))
		case formatMarkdown:
			listErr = errors.Join(listErr, a.printDriftMarkdown(scans, nil, flags.all))
		default:
			shown = a.showChanged(scans, shown)
		}
		drifted := 0
		for _, scan := range scans {
			drifted += scan.Report.Summary().Drifted
		}
		a.err.line(muted(fmt.Sprintf("%s checked %s: %s drifted", time.Now().Format(time.DateTime), count(len(scans), "stack"), count(drifted, "resource"))))
		if err := driftOutcome(scans, listErr); err != nil && !errors.Is(err, exitChanges) {
			a.err.report(err)
		}
	}})
}

func (a *app) showChanged(scans []auto.Scan, before map[string]string) map[string]string {
	now := map[string]string{}
	for _, scan := range scans {
		var lines []progress.Line
		if scan.Report != nil {
			for _, item := range scan.Report.Drifted() {
				lines = append(lines, driftLines(&item.Drift, false)...)
			}
		}
		name := scan.Stack.String()
		if now[name] = fmt.Sprint(scan.Report == nil, lines); now[name] != before[name] {
			a.out.lines(scanLines(scan))
		}
	}
	return now
}
