package provider

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/engine/event"
)

// downloadBar names each download, and on a terminal draws a bar below the name.
type downloadBar struct {
	to   *output.Printer
	name string
	// drawn is the text of the bar on the screen, or "" if there is none.
	drawn string
}

// event is an event.Sink.
func (b *downloadBar) event(e event.Event) {
	if e.Kind == event.Log && e.Severity == event.Warning {
		b.end()
		b.to.Warn(e.Message)
	}
	if e.Kind != event.Progress {
		return
	}
	if e.Message != b.name {
		b.end()
		b.name = e.Message
		b.to.Sayf("Downloading %s", e.Message)
	}
	if !b.to.Terminal {
		return
	}
	if text := barText(e.Done, e.Total); text != b.drawn {
		b.drawn = text
		fmt.Fprint(b.to, "\r  "+text)
	}
}

// end moves to the line after the bar.
func (b *downloadBar) end() {
	if b.drawn != "" {
		b.drawn = ""
		fmt.Fprintln(b.to)
	}
}

// barText takes sizes in bytes. If the total is not known, it gives only the size so far.
func barText(done, total int64) string {
	const width, megabyte = 30, 1e6
	if total <= 0 {
		return fmt.Sprintf("%.0f MB", float64(done)/megabyte)
	}
	done = min(done, total)
	filled := int(width * done / total)
	bar := strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
	return fmt.Sprintf("%s %3d%% of %.1f MB", bar, 100*done/total, float64(total)/megabyte)
}
