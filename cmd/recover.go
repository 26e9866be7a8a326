package cmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
)

type recoverFlags struct {
	editFlags
	adopt  []string
	forget bool
}

func (a *app) recoverCommand() *cobra.Command {
	var flags recoverFlags
	c := &cobra.Command{
		Use:   "recover",
		Short: "Settle the steps that a killed deploy left open",
		Long: "Asks providers what became of each open step, and records the answers. It repeats no call.\n" +
			"The exit code is 0 when nothing is left open.",
		Args: takes(0, 0),
		RunE: a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error { return a.recover(ctx, s, flags) }),
	}
	flags.add(c)
	a.configFileFlag(c)
	c.Flags().StringArrayVar(&flags.adopt, "adopt", nil, "say that the create of NAME made the object ID, as `NAME=ID`")
	c.Flags().BoolVar(&flags.forget, "forget-unknown", false, "take a create that cannot be looked up not to have happened")
	return c
}

func (a *app) recover(ctx context.Context, s *auto.Stack, flags recoverFlags) error {
	notes, err := s.TakeInRescued(ctx)
	if err != nil {
		return err
	}
	for _, note := range notes {
		a.out.say(note)
	}
	findings, err := s.Investigate(ctx)
	if err != nil {
		return err
	}
	if len(findings) == 0 {
		a.out.sayf("%s has no open steps; there is nothing to recover.", s)
		return nil
	}
	for _, adoption := range flags.adopt {
		if err := adopt(ctx, s, findings, adoption); err != nil {
			return err
		}
	}
	var rows [][]progress.Span
	undecided := 0
	for i, f := range findings {
		if f.Warning != "" {
			a.err.warn(f.Operation.Record.URN.Name() + ": " + f.Warning)
		}
		if f.Verdict == auto.Undecided && flags.forget {
			f = f.Forget()
		} else if f.Verdict == auto.Undecided && a.interactive() && !flags.yes {
			if f, err = a.decide(ctx, s, f); err != nil {
				return err
			}
		}
		detail, urn := plain(f.Detail), f.Operation.Record.URN
		if findings[i] = f; f.Verdict == auto.Undecided {
			undecided, detail.Tone = undecided+1, progress.Warning
		}
		rows = append(rows, []progress.Span{strong(urn.Name()), plain(urn.Type().Short()), plain(string(f.Operation.Action)), detail})
	}
	a.out.lines(table([]string{"RESOURCE", "TYPE", "IN FLIGHT", "FINDING"}, rows))

	if settled := len(findings) - undecided; settled > 0 {
		name, err := a.approve(ctx, s, flags.yes, "Record these findings in "+s.String()+"?")
		if err != nil {
			return err
		}
		update, err := s.Settle(ctx, findings, auto.EditOptions{Message: flags.message, Confirm: name})
		if err != nil {
			return err
		}
		a.out.sayf("Settled %s (version %d).", count(settled, "step"), update.Version)
	}
	if undecided > 0 {
		return fmt.Errorf("%s still open; look for the objects yourself, then pass --adopt NAME=ID for each that exists, "+
			"and --forget-unknown for the rest", count(undecided, "step"))
	}
	return nil
}

// adopt decides the finding that NAME=ID names. Either side may hold "=".
func adopt(ctx context.Context, s *auto.Stack, findings []auto.Finding, adoption string) (err error) {
	at, id := -1, ""
	for i, f := range findings {
		urn := f.Operation.Record.URN
		for _, name := range []string{string(urn), urn.Name()} {
			if rest, found := strings.CutPrefix(adoption, name+"="); found && at >= 0 {
				return fmt.Errorf("several open steps are named %q; give the URN", name)
			} else if found {
				at, id = i, rest
			}
		}
	}
	if at < 0 || id == "" {
		return fmt.Errorf("--adopt %s names no open step; write NAME=ID", adoption)
	}
	findings[at], err = s.Adopt(ctx, findings[at], id)
	return err
}

// decide asks the operator what became of a step.
func (a *app) decide(ctx context.Context, s *auto.Stack, f auto.Finding) (auto.Finding, error) {
	record := f.Operation.Record
	a.err.line(strong(record.URN.Name()), plain("  "+record.URN.Type().Short()+": "+f.Detail))
	a.err.lines(indented(2, progress.Properties(record.Inputs)))
	for {
		switch answer, err := a.ask(ctx, "Its id to adopt it, `forget`, or nothing to leave it open:"); {
		case err != nil || answer == "":
			return f, err
		case answer == "forget":
			return f.Forget(), nil
		default:
			adopted, err := s.Adopt(ctx, f, answer)
			if err == nil {
				return adopted, nil
			}
			a.err.report(err)
		}
	}
}

func (a *app) cancelCommand() *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:   "cancel [STACK]",
		Short: "Take the stack's lock away from a run that is dead",
		Long:  "Frees the lock; its holder can then write no more. A local backend frees a dead process's lock by itself.",
		Args:  takes(0, 1),
	}
	c.RunE = func(c *cobra.Command, args []string) error {
		ctx := c.Context()
		s, err := a.stackFromArgument(ctx, args)
		if err != nil {
			return err
		}
		summary, err := s.Summary(ctx)
		if err != nil {
			return err
		}
		if summary.Lock == nil {
			a.out.sayf("%s is not locked.", s)
		} else if _, err := a.approve(ctx, s, yes, fmt.Sprintf("Take the lock of %s from %s?", s, summary.Lock)); err != nil {
			return err
		} else if err := s.Cancel(ctx); err != nil {
			return err
		} else {
			a.out.sayf("Took the lock of %s from %s.", s, summary.Lock)
		}
		if summary.Open > 0 {
			a.err.sayf("It has %s; `cairn recover` settles them.", count(summary.Open, "open step"))
		}
		return nil
	}
	yesFlag(c.Flags(), &yes)
	return c
}
