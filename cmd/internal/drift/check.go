package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/preferences"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/notify"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/markdown"
)

// checker checks the stacks that the flags name, once or repeatedly.
type checker struct {
	proc  *process.Process
	prefs *preferences.Preferences
	find  *workspace.Finder

	allStacks bool
	scope     plan.Scope
	format    cmdline.Format
	// interval is --watch, and 0 for a single check.
	interval  time.Duration
	notifyURL string
}

func (k *checker) addFlags(c *cobra.Command) {
	flags := c.Flags()
	flags.BoolVar(&k.allStacks, "all", false,
		"check every stack of the workspace; --stack narrows it, and may be a pattern")
	k.format.AddJSONFlag(c)
	k.format.AddFormatFlag(c, cmdline.Markdown)
	cmdline.ScopeFlags(flags, &k.scope)
	flags.Func("watch", "check again at this `interval`, such as 15m, until interrupted", func(text string) error {
		interval, err := time.ParseDuration(strings.ToLower(text))
		if err != nil || interval <= 0 {
			return errors.New("write a duration such as 90s, 15m or 6h")
		}
		k.interval = interval
		return nil
	})
	flags.StringVar(&k.notifyURL, "notify", "",
		"post to this Slack-compatible `URL` when drift appears or clears (or set CAIRN_NOTIFY_URL)")
}

func (k *checker) run(ctx context.Context) error {
	options, err := k.scanOptions()
	if err != nil {
		return err
	}
	if k.interval > 0 {
		return k.watch(ctx, options)
	}
	stacks, listErr := k.find.Stacks(ctx, k.allStacks)
	if len(stacks) == 0 {
		return listErr
	}
	scans := auto.ScanDrift(ctx, stacks, options)
	k.sayNotified(scans)
	var printErr error
	switch k.format {
	case cmdline.JSON:
		printErr = k.proc.Out.JSON(scansJSON(scans))
	case cmdline.Markdown:
		printErr = k.printMarkdown(scans, listErr)
	default:
		for _, scan := range scans {
			k.proc.Out.Lines(scanLines(scan))
		}
	}
	if err := errors.Join(listErr, printErr, scanErrors(scans)); err != nil {
		return err
	}
	if countDrifted(scans) > 0 {
		return exit.Changes
	}
	return nil
}

// scanOptions refuses --notify for a partial or read-only check. CAIRN_NOTIFY_URL is ignored for those.
func (k *checker) scanOptions() (auto.ScanOptions, error) {
	options := auto.ScanOptions{
		Scope:  k.scope,
		Events: func(s *auto.Stack) event.Sink { return view.Messages(view.LogOf(k.proc.Err, s)) },
	}
	address := k.notifyURL
	if !k.scope.Partial() && !k.prefs.ReadOnly() {
		address = cmp.Or(address, k.proc.Env.Get("CAIRN_NOTIFY_URL"))
	}
	switch {
	case address == "":
		return options, nil
	case k.scope.Partial():
		return options, errors.New("--notify needs a check of the whole stack; " +
			"to keep a resource quiet, use `cairn drift snooze`")
	case k.prefs.ReadOnly():
		return options, errors.New("--notify notes in the backend what it has sent, so it cannot be read-only")
	}
	var err error
	options.Hook, err = notify.NewHook(address)
	return options, err
}

func (k *checker) sayNotified(scans []auto.Scan) {
	for _, scan := range scans {
		if scan.Notified {
			view.LogOf(k.proc.Err, scan.Stack).Say("Sent a notification.")
		}
	}
}

// printMarkdown ends the report with a marker, by which CI finds its earlier comment.
func (k *checker) printMarkdown(scans []auto.Scan, listErr error) error {
	stacks := k.find.Pattern()
	if !k.find.NamesMany(k.allStacks) && len(scans) == 1 {
		stacks = scans[0].Stack.String()
	}
	_, err := io.WriteString(k.proc.Out, scansMarkdown(scans, listErr)+markdown.Marker("drift", stacks))
	return err
}

// scanErrors counts an object that could not be read as an error, since it is not known to be clean.
func scanErrors(scans []auto.Scan) error {
	var errs []error
	for _, scan := range scans {
		if scan.Err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", scan.Stack, scan.Err))
		} else if unread := scan.Report.Summary().Unread; unread > 0 {
			errs = append(errs, fmt.Errorf("%s: %s could not be read", scan.Stack, layout.Count(unread, "resource")))
		}
	}
	return errors.Join(errs...)
}

func countDrifted(scans []auto.Scan) int {
	drifted := 0
	for _, scan := range scans {
		drifted += scan.Report.Summary().Drifted
	}
	return drifted
}
