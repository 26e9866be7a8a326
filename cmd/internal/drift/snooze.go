package drift

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/resource"
)

func (cmds Commands) snooze() *cobra.Command {
	var reason, until string
	c := &cobra.Command{
		Use:   "snooze [RESOURCE [PROPERTY]]",
		Short: "Hide a property from drift reports for a while, or list what is hidden",
		Long: "Writes a snooze to the stack file. Deploys are not affected.\n" +
			"Without a property it covers the whole resource; without a resource it lists the snoozes.",
		Args: cmdline.Takes(0, 2),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		if len(args) == 0 {
			return listSnoozes(cmds.Proc.Out, s)
		}
		if reason == "" || until == "" {
			return errors.New(`a snooze needs --reason, and --for or --until, as in --reason "load test" --for 7d`)
		}
		path, pathErr := propertyArgument(args)
		end, endErr := auto.ParseSnoozeEnd(until, time.Now())
		if err := errors.Join(pathErr, endErr); err != nil {
			return err
		}
		if err := s.Snooze(ctx, auto.Snooze{Resource: args[0], Path: path, Reason: reason, Until: end}); err != nil {
			return err
		}
		cmds.Proc.Err.Sayf("Snoozed %s until %s.", strings.Join(args, " "), layout.Time(end))
		return nil
	})
	c.Flags().StringVar(&reason, "reason", "", "why the drift is expected")
	c.Flags().StringVar(&until, "for", "", "how long the snooze lasts: a `span` such as 12h, 7d or 2w")
	c.Flags().StringVar(&until, "until", "", "`when` the snooze ends: a date, or an RFC 3339 time")
	return c
}

func (cmds Commands) unsnooze() *cobra.Command {
	c := &cobra.Command{Use: "unsnooze RESOURCE [PROPERTY]", Short: "End a snooze", Args: cmdline.Takes(1, 2)}
	c.RunE = cmds.Find.OnStack(func(_ context.Context, s *auto.Stack, args []string) error {
		path, err := propertyArgument(args)
		if err != nil {
			return err
		}
		return s.Unsnooze(args[0], path)
	})
	return c
}

// propertyArgument reads PROPERTY. Without one the path is empty, which is the path of the whole resource.
func propertyArgument(args []string) (resource.Path, error) {
	var wholeResource resource.Path
	if len(args) < 2 {
		return wholeResource, nil
	}
	return resource.ParsePath(args[1])
}

func listSnoozes(stdout *output.Printer, s *auto.Stack) error {
	snoozes, err := s.Snoozes()
	if err != nil {
		return err
	}
	var rows []layout.Row
	for _, snooze := range snoozes {
		end := layout.Plain(layout.Time(snooze.Until))
		if snooze.Until.Before(time.Now()) {
			end = layout.Muted(end.Text + " (ended)")
		}
		rows = append(rows, layout.Row{
			layout.Strong(snooze.Resource),
			layout.Plain(snooze.Path.String()),
			end,
			layout.Plain(snooze.Reason),
		})
	}
	stdout.Table(rows, "RESOURCE", "PROPERTY", "UNTIL", "REASON")
	return nil
}
