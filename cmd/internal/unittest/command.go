// Package unittest holds `cairn test`, which runs a project's unit tests.
package unittest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/exit"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/workspace"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/suite"
)

// watchInterval is how often --watch looks for a saved file.
const watchInterval = 300 * time.Millisecond

// tester is one run of `cairn test`.
type tester struct {
	proc *process.Process
	open *workspace.Opener

	options   auto.TestOptions
	junitFile string
	watch     bool
	verbose   bool
}

// Command returns `cairn test`.
func Command(proc *process.Process, open *workspace.Opener) *cobra.Command {
	t := &tester{proc: proc, open: open}
	c := &cobra.Command{
		Use:   "test [FILE|FOLDER...]",
		Short: "Run the project's unit tests, with no cloud, provider or key",
		RunE:  open.OnProject(t.run),
	}
	flags := c.Flags()
	const filterUsage = "run only the tests whose full name matches this regular `expression`"
	flags.FuncP("filter", "t", filterUsage, func(text string) (err error) {
		t.options.Filter, err = regexp.Compile("(?i)" + text)
		return err
	})
	flags.StringVar(&t.junitFile, "junit", "", "also write the results to this `file`, as JUnit XML")
	flags.BoolVarP(&t.watch, "watch", "w", false, "run again whenever a file of the project is saved")
	flags.BoolVarP(&t.verbose, "verbose", "v", false, "show what passing tests print too")
	return c
}

func (t *tester) run(ctx context.Context, p *auto.Project, paths []string) error {
	for _, path := range paths {
		t.options.Paths = append(t.options.Paths, t.proc.Path(path))
	}
	t.options.Done = func(file suite.File) {
		if len(file.Tests) > 0 {
			t.proc.Out.Lines(fileLines(file, t.verbose))
		}
	}
	if t.watch {
		return t.runOnEverySave(ctx, p.Dir)
	}
	return t.runOnce(ctx, p)
}

func (t *tester) runOnce(ctx context.Context, p *auto.Project) error {
	files, err := p.Test(ctx, t.options)
	if err != nil {
		return err
	}
	if t.junitFile != "" {
		var report bytes.Buffer
		encodeErr := suite.WriteJUnit(&report, files)
		writeErr := atomic.WriteFile(t.proc.Path(t.junitFile), &report)
		if err := errors.Join(encodeErr, writeErr); err != nil {
			return err
		}
	}
	passed := suite.Count(suite.Passed, files...)
	failed := suite.Count(suite.Failed, files...)
	skipped := suite.Count(suite.Skipped, files...)
	if passed+failed+skipped == 0 {
		return fmt.Errorf("no test ran in %s; check --filter, and that they call it() or test()",
			layout.Count(len(files), "file"))
	}
	t.proc.Out.Line(summaryLine(passed, skipped, failed)...)
	if failed > 0 {
		return exit.Failure
	}
	return nil
}

// runOnEverySave ends only at an interrupt, which is no error.
func (t *tester) runOnEverySave(ctx context.Context, dir string) error {
	tested := ""
	for first := true; ctx.Err() == nil; first = false {
		if now := suite.Fingerprint(dir); first || now != tested {
			tested = now
			if err := t.reopenAndRun(ctx); err != nil && !errors.Is(err, exit.Failure) && ctx.Err() == nil {
				t.proc.Err.Report(err)
			}
			t.proc.Err.Say("Watching for changes.")
		}
		time.Sleep(watchInterval)
	}
	return nil
}

// reopenAndRun reads the project file again, since it may be the file that was saved.
func (t *tester) reopenAndRun(ctx context.Context) error {
	p, err := t.open.Project(ctx)
	if err != nil {
		return err
	}
	return t.runOnce(ctx, p)
}
