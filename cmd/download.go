package cmd

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/event"
)

// downloadBar names each download, and on a terminal draws a bar below the name.
type downloadBar struct {
	to           *printer
	name, showed string
}

func (b *downloadBar) hear(e event.Event) {
	if e.Kind == event.Log && e.Severity == event.Warning {
		b.end()
		b.to.warn(e.Message)
	}
	if e.Kind != event.Progress {
		return
	}
	if e.Message != b.name {
		b.end()
		b.name = e.Message
		b.to.sayf("Downloading %s", e.Message)
	}
	if !b.to.terminal {
		return
	}
	const width, megabyte = 30, 1e6
	text := fmt.Sprintf("%.0f MB", float64(e.Done)/megabyte)
	if e.Total > 0 {
		done := min(e.Done, e.Total)
		filled := int(width * done / e.Total)
		text = fmt.Sprintf("%s%s %3d%% of %.1f MB", strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*done/e.Total, float64(e.Total)/megabyte)
	}
	if text != b.showed {
		b.showed = text
		fmt.Fprint(b.to, "\r  "+text)
	}
}

func (b *downloadBar) end() {
	if b.showed != "" {
		b.showed = ""
		fmt.Fprintln(b.to)
	}
}
