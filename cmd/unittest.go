package cmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/suite"
)

// watchInterval is how often --watch looks for a saved file.
const watchInterval = 300 * time.Millisecond

type testRun struct {
	*app
	options        auto.TestOptions
	junit          string
	watch, verbose bool
}

func (a *app) testCommand() *cobra.Command {
	t := &testRun{app: a}
	t.options.Done = t.show
	c := &cobra.Command{
		Use: "test [FILE|FOLDER...]", Short: "Run the project's unit tests, with no cloud, provider or key",
		RunE: func(c *cobra.Command, paths []string) error {
			for _, path := range paths {
				t.options.Paths = append(t.options.Paths, a.path(path))
			}
			if t.watch {
				return t.repeat(c.Context())
			}
			return t.once(c.Context())
		},
	}
	c.Flags().FuncP("filter", "t", "run only the tests whose full name matches this regular `expression`", func(text string) (err error) {
		t.options.Filter, err = regexp.Compile("(?i)" + text)
		return err
	})
	c.Flags().StringVar(&t.junit, "junit", "", "also write the results to this `file`, as JUnit XML")
	c.Flags().BoolVarP(&t.watch, "watch", "w", false, "run again whenever a file of the project is saved")
	c.Flags().BoolVarP(&t.verbose, "verbose", "v", false, "show what passing tests print too")
	return c
}

func (t *testRun) once(ctx context.Context) error {
	p, err := t.project(ctx)
	if err != nil {
		return err
	}
	files, err := p.Test(ctx, t.options)
	if err != nil {
		return err
	}
	if t.junit != "" {
		var report bytes.Buffer
		if err := errors.Join(suite.WriteJUnit(&report, files), atomic.WriteFile(t.path(t.junit), &report)); err != nil {
			return err
		}
	}
	passed, failed, skipped := suite.Count(suite.Passed, files...), suite.Count(suite.Failed, files...), suite.Count(suite.Skipped, files...)
	if passed+failed+skipped == 0 {
		return fmt.Errorf("no test ran in %s; check --filter, and that they call it() or test()", count(len(files), "file"))
	}
	summary := progress.Line{strong("Tests: "), span(progress.Added, "%d passed", passed)}
	if skipped > 0 {
		summary = append(summary, span(progress.Muted, ", %d skipped", skipped))
	}
	if failed > 0 {
		summary, err = append(summary, plain(", "), span(progress.Removed, "%d failed", failed)), exitError
	}
	t.out.line(summary...)
	return err
}

// repeat ends only at an interrupt, which is no error.
func (t *testRun) repeat(ctx context.Context) error {
	p, err := t.project(ctx)
	if err != nil {
		return err
	}
	for seen := "\x00"; ctx.Err() == nil; time.Sleep(watchInterval) {
		if now := suite.Fingerprint(p.Dir); now != seen {
			seen = now
			if err := t.once(ctx); err != nil && !errors.Is(err, exitError) && ctx.Err() == nil {
				t.err.report(err)
			}
			t.err.say("Watching for changes.")
		}
	}
	return nil
}

func (t *testRun) show(file suite.File) {
	if len(file.Tests) == 0 {
		return
	}
	lines := []progress.Line{{strong(file.Path)}}
	for _, test := range file.Tests {
		sign := map[suite.Status]progress.Span{
			suite.Passed: span(progress.Added, "  ✓ "), suite.Failed: span(progress.Removed, "  ✗ "), suite.Skipped: muted("  - "),
		}[test.Status]
		lines = append(lines, progress.Line{sign, plain(test.Name)})
		for i := 0; i < len(test.Logs) && (t.verbose || test.Failure != nil); i++ {
			for _, text := range progress.EscapeLines(test.Logs[i]) {
				lines = append(lines, progress.Line{{Text: "      │ " + text, Tone: progress.Muted}})
			}
		}
		if test.Failure == nil {
			continue
		}
		for _, text := range progress.EscapeLines(test.Failure.Error()) {
			tone := progress.Plain
			if strings.HasPrefix(text, "- ") {
				tone = progress.Added
			} else if strings.HasPrefix(text, "+ ") {
				tone = progress.Removed
			}
			lines = append(lines, progress.Line{{Text: "      " + text, Tone: tone}})
		}
		lines = append(lines, nil)
	}
	t.out.lines(append(lines, nil))
}
