package view

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/auto"
)

// WarnOfKey warns if one keyring holds the only way to open the stack's secrets.
func WarnOfKey(ctx context.Context, stderr *output.Printer, s *auto.Stack) {
	if info, err := s.KeyInfo(ctx); err == nil && info.Warning != "" {
		stderr.Warn(info.Warning)
	}
}

// PrintAudit prints the audit log of a stack or an environment.
func PrintAudit(stdout *output.Printer, events []auto.AuditEvent, asJSON bool) error {
	if asJSON {
		return stdout.JSON(append([]auto.AuditEvent{}, events...))
	}
	var rows []layout.Row
	for _, e := range events {
		detail, _, _ := strings.Cut(e.Detail, "\n")
		if e.Version != 0 {
			detail = fmt.Sprintf("#%d %s", e.Version, detail)
		}
		rows = append(rows, layout.Row{
			layout.Muted(e.Time.Local().Format(time.DateTime)),
			layout.Plain(e.User + "@" + e.Host),
			layout.Strong(e.Action),
			layout.Plain(detail),
		})
	}
	stdout.Table(rows, "WHEN", "WHO", "WHAT", "DETAIL")
	return nil
}
