package cmd

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// driftOf checks the named resources, or the whole stack. A snooze hides only what was not asked for by name.
func (a *app) driftOf(ctx context.Context, s *auto.Stack, names []string) (*auto.DriftReport, []*auto.DriftItem, error) {
	report, err := s.CheckDrift(ctx, auto.DriftOptions{Scope: plan.Scope{Targets: names}, Events: a.messages()})
	if err != nil {
		return nil, nil, err
	}
	if len(names) == 0 {
		return report, report.Drifted(), nil
	}
	return report, slices.DeleteFunc(slices.Clone(report.Items), func(item *auto.DriftItem) bool {
		return item.Unsnoozed().Status == plan.Clean
	}), nil
}

func (a *app) acceptCommand() *cobra.Command {
	op := &operation{kind: refreshing}
	c := a.operationCommand(op, "accept [RESOURCE...]", "Store drifted objects in state as they are")
	c.Args = takes(0, -1)
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, names []string) error {
		report, items, err := a.driftOf(ctx, s, names)
		if err != nil {
			return err
		}
		op.stack = s
		return a.accept(ctx, op, report, items)
	})
	op.approvalFlags(c.Flags())
	return c
}

func (a *app) revertCommand() *cobra.Command {
	op := &operation{kind: updating}
	op.preview.Refresh = true
	c := a.operationCommand(op, "revert [RESOURCE...]", "Put drifted objects back as the program declares them")
	c.Args = takes(0, -1)
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, names []string) error {
		_, items, err := a.driftOf(ctx, s, names)
		if err != nil {
			return err
		}
		if len(items) == 0 {
			a.err.say("There is no drift to revert.")
			return nil
		}
		for _, item := range items {
			op.preview.Scope.Targets = append(op.preview.Scope.Targets, string(item.URN))
		}
		return a.operate(ctx, op)
	})
	op.steeringFlags(c.Flags())
	return c
}

func (a *app) snoozeCommand() *cobra.Command {
	var reason, until string
	c := &cobra.Command{
		Use:   "snooze [RESOURCE [PROPERTY]]",
		Short: "Hide a property from drift reports for a while, or list what is hidden",
		Long:  "Writes a snooze to the stack file. Deploys are not affected.\nWithout a property it covers the whole resource; without a resource it lists the snoozes.",
		Args:  takes(0, 2),
	}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		if len(args) == 0 {
			return a.listSnoozes(s)
		}
		if reason == "" || until == "" {
			return errors.New("a snooze needs --reason, and --for or --until, as in --reason \"load test\" --for 7d")
		}
		path, pathErr := propertyArgument(args)
		end, endErr := auto.ParseSnoozeEnd(until, time.Now())
		if err := errors.Join(pathErr, endErr); err != nil {
			return err
		}
		if err := s.Snooze(ctx, auto.Snooze{Resource: args[0], Path: path, Reason: reason, Until: end}); err != nil {
			return err
		}
		a.err.sayf("Snoozed %s until %s.", strings.Join(args, " "), end.Local().Format(minutes))
		return nil
	})
	c.Flags().StringVar(&reason, "reason", "", "why the drift is expected")
	c.Flags().StringVar(&until, "for", "", "how long the snooze lasts: a `span` such as 12h, 7d or 2w")
	c.Flags().StringVar(&until, "until", "", "`when` the snooze ends: a date, or an RFC 3339 time")
	return c
}

func (a *app) unsnoozeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unsnooze RESOURCE [PROPERTY]", Short: "End a snooze", Args: takes(1, 2),
		RunE: a.onStack(func(_ context.Context, s *auto.Stack, args []string) error {
			path, err := propertyArgument(args)
			if err != nil {
				return err
			}
			return s.Unsnooze(args[0], path)
		}),
	}
}

func propertyArgument(args []string) (resource.Path, error) {
	if len(args) < 2 {
		return nil, nil
	}
	return resource.ParsePath(args[1])
}

func (a *app) listSnoozes(s *auto.Stack) error {
	snoozes, err := s.Snoozes()
	if err != nil {
		return err
	}
	var rows [][]progress.Span
	for _, snooze := range snoozes {
		end := plain(snooze.Until.Local().Format(minutes))
		if snooze.Until.Before(time.Now()) {
			end = muted(end.Text + " (ended)")
		}
		rows = append(rows, []progress.Span{strong(snooze.Resource), plain(snooze.Path.String()), end, plain(snooze.Reason)})
	}
	a.out.lines(table([]string{"RESOURCE", "PROPERTY", "UNTIL", "REASON"}, rows))
	return nil
}
