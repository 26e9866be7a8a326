package tui

import (
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/styled"
)

func isWarning(e event.Event) bool { return e.Severity == event.Warning }

func logLines(events []event.Event) []styled.Line {
	var lines []styled.Line
	for _, e := range events {
		tone, lead := styled.Plain, muted(e.Time.Local().Format("15:04:05 "))
		switch {
		case e.Severity == event.Debug:
			continue
		case e.Kind == event.Failed || e.Severity == event.Error:
			tone, lead = styled.Error, join(lead, tint(styled.Error, "✗ "))
		case isWarning(e):
			tone, lead = styled.Warning, join(lead, tint(styled.Warning, "▲ "))
		}
		if e.URN != "" {
			lead = join(lead, strong(e.URN.Name()+" "))
		}
		message := paragraph(tone, e.Message)
		lines = append(lines, join(lead, message[0]))
		lines = append(lines, indent(message[1:])...)
	}
	return lines
}
