package cmd

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
)

func (a *app) stackAuditCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "audit", Short: "List deploys, state edits, key changes and secrets shown", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		events, err := s.Audit(ctx)
		if err != nil {
			return err
		}
		return a.showAudit(events, asJSON)
	})
	jsonFlag(c.Flags(), &asJSON)
	return c
}

func (a *app) showAudit(events []auto.AuditEvent, asJSON bool) error {
	if asJSON {
		return a.printJSON(append([]auto.AuditEvent{}, events...))
	}
	var rows [][]progress.Span
	for _, e := range events {
		detail, _, _ := strings.Cut(e.Detail, "\n")
		if e.Version != 0 {
			detail = fmt.Sprintf("#%d %s", e.Version, detail)
		}
		rows = append(rows, []progress.Span{muted(e.Time.Local().Format(time.DateTime)), plain(e.User + "@" + e.Host), strong(e.Action), plain(detail)})
	}
	a.out.lines(table([]string{"WHEN", "WHO", "WHAT", "DETAIL"}, rows))
	return nil
}

func (a *app) envAuditCommand() *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "audit NAME", Short: "List an environment's edits, key changes and secrets shown", Args: takes(1, 1)}
	c.RunE = a.onEnvironment(false, func(ctx context.Context, e envCall) error {
		events, err := e.Audit(ctx, e.Name)
		if err != nil {
			return err
		}
		return a.showAudit(events, asJSON)
	})
	jsonFlag(c.Flags(), &asJSON)
	return c
}
